package session

import (
	"context"
	"slices"
	"time"

	"codeintel/core/analysis"
	"codeintel/core/config"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

type rootKey struct {
	root root.Root
	scan bool
}

func keyOf(c *Context, settings config.Config) rootKey {
	return rootKey{c.Root, settings.Watch == config.WatchScan}
}

// sharedRoot is what the contexts on one root share. It is closed when the last of them
// is released, or when it gives way to another at max_workspaces.
type sharedRoot struct {
	key      rootKey
	project  *project.Project
	servers  *servers.Set
	analysis *analysis.Store
	life     context.Context
	end      context.CancelFunc

	authors, clientAuthors Owned

	// Guarded by the host's lock.
	contexts map[*Context]bool
	calls    []context.Context // those that have ended are dropped on the next look
	lastUsed time.Time
}

func (h *Host) enter(ctx context.Context, c *Context, settings config.Config) (*sharedRoot, error) {
	scratch, err := h.Scratch()
	if err != nil {
		return nil, err
	}
	if err := c.Life().Err(); err != nil {
		return nil, err
	}
	key := keyOf(c, settings)
	h.mu.Lock()
	var evicted *sharedRoot
	s := h.roots[key]
	if s == nil && len(h.roots) >= settings.MaxWorkspaces {
		evicted = h.idlestRootLocked()
		if evicted == nil {
			defer h.mu.Unlock()
			return nil, model.Problemf(model.Busy,
				"all %d workspaces are busy; ask again, or raise max_workspaces", len(h.roots))
		}
		delete(h.roots, evicted.key)
	}
	if s == nil {
		s = h.follow(key, scratch, c.environment(ctx))
		h.roots[key] = s
	}
	s.contexts[c], s.lastUsed = true, time.Now()
	s.calls = append(s.liveCallsLocked(), ctx)
	h.mu.Unlock()
	if evicted != nil {
		evicted.close()
	}
	return s, nil
}

func (h *Host) follow(key rootKey, scratch string, env root.Env) *sharedRoot {
	options := h.Faults.Watch
	options.Scratch = scratch
	options.Skip = []string{h.Dirs.Home, h.Dirs.Tools}
	options.Scan = options.Scan || key.scan
	s := &sharedRoot{key: key, project: project.Open(key.root, env, options), contexts: map[*Context]bool{}}
	s.life, s.end = context.WithCancel(context.Background())
	s.servers = servers.NewSet(servers.Machine{
		Dirs: h.Dirs, Tools: h.Tools, Pool: h.pool, Parsers: h.Parsers, Scratch: scratch, Idle: h.Faults.Idle,
	}, s.project)
	s.analysis = analysis.NewStore(s.life, analysis.Machine{Dirs: h.Dirs, Parsers: h.Parsers, Models: h.Models})
	return s
}

func (s *sharedRoot) liveCallsLocked() []context.Context {
	s.calls = slices.DeleteFunc(s.calls, func(ctx context.Context) bool { return ctx.Err() != nil })
	return s.calls
}

func (h *Host) idlestRootLocked() *sharedRoot {
	var idlest *sharedRoot
	for _, s := range h.roots {
		if len(s.liveCallsLocked()) == 0 && (idlest == nil || s.lastUsed.Before(idlest.lastUsed)) {
			idlest = s
		}
	}
	return idlest
}

func (h *Host) uses(c *Context) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, s := range h.roots {
		if s.contexts[c] {
			return true
		}
	}
	return false
}

// leave closes whatever only c was using.
func (h *Host) leave(c *Context) {
	var unused, stillUsed []*sharedRoot
	h.mu.Lock()
	for key, s := range h.roots {
		if !s.contexts[c] {
			continue
		}
		delete(s.contexts, c)
		if len(s.contexts) > 0 {
			stillUsed = append(stillUsed, s)
			continue
		}
		delete(h.roots, key)
		unused = append(unused, s)
	}
	h.mu.Unlock()
	for _, s := range unused {
		s.close()
	}
	for _, s := range stillUsed {
		s.servers.Leave(c.ID)
	}
}

func (s *sharedRoot) close() {
	s.end()
	s.authors.close()
	s.clientAuthors.close()
	s.analysis.Close()
	s.servers.Close()
	s.project.Close()
}
