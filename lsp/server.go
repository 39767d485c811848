package lsp

import (
	"context"
	"math"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/safe"
	"codeintel/internal/text"
)

const maxBackoff = 30 * time.Second

// Server is the place of one server for one project. Its instance starts on first
// need, sleeps when idle and is replaced when it fails.
type Server struct {
	pool    *Pool
	trial   bool
	queue   queue
	outside *outside // shared by the lanes of one server

	// Guarded by the pool's lock.
	current  *instance
	users    int // calls under way or waiting
	holds    int
	lastUsed time.Time
	sleep    *time.Timer
	failures int
	failure  error
	retryAt  time.Time
	closed   bool
}

// NewServer makes the server that everybody shares. It does not start it.
func (p *Pool) NewServer(disk Disk) *Server {
	return &Server{pool: p, outside: &outside{disk: disk}}
}

// NewTrialLane makes another server for the same project, which accepts overlays. Lanes are closed together.
func (s *Server) NewTrialLane() *Server {
	return &Server{pool: s.pool, trial: true, outside: s.outside}
}

// Do runs work with the sole use of the server, once that has heard of every
// logged change. Work must not call Do.
func (s *Server) Do(ctx context.Context, launch *Launch, class Class, work func(*Session) error) error {
	return s.do(ctx, launch, class, nil, work)
}

// do is Do, with those of the last session's trial texts left in place that are wanted again.
func (s *Server) do(
	ctx context.Context, launch *Launch, class Class, wanted Overlay, work func(*Session) error,
) error {
	defer s.use()()
	if err := s.queue.acquire(ctx, class); err != nil {
		return err
	}
	defer s.queue.release()
	in, err := s.ready(ctx, launch)
	for err == nil && !in.dropOverlays(wanted) {
		s.Stop()
		in, err = s.ready(ctx, launch)
	}
	if err != nil {
		return err
	}
	session := &Session{
		instance: in, queue: &s.queue, outside: s.outside, trial: s.trial,
		began: in.docs.clock, read: map[string]*text.Text{},
	}
	session.unfollowed = s.outside.shortfall()
	if session.unfollowed != "" {
		session.addGap(model.GapLimit, session.unfollowed)
	}
	err = work(session)
	in.watchDownloads()
	if s.outside.isBehind(in) {
		safe.Go(s.outside.followWatchers) // so that no caller waits for it; Close does
	}
	if in.hasFailed() {
		s.retire(in)
		return err
	}
	if !s.mayKeepOverlays(in) && !in.dropOverlays(nil) {
		s.Stop()
		return err
	}
	in.trim()
	if err == nil {
		s.pool.mu.Lock()
		s.failures, s.failure = 0, nil
		s.pool.mu.Unlock()
	}
	return err
}

// ready returns an instance that is initialized and in step with the disk.
func (s *Server) ready(ctx context.Context, launch *Launch) (*instance, error) {
	started := false
	for {
		s.pool.mu.Lock()
		in := s.current
		s.pool.mu.Unlock()
		switch {
		case in == nil:
			var err error
			in, err = s.start(ctx, launch)
			if err != nil {
				return nil, err
			}
			started = true
		case in.hasFailed():
			s.retire(in)
			continue
		case in.launch.Stamp != launch.Stamp:
			s.Stop()
			continue
		}
		select {
		case <-in.initialized:
		case <-in.failed:
			s.retire(in)
			return nil, in.ended()
		case <-ctx.Done():
			return nil, ctx.Err() // the start goes on, for the next caller
		}
		if err := in.awaitLoaded(ctx); err != nil {
			return nil, err
		}
		// An instance that started after this call began has missed nothing. Were it
		// asked, a running install could have it replaced without end.
		var elsewhere []model.Change
		known := true
		if !started {
			elsewhere, known = s.outside.take(in)
		}
		if known && in.catchUp(elsewhere) {
			return in, nil
		}
		s.Stop()
	}
}

func (s *Server) start(ctx context.Context, launch *Launch) (*instance, error) {
	stopped := model.Problemf(model.ServerFailed, "server %s was stopped; ask again", launch.Name)
	s.pool.mu.Lock()
	closed, failure, wait := s.closed, s.failure, time.Until(s.retryAt)
	s.pool.mu.Unlock()
	if closed {
		return nil, stopped
	}
	if failure != nil && wait > 0 {
		return nil, model.Problemf(model.ServerFailed, "ask again in %d s, since the server keeps failing: %v",
			int(math.Ceil(wait.Seconds())), failure)
	}
	if err := s.pool.admit(ctx, s, launch.Limits.Servers); err != nil {
		return nil, err
	}
	in, err := s.outside.start(launch)

	s.pool.mu.Lock()
	s.current, closed = in, s.closed
	if err != nil {
		s.detachLocked()
		s.backOffLocked(err)
	}
	s.pool.mu.Unlock()
	if err == nil && closed {
		s.Stop()
		return nil, stopped
	}
	return in, err
}

// retire records the end of a failed instance.
func (s *Server) retire(in *instance) {
	failure := in.ended()
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.current == in {
		s.detachLocked()
		s.backOffLocked(failure)
	}
}

// backOffLocked lets the first failure be retried at once, then waits 1, 2, 4… seconds.
func (s *Server) backOffLocked(failure error) {
	s.failure, s.retryAt = failure, time.Now()
	s.failures++
	if s.failures > 1 {
		s.retryAt = s.retryAt.Add(min(time.Second<<min(s.failures-2, 5), maxBackoff))
	}
}

// detachLocked gives up the server's place, and returns the instance to stop.
func (s *Server) detachLocked() *instance {
	in := s.current
	s.current = nil
	if s.sleep != nil {
		s.sleep.Stop()
	}
	delete(s.pool.running, s)
	s.pool.freed.Broadcast()
	return in
}

// Stop ends the running instance and any backoff. The next call starts a new one.
func (s *Server) Stop() {
	s.pool.mu.Lock()
	var in *instance
	if s.current != nil {
		in = s.detachLocked()
	}
	s.failures, s.failure = 0, nil
	s.pool.mu.Unlock()
	if in != nil {
		in.stop()
	}
}

// Close is Stop for good.
func (s *Server) Close() {
	s.pool.mu.Lock()
	s.closed = true
	s.pool.mu.Unlock()
	s.Stop()
	s.outside.close()
}
