package feedback

import (
	"context"

	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/vcs"
)

// Since finds what the working tree under scope has introduced since a revision,
// in any file. It keeps no state, and leaves the context's own feedback alone.
func Since(ctx context.Context, w *workspace.Workspace, plan Planner, scope, revision string, limit int) (Feedback, error) {
	repo, err := vcs.Open(w.Root, scope, w.Caller().Env)
	if err != nil {
		return Feedback{}, err
	}
	commit, err := repo.Commit(ctx, revision)
	if err != nil {
		return Feedback{}, err
	}
	tree, err := repo.Tree(ctx, commit)
	if err != nil {
		return Feedback{}, err
	}
	seq, err := w.Sync(ctx)
	if err != nil {
		return Feedback{}, err
	}
	isSource, inCheckout := w.IsSource(), w.InCheckout(w.Root.Checkout(scope))
	changes, err := repo.Changed(ctx, tree, func(path string) bool {
		return root.Under(scope, path) && inCheckout(path) && (isSource(path) || workspace.Configures(path))
	})
	if err != nil {
		return Feedback{}, err
	}

	t := newTracker(ctx, plan)
	defer t.Close()
	t.versions, t.workspace, t.cursor = map[string]version{}, w, seq
	t.ledger = &ledger{}
	work := &batch{author: self}
	for _, change := range changes {
		if !isSource(change.Path) {
			t.outbox.note(w.Root.Rel(change.Path) + " differs from " + revision + "; both sides were checked with it as it is now")
			continue
		}
		edit, _ := t.advance(change.Path)
		if blob := tree[change.Path]; blob != "" {
			edit.Before = version{repo: repo, blob: blob}.load(ctx, change.Path)
			edit.Blind = edit.Before == nil
		}
		work.edits = append(work.edits, edit)
	}
	t.mu.Lock()
	t.beginLocked(work, nil)
	t.mu.Unlock()
	paused := t.wait(ctx)

	t.mu.Lock()
	defer t.mu.Unlock()
	feedback := t.deliverLocked(Request{Limit: limit})
	if paused {
		feedback.Status, feedback.Complete = model.Outdated, false
		feedback.Gaps = append(feedback.Gaps, model.Gap{Kind: model.GapChanged, Reason: "source files changed during the check; ask again"})
	}
	if len(work.edits) == 0 {
		feedback.Notes = append(feedback.Notes, "no source file differs from "+revision)
	}
	return feedback, nil
}
