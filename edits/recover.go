package edits

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// State is where a journal stands.
type State string

// A journal in one of the first four states is unresolved and still on disk.
const (
	Active      State = "active"      // a living process is working on this root
	Interrupted State = "interrupted" // its process stopped; recovery has not run or could not finish
	Conflict    State = "conflict"    // files hold someone else's bytes; a person must choose
	Damaged     State = "unreadable"  // kept as it is
	Completed   State = "completed"   // recovery found the edit wholly there
	Reverted    State = "rolled_back" // recovery took the edit back
)

// Unresolved reports whether a journal in this state is still on disk.
func (s State) Unresolved() bool { return s != Completed && s != Reverted }

// Finding describes one journal.
type Finding struct {
	ID      string    `json:"id"`
	State   State     `json:"state"`
	Root    string    `json:"root,omitempty"`
	Title   string    `json:"title,omitempty" cut:"300"`
	Started time.Time `json:"started,omitzero"`
	// Paths are relative to Root. In a conflict they are the files in dispute.
	Paths []string `json:"paths,omitempty"`
	// Journal is the file that holds the original bytes.
	Journal string `json:"journal"`
	Reason  string `json:"reason,omitempty" cut:"500"`
}

// Under reports whether the journal concerns files of this root.
func (f Finding) Under(r root.Root) bool {
	if f.Root == "" {
		return strings.HasPrefix(filepath.Base(f.Journal), rootKey(r))
	}
	return slices.ContainsFunc(f.Paths, func(path string) bool { return r.Contains(filepath.Join(f.Root, path)) })
}

// List describes the unresolved journals of every root, and changes none.
func (j *Journal) List(ctx context.Context) ([]Finding, error) { return j.survey(ctx, false) }

// Recover completes or rolls back each journal whose process is gone, and describes
// all that it found.
func (j *Journal) Recover(ctx context.Context) ([]Finding, error) {
	j.expireUndo()
	return j.survey(ctx, true)
}

func (j *Journal) survey(ctx context.Context, repair bool) ([]Finding, error) {
	entries, err := j.fs.List(filepath.Join(j.home, journalFolder))
	if ignoreAbsent(err) != nil {
		return nil, model.Problemf(
			model.Unreadable,
			"the journals cannot be listed (%v); check the state folder's permissions",
			err,
		)
	}
	findings := []Finding{}
	for _, entry := range entries {
		key, _, ours := splitName(strings.TrimSuffix(entry.Name, unfinishedSuffix))
		if !ours {
			continue
		}
		// A short wait outlasts another process that is only looking.
		unlock, err := j.lock(ctx, key, 5*lockInterval)
		busy := model.Is(err, model.Busy)
		if err != nil && !busy {
			return nil, err
		}
		if finding, _ := j.examine(entry.Name, repair && !busy); finding.State != "" {
			if busy && finding.State == Interrupted {
				finding.State = Active
			}
			findings = append(findings, finding)
		}
		if !busy {
			unlock()
		}
	}
	return findings, nil
}

// examine describes a journal, after recovering it if repair is set; for that the
// caller holds its root's lock. A finding with no state means no journal.
func (j *Journal) examine(name string, repair bool) (Finding, *record) {
	path := filepath.Join(j.home, journalFolder, name)
	if strings.HasSuffix(name, unfinishedSuffix) {
		if repair {
			_ = j.fs.Remove(path) // never in force, so no file depends on it
		}
		return Finding{}, nil
	}
	_, id, _ := splitName(name)
	r, err := j.load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Finding{}, nil
	} else if err != nil {
		return Finding{ID: id, State: Damaged, Journal: path, Reason: err.Error()}, nil
	}
	finding := Finding{
		ID:      id,
		State:   Interrupted,
		Root:    r.Root.String(),
		Title:   r.Title,
		Started: r.Started,
		Journal: path,
	}
	if repair && !r.Conflict {
		if finding.State, err = j.repair(r); err != nil {
			finding.State, finding.Reason = Interrupted, err.Error()
		}
	}
	if r.Conflict {
		finding.State = Conflict
	}
	for _, want := range starts(r.Steps) {
		finding.Paths = append(finding.Paths, r.Root.Rel(want.path))
	}
	for _, move := range r.Moves {
		finding.Paths = append(finding.Paths, r.Root.Rel(move.From), r.Root.Rel(move.To))
	}
	return finding, r
}

