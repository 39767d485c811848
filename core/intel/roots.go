package intel

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/stamp"
	"codeintel/internal/vcs/ignore"
)

// roots holds the roots that one context has asked about.
type roots struct {
	owner    *session.Context
	settings *config.Variables

	mu    sync.Mutex // guards slots and their fields
	slots map[root.Root]*slot
	freed chan struct{} // closed and replaced when language servers become idle
}

// slot is one root. Its context is the owner itself, or a child that is closed with the slot.
type slot struct {
	context *session.Context
	// live marks a root that counts against the cap on language servers.
	live     bool
	calls    int
	lastUsed time.Time
}

func rootsOf(c *session.Context) *roots {
	settings := c.Host.Variables
	return session.Get(&c.Roots, func() *roots {
		return &roots{owner: c, settings: settings, slots: map[root.Root]*slot{}, freed: make(chan struct{})}
	})
}

func (r *roots) Close() {
	r.mu.Lock()
	slots := slices.Collect(maps.Values(r.slots))
	clear(r.slots)
	r.mu.Unlock()
	r.release(slots)
}

func (r *roots) release(slots []*slot) {
	var closing safe.Group
	for _, s := range slots {
		if s.context != r.owner {
			closing.Go(s.context.Close)
		}
	}
	closing.Wait()
}

// resolve checks the root argument.
func (r *roots) resolve(ctx context.Context, name string) (root.Root, error) {
	switch {
	case name == "":
		name = r.owner.Root.String()
	case !filepath.IsAbs(name):
		name = r.owner.Caller(ctx).Cwd + "/" + name
	}
	top, err := root.Open(name)
	if err != nil {
		return "", err
	}
	if reason, denied := r.settings.Denied[top.String()]; denied {
		return "", model.Problemf(model.ExcludedPath, "root %s is denied: %s; name a project's folder", top, reason)
	}
	for _, allowed := range append([]root.Root{r.owner.Root}, r.settings.Allowed...) {
		if allowed.Contains(top.String()) || r.settings.Serving && inWorktree(top, allowed) {
			return top, nil
		}
	}
	if !r.settings.Serving {
		return "", model.Problemf(model.OutsideRoot, "root %s is outside the project %s; name a folder inside it", top, r.owner.Root)
	}
	return "", model.Problemf(model.OutsideRoot, "root %s is outside the allowed roots; add it to %sALLOWED_ROOTS and restart", top, config.VariablePrefix)
}

// inWorktree reports whether top is an allowed folder as another work tree of its repository has it.
func inWorktree(top, allowed root.Root) bool {
	theirs := ignore.CheckoutAround(top.String())
	if theirs == nil || !theirs.Registered() && theirs.CommonDir != filepath.Join(theirs.Dir, ".git") {
		return false
	}
	ours := ignore.CheckoutAround(allowed.String())
	return allowed.Contains(theirs.CommonDir) || ours != nil && ours.CommonDir == theirs.CommonDir &&
		allowed.Contains(filepath.Join(ours.Dir, root.Root(theirs.Dir).Rel(top.String())))
}

// enter gives a root its slot. How many roots are followed at once is for max_workspaces to say.
func (r *roots) enter(top root.Root) (*slot, error) {
	r.release(r.takeDeleted())
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := r.slots[top]; s != nil {
		return s, nil
	}
	s := &slot{context: r.owner}
	if top != r.owner.Root {
		var err error
		if s.context, err = r.owner.Child(top.String()); err != nil {
			return nil, err
		}
	}
	r.slots[top] = s
	return s, nil
}

// takeDeleted gives up the slots of roots that no longer exist.
func (r *roots) takeDeleted() (deleted []*slot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, s := range r.slots {
		if _, err := root.Open(name.String()); err != nil && s.calls == 0 {
			delete(r.slots, name)
			deleted = append(deleted, s)
		}
	}
	return deleted
}

// lease admits a call to a root's language servers. At the cap, the root that has
// been idle longest gives way; while none is idle, the caller waits.
func (r *roots) lease(ctx context.Context, s *slot) (release func(), err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for !s.live {
		live := slices.DeleteFunc(slices.Collect(maps.Values(r.slots)), func(other *slot) bool { return !other.live })
		if len(live) < r.settings.MaxServerRoots || !r.settings.Serving {
			break
		}
		idle, freed := slices.DeleteFunc(live, func(other *slot) bool { return other.calls > 0 }), r.freed
		if len(idle) > 0 {
			idlest := slices.MinFunc(idle, func(a, b *slot) int { return a.lastUsed.Compare(b.lastUsed) })
			if idlest.live = false; idlest.context.Peek() != nil {
				idlest.context.Peek().Servers.Stop() // under the lock, so that no call starts on them meanwhile
			}
			continue
		}
		r.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
		}
		if r.mu.Lock(); ctx.Err() != nil {
			return nil, model.Problemf(model.Busy, "the language servers of %d other roots stayed busy; ask again, or raise %sSERENA_MAX_CLIENTS",
				r.settings.MaxServerRoots, config.VariablePrefix)
		}
	}
	s.live, s.calls = true, s.calls+1
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		s.calls, s.lastUsed = s.calls-1, time.Now()
		close(r.freed)
		r.freed = make(chan struct{})
	}, nil
}

// relative checks the relativePath argument, and returns it with its links resolved.
func relative(top root.Root, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	if filepath.IsAbs(name) {
		return "", refusal("relativePath must not be absolute; give it from the root %s", top)
	}
	path, err := top.Identify("./" + name)
	if !filepath.IsLocal(name) || err == nil && !top.Contains(path) {
		return "", model.Problemf(model.OutsideRoot, "relativePath %s is outside the root %s (links count as their target)", name, top)
	}
	if err != nil || stamp.Of(path) == (stamp.Stamp{}) {
		return "", model.Problemf(model.NotFound, "relativePath %s does not exist under %s; check the path", name, top)
	}
	return top.Rel(path), nil
}
