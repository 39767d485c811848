package refactor

import (
	"context"

	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/edits"
)

// historyLimit is how many applied edits are listed.
const historyLimit = 20

// History is the latest edits of a root that can be undone, newest first.
type History struct {
	Edits []edits.Undoable `json:"edits"`
}

// Text counts the edits.
func (h History) Text() string { return present.Count(len(h.Edits), "edit") + " can be undone" }

// HistoryOf reads the undo records of a context's root, which outlast every context.
func HistoryOf(c *session.Context) (History, error) {
	found, err := JournalOf(c.Host).Undoable(c.Root, historyLimit)
	return History{found}, err
}

// UndoAnyones takes back an applied edit of the root on its owner's behalf.
func UndoAnyones(ctx context.Context, c *session.Context, id string) (Applied, error) {
	journal := JournalOf(c.Host)
	changes, err := journal.Undo(ctx, journal.LabelOf(c.Root, id))
	if err != nil {
		return Applied{}, err
	}
	for _, other := range c.Host.Contexts() {
		if held, exists := session.Peek[*store](&other.Proposals); exists && other.Root == c.Root {
			held.proposals.Settle(id, edits.Undone)
		}
	}
	result := Applied{Status: edits.Undone, ProposalID: id}
	for _, change := range changes {
		result.Paths = append(result.Paths, change.Path)
	}
	if w := c.Peek(); w != nil {
		_, _ = w.View.Sync(w.Life(), result.Paths...) // the undo stands; if this fails, so will the next question
	}
	return result, nil
}
