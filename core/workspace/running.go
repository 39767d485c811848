package workspace

import (
	"context"
	"slices"

	"codeintel/lsp"
)

// RunningRoute is the first server of a file if that one is up, and else nil. It
// neither starts nor installs one.
func (w *Workspace) RunningRoute(ctx context.Context, path string) *Route {
	choices := w.choices(path)
	var named []*Route
	w.site.mu.Lock()
	for key, route := range w.site.routes {
		if len(choices) > 0 && key.settings == w.settings && key.name == choices[0].name {
			named = append(named, route)
		}
	}
	w.site.mu.Unlock()
	isUp := func(route *Route) bool { return route.Status().State == lsp.Running }
	if !slices.ContainsFunc(named, isUp) {
		return nil
	}
	if routes, _ := w.Routes(ctx, path); len(routes) > 0 && isUp(routes[0]) {
		return routes[0]
	}
	return nil
}
