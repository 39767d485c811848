package edits

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// Folders of the state directory.
const (
	journalFolder = "recovery"
	undoFolder    = "undo"
	lockFolder    = "locks"
)

const (
	lockWait     = 10 * time.Second
	lockInterval = 10 * time.Millisecond
)

// Journal applies, undoes and recovers edits, keeping its records under one state
// directory that several processes may share.
//
// Whoever changes a root's files holds that root's lock from before the journal is
// written until after it is gone. The lock dies with its process, so a journal seen
// by the lock's holder belongs to no living apply.
type Journal struct {
	fs   FileSystem
	home string
	now  func() time.Time
	// UndoBytes caps the undo records together; the oldest go first.
	UndoBytes int64
}

// NewJournal keeps records under home, which must have no links in its path.
func NewJournal(files FileSystem, home string) *Journal {
	return &Journal{fs: files, home: home, now: time.Now, UndoBytes: defaultUndoBytes}
}

// Apply makes all of a plan's changes or none. Its problems are model.Stale
// (nothing was touched), RolledBack and RecoveryRequired.
func (j *Journal) Apply(ctx context.Context, label Label, plan Plan) ([]model.Change, error) {
	unlock, err := j.lock(ctx, rootKey(label.Root), lockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r := &record{Label: label, Steps: stepsOf(plan), Moves: plan.Folders()}
	return j.run(r, "changed after the preview, so nothing was written; ask for the edit again")
}

// run carries out a record under its root's lock. ifChanged ends the sentence that
// names a file which does not hold what the record expects.
func (j *Journal) run(r *record, ifChanged string) ([]model.Change, error) {
	if !validID.MatchString(r.ID) {
		return nil, model.Problemf(model.InvalidArgument, "%q is not the id of an edit", r.ID)
	}
	for _, path := range r.paths() {
		if !utf8.ValidString(path) { // the journal's JSON would name another file
			return nil, model.Problemf(model.NotUTF8, "the path %q is not UTF-8, so nothing was written; rename it", path)
		}
	}
	if err := j.clearWay(r); err != nil {
		return nil, err
	}
	r.Started = j.now()
	if err := j.preflight(r); err != nil {
		if path, changed := asChanged(err); changed {
			return nil, model.Problemf(model.Stale, "%s %s", r.Root.Rel(path), ifChanged)
		}
		return nil, fmt.Errorf("nothing was written: %w", err)
	}
	if err := j.save(r); model.Is(err, model.TooLarge) {
		return nil, err
	} else if err != nil {
		_ = j.drop(j.path(journalFolder, r.Label)) // if it stays, recovery finds nothing to do
		return nil, model.Problemf(RolledBack,
			"the journal cannot be written (%v), so no file was changed; free space in %s and try again", err, j.home)
	}
	attempted, err := j.forward(r)
	if err == nil {
		if err = j.commit(r); err == nil {
			return r.changes(), nil
		}
	}
	if failure := j.rollBack(r, attempted); failure != nil {
		return nil, model.Problemf(
			RecoveryRequired,
			"the edit failed (%v) and is not fully rolled back (%v); the originals are kept: run `codeintel recover`",
			err,
			failure,
		)
	}
	return nil, model.Problemf(
		RolledBack,
		"the edit failed (%v) and was rolled back; remove the cause and ask for it again",
		err,
	)
}

// forward makes the steps, and says how many of them may have touched a file.
func (j *Journal) forward(r *record) (int, error) {
	for _, dir := range r.Folders {
		if err := j.fs.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return 0, err
		}
	}
	for i, s := range r.Steps {
		if err := j.perform(r, s); err != nil {
			if _, changed := asChanged(err); changed && !s.moves() {
				return i, err
			}
			return i + 1, err
		}
	}
	return len(r.Steps), j.moveFolders(r)
}

// commit ends a journal whose steps are all made. Once the journal's name is gone
// the edit stands, and what follows is only tidying.
func (j *Journal) commit(r *record) error {
	if err := j.syncFolders(r); err != nil {
		return err
	}
	journal, undo := j.path(journalFolder, r.Label), j.path(undoFolder, r.Label)
	if r.Undo {
		if err := j.prune(r.Prune); err != nil {
			return err
		}
		if err := j.fs.Remove(journal); err != nil {
			return err
		}
		_ = j.fs.Remove(undo)
	} else if err := j.fs.Rename(journal, undo, Replacing); err != nil {
		return err
	}
	_ = j.fs.Sync(filepath.Dir(undo))
	_ = j.fs.Sync(filepath.Dir(journal))
	j.expireUndo()
	return nil
}

