package lsp

import (
	"cmp"
	"sync"
	"time"

	"codeintel/internal/safe"
)

// use keeps the server from sleeping or giving way until the returned function is called.
func (s *Server) use() (done func()) { return s.count(&s.users) }

// Hold keeps the server awake until release. At the cap it still gives way, last.
func (s *Server) Hold() (release func()) { return sync.OnceFunc(s.count(&s.holds)) }

func (s *Server) count(counter *int) func() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	*counter++
	return func() {
		s.pool.mu.Lock()
		defer s.pool.mu.Unlock()
		*counter--
		s.lastUsed = time.Now()
		if s.sleep != nil {
			s.sleep.Stop()
		}
		if s.current != nil && s.idleLimit(s.current) > 0 {
			s.sleep = time.AfterFunc(s.idleLimit(s.current), safe.Func(s.sleepIfIdle))
		}
		s.pool.freed.Broadcast()
	}
}

// trialIdle is how long a trial server outlasts its work. It is needed now and then, and is as large as the other.
const trialIdle = 20 * time.Second

func (s *Server) idleLimit(in *instance) time.Duration {
	if s.trial {
		return min(cmp.Or(in.launch.Limits.Idle, trialIdle), trialIdle)
	}
	return in.launch.Limits.Idle
}

func (s *Server) sleepIfIdle() {
	s.pool.mu.Lock()
	in := s.current
	idle := in != nil && s.users == 0 && s.holds == 0 && time.Since(s.lastUsed) >= s.idleLimit(in)
	if idle {
		s.detachLocked()
	}
	s.pool.mu.Unlock()
	if !idle {
		return
	}
	in.stop()
	if !s.trial { // a trial server sleeps while the work goes on
		s.outside.fold()
	}
}
