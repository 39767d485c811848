package feedback

import (
	"slices"
	"sync"
	"time"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// warmedUsers bounds the files that are checked ahead of an edit to one that was read.
const warmedUsers = 30

// A server cannot be interrupted, so an edit waits for the check that is under way. No dependant is
// begun while an edit is likeliest: between these two times after the read.
const earliestEdit, lateEdit = 2 * time.Second, 10 * time.Second

// Touch prepares for an edit of files that the agent has looked at, in the time that the model
// takes to think. It checks them and their likeliest dependants in the background: that wakes
// the server, builds the index, loads the imports, and gives the edit its earlier findings.
// It tells nothing, since the edit's own check reports whatever is wrong.
func (t *Tracker) Touch(w *session.Workspace, names []string) error {
	// Not in the background, where the next edit could be taken for the earlier text.
	if err := t.Follow(w); err != nil {
		return err
	}
	roleOf := w.Servers.Roles()
	var paths []string
	for _, name := range names {
		path, err := w.Root.Resolve(name)
		if err == nil && roleOf(path) == servers.Read {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	touch, readAt := t.touches.Add(1), time.Now()
	// The index is built while the server starts, so that an early edit finds the graph ready.
	likelyUsers := sync.OnceValue(func() []string { return w.Analysis.LikelyUsers(t.life, paths, warmedUsers) })
	t.spawn(func() { likelyUsers() })
	t.spawn(func() {
		for _, path := range paths {
			t.warm(w, path)
		}
		for _, path := range likelyUsers() {
			t.sitOutLikelyEdit(readAt)
			if t.touches.Load() != touch || !t.warm(w, path) {
				return
			}
		}
	})
	return nil
}

func (t *Tracker) sitOutLikelyEdit(readAt time.Time) {
	if time.Since(readAt) < earliestEdit {
		return
	}
	select {
	case <-time.After(time.Until(readAt.Add(lateEdit))):
	case <-t.life.Done():
	}
}

// warm checks a file of which nothing is known. It reports whether more of that is worth the server's time.
func (t *Tracker) warm(w *session.Workspace, path string) bool {
	seq, err := w.View.Sync(t.life, path)
	if err != nil {
		return false
	}
	t.mu.Lock()
	isResting, isKnown := t.machine.state() == resting, t.machine.records[path] != nil
	t.mu.Unlock()
	routes, _ := w.Servers.Routes(t.life, path)
	if !isResting || isKnown && !slices.ContainsFunc(routes, isAsleep) {
		return isResting
	}
	checked := w.Servers.CheckAt(t.life, seq, path, servers.Background)
	t.Observe(w, checked)
	return checked.Status == model.Current && !t.position().hasMoved(t.life, w)
}

func isAsleep(route *servers.Route) bool { return route.Status().State == lsp.Asleep }
