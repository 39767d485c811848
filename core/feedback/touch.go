package feedback

import (
	"slices"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/lsp"
)

// Touch prepares for an edit of files that the agent has looked at. Where a file's server
// sleeps, it checks the file in the background: that wakes the server, loads what the file
// imports, and gives the edit its earlier findings. It tells nothing, since the edit's own
// check reports whatever is wrong.
func (t *Tracker) Touch(w *session.Workspace, names []string) error {
	// Not in the background, where the next edit could be taken for the earlier text.
	if err := t.Follow(w); err != nil {
		return err
	}
	t.workers.Go(func() {
		roleOf := w.Servers.Roles()
		for _, name := range names {
			path, err := w.Root.Resolve(name)
			if err != nil || roleOf(path) != servers.Read {
				continue
			}
			seq, err := w.View.Sync(t.life, path)
			if err != nil {
				return
			}
			routes, _ := w.Servers.Routes(t.life, path)
			if slices.ContainsFunc(routes, func(r *servers.Route) bool { return r.Status().State == lsp.Asleep }) {
				t.Observe(w, w.Servers.CheckAt(t.life, seq, path, servers.Background))
			}
		}
	})
	return nil
}
