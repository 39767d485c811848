package feedback

import (
	"context"
	"slices"

	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/vcs"
	"codeintel/internal/vcs/ignore"
)

// enter starts to follow a checkout, unless it is followed already.
func (h *history) enter(ctx context.Context, w *session.Workspace, checkout string) {
	if h.follows(checkout) {
		return
	}
	h.moves.Follow(ctx, checkout, w.Caller.Env)
	// Without git or a commit, there is simply no earlier text.
	commit, err := vcs.Since(ctx, w.Root, checkout, w.Caller.Env, "HEAD")
	if err != nil {
		commit = nil
	}
	h.commits[checkout] = commit
}

// namedCheckouts lists the checkouts in which the caller works or has saved a file. They are
// followed even in a folder that git ignores, which is where worktrees are often kept.
func namedCheckouts(w *session.Workspace, saved []string) []string {
	var checkouts []string
	for _, path := range saved {
		checkouts = append(checkouts, w.View.Checkout(path))
	}
	if w.Root.Contains(w.Caller.Cwd) && w.Caller.Cwd != w.Root.String() {
		checkouts = append(checkouts, w.Root.Checkout(w.Caller.Cwd))
	}
	return checkouts
}

// counting returns a test for the files whose edits are followed: those that count in the view,
// and those that an ignored checkout which is followed does not itself ignore.
func (h *history) counting(w *session.Workspace) func(path string) bool {
	rules := map[string]*ignore.Matcher{}
	return func(path string) bool {
		if w.View.Counts(path) {
			return true
		}
		checkout := w.View.Checkout(path)
		if !h.follows(checkout) || !w.View.Ignored(checkout, true) || !w.View.Owns(path) {
			return false
		}
		if rules[checkout] == nil {
			rules[checkout] = ignore.New(root.Root(checkout), w.Caller.Env)
		}
		return !rules[checkout].Ignored(path, false)
	}
}

func (h *history) follows(checkout string) bool {
	_, entered := h.commits[checkout]
	return entered
}

// committed is a file's version in its checkout's commit.
func (h *history) committed(ctx context.Context, w *session.Workspace, path string) version {
	checkout := w.View.Checkout(path)
	h.enter(ctx, w, checkout)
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
	counts := h.counting(w)
	inside := func(path string) bool {
		return w.View.Checkout(path) == checkout && counts(path) && kinds.of(path) != unrelated
	}
	edited, err := commit.Changes(ctx, inside)
	if err != nil {
		why := "edits made before this checkout was first seen are not known: " + model.AsProblem(err).Reason
		edited.Gaps.Add(model.GapAt(model.GapUnfollowed, []string{w.Root.Rel(checkout)}, why))
	}
	record := func(path string, guessed bool) {
		if _, followed := h.versions[path]; !followed && commit.Has(path) {
			h.versions[path] = version{commit: commit, guessed: guessed}
		}
	}
	for _, change := range edited.Items {
		record(change.Path, true)
	}
	for _, path := range w.View.Present(checkout, inside) {
		record(path, false)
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
	checkouts := namedCheckouts(l.Workspace, l.saved)
	for _, change := range changes {
		if checkout := l.View.Checkout(change.Path); !l.history.follows(checkout) && l.View.Counts(change.Path) {
			checkouts = append(checkouts, checkout)
		}
	}
	for _, checkout := range checkouts {
		if l.history.follows(checkout) {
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
