package dap

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"time"

	"codeintel/dap/wire"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/safe"
	"codeintel/internal/signal"
)

const (
	requestTimeout = 15 * time.Second
	// farewell is how long an adapter has to end its program before the lease does.
	farewell = 2 * time.Second
)

// Session is one run of a program. Its goroutines are each connection's, one for
// each stop being examined and each child being attached, and the one that ends it.
// All return once ctx is cancelled.
type Session struct {
	spec    Spec
	scratch string
	output  output
	noise   *regexp.Regexp
	ctx     context.Context
	cancel  context.CancelFunc
	gone    chan struct{} // closed once no process is left
	ending  sync.Once

	adapter *proc.Process // nil for our own adapter
	release func()        // ends the adapter's tree

	// configuring orders changes of breakpoints, and is held while adapters answer.
	configuring sync.Mutex

	mu          sync.Mutex // guards what follows; never held while an adapter answers
	changed     signal.Signal
	state       State
	over        bool // the end has begun; state follows once the processes are gone
	reason      string
	exitCode    *int
	peers       []*peer
	threads     []thread // a thread's id is its index plus 1
	current     *stop
	queued      []*stop   // stops of other threads, shown in turn
	stepping    *stepping // a step under way, whose stop goes first
	generation  int
	shownAny    bool
	lastHandle  int
	quoted      int // how much output there was at the last failure that quoted it
	breakpoints map[string][]*breakpoint
	lastSeen    map[string]map[string]string // by function: its locals when last shown
}

// thread is an adapter's thread.
type thread struct {
	peer *peer
	id   int
}

// update changes the session's state and wakes whoever waits on it.
func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	s.changed.Broadcast()
}

// State says where the session is.
func (s *Session) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// Wait returns when the program stops or ends, or after limit.
func (s *Session) Wait(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		s.mu.Lock()
		settled, changed := s.state == Stopped || s.state.Ended(), s.changed.Next()
		s.mu.Unlock()
		if settled {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

// Done closes when the session has ended and none of its processes is left.
func (s *Session) Done() <-chan struct{} { return s.gone }

// Close ends the program and all that it started, and waits for that. The reason is
// kept unless the session had already ended.
func (s *Session) Close(reason string) {
	s.end(Terminated, reason)
	<-s.gone
}

// end does not block, and only its first call counts.
func (s *Session) end(final State, reason string) {
	s.ending.Do(func() {
		var first *peer
		s.update(func() {
			s.over, s.current, s.queued = true, nil, nil
			if s.state == Stopped {
				s.state = Running
			}
			if len(s.peers) > 0 {
				first = s.peers[0]
			}
		})
		safe.Go(func() { s.tearDown(first, final, reason) })
	})
}

func (s *Session) tearDown(first *peer, final State, reason string) {
	if first != nil {
		limit := farewell
		if final == Terminated && reason == "" && s.State() != Starting {
			limit = requestTimeout // the program is over, and some adapters tell its exit code only now
		}
		ctx, cancel := context.WithTimeout(s.ctx, limit)
		s.askForSignal(ctx, first)
		s.askForBadConditions(ctx, first)
		_ = first.conn.Call(ctx, "disconnect", map[string]bool{"terminateDebuggee": true}, nil)
		cancel()
	}
	s.cancel()
	s.mu.Lock()
	peers := slices.Clone(s.peers)
	s.mu.Unlock()
	for _, p := range peers {
		p.conn.Close()
	}
	if s.release != nil {
		s.release()
	}
	_ = os.RemoveAll(s.scratch)
	s.output.finish()
	s.update(func() { s.state, s.reason = final, reason })
	close(s.gone)
}

// askForSignal keeps a program that was killed from passing for one that succeeded.
func (s *Session) askForSignal(ctx context.Context, p *peer) {
	s.mu.Lock()
	succeeded := s.exitCode != nil && *s.exitCode == 0
	s.mu.Unlock()
	expression := s.spec.Adapter.Quirks.ExitSignal
	if !succeeded || expression == "" {
		return
	}
	var reply struct{ Result string }
	err := p.conn.Call(ctx, "evaluate", map[string]string{"expression": expression, "context": "watch"}, &reply)
	s.update(func() {
		if signal, notNumber := strconv.Atoi(reply.Result); notNumber == nil {
			s.exitCode = new(128 + signal)
		} else if err != nil {
			s.exitCode = nil
		}
	})
}

// lost handles the end of a connection that nobody asked for.
func (s *Session) lost(p *peer) {
	s.mu.Lock()
	exited, over := s.exitCode != nil, s.over
	s.mu.Unlock()
	switch {
	case over:
	case p.child:
		s.forget(p)
	case exited:
		s.end(Terminated, "")
	default:
		s.end(Failed, s.obituary(p.conn.Err())+"; launch again")
	}
}

// obituary says why an adapter stopped answering.
func (s *Session) obituary(cause error) string {
	title := s.spec.Adapter.Title
	if errors.Is(cause, wire.ErrFraming) || s.adapter == nil {
		return title + " stopped working: " + cause.Error()
	}
	select {
	case <-s.adapter.Done():
		return title + " ended with " + s.adapter.Wait().String()
	case <-time.After(requestTimeout):
		return title + " closed its connection"
	}
}

// forget drops a child process that has ended.
func (s *Session) forget(p *peer) {
	p.conn.Close()
	s.update(func() {
		s.peers = slices.DeleteFunc(s.peers, func(other *peer) bool { return other == p })
		s.dropStops(func(t thread) bool { return t.peer == p })
	})
}

// threadID numbers threads across processes. It needs s.mu.
func (s *Session) threadID(t thread) int {
	if i := slices.Index(s.threads, t); i >= 0 {
		return i + 1
	}
	s.threads = append(s.threads, t)
	return len(s.threads)
}

// thread needs s.mu.
func (s *Session) thread(id int) (thread, error) {
	if id < 1 || id > len(s.threads) {
		return thread{}, model.Problemf(model.InvalidArgument, "there is no thread %d; list the threads for their ids", id)
	}
	return s.threads[id-1], nil
}

// live needs s.mu.
func (s *Session) live() error {
	if s.over {
		return model.Problemf(WrongState, "the program has ended; read its status and output, or restart it")
	}
	return nil
}

// stopAt returns the current stop if it is the one that the caller saw. It needs s.mu.
func (s *Session) stopAt(generation int) (*stop, error) {
	switch {
	case s.over:
		return nil, s.live()
	case s.current == nil:
		return nil, model.Problemf(
			WrongState,
			"the program is running, so earlier handles are dead; wait for a stop, or pause it",
		)
	case generation != s.generation:
		return nil, model.Problemf(model.Stale,
			"stop_generation is now %d, not %d; read the status and use its handles", s.generation, generation)
	}
	return s.current, nil
}
