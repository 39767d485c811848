package feedback

import (
	"context"
	"errors"
	"slices"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
)

// turn is the agent's work since it was last given a task.
type turn struct {
	generation int             // rises with each batch of edits
	resumedAt  int             // the generation for which the agent was last sent back
	told       map[string]bool // the causes that it has heard of, with examples
}

// Request is one call for feedback. It waits until its context ends.
type Request struct {
	// Saved are the files or folders that the caller has just written, moved or removed.
	Saved []string
	// Completing: the agent wants to end its turn, and hears of all that it has left broken.
	Completing bool
	// Limit is the most findings to list.
	Limit int
}

// Note takes in a save and starts its checks, but delivers nothing.
func (t *Tracker) Note(w *session.Workspace, names []string) error {
	ledgerOf(w).setActive(t, true)
	var paths, refusals, skipped []string
	roleOf := w.Servers.Roles()
	for _, name := range names {
		switch path, err := w.Root.Resolve(name); {
		case err != nil:
			refusals = append(refusals, "not checked: "+err.Error())
		case roleOf(path) == servers.Read:
			paths = append(paths, path)
		default:
			skipped = append(skipped, w.Root.Rel(path))
		}
	}
	t.mu.Lock()
	for _, reason := range refusals {
		t.outbox.gap(model.Gap{Kind: model.GapRefused, Reason: reason})
	}
	t.outbox.skipped = append(t.outbox.skipped, skipped[:min(len(skipped), listLimit-len(t.outbox.skipped))]...)
	t.mu.Unlock()
	return t.notice(w, paths, false)
}

// Collect returns what has not been delivered yet, once the checks are done or ctx ends.
func (t *Tracker) Collect(ctx context.Context, w *session.Workspace, request Request) (Feedback, error) {
	unfollowed := !t.Following()
	if err := t.Note(w, request.Saved); err != nil {
		return Feedback{}, err
	}
	if request.Completing {
		t.mu.Lock()
		if t.retryLocked(); unfollowed {
			t.outbox.gap(model.Gap{Kind: model.GapUnfollowed, Reason: `this turn's edits were not followed; ask for diagnostics with since "HEAD"`})
		}
		t.mu.Unlock()
	}
	// The last look comes after the wait, so that nothing is told of a text that is gone.
	for waiting := true; waiting; {
		waiting = t.wait(ctx)
		if err := t.notice(w, nil, false); err != nil {
			return Feedback{}, err
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Feedback{}, ctx.Err() // the caller has gone; the next one gets it all
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	feedback := t.deliverLocked(request)
	if request.Completing && !feedback.Resume {
		t.ledger.setActive(t, false)
		t.endTurnLocked()
	}
	return feedback, nil
}

// wait returns when the checks are done or ctx ends, or with true if they are paused.
func (t *Tracker) wait(ctx context.Context) (paused bool) {
	for ctx.Err() == nil && t.life.Err() == nil {
		t.mu.Lock()
		idle, paused, news := t.idleLocked(), t.paused, t.news
		t.mu.Unlock()
		if idle || paused {
			return !idle
		}
		select {
		case <-news:
		case <-ctx.Done():
		}
	}
	return false
}

// BeginTurn marks the start of a turn. What changed before it is not the agent's to fix.
func (t *Tracker) BeginTurn(w *session.Workspace) error {
	ledgerOf(w).setActive(t, true)
	err := t.notice(w, nil, true)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endTurnLocked()
	return err
}

func (t *Tracker) endTurnLocked() {
	t.turn.told = nil
	clear(t.failed)
	t.announceLocked()
	for _, known := range t.records {
		for i, f := range known.findings {
			if !f.untold {
				known.findings[i].cause = nil
			}
		}
	}
}

func (t *Tracker) pendingLocked() []string {
	var edited, others []string
	for path, work := range t.tasks {
		if work.edited {
			edited = append(edited, t.workspace.Root.Rel(path))
		} else {
			others = append(others, t.workspace.Root.Rel(path))
		}
	}
	slices.Sort(edited)
	slices.Sort(others)
	return append(edited, others...)
}

// gatherLocked returns the findings to tell, and whether one of them should send the agent back.
func (t *Tracker) gatherLocked(completing bool) (found []finding, blocking bool) {
	for path, known := range t.records {
		// While a plan is awaited, any file may be about to be checked again.
		justChecked := t.outbox.files[path] != nil && !t.outbox.files[path].overtaken
		if t.tasks[path] != nil || known.unconfirmed || t.planning > 0 && !justChecked {
			continue
		}
		for i := range known.findings {
			f := &known.findings[i]
			isError := f.Severity == model.Error
			if f.cause == nil || !f.untold && (!completing || !isError) {
				continue
			}
			author := f.cause.authorFor(t, t.ledger)
			if f.untold = false; author != others {
				found, blocking = append(found, *f), blocking || isError && author == self && !f.doubtful
			}
		}
	}
	slices.SortFunc(found, func(a, b finding) int { return a.CompareUrgency(b.Diagnostic) })
	return found, blocking
}
