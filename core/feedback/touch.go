package feedback

import (
	"slices"

	"codeintel/core/workspace"
	"codeintel/lsp"
)

// Touch prepares for an edit of files that the agent has looked at. Where a file's server
// sleeps, it checks the file in the background: that wakes the server, loads what the file
// imports, and gives the edit its earlier findings. It tells nothing, since the edit's own
// check reports whatever is wrong.
func (t *Tracker) Touch(w *workspace.Workspace, names []string) error {
	// Not in the background, where the next edit could be taken for the earlier text.
	if err := t.Follow(w); err != nil {
		return err
	}
	t.workers.Go(func() {
		swept := w.Sweeps()
		for _, name := range names {
			path, err := w.Root.Resolve(name)
			if err != nil || !swept(path) {
				continue
			}
			seq, err := w.Sync(t.life, path)
			if err != nil {
				return
			}
			routes, _ := w.Routes(t.life, path)
			if slices.ContainsFunc(routes, func(r *workspace.Route) bool { return r.Status().State == lsp.Asleep }) {
				t.Observe(w, w.CheckAt(t.life, seq, path, workspace.Background))
			}
		}
	})
	return nil
}
