package edits

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"codeintel/internal/model"
)

// UndoLifetime is how long an applied edit can be undone.
const UndoLifetime = 24 * time.Hour

const defaultUndoBytes = 256 << 20

// Undo takes back the applied edit with this id, root and owner, through a journal
// of its own. It refuses if any of the edit's files has changed since.
func (j *Journal) Undo(ctx context.Context, label Label) ([]model.Change, error) {
	unknown := model.Problemf(model.NotFound,
		"no applied edit %q is on record here: it was undone, is over a day old or is not yours; check the id", label.ID)
	if !validID.MatchString(label.ID) {
		return nil, unknown
	}
	unlock, err := j.lock(ctx, rootKey(label.Root), lockWait)
	if err != nil {
		return nil, err
	}
	defer unlock()
	applied, err := j.load(j.path(undoFolder, label))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, unknown
	case err != nil:
		return nil, model.Problemf(
			model.Unreadable,
			"the undo record of %s cannot be read (%v); revert the edit by hand",
			label.ID,
			err,
		)
	case !sameOwner(applied.Owner, label.Owner) || j.now().Sub(applied.Started) > UndoLifetime:
		return nil, unknown
	}
	r := &record{Label: applied.Label, Undo: true, Steps: inverseOf(applied.Steps), Prune: applied.Folders}
	return j.run(r, "has changed since the edit, so nothing was undone; undo later changes to it first, or revert by hand")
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
