package servers

import (
	"context"
	"slices"

	"codeintel/lsp"
)

// RunningRoute is the first server of a file if that one is up, and else nil. It
// neither starts nor installs one.
func (rt *Router) RunningRoute(ctx context.Context, path string) *Route {
	choices := rt.choices(path)
	var named []*Route
	rt.set.mu.Lock()
	for key, route := range rt.set.routes {
		if len(choices) > 0 && key.settings == rt.settings && key.name == choices[0].name {
			named = append(named, route)
		}
	}
	rt.set.mu.Unlock()
	isUp := func(route *Route) bool { return route.Status().State == lsp.Running }
	if !slices.ContainsFunc(named, isUp) {
		return nil
	}
	if routes, _ := rt.Routes(ctx, path); len(routes) > 0 && isUp(routes[0]) {
		return routes[0]
	}
	return nil
}
