package edits

import (
	"path/filepath"
	"slices"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Undoable is an applied edit whose undo record is kept.
type Undoable struct {
	ID      string    `json:"id"`
	Title   string    `json:"title" cut:"600"`
	Applied time.Time `json:"applied"`
	// Files are the root-relative paths that it left, or for a deletion the one that it removed.
	Files []string `json:"files"`
}

// Undoable lists the latest applied edits of a root, newest first, whoever owns them.
// A record that cannot be read undoes nothing, and is left out.
func (j *Journal) Undoable(r root.Root, limit int) ([]Undoable, error) {
	dir := filepath.Join(j.home, undoFolder)
	entries, err := j.fs.List(dir)
	if ignoreAbsent(err) != nil {
		return nil, model.Problemf(model.Unreadable,
			"the undo records cannot be listed (%v); check the state folder's permissions", err)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return b.Modified.Compare(a.Modified) })
	found := []Undoable{}
	for _, entry := range entries {
		key, _, ours := splitName(entry.Name)
		if !ours || key != rootKey(r) || len(found) == limit {
			continue
		}
		applied, err := j.load(filepath.Join(dir, entry.Name))
		if err != nil || j.now().Sub(applied.Started) > UndoLifetime {
			continue
		}
		edit := Undoable{ID: applied.ID, Title: applied.Title, Applied: applied.Started}
		for _, s := range applied.placed() {
			sides := s.sides()
			edit.Files = append(edit.Files, r.Rel(sides[len(sides)-1].Path))
		}
		found = append(found, edit)
	}
	return found, nil
}

// LabelOf is the label under which an edit was applied. If there is no such edit it has
// no owner, and Undo says what is wrong.
func (j *Journal) LabelOf(r root.Root, id string) Label {
	label := Label{ID: id, Root: r}
	if !validID.MatchString(id) {
		return label
	}
	if applied, err := j.load(j.path(undoFolder, label)); err == nil {
		label.Owner = applied.Owner
	}
	return label
}
