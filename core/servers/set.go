// Package servers routes each file to its language servers and turns their words into verdicts.
// A verdict is tied to the text that it is about, and is as weak as its weakest source. Texts
// that are not on disk go only to a second instance, so that no caller sees another's.
// It names no language: what is particular to one comes through package lang.
package servers

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"codeintel/core/config"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// Machine is what the servers of all roots share.
type Machine struct {
	Dirs    state.Dirs
	Tools   *toolchain.Store
	Pool    *lsp.Pool
	Parsers *syntax.Pool
	Scratch string
	// Idle, if set, stands in for config idle_seconds. For tests.
	Idle time.Duration
}

// Set holds the servers of one root. Clients share each one whose launch would be the same.
type Set struct {
	machine Machine
	project *project.Project
	life    context.Context
	end     context.CancelFunc
	jobs    safe.Group

	guests      guestLog
	manifests   manifests
	importRoots importRoots
	monitor     monitor

	mu     sync.Mutex // guards the rest; taken before a slot's lock
	routes map[routeKey]*Route
	slots  map[string]*slot
	closed bool
}

// NewSet starts no server.
func NewSet(machine Machine, p *project.Project) *Set {
	s := &Set{machine: machine, project: p, routes: map[routeKey]*Route{}, slots: map[string]*slot{}}
	s.life, s.end = context.WithCancel(context.Background())
	p.Watcher.Subscribe(s.recheckChanged)
	return s
}

// Client is the caller on whose behalf servers run.
type Client struct {
	ID     string
	Config config.Config
	Env    root.Env
	// Life ends when the client is next released.
	Life func() context.Context
	// Trust is nil if the project's own code may run, and else says how to allow that.
	Trust func() error
	// Tool is the folder of a pinned tool, which is installed first if MayInstall.
	Tool       func(ctx context.Context, name string) (string, error)
	MayInstall bool
}

// Router is a root's servers as one call sees them, under that client's settings.
type Router struct {
	Root root.Root
	View *project.View

	client   Client
	set      *Set
	settings string // equal for calls that may share a route
	kept     *kept  // nil unless routes are kept
	// shared lists the slots whose sweepers take this router's sweep.
	shared []*slot
}

// Router is the set as a client sees it, for one call.
func (s *Set) Router(client Client, view *project.View) *Router {
	rt := &Router{Root: view.Root, View: view, client: client, set: s}
	rt.settings = rt.settingsKey()
	return rt
}

// Settings is equal for routers whose servers answer alike.
func (rt *Router) Settings() string { return rt.settings }

func (rt *Router) trusted() bool { return rt.client.Trust() == nil }

// Leave ends the servers that only this client was using.
func (s *Set) Leave(clientID string) {
	s.monitor.forget(clientID)
	s.closeSlots(func(sl *slot) bool {
		delete(sl.clients, clientID)
		return len(sl.clients) == 0
	})
}

// Close ends every server and check, and returns once they are gone.
func (s *Set) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.end()
	s.closeSlots(func(*slot) bool { return true })
	s.jobs.Wait()
}

// closeSlots ends the servers that unused picks, which it asks under the set's lock.
func (s *Set) closeSlots(unused func(*slot) bool) {
	s.mu.Lock()
	closing := slices.DeleteFunc(slices.Collect(maps.Values(s.slots)), func(sl *slot) bool { return !unused(sl) })
	maps.DeleteFunc(s.slots, func(_ string, sl *slot) bool { return slices.Contains(closing, sl) })
	maps.DeleteFunc(s.routes, func(_ routeKey, r *Route) bool { return slices.Contains(closing, r.slot) })
	s.mu.Unlock()
	var stopping safe.Group
	for _, sl := range closing {
		for _, lane := range sl.lanes() {
			stopping.Go(lane.Close)
		}
	}
	stopping.Wait()
}

// spawn runs background work, unless the set has closed. Closing waits for it.
func (s *Set) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.jobs.Go(work)
	}
	return !s.closed
}

var errClosed = model.Problemf(model.Cancelled, "the workspace was closed; ask again")
