package feedback

import (
	"context"
	"sync"
	"sync/atomic"

	"codeintel/core/session"
	"codeintel/internal/safe"
	"codeintel/internal/signal"
)

// Tracker follows the edits for one context, by driving a machine. Its goroutines end with Close:
// one owns the history and takes looks in order, and one runs each job.
type Tracker struct {
	agent   *agent
	life    context.Context
	end     context.CancelFunc
	workers safe.Group
	looks   chan func(*history)
	// touches counts the calls of Touch. Only the latest one's work goes on.
	touches atomic.Int64

	mu      sync.Mutex // guards the rest; never held during I/O
	machine *machine
	at      position      // of the last look; zero until following starts
	changed signal.Signal // of the machine
}

// For returns a context's tracker.
func For(c *session.Context) *Tracker {
	life := c.Life()
	return session.Get(&c.Feedback, func() *Tracker {
		t := &Tracker{agent: agentOf(c.Owner), looks: make(chan func(*history)), machine: newMachine(c.Root)}
		t.life, t.end = context.WithCancel(life)
		t.workers.Go(func() { t.keepHistory(newHistory(c.Root)) })
		return t
	})
}

// Close ends the checks.
func (t *Tracker) Close() {
	t.mu.Lock()
	t.end() // under the lock, so that no worker starts from here on
	t.mu.Unlock()
	t.workers.Wait()
	if at := t.position(); at.Workspace != nil {
		ledgerOf(at.Workspace).leave(t)
	}
}

func (t *Tracker) keepHistory(h *history) {
	for {
		select {
		case work := <-t.looks:
			work(h)
		case <-t.life.Done():
			return
		}
	}
}

// withHistory runs work on the history's goroutine, and waits for it. It may run git.
func (t *Tracker) withHistory(work func(*history) error) error {
	done := make(chan error, 1)
	guarded := func(h *history) { done <- safe.Do(func() error { return work(h) }) }
	select {
	case t.looks <- guarded:
		return <-done
	case <-t.life.Done():
		return t.life.Err()
	}
}

func (t *Tracker) position() position {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.at
}

// send gives the machine an event, and starts the jobs that it asks for.
func (t *Tracker) send(e event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sendLocked(e)
}

// advance is send for the result of a look. Jobs work from its position from now on.
func (t *Tracker) advance(to position, found noticed) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.at = to
	t.sendLocked(found)
}

func (t *Tracker) sendLocked(e event) {
	at := t.at
	for _, j := range t.machine.apply(e) {
		t.spawnLocked(func() { perform(t.life, j, at, t.send) })
	}
	t.changed.Broadcast()
}

func (t *Tracker) spawn(work func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.spawnLocked(work)
}

func (t *Tracker) spawnLocked(work func()) {
	if t.life.Err() == nil {
		t.workers.Go(work)
	}
}

// wait returns when the machine has no more of some work, or ctx ends. It reports whether a look
// would let that work go on.
func (t *Tracker) wait(ctx context.Context, hasWork func(*machine) bool) (goesOn bool) {
	for ctx.Err() == nil && t.life.Err() == nil {
		t.mu.Lock()
		isPaused, remains, changed := t.machine.state() == paused, hasWork(t.machine), t.changed.Next()
		t.mu.Unlock()
		if isPaused || !remains {
			return remains
		}
		select {
		case <-changed:
		case <-ctx.Done():
		case <-t.life.Done():
		}
	}
	return false
}

func (t *Tracker) deliver(request Request, claims claims) Feedback {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.machine.deliver(request, claims)
}

// Following reports whether Follow has run.
func (t *Tracker) Following() bool { return t.position().Workspace != nil }

// Pending lists the files whose checks are unfinished.
func (t *Tracker) Pending() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.machine.pending()
}
