package edits

import (
	"errors"
	"io/fs"
)

// Another program may save a file between our last comparison and our rename. So no rename
// destroys a file: what it displaces is compared afterwards, and put back if it is not what we expected.

// replace puts the scratch file in the place of a file that holds old.
func (j *Journal) replace(scratch string, old *side) error {
	err := j.fs.Rename(scratch, old.Path, Exchanging)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return j.fs.Rename(scratch, old.Path, Replacing)
	case err != nil:
		return err
	}
	return j.discard(scratch, old, func() error { return j.fs.Rename(scratch, old.Path, Exchanging) })
}

// remove deletes a file that holds old.
func (j *Journal) remove(scratch string, old *side) error {
	if err := j.fs.Rename(old.Path, scratch, Replacing); err != nil {
		return err
	}
	return j.discard(scratch, old, func() error { return j.place(scratch, old.Path) })
}

// discard deletes a displaced file, unless it holds other bytes than old.
func (j *Journal) discard(displaced string, old *side, putBack func() error) error {
	_, err := j.check(expectation{displaced, old})
	if err == nil {
		return j.fs.Remove(displaced)
	}
	if failure := putBack(); failure != nil {
		return failure
	}
	if _, changed := asChanged(err); changed {
		return &changedError{old.Path}
	}
	return err
}

// place renames a file to a path that must be free.
func (j *Journal) place(from, to string) error {
	err := j.fs.Rename(from, to, OnlyIfFree)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return j.fs.Rename(from, to, Replacing)
	case errors.Is(err, fs.ErrExist):
		return &changedError{to}
	}
	return err
}