func (j *Journal) repair(r *record) (State, error) {
	if len(r.Moves) > 0 {
		switch made, err := j.madeMoves(r); {
		case err != nil:
			return Interrupted, err
		case len(made) == len(r.Moves):
			return Completed, j.commit(r)
		}
		return Reverted, j.rollBack(r, len(r.Steps))
	}
	err := j.ready(inverseOf(r.Steps)...)
	if _, changed := asChanged(err); changed {
		return Reverted, j.rollBack(r, len(r.Steps))
	}
	for _, s := range r.Steps {
		if err == nil && s.inPlace() {
			err = ignoreAbsent(j.fs.Sync(s.After.Path))
		}
	}
	if err == nil {
		err = j.removeScratch(r)
	}
	if err != nil {
		return Interrupted, err
	}
	return Completed, j.commit(r)
}

// clearWay recovers the journals of next's root. It refuses while one that shares a
// file with next cannot be finished, since finishing it later could revert next.
func (j *Journal) clearWay(next *record) error {
	entries, err := j.fs.List(filepath.Join(j.home, journalFolder))
	if err != nil {
		return fmt.Errorf("nothing was written: %w", err)
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name, rootKey(next.Root)) {
			continue
		}
		finding, _ := j.examine(entry.Name, true)
		shares := slices.ContainsFunc(finding.Paths, func(name string) bool {
			path := filepath.Join(next.Root.String(), name)
			isWithin := func(want expectation) bool { return root.Under(path, want.path) }
			return next.Moves.Carry(path) || slices.ContainsFunc(starts(next.Steps), isWithin)
		})
		if finding.State == Interrupted && shares || finding.ID == next.ID && finding.State.Unresolved() {
			return model.Problemf(RecoveryRequired,
				"the earlier edit %s of these files is unresolved, so nothing was written; run `codeintel recover`", finding.ID)
		}
	}
	return nil
}

// withJournal runs act on the unresolved journal with this id, under its root's lock.
func (j *Journal) withJournal(ctx context.Context, id string, act func(Finding, *record) error) error {
	entries, err := j.fs.List(filepath.Join(j.home, journalFolder))
	if ignoreAbsent(err) != nil {
		return err
	}
	for _, entry := range entries {
		if key, found, ours := splitName(entry.Name); ours && found == id {
			unlock, err := j.lock(ctx, key, lockWait)
			if err != nil {
				return err
			}
			defer unlock()
			if finding, r := j.examine(entry.Name, false); finding.State != "" {
				if r != nil {
					_ = j.removeScratch(r) // a person must be able to end a journal even where nothing can be removed
				}
				return act(finding, r)
			}
		}
	}
	return model.Problemf(model.NotFound, "there is no journal %q; run `codeintel recover` to list them", id)
}

// Keep resolves a journal by accepting its files as they are, and discards it.
func (j *Journal) Keep(ctx context.Context, id string) error {
	return j.withJournal(ctx, id, func(finding Finding, _ *record) error { return j.drop(finding.Journal) })
}

// Restore resolves a journal by putting its originals back, whatever the files hold
// now. That is an edit of owner's like any other: the id that it returns undoes it,
// and is empty if the files were the originals already.
func (j *Journal) Restore(ctx context.Context, id, owner string) (undoID string, err error) {
	err = j.withJournal(ctx, id, func(finding Finding, r *record) error {
		if r == nil {
			return model.Problemf(
				model.Unreadable,
				"journal %s cannot be read (%s); salvage %s by hand, then discard it with --keep",
				id,
				finding.Reason,
				finding.Journal,
			)
		}
		if err := j.returnFolders(r); err != nil {
			return err
		}
		r.Moves = nil
		steps, err := j.stepsToOriginals(r)
		if err == nil && len(steps) > 0 {
			r.Conflict = true // from here on no automatic recovery may act on it
			if err = j.save(r); err == nil {
				undoID = NewID()
				label := Label{ID: undoID, Root: r.Root, Owner: owner, Title: "Restore the originals of " + id}
				_, err = j.run(&record{Label: label, Steps: steps}, "is being changed, so nothing was restored; try again")
			}
		}
		if err != nil {
			return err
		}
		return j.drop(finding.Journal)
	})
	return undoID, err
}

func (j *Journal) stepsToOriginals(r *record) ([]step, error) {
	var steps []step
	for _, original := range starts(r.Steps) {
		s := step{After: original.side}
		content, _, err := j.fs.Read(original.path, maxRecordBytes)
		if err == nil {
			s.Before = newSide(original.path, content)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, model.Problemf(
				model.Unreadable,
				"%s cannot be restored (%v); move it out of the way first",
				original.path,
				err,
			)
		}
		if i := slices.IndexFunc(r.Steps, func(s step) bool { return s.Before == original.side }); i >= 0 {
			s.Attributes = r.Steps[i].Attributes
		}
		if sides := s.sides(); len(sides) == 1 || len(sides) == 2 && !bytes.Equal(content, s.After.content) {
			steps = append(steps, s)
		}
	}
	return steps, nil
}
