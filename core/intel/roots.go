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
	owner *session.Context

	mu    sync.Mutex // guards slots and their fields
	slots map[root.Root]*slot
}

// slot is one root. Its context is the owner itself, or a child that is closed with the slot.
type slot struct {
	context *session.Context
	// lastUsed is when its language servers were last asked.
	lastUsed time.Time
}

func rootsOf(c *session.Context) *roots {
	return session.Get(&c.Roots, func() *roots {
		return &roots{owner: c, slots: map[root.Root]*slot{}}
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
	if reason, denied := r.owner.DeniedRoots(ctx)[top.String()]; denied {
		return "", model.Problemf(model.ExcludedPath, "root %s is denied: %s; name a project's folder", top, reason)
	}
	trees, roams := r.owner.Reach()
	for _, allowed := range trees {
		if allowed.Contains(top.String()) || roams && inWorktree(top, allowed) {
			return top, nil
		}
	}
	if !roams {
		return "", model.Problemf(model.OutsideRoot,
			"root %s is outside the project %s; name a folder inside it", top, r.owner.Root)
	}
	return "", model.Problemf(model.OutsideRoot,
		"root %s is outside the allowed roots; add it to %sALLOWED_ROOTS and restart", top, config.VariablePrefix)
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
		child, err := r.owner.Child(top.String())
		if err != nil {
			return nil, err
		}
		s.context = child
	}
	r.slots[top] = s
	return s, nil
}

// takeDeleted gives up the slots of roots that no longer exist.
func (r *roots) takeDeleted() (deleted []*slot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for name, s := range r.slots {
		if _, err := root.Open(name.String()); err != nil {
			delete(r.slots, name)
			deleted = append(deleted, s)
		}
	}
	return deleted
}

func (r *roots) noteUse(s *slot) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.lastUsed = time.Now()
}

func (r *roots) lastUse(s *slot) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return s.lastUsed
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
		return "", model.Problemf(model.OutsideRoot,
			"relativePath %s is outside the root %s (links count as their target)", name, top)
	}
	if err != nil || stamp.Of(path) == (stamp.Stamp{}) {
		return "", model.Problemf(model.NotFound, "relativePath %s does not exist under %s; check the path", name, top)
	}
	return top.Rel(path), nil
}
