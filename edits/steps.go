package edits

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
)

// changedError says that a path does not hold what a step expects.
type changedError struct{ path string }

func (e *changedError) Error() string { return e.path + " was changed by someone else" }

func asChanged(err error) (string, bool) {
	var changed *changedError
	if errors.As(err, &changed) {
		return changed.path, true
	}
	return "", false
}

// check compares a path's bytes with an expectation; times and sizes are never trusted.
func (j *Journal) check(want expectation) (Attributes, error) {
	size := 0
	if want.side != nil {
		size = len(want.side.content)
	}
	content, attributes, err := j.fs.Read(want.path, size)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !absent && !errors.Is(err, errNotPlain) && !errors.Is(err, errTooLarge):
		return attributes, err
	case want.side == nil && absent, want.side != nil && err == nil && bytes.Equal(content, want.side.content):
		return attributes, nil
	}
	return attributes, &changedError{want.path}
}

// ready reports, with a nil error, that the disk is as the steps expect to find it.
func (j *Journal) ready(steps ...step) error {
	for _, want := range starts(steps) {
		if _, err := j.check(want); err != nil {
			return err
		}
	}
	return nil
}

// preflight checks every file, and notes the attributes and folders that the steps need.
func (j *Journal) preflight(r *record) error {
	if err := j.preflightMoves(r); err != nil {
		return err
	}
	found, guarded := map[string]*Attributes{}, map[*side]bool{}
	for _, s := range r.Steps {
		guarded[s.Before] = s.onlyGuards()
	}
	for _, want := range starts(r.Steps) {
		attributes, err := j.check(want)
		switch {
		case err != nil:
			return err
		case want.side == nil:
			if err := j.planFolders(r, filepath.Dir(want.path)); err != nil {
				return err
			}
		case attributes.ReadOnly && !guarded[want.side]:
			return model.Problemf(model.Unreadable, "%s is read-only; make it writable and try again", r.Root.Rel(want.path))
		default:
			found[want.path] = &attributes
		}
	}
	for i, s := range r.Steps {
		if s.Before != nil {
			r.Steps[i].Attributes = found[s.Before.Path]
		}
	}
	return nil
}

func (j *Journal) planFolders(r *record, dir string) error {
	exists, err := j.fs.Exists(dir)
	if err != nil || exists || slices.Contains(r.Folders, dir) {
		return err
	}
	err = j.planFolders(r, filepath.Dir(dir))
	r.Folders = append(r.Folders, dir)
	return err
}

// perform makes one step, comparing content at the last moment.
func (j *Journal) perform(r *record, s step) error {
	switch {
	case s.onlyGuards():
		return j.ready(s)
	case s.moves() && s.Before.Digest != s.After.Digest:
		replace, move := s.halves()
		if err := j.perform(r, replace); err != nil {
			return err
		}
		return j.perform(r, move)
	case s.After == nil || s.moves():
		if err := j.ready(s); err != nil {
			return err
		}
		if s.After == nil {
			return j.remove(r.scratch(filepath.Dir(s.Before.Path)), s.Before)
		}
		return j.place(s.Before.Path, s.After.Path)
	case s.inPlace():
		if err := j.ready(s); err != nil {
			if j.ready(s.inverse()) == nil {
				return nil // written a moment ago, through another of its hard links
			}
			return err
		}
		return j.overwrite(s.After)
	}
	scratch := r.scratch(filepath.Dir(s.After.Path))
	if err := j.writeSynced(scratch, s.After.content, s.Attributes); err != nil {
		return err
	}
	if err := j.ready(s); err != nil {
		return err
	}
	if s.Before == nil {
		return j.place(scratch, s.After.Path)
	}
	return j.replace(scratch, s.Before)
}

func (s step) inPlace() bool {
	return s.Before != nil && s.After != nil && s.Attributes != nil && s.Attributes.InPlace
}

func (j *Journal) overwrite(with *side) error {
	if err := j.fs.Overwrite(with.Path, with.content); err != nil {
		return err
	}
	return j.fs.Sync(with.Path)
}

func (j *Journal) writeSynced(path string, content []byte, like *Attributes) error {
	err := j.fs.Create(path, content, like)
	if errors.Is(err, fs.ErrExist) { // left by an earlier attempt of ours
		if err = j.fs.Remove(path); err == nil {
			err = j.fs.Create(path, content, like)
		}
	}
	if err != nil {
		return err
	}
	return j.fs.Sync(path)
}

// revert takes back a step that may or may not have been made. A changedError
// means that the file holds neither the original nor our output.
func (j *Journal) revert(r *record, s step) error {
	if s.onlyGuards() {
		return nil
	}
	if s.moves() {
		replace, move := s.halves()
		stayed, err := j.fs.Exists(s.Before.Path)
		if err == nil && !stayed {
			err = j.perform(r, move.inverse())
		}
		if err != nil {
			return err
		}
		s = replace
	}
	err := j.ready(s)
	if _, changed := asChanged(err); !changed {
		if err == nil && s.inPlace() {
			return j.fs.Sync(s.Before.Path) // an earlier rollback may have stopped short of this
		}
		return err
	}
	if s.inPlace() {
		content, _, err := j.fs.Read(s.Before.Path, max(len(s.Before.content), len(s.After.content)))
		if err == nil && torn(content, s.Before.content, s.After.content) {
			return j.overwrite(s.Before)
		}
		if ignoreAbsent(err) != nil && !errors.Is(err, errNotPlain) && !errors.Is(err, errTooLarge) {
			return err
		}
	}
	return j.perform(r, s.inverse())
}

// torn reports whether content can be an interrupted overwrite of a by b or of b
// by a, so that it holds nobody else's bytes.
func torn(content, a, b []byte) bool {
	if len(content) < min(len(a), len(b)) || len(content) > max(len(a), len(b)) {
		return false
	}
	for i, c := range content {
		if (i >= len(a) || c != a[i]) && (i >= len(b) || c != b[i]) {
			return false
		}
	}
	return true
}

// folders lists, once each, the folders whose names a record changes.
func (r *record) folders() []string {
	var dirs []string
	for _, want := range starts(r.Steps) {
		dirs = append(dirs, filepath.Dir(want.path))
	}
	for _, dir := range r.Folders {
		dirs = append(dirs, filepath.Dir(dir))
	}
	for _, move := range r.Moves {
		dirs = append(dirs, filepath.Dir(move.From), filepath.Dir(move.To))
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (j *Journal) syncFolders(r *record) error {
	for _, dir := range r.folders() {
		if err := ignoreAbsent(j.fs.Sync(dir)); err != nil {
			return err
		}
	}
	return nil
}

// prune removes those of the folders, given parents first, that are empty.
func (j *Journal) prune(dirs []string) error {
	for _, dir := range slices.Backward(dirs) {
		entries, err := j.fs.List(dir)
		if err == nil && len(entries) == 0 {
			if err = j.fs.Remove(dir); err == nil {
				err = j.fs.Sync(filepath.Dir(dir))
			}
		}
		if ignoreAbsent(err) != nil {
			return err
		}
	}
	return nil
}
