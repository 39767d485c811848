package workspace

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"codeintel/core/config"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

type siteKey struct {
	root root.Root
	scan bool
}

// site is what the contexts on one root share.
type site struct {
	key      siteKey
	watcher  *watch.Watcher
	features attachments
	life     context.Context
	end      context.CancelFunc
	jobs     sync.WaitGroup

	// Guarded by the host's lock.
	contexts map[*Context]bool
	calls    []context.Context // those that have ended are dropped on the next look
	lastUsed time.Time

	manifests manifests
	words     wordIndex
	monitor   monitor

	mu     sync.Mutex // guards the rest
	routes map[routeKey]*Route
	slots  map[string]*slot
	closed bool
}

// Workspace is a root as one call sees it: the shared watcher and servers, with
// the caller's settings.
type Workspace struct {
	Root    root.Root
	Config  config.Config
	Context *Context
	Watcher *watch.Watcher

	caller   Caller
	site     *site
	settings string // equal for calls that may share a route
}

// Workspace opens the root's watcher if need be. The workspace does not give way
// to another until ctx ends. The caller has checked a grant.
func (c *Context) Workspace(ctx context.Context) (*Workspace, error) {
	w := &Workspace{Root: c.Root, Config: c.Config(), Context: c, caller: c.Caller(ctx)}
	w.settings = w.settingsKey()
	var err error
	if w.site, err = c.Host.enter(ctx, c, w.Config); err != nil {
		return nil, err
	}
	w.Watcher = w.site.watcher
	return w, nil
}

// Peek is the workspace if the context has it open, else nil. It is not activity.
func (c *Context) Peek() *Workspace {
	w := &Workspace{Root: c.Root, Config: c.Config(), Context: c, caller: c.Caller(context.Background())}
	w.settings = w.settingsKey()
	c.Host.mu.Lock()
	defer c.Host.mu.Unlock()
	if w.site = c.Host.sites[siteKey{c.Root, w.Config.Watch == config.WatchScan}]; w.site == nil {
		return nil
	}
	w.Watcher = w.site.watcher
	return w
}

// Caller is the folder and environment that the workspace was opened for.
func (w *Workspace) Caller() Caller { return w.caller }

// Settings is equal for workspaces whose servers answer alike.
func (w *Workspace) Settings() string { return w.settings }

// Life ends when the workspace closes.
func (w *Workspace) Life() context.Context { return w.site.life }

// Sync brings the log of changes up to the disk. Call it once before answering,
// with the files that the caller named.
func (w *Workspace) Sync(ctx context.Context, named ...string) (watch.Seq, error) {
	return w.Watcher.Sync(ctx, named...)
}

func (h *Host) enter(ctx context.Context, c *Context, settings config.Config) (*site, error) {
	scratch, err := h.Scratch()
	if err != nil {
		return nil, err
	}
	if err := c.Life().Err(); err != nil {
		return nil, err
	}
	key := siteKey{c.Root, settings.Watch == config.WatchScan}
	h.mu.Lock()
	var evicted *site
	s := h.sites[key]
	if s == nil {
		if len(h.sites) >= settings.MaxWorkspaces {
			if evicted = h.idlestSiteLocked(); evicted == nil {
				h.mu.Unlock()
				return nil, model.Problemf(model.Busy, "all %d workspaces are busy; ask again, or raise max_workspaces", len(h.sites))
			}
			delete(h.sites, evicted.key)
		}
		s = h.newSite(key, scratch)
		h.sites[key] = s
	}
	s.contexts[c], s.lastUsed = true, time.Now()
	s.calls = append(s.liveCallsLocked(), ctx)
	h.mu.Unlock()
	if evicted != nil {
		evicted.close()
	}
	return s, nil
}

func (h *Host) newSite(key siteKey, scratch string) *site {
	options := h.Faults.Watch
	options.Scratch, options.Skip, options.Scan = scratch, []string{h.Dirs.Home, h.Dirs.Tools}, options.Scan || key.scan
	s := &site{
		key: key, watcher: watch.New(key.root, options), contexts: map[*Context]bool{},
		routes: map[routeKey]*Route{}, slots: map[string]*slot{},
	}
	s.life, s.end = context.WithCancel(context.Background())
	s.watcher.Subscribe(s.recheckChanged)
	return s
}

func (s *site) liveCallsLocked() []context.Context {
	s.calls = slices.DeleteFunc(s.calls, func(ctx context.Context) bool { return ctx.Err() != nil })
	return s.calls
}

func (h *Host) idlestSiteLocked() *site {
	var idlest *site
	for _, s := range h.sites {
		if len(s.liveCallsLocked()) == 0 && (idlest == nil || s.lastUsed.Before(idlest.lastUsed)) {
			idlest = s
		}
	}
	return idlest
}

func (h *Host) uses(c *Context) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.sites {
		if s.contexts[c] {
			return true
		}
	}
	return false
}

// leave closes whatever only c was using.
func (h *Host) leave(c *Context) {
	var unused, shared []*site
	h.mu.Lock()
	for key, s := range h.sites {
		if !s.contexts[c] {
			continue
		}
		if delete(s.contexts, c); len(s.contexts) == 0 {
			delete(h.sites, key)
			unused = append(unused, s)
		} else {
			shared = append(shared, s)
		}
	}
	h.mu.Unlock()
	for _, s := range unused {
		s.close()
	}
	for _, s := range shared {
		s.monitor.forget(c)
		s.closeSlots(func(sl *slot) bool {
			delete(sl.contexts, c)
			return len(sl.contexts) == 0
		})
	}
}

// closeSlots ends the servers that unused picks. It runs under the site's lock.
func (s *site) closeSlots(unused func(*slot) bool) {
	s.mu.Lock()
	closing := slices.DeleteFunc(slices.Collect(maps.Values(s.slots)), func(sl *slot) bool { return !unused(sl) })
	maps.DeleteFunc(s.slots, func(_ string, sl *slot) bool { return slices.Contains(closing, sl) })
	maps.DeleteFunc(s.routes, func(_ routeKey, r *Route) bool { return slices.Contains(closing, r.slot) })
	s.mu.Unlock()
	var stopping sync.WaitGroup
	for _, sl := range closing {
		stopping.Go(sl.main.Close)
		stopping.Go(sl.trial.Close)
	}
	stopping.Wait()
}

// spawn runs background work, unless the site has closed. Closing waits for it.
func (s *site) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.jobs.Go(work)
	}
	return !s.closed
}

func (s *site) close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.end()
	s.features.closeAll()
	s.closeSlots(func(*slot) bool { return true })
	s.jobs.Wait()
	s.watcher.Close()
}

var errClosed = model.Problemf(model.Cancelled, "the workspace was closed; ask again")
