// Package debug is the debugging tools. A session belongs to the context that launched
// it, a checkout has one live session at a time, and nothing is ever launched again
// unasked. Expressions of any kind run only under the evaluate grant.
package debug

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

const (
	keptSessions = 8 // of one context, ended ones included
	defaultIdle  = 300 * time.Second
	// Latest stands for the id of a context's newest session.
	Latest = "latest"
)

// debuggee is a launch and its restarts.
type debuggee struct {
	id      string
	owner   *session.Context
	request LaunchArgs
	caller  session.Caller // a restart runs in the launch's folder and environment
	found   access.Secrets // in the environment and the files of each launch

	// relaunching orders restarts and changes of breakpoints.
	relaunching sync.Mutex

	mu      sync.Mutex // guards what follows
	run     *dap.Session
	began   time.Time
	calls   int // under way
	idle    *time.Timer
	details Details
	told    map[breakpointState]bool
	notes   model.Gaps // for the next reply
}

func (s *debuggee) current() *dap.Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.run
}

// busy holds off the idle clean-up until the function that it returns is called.
func (s *debuggee) busy() (done func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	if s.idle != nil {
		s.idle.Stop()
	}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls--
		if s.calls == 0 && s.run != nil && !s.run.State().Ended() {
			limit, run := idleLimit(s.owner), s.run
			reason := fmt.Sprintf("it was left unused for %s; restart it", limit)
			s.idle = time.AfterFunc(limit, safe.Func(func() { run.Close(reason) }))
		}
	}
}

func idleLimit(c *session.Context) time.Duration {
	if c.Host.Faults.Idle > 0 {
		return c.Host.Faults.Idle
	}
	if seconds := c.Config().IdleSeconds; seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return defaultIdle
}

// sessions is one context's, oldest first.
type sessions struct {
	mu  sync.Mutex
	all []*debuggee
}

func sessionsOf(c *session.Context) *sessions {
	return session.Get(&c.Debuggers, func() *sessions { return &sessions{} })
}

func newSessionID() string { return "dbg-" + strings.ToLower(rand.Text()[:6]) }

func (ss *sessions) add(s *debuggee) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.all = append(ss.all, s)
	ended := slices.IndexFunc(ss.all, func(old *debuggee) bool { return old.current().State().Ended() })
	if ended >= 0 && len(ss.all) > keptSessions {
		ss.all = slices.Delete(ss.all, ended, ended+1)
	}
}

func (ss *sessions) list() []*debuggee {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return slices.Clone(ss.all)
}

func (ss *sessions) find(id string) (*debuggee, error) {
	for _, s := range slices.Backward(ss.list()) {
		if s.id == id || id == Latest {
			return s, nil
		}
	}
	switch id {
	case Latest:
		return nil, model.Problemf(model.NotFound, "there is no debug session; launch one")
	case "":
		return nil, model.Problemf(model.InvalidArgument, "session_id is missing; give the one from debug_launch")
	}
	return nil, model.Problemf(model.NotFound,
		"you have no debug session %q: sessions are their launcher's own, "+
			"and go when grants or settings change; launch one", id)
}

// Close implements session.Closer.
func (ss *sessions) Close() {
	var closing safe.Group
	for _, s := range ss.list() {
		closing.Go(func() { s.current().Close("its context was released") })
	}
	closing.Wait()
}

// Summaries describes a context's sessions for its status. It is not activity, and takes no output.
func Summaries(ctx context.Context, c *session.Context) []Summary {
	summaries := []Summary{}
	if ss, launched := session.Peek[*sessions](&c.Debuggers); launched {
		for _, s := range ss.list() {
			summaries = append(summaries, s.summary(ctx, false))
		}
	}
	return summaries
}
