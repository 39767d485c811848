package edits

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// A folder moves by one rename, so whatever is in it goes along unread and unchanged. A record makes
// its steps first, at the old paths, and syncs them. If its folders have moved, its steps are therefore made.

// Folders are those that the plan moves whole.
func (p Plan) Folders() root.Moves {
	if len(p) == 0 {
		return nil
	}
	return p[0].folders
}

// MoveFolder gives a folder a new path, which must be free. Those of its files that the draft reads join the plan.
func (d *Draft) MoveFolder(name, newName string) (root.Move, error) {
	from, err := d.root.Resolve(name)
	if err != nil {
		return root.Move{}, err
	}
	to, err := d.root.Resolve(strings.TrimRight(newName, "/"))
	if err != nil {
		return root.Move{}, err
	}
	move := root.Move{From: from, To: to}
	switch taken, err := (Disk{}).Exists(to); {
	case err != nil:
		return move, text.OpenProblem(newName, err)
	case taken:
		return move, model.Problemf(model.InvalidArgument,
			"%s exists already, and folders are not merged; give the full path of a new folder", d.root.Rel(to))
	case root.Under(from, to):
		return move, model.Problemf(model.InvalidArgument,
			"%s cannot move into itself; move it to a name beside it first", d.root.Rel(from))
	}
	if checkout := checkoutWithin(from); checkout != "" {
		return move, model.Problemf(model.InvalidArgument,
			"%s is a checkout of its own, which git finds by its path; move it with git", d.root.Rel(checkout))
	}
	d.folders = append(d.folders, move)
	return move, nil
}

func checkoutWithin(folder string) (checkout string) {
	// What cannot be listed goes along.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case filepath.Base(path) == ".git":
			checkout = filepath.Dir(path)
			return fs.SkipAll
		case entry != nil && entry.IsDir() && root.HoldsDependencies(path):
			return fs.SkipDir
		}
		return nil
	})
	return checkout
}

// BreaksLink reports whether a symbolic link would no longer lead to what it does now.
func (p Plan) BreaksLink(link string) bool {
	written, err := os.Readlink(link)
	if err != nil {
		return false
	}
	target, newTarget := written, written
	if !filepath.IsAbs(written) {
		target = filepath.Join(filepath.Dir(link), written)
		newTarget = filepath.Join(filepath.Dir(p.Folders().Place(link)), written)
	}
	return p.Folders().Place(target) != newTarget
}

// preflightMoves checks that each folder can move, and notes the folders that it needs.
func (j *Journal) preflightMoves(r *record) error {
	for _, move := range r.Moves {
		exists, err := j.fs.Exists(move.From)
		if exists {
			_, err = j.fs.Exists(filepath.Join(move.From, "any")) // which fails within a link or a file
		}
		switch {
		case errors.Is(err, errNotPlain), err == nil && !exists:
			return &changedError{move.From}
		case err != nil:
			return err
		}
		if _, err := j.check(expectation{path: move.To}); err != nil {
			return err
		}
		if err := j.planFolders(r, filepath.Dir(move.To)); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) moveFolders(r *record) error {
	if len(r.Moves) == 0 {
		return nil
	}
	if err := j.syncFolders(r); err != nil {
		return err
	}
	for _, move := range r.Moves {
		if err := j.place(move.From, move.To); err != nil {
			return err
		}
	}
	return nil
}

// madeMoves picks those of a record's moves that have happened.
func (j *Journal) madeMoves(r *record) (made root.Moves, err error) {
	for _, move := range r.Moves {
		stayed, err := j.fs.Exists(move.From)
		if err != nil {
			return nil, err
		}
		arrived, err := j.fs.Exists(move.To)
		if err != nil {
			return nil, err
		}
		if arrived && !stayed {
			made = append(made, move)
		}
	}
	return made, nil
}

// returnFolders takes back the moves that have happened.
func (j *Journal) returnFolders(r *record) error {
	made, err := j.madeMoves(r)
	if err != nil || len(r.Moves) == 0 {
		return err
	}
	for _, move := range made.Inverse() {
		if err := j.makeFolder(filepath.Dir(move.To), 0o777); err != nil { // an undo may have pruned it
			return err
		}
		if err := j.place(move.From, move.To); err != nil {
			return err
		}
	}
	return j.syncFolders(r)
}

// placed is the record's steps, with their paths as they are once its folders have moved.
func (r *record) placed() []step {
	place := func(old *side) *side {
		if old == nil {
			return nil
		}
		moved := *old
		moved.Path = r.Moves.Place(old.Path)
		return &moved
	}
	steps := slices.Clone(r.Steps)
	for i, s := range steps {
		steps[i].Before, steps[i].After = place(s.Before), place(s.After)
	}
	return steps
}

// changes are what the record does to the files that it knows of.
func (r *record) changes() []model.Change {
	steps := r.placed()
	for i, s := range r.Steps {
		steps[i].Before = s.Before
	}
	return changes(steps)
}