// rollBack takes back the first attempted steps and ends the journal. Steps whose
// files hold someone else's bytes stay in it, as a conflict.
func (j *Journal) rollBack(r *record, attempted int) error {
	if err := j.returnFolders(r); err != nil {
		return err
	}
	var kept []step
	var conflicts, failures []error
	for _, s := range slices.Backward(r.Steps[:attempted]) {
		err := j.remakeFolder(r, s)
		if err == nil {
			err = j.revert(r, s)
		}
		if _, changed := asChanged(err); changed {
			kept, conflicts = append([]step{s}, kept...), append(conflicts, err)
		} else {
			failures = append(failures, err)
		}
	}
	failures = append(failures, j.removeScratch(r), j.prune(r.Folders), j.syncFolders(r))
	if err := errors.Join(failures...); err != nil {
		return err
	}
	if len(kept) == 0 {
		return j.drop(j.path(journalFolder, r.Label))
	}
	r.Steps, r.Moves, r.Conflict = kept, nil, true
	return errors.Join(append(conflicts, j.save(r))...)
}

// remakeFolder brings back a folder that an undo pruned and that a step needs again.
func (j *Journal) remakeFolder(r *record, s step) error {
	for _, dir := range r.Prune {
		if s.Before != nil && root.Under(dir, s.Before.Path) {
			if err := j.makeFolder(dir, 0o777); err != nil {
				return err
			}
		}
	}
	return nil
}

// removeScratch clears the project of what a failed step, or a failed rollback, was writing.
func (j *Journal) removeScratch(r *record) error {
	var failures []error
	for _, dir := range r.folders() {
		failures = append(failures, j.removeIfPresent(r.scratch(dir)))
	}
	return errors.Join(failures...)
}

// removeIfPresent does not ask a read-only mount to remove what is not there.
func (j *Journal) removeIfPresent(path string) error {
	exists, err := j.fs.Exists(path)
	if exists {
		return j.fs.Remove(path)
	}
	if errors.Is(err, errNotPlain) {
		return nil
	}
	return err
}

const unfinishedSuffix = ".new"

// save writes a journal durably, in place of any earlier form of it.
func (j *Journal) save(r *record) error {
	encoded, err := r.encode()
	if err != nil {
		return err
	}
	path := j.path(journalFolder, r.Label)
	if err = j.writeSynced(path+unfinishedSuffix, encoded, &Attributes{Mode: 0o600, UID: -1, GID: -1}); err == nil {
		err = j.fs.Rename(path+unfinishedSuffix, path, Replacing)
	}
	if err != nil {
		_ = j.fs.Remove(path + unfinishedSuffix)
		return err
	}
	return j.fs.Sync(filepath.Dir(path))
}

func (j *Journal) load(path string) (*record, error) {
	encoded, _, err := j.fs.Read(path, maxRecordBytes)
	if err != nil {
		return nil, err
	}
	r, err := decodeRecord(encoded)
	if err == nil && filepath.Base(path) != rootKey(r.Root)+"-"+r.ID {
		return nil, errors.New("its header is of another edit or root than its name")
	}
	return r, err
}

func (j *Journal) drop(path string) error {
	if err := ignoreAbsent(j.fs.Remove(path)); err != nil {
		return err
	}
	return j.fs.Sync(filepath.Dir(path))
}

var validID = lazy.MustCompile(`^[a-z0-9]{1,64}$`)

// rootKey starts the name of each of a root's records, so that even a damaged one
// can be matched to its lock.
func rootKey(r root.Root) string { return text.Digest([]byte(r))[:16] }

func (j *Journal) path(folder string, label Label) string {
	return filepath.Join(j.home, folder, rootKey(label.Root)+"-"+label.ID)
}

func splitName(name string) (key, id string, ok bool) {
	key, id, ok = strings.Cut(name, "-")
	return key, id, ok && validID.MatchString(key) && validID.MatchString(id)
}

func (j *Journal) makeFolder(dir string, mode fs.FileMode) error {
	exists, err := j.fs.Exists(dir)
	if err != nil || exists {
		return err
	}
	if err := j.makeFolder(filepath.Dir(dir), mode); err != nil {
		return err
	}
	if err := j.fs.Mkdir(dir, mode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return j.fs.Sync(filepath.Dir(dir))
}

// lock waits up to patience for a root's lock, and fails with model.Busy.
func (j *Journal) lock(ctx context.Context, key string, patience time.Duration) (func(), error) {
	for _, folder := range []string{journalFolder, undoFolder, lockFolder} {
		if err := j.makeFolder(filepath.Join(j.home, folder), 0o700); err != nil {
			return nil, model.Problemf(model.InvalidConfig,
				"the state folder cannot be made (%v); set CODEINTEL_HOME to a writable one", err)
		}
	}
	for deadline := time.Now().Add(patience); ; {
		unlock, err := j.fs.TryLock(filepath.Join(j.home, lockFolder, "edit-"+key))
		if !errors.Is(err, errLocked) {
			return unlock, err
		}
		if !time.Now().Before(deadline) {
			return nil, model.Problemf(model.Busy, "another edit is being applied to this project; try again when it is done")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(lockInterval):
		}
	}
}
