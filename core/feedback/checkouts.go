package feedback

import (
	"context"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/vcs"
)

// enter starts to follow a checkout.
func (h *history) enter(ctx context.Context, w *session.Workspace, checkout string) {
	h.moves.Follow(ctx, checkout, w.Caller.Env)
	// Without git or a commit, there is simply no earlier text.
	commit, err := vcs.Since(ctx, w.Root, checkout, w.Caller.Env, "HEAD")
	if err != nil {
		commit = nil
	}
	h.commits[checkout] = commit
}

// committed is a file's version in its checkout's commit.
func (h *history) committed(ctx context.Context, w *session.Workspace, path string) version {
	checkout := w.View.Checkout(path)
	if _, entered := h.commits[checkout]; !entered {
		h.enter(ctx, w, checkout)
	}
	if commit := h.commits[checkout]; commit != nil && commit.Has(path) {
		return version{commit: commit}
	}
	return version{}
}

// adopt takes in a checkout that has appeared, such as a new worktree. Git wrote its files, so
// its commit is their earlier text. It returns those that have been edited since.
func (h *history) adopt(ctx context.Context, kinds kinds, checkout string) model.Found[model.Change] {
	w := kinds.w
	h.enter(ctx, w, checkout)
	commit := h.commits[checkout]
	if commit == nil {
		return model.Found[model.Change]{}
	}
	inside := func(path string) bool { return w.View.Checkout(path) == checkout && kinds.matters(path) }
	edited, err := commit.Changes(ctx, inside)
	if err != nil {
		why := "edits made before this checkout was first seen are not known: " + model.AsProblem(err).Reason
		edited.Gaps.Add(model.GapAt(model.GapUnfollowed, []string{w.Root.Rel(checkout)}, why))
	}
	paths := w.View.Present(checkout, inside)
	for _, change := range edited.Items {
		paths = append(paths, change.Path)
	}
	for _, path := range paths {
		if _, followed := h.versions[path]; !followed && commit.Has(path) {
			h.versions[path] = version{commit: commit}
		}
	}
	return edited
}

// removedCheckouts lists those that are followed and no longer there.
func (h *history) removedCheckouts(w *session.Workspace) []string {
	var removed []string
	for checkout := range h.commits {
		if checkout != w.Root.String() && w.Root.Checkout(checkout) != checkout {
			removed = append(removed, checkout)
		}
	}
	return removed
}

// adoptCheckouts returns the edits in checkouts that were not there at the last look.
func (l *look) adoptCheckouts(ctx context.Context, changes []model.Change) (edits []model.Change) {
	for _, change := range changes {
		checkout := l.View.Checkout(change.Path)
		if _, entered := l.history.commits[checkout]; entered || !l.View.Counts(change.Path) {
			continue
		}
		edited := l.history.adopt(ctx, l.kinds, checkout)
		edits = append(edits, edited.Items...)
		l.found.gaps.Add(edited.Gaps...)
		l.found.unfollowed = true
	}
	return edits
}

// wentWithCheckout holds for a file of a checkout that has just been removed.
func (l *look) wentWithCheckout(path string) bool {
	held := slices.ContainsFunc(l.removed, func(checkout string) bool { return root.Under(checkout, path) })
	return held && !l.View.Exists(path)
}

// cameWithCheckout holds for a file that git wrote when it made a checkout inside the root.
func (l *look) cameWithCheckout(change model.Change) bool {
	checkout := l.View.Checkout(change.Path)
	commit := l.history.commits[checkout]
	if change.Kind != model.Created || commit == nil || checkout == l.Root.String() {
		return false
	}
	return commit.Holds(change.Path, l.Analysis.TextOrEmpty(change.Path))
}
