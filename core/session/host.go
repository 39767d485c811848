// Package session joins a caller to a project. A Context is one caller's
// identity, settings and grants. Contexts on one root share its watcher, and share
// each server whose settings they agree on. Nothing starts before a grant holds.
package session

import (
	"crypto/rand"
	"maps"
	"slices"
	"sync"
	"time"

	"codeintel/core/access"
	"codeintel/core/analysis"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/internal/watch"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// NoContext is the code for a context that does not exist.
const NoContext model.Code = "no_context"

const (
	maxContexts   = 4096
	sweepInterval = time.Second
)

// Host is the state of one process. Its one goroutine, the sweep, ends with Close.
type Host struct {
	Dirs  state.Dirs
	Tools *toolchain.Store
	Env   root.Env
	// Faults are for tests. Set them before the first context opens.
	Faults Faults

	Parsers *syntax.Pool
	Models  *analysis.Models
	// DebugSlots holds which context is debugging each checkout.
	DebugSlots Owned

	grants   *access.Grants
	pool     *lsp.Pool
	scratch  func() (string, error)
	stop     chan struct{}
	nudge    chan struct{} // has the sweep look at once
	sweeping safe.Group

	mu       sync.Mutex // guards the rest, each shared root's users and each context's usage
	contexts map[string]*Context
	roots    map[rootKey]*sharedRoot
	cleanup  func()
	closed   bool
}

// Faults make a healthy machine behave like an unhealthy one, and time pass faster.
type Faults struct {
	Watch watch.Options
	Idle  time.Duration    // in place of idle_seconds
	Files edits.FileSystem // in place of the disk, for applying and undoing edits
}

// NewHost reads the state folders from env. It touches no file.
func NewHost(env root.Env) (*Host, error) {
	dirs, err := state.Locate(env)
	if err != nil {
		return nil, err
	}
	h := &Host{
		Dirs: dirs, Tools: toolchain.New(dirs, env), Env: env,
		grants: access.OpenGrants(dirs), pool: lsp.NewPool(), stop: make(chan struct{}),
		contexts: map[string]*Context{}, roots: map[rootKey]*sharedRoot{},
		Parsers: syntax.NewPool(0), nudge: make(chan struct{}, 1),
	}
	h.Models = analysis.NewModels(h.Tools, dirs)
	h.scratch = sync.OnceValues(func() (string, error) {
		dir, remove, err := dirs.Scratch()
		h.mu.Lock()
		defer h.mu.Unlock()
		h.cleanup = remove
		return dir, err
	})
	h.sweeping.Go(h.sweep)
	return h, nil
}

// Scratch is a private folder that goes when the process does.
func (h *Host) Scratch() (string, error) { return h.scratch() }

// Open makes a context. It starts nothing.
func (h *Host) Open(spec Spec) (*Context, error) {
	c, err := newContext(h, rand.Text(), spec)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, other := range h.contexts {
		if spec.Reuse && other.identity == c.identity && !other.usage.ending {
			other.usage.renew()
			return other, nil
		}
	}
	if h.closed || len(h.contexts) >= maxContexts {
		return nil, model.Problemf(model.Busy,
			"no more contexts can be opened (the limit is %d); delete those not in use", maxContexts)
	}
	c.usage.renew()
	h.contexts[c.ID] = c
	return c, nil
}

// Context finds an open context.
func (h *Host) Context(id string) (*Context, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	c := h.contexts[id]
	if c == nil {
		return nil, errNoContext
	}
	return c, nil
}

var errNoContext = model.Problemf(NoContext, "this context does not exist, or was released; create another")

// Contexts lists the open contexts.
func (h *Host) Contexts() []*Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.contexts))
}

// StopAll ends every server and session. Contexts stay, and start them again on need.
func (h *Host) StopAll() {
	var stopping safe.Group
	for _, c := range h.Contexts() {
		stopping.Go(c.Release)
	}
	stopping.Wait()
}

// Close ends everything and returns once it is gone.
func (h *Host) Close() {
	h.mu.Lock()
	wasClosed := h.closed
	h.closed = true
	h.mu.Unlock()
	if wasClosed {
		return
	}
	close(h.stop)
	h.sweeping.Wait()
	closeAll(h.Contexts())
	h.DebugSlots.close()
	h.Models.Close()
	h.Parsers.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.cleanup != nil {
		h.cleanup()
	}
}

func closeAll(contexts []*Context) {
	var closing safe.Group
	for _, c := range contexts {
		closing.Go(c.Close)
	}
	closing.Wait()
}

// sweep closes the contexts that have expired, and stops the services of those whose
// grants or settings changed behind our back.
func (h *Host) sweep() {
	ticker := time.NewTicker(sweepInterval)
	defer ticker.Stop()
	for {
		select {
		case <-h.stop:
			return
		case <-h.nudge:
			closeAll(h.takeExpired(time.Now()))
		case <-ticker.C:
			closeAll(h.takeExpired(time.Now()))
			for _, c := range h.Contexts() {
				if c.active() {
					_, _ = c.refresh() // it releases what no longer passes; the next call gives the reason
				}
			}
		}
	}
}
