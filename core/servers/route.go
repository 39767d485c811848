package servers

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/lang"
	"codeintel/lsp"
)

// Route leads to one server for one project. It never changes: when the project's
// manifests or dependencies do, the next call gets a new one.
type Route struct {
	Name  string
	Title string
	Dir   string // the project's root
	// Untested: the conformance suite does not cover the server.
	Untested bool

	root      root.Root
	language  catalog.Language
	launch    *lsp.Launch
	sweeping  *lsp.Launch // the launch of a sweeper
	env       *lang.Environment
	slot      *slot
	manifests string
	stamp     string // of env.Watch
	outside   int64  // the slot's outside revision when the environment was worked out
}

type routeKey struct{ settings, name, title, dir string }

// decidingVariables lists the variables that decide which runtime and dependencies a project is read with.
var decidingVariables = sync.OnceValue(func() []string {
	names := []string{"PATH", "HOME"}
	for _, language := range catalog.Languages() {
		names = slices.Concat(names, language.Variables, language.ServerVariables)
	}
	return names
})

func (rt *Router) settingsKey() string {
	c := rt.client.Config
	parts := []any{
		c.Runtimes(), c.Servers, c.IdleSeconds, c.HangSeconds, c.MaxServers, c.MaxOpenDocuments,
		rt.trusted(),
	}
	for _, name := range decidingVariables() {
		parts = append(parts, rt.client.Env.Get(name))
	}
	key, _ := json.Marshal(parts) // the config came from JSON
	return string(key)
}

// Routes lists the servers of a file, after a Sync. It starts none of them. If some
// cannot be launched, the others come with the error.
func (rt *Router) Routes(ctx context.Context, path string) ([]*Route, error) {
	var routes []*Route
	var problems []error
	choices := rt.choices(path)
	for _, c := range choices {
		if route, err := rt.route(ctx, c, path); err == nil {
			routes = append(routes, route)
		} else {
			problems = append(problems, err)
		}
	}
	if len(choices) == 0 {
		return nil, rt.noServer(path)
	}
	return routes, errors.Join(problems...)
}

func (rt *Router) noServer(path string) error {
	if language, known := catalog.ForFile(path); known && len(language.Servers) > 0 {
		return model.Problemf(model.Unsupported,
			"the server for %s is switched off in config `servers`; switch it on", rt.Root.Rel(path))
	}
	return model.Problemf(model.Unsupported,
		"no language server handles %s; add one under config `servers`, or use a text search", rt.Root.Rel(path))
}

// kept is what a router need not look for again.
type kept struct {
	routes      map[keptKey]*Route
	projectDirs map[[2]string]string // by language and folder
}

type keptKey struct {
	routeKey
	guests string
}

// keepingRoutes is a router that compares a route with the disk only once, which takes
// longer than a fast server's check. It is for a short run of work in one goroutine.
func (rt *Router) keepingRoutes() *Router {
	keeping := *rt
	keeping.kept = &kept{routes: map[keptKey]*Route{}, projectDirs: map[[2]string]string{}}
	return &keeping
}

func (rt *Router) keptProjectDir(language catalog.Language, path string) string {
	if rt.kept == nil {
		return rt.projectDir(language, path)
	}
	key := [2]string{language.Name, filepath.Dir(path)}
	if rt.kept.projectDirs[key] == "" {
		rt.kept.projectDirs[key] = rt.projectDir(language, path)
	}
	return rt.kept.projectDirs[key]
}

func (rt *Router) route(ctx context.Context, c choice, path string) (*Route, error) {
	s := rt.set
	if !rt.View.Owns(path) {
		if route := s.routeThatPointed(rt.settings, c.name); route != nil {
			path = filepath.Join(route.Dir, filepath.Base(path))
		} else {
			path = filepath.Join(rt.Root.String(), filepath.Base(path))
		}
	}
	guests, err := rt.guestsOf(ctx, c, path)
	if err != nil {
		return nil, err
	}
	server := c.server(rt, path, len(guests) > 0)
	checkout := rt.Root.Checkout(path)
	dir := rt.keptProjectDir(c.language, path)
	if server.Quirks.ManyProjects {
		dir = checkout
	}
	key := routeKey{rt.settings, c.name, server.Title, dir}
	keptAs := keptKey{key, strings.Join(slices.Sorted(maps.Keys(guests)), " ")}
	if rt.kept != nil && rt.kept.routes[keptAs] != nil {
		return rt.kept.routes[keptAs], nil
	}
	manifests := s.manifests.digest(rt.View, c.language, checkout) + keptAs.guests

	s.mu.Lock()
	route := s.routes[key]
	s.mu.Unlock()
	// An environment keeps its second opinion for as long as the watched tree is unchanged.
	var outside int64
	if route != nil && route.env.Confirm != nil {
		outside = route.slot.main.Outside().Revision
	}
	if route == nil || route.manifests != manifests || route.outside != outside || route.outdated() {
		route, err = rt.newRoute(ctx, c, server, guests, dir, manifests)
		if err != nil {
			return nil, err
		}
		route.outside = outside
	}
	if err := s.adopt(rt, key, route); err != nil {
		return nil, err
	}
	if rt.kept != nil {
		rt.kept.routes[keptAs] = route
	}
	return route, nil
}

