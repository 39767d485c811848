package edits

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"codeintel/internal/model"
)

// UndoLifetime is how long an applied edit can be undone.
const UndoLifetime = 24 * time.Hour

const defaultUndoBytes = 256 << 20

// Undo takes back the applied edit with this id and owner, through a journal of its own.
// It refuses if any of the edit's files has changed since. If the edit's root is gone,
// it takes the label's for the same project in a new place: the files' bytes must prove that.
func (j *Journal) Undo(ctx context.Context, label Label) ([]model.Change, error) {
	unknown := model.Problemf(model.NotFound, "no applied edit %q is on record here: it was undone, "+
		"is over a day old, gave way to newer ones or is not yours; check the id", label.ID)
	if !validID.MatchString(label.ID) {
		return nil, unknown
	}
	unlock, err := j.lock(ctx, rootKey(label.Root), lockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var applied *record
	path, err := j.findUndo(label)
	if err == nil {
		applied, err = j.load(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, unknown
	case err != nil:
		return nil, model.Problemf(model.Unreadable,
			"the undo record of %s cannot be read (%v); revert the edit by hand", label.ID, err)
	case !sameOwner(applied.Owner, label.Owner) || j.now().Sub(applied.Started) > UndoLifetime:
		return nil, unknown
	case applied.Root == label.Root:
		return j.run(applied.inverse(),
			"has changed since the edit, so nothing was undone; undo later changes to it first, or revert by hand")
	case !j.isGone(applied.Root):
		return nil, model.Problemf(model.NotFound, "edit %s was applied in %s, which still exists, so nothing was "+
			"undone; undo it there, or, if the project has moved here, remove or rename that folder", label.ID, applied.Root)
	}
	ifChanged := fmt.Sprintf("is not as the edit left it in %s, which is gone, so nothing was undone; "+
		"undo it where that project is now, or revert by hand", applied.Root)
	applied.moveTo(label.Root)
	changes, err := j.run(applied.inverse(), ifChanged)
	if err == nil {
		_ = j.drop(path) // if it stays, it fits the files no more
	}
	return changes, err
}

func (r *record) inverse() *record {
	return &record{Label: r.Label, Undo: true, Steps: inverseOf(r.placed()), Moves: r.Moves.Inverse(), Prune: r.Folders}
}

// CanUndo reports whether an applied edit with this id is on record, for any root.
func (j *Journal) CanUndo(id string) bool {
	_, err := j.findUndo(Label{ID: id})
	return validID.MatchString(id) && err == nil
}

// sameOwner knows that release 1.0.0 recorded the user's edits over MCP under another name.
func sameOwner(recorded, asking string) bool {
	return recorded == asking || recorded == "mcp" && asking == "user"
}

// expireUndo drops records that are too old or over the cap, but never the newest
// for its size. It needs no lock: an undo works from its own journal.
func (j *Journal) expireUndo() {
	dir := filepath.Join(j.home, undoFolder)
	entries, _ := j.fs.List(dir)
	slices.SortFunc(entries, func(a, b Entry) int { return b.Modified.Compare(a.Modified) })
	var total int64
	for i, entry := range entries {
		total += entry.Size
		if i > 0 && total > j.UndoBytes || j.now().Sub(entry.Modified) > UndoLifetime {
			_ = j.fs.Remove(filepath.Join(dir, entry.Name))
		}
	}
}
