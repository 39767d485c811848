package edits

import (
	"errors"
	"io/fs"
	"path/filepath"

	"codeintel/internal/root"
)

// findUndo is the path of the undo record with a label's id: that of its root, else of any.
func (j *Journal) findUndo(label Label) (string, error) {
	own := j.path(undoFolder, label)
	exists, err := j.fs.Exists(own)
	if exists || err != nil {
		return own, err
	}
	entries, err := j.fs.List(filepath.Dir(own))
	if err != nil {
		return own, err
	}
	for _, entry := range entries {
		if _, id, ours := splitName(entry.Name); ours && id == label.ID {
			return filepath.Join(filepath.Dir(own), entry.Name), nil
		}
	}
	return own, fs.ErrNotExist
}

// isGone reports whether a root is no folder any more, or only a link to one.
func (j *Journal) isGone(r root.Root) bool {
	exists, err := j.fs.Exists(r.String())
	if exists {
		_, err = j.fs.Exists(filepath.Join(r.String(), "any"))
	}
	return !exists && err == nil || errors.Is(err, errNotPlain)
}

// moveTo makes a record name the same files under another root.
func (r *record) moveTo(other root.Root) {
	moved := func(path string) string { return filepath.Join(other.String(), r.Root.Rel(path)) }
	for _, folders := range [][]string{r.Folders, r.Prune} {
		for i := range folders {
			folders[i] = moved(folders[i])
		}
	}
	for _, s := range r.Steps {
		for _, side := range s.sides() {
			side.Path = moved(side.Path)
		}
	}
	for i, move := range r.Moves {
		r.Moves[i] = root.Move{From: moved(move.From), To: moved(move.To)}
	}
	r.Root = other
}