// adopt records a route. Routes that would launch the same program alike share a slot.
func (s *Set) adopt(rt *Router, key routeKey, route *Route) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || rt.client.Life().Err() != nil {
		return errClosed
	}
	if route.slot == nil {
		identity := route.identity()
		if s.slots[identity] == nil {
			s.slots[identity] = newSlot(s.machine.Pool.NewServer(s.project.Watcher))
		}
		route.slot = s.slots[identity]
		if old := s.routes[key]; old != nil && old.slot != route.slot {
			s.jobs.Go(old.Stop) // the project has moved to another environment
		}
		s.routes[key] = route
	}
	route.slot.route = route
	route.slot.clients[rt.client.ID] = true
	return nil
}

func (r *Route) identity() string {
	l := r.launch
	var variables []string
	for _, name := range r.language.ServerVariables {
		variables = append(variables, l.Env.Get(name))
	}
	limits := l.Limits
	limits.Servers = 0 // the cap decides whether a server starts, not how
	identity, _ := json.Marshal([]any{
		variables, r.env.Env, l.Name, l.Argv, l.Dir, l.Settings, l.Initialization, l.Quirks, limits, r.env.ID,
	})
	return string(identity)
}

// routeThatPointed guesses whose dependency a file is: the project last asked about.
func (s *Set) routeThatPointed(settings, name string) *Route {
	s.mu.Lock()
	var routes []*Route
	for key, route := range s.routes {
		if key.settings == settings && key.name == name {
			routes = append(routes, route)
		}
	}
	s.mu.Unlock()
	var latest *Route
	for _, route := range routes {
		if latest == nil || route.Status().LastUsed.After(latest.Status().LastUsed) {
			latest = route
		}
	}
	return latest
}

// Do runs work with the sole use of the server that everybody shares.
func (r *Route) Do(ctx context.Context, class lsp.Class, work func(*lsp.Session) error) error {
	return r.slot.main.Do(ctx, r.launch, class, work)
}

// Trial is Do in the trial lane: a second instance, where overlays are allowed and
// slow work holds up no verdict.
func (r *Route) Trial(ctx context.Context, class lsp.Class, work func(*lsp.Session) error) error {
	return r.slot.trial.Do(ctx, r.launch, class, work)
}

// Hold keeps the shared server awake until release.
func (r *Route) Hold() (release func()) { return r.slot.main.Hold() }

// Status describes the shared server.
func (r *Route) Status() lsp.Status { return r.slot.main.Status() }

// Stop ends every lane. The next call starts them again.
func (r *Route) Stop() {
	for _, lane := range r.slot.lanes() {
		lane.Stop()
	}
}

// Same reports whether two routes lead to one server.
func (r *Route) Same(other *Route) bool { return r.slot == other.slot }

// Quirks are the server's.
func (r *Route) Quirks() catalog.Quirks { return r.launch.Quirks }

// Handles reports whether a file is of the server's language.
func (r *Route) Handles(path string) bool { return r.launch.LanguageID(path) != "" }

// SharesEnvironment reports whether both routes resolve imports alike.
func (r *Route) SharesEnvironment(other *Route) bool {
	return r.Title == other.Title && r.env.ID == other.env.ID
}

// Ask runs work on the first of a file's servers that offers a feature, with the file open.
func (rt *Router) Ask(
	ctx context.Context, path string, feature lsp.Feature, work func(*lsp.Session, lsp.Document) error,
) (*Route, error) {
	routes, failure := rt.Routes(ctx, path)
	for _, route := range routes {
		offered := false
		err := route.Do(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
			offered = session.Supports(feature)
			if !offered {
				return nil
			}
			doc, err := session.Open(path)
			if err != nil {
				return err
			}
			return work(session, doc)
		})
		if offered {
			return route, route.Explain(err)
		}
		failure = errors.Join(failure, route.Explain(err))
	}
	if failure != nil {
		return nil, failure
	}
	return nil, model.Problemf(model.Unsupported,
		"no server of %s offers %s; use a text search", rt.Root.Rel(path), feature)
}

// Explain says which server a deadline ran out on.
func (r *Route) Explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return model.Problemf(model.Timeout,
			"server %s is still loading or busy, so there is no answer yet; ask again", r.Name)
	}
	return err
}

func (r *Route) outdated() bool {
	return r.stamp != stamp.OfAll(r.env.Watch...) || r.env.Stale != nil && r.env.Stale()
}

// knownRoutes lists the routes that the context has used, in a fixed order.
func (rt *Router) knownRoutes() []*Route {
	s := rt.set
	s.mu.Lock()
	defer s.mu.Unlock()
	var routes []*Route
	for _, identity := range slices.Sorted(maps.Keys(s.slots)) {
		if sl := s.slots[identity]; sl.clients[rt.client.ID] {
			routes = append(routes, sl.route)
		}
	}
	return routes
}
