package feedback

import (
	"context"
	"errors"
	"slices"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// Request is one call for feedback. It waits until its context ends.
type Request struct {
	// Saved are the files or folders that the caller has just written, moved or removed.
	Saved []string
	// Completing: the agent wants to end its turn, and hears of all that it has left broken.
	Completing bool
	// Limit is the most findings to list.
	Limit int
}

// Follow starts following the project, so that later edits have an earlier text.
func (t *Tracker) Follow(w *session.Workspace) error {
	if t.Following() {
		return nil
	}
	return t.withHistory(func(h *history) error { return t.follow(h, w, nil) })
}

func (t *Tracker) follow(h *history, w *session.Workspace, saved []string) error {
	if t.Following() {
		return nil
	}
	start, err := h.start(t.life, w, saved)
	if err != nil {
		return err
	}
	t.advance(start, noticed{})
	return nil
}

// notice takes in every change since the last look, and starts the checks. Saved are the
// files that the caller says it wrote. If inherited, it made none of the others.
func (t *Tracker) notice(w *session.Workspace, saved []string, inherited bool) error {
	return t.withHistory(func(h *history) error {
		if err := t.follow(h, w, saved); err != nil {
			return err
		}
		l := &look{Workspace: w, history: h, tracker: t, saved: saved, inherited: inherited}
		to, err := l.take(t.life, t.position())
		if err != nil {
			return err
		}
		t.advance(to, l.found)
		return nil
	})
}

// BeginTurn marks the start of a turn. What changed before it is not the agent's to fix.
func (t *Tracker) BeginTurn(w *session.Workspace) error {
	ledgerOf(w).enter(t)
	err := t.notice(w, nil, true)
	t.send(turnBegan{})
	return err
}

// Note takes in a save and starts its checks, but delivers nothing.
func (t *Tracker) Note(w *session.Workspace, names []string) error {
	ledgerOf(w).enter(t)
	var saved []string
	var refused model.Gaps
	for _, name := range names {
		path, err := w.Root.Resolve(name)
		if err != nil {
			refused.Add(model.Gap{Kind: model.GapRefused, Reason: "not checked: " + err.Error()})
			continue
		}
		saved = append(saved, path)
	}
	if len(refused) > 0 {
		t.send(declined{refused})
	}
	return t.notice(w, saved, false)
}

// Collect returns what has not been delivered yet, once the checks are done or ctx ends.
func (t *Tracker) Collect(ctx context.Context, w *session.Workspace, request Request) (Feedback, error) {
	if request.Completing && !t.Following() {
		const reason = `this turn's edits were not followed; ask for diagnostics with since "HEAD"`
		t.send(declined{model.Gaps{{Kind: model.GapUnfollowed, Reason: reason}}})
	}
	if err := t.Note(w, request.Saved); err != nil {
		return Feedback{}, err
	}
	if request.Completing {
		t.send(completionAsked{})
	}
	// The last look comes after the wait, so that nothing is told of a text that is gone.
	for goesOn := true; goesOn; {
		goesOn = t.wait(ctx)
		if err := t.notice(w, nil, false); err != nil {
			return Feedback{}, err
		}
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Feedback{}, ctx.Err() // the caller has gone; the next one gets it all
	}
	shared := ledgerOf(w)
	feedback := t.deliver(request, shared.seenBy(t))
	if request.Completing && !feedback.Resume {
		shared.leave(t)
	}
	return feedback, nil
}

// Observe keeps a verdict that the agent asked for, which spares the next edit a look at the past.
func (t *Tracker) Observe(w *session.Workspace, checked servers.Checked) {
	if checked.Status != model.Current {
		return
	}
	// If this fails, the next edit gets its baseline from a server.
	_ = t.withHistory(func(h *history) error {
		if !t.position().hasMoved(t.life, w) && h.confirm(checked.Path, checked.Text) {
			t.send(observed{checked})
		}
		return nil
	})
}

// Touch prepares for an edit of files that the agent has looked at. Where a file's server
// sleeps, it checks the file in the background: that wakes the server, loads what the file
// imports, and gives the edit its earlier findings. It tells nothing, since the edit's own
// check reports whatever is wrong.
func (t *Tracker) Touch(w *session.Workspace, names []string) error {
	// Not in the background, where the next edit could be taken for the earlier text.
	if err := t.Follow(w); err != nil {
		return err
	}
	t.spawn(func() {
		roleOf := w.Servers.Roles()
		for _, name := range names {
			path, err := w.Root.Resolve(name)
			if err == nil && roleOf(path) == servers.Read {
				t.wake(w, path)
			}
		}
	})
	return nil
}

func (t *Tracker) wake(w *session.Workspace, path string) {
	seq, err := w.View.Sync(t.life, path)
	if err != nil {
		return
	}
	routes, _ := w.Servers.Routes(t.life, path)
	if slices.ContainsFunc(routes, func(r *servers.Route) bool { return r.Status().State == lsp.Asleep }) {
		t.Observe(w, w.Servers.CheckAt(t.life, seq, path, servers.Background))
	}
}
