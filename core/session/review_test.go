package session

import (
	"sync/atomic"
	"testing"
	"time"

	"codeintel/core/access"
)

// slowService takes until its caller says, or a moment, to stop.
type slowService struct {
	stopping, proceed chan struct{}
	stopped           atomic.Bool
}

func (s *slowService) Close() {
	close(s.stopping)
	select {
	case <-s.proceed:
	case <-time.After(200 * time.Millisecond):
	}
	s.stopped.Store(true)
}

func TestRevokingWaitsForAReleaseThatTheSweepBegan(t *testing.T) {
	s := newConversations(t)
	c := s.open("user", false)
	review, err := c.Review()
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Grant(access.Debug, review.Fingerprint, true); err != nil {
		t.Fatal(err)
	}
	service := &slowService{stopping: make(chan struct{}), proceed: make(chan struct{})}
	defer close(service.proceed)
	Get(&c.Debuggers, func() *slowService { return service })

	c.mu.Lock()
	subject := c.permits.own
	c.mu.Unlock()
	if err := s.host.grants.Set(subject, access.Debug, false); err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = c.refresh() }()
	<-service.stopping

	if err := c.Grant(access.Debug, review.Fingerprint, false); err != nil {
		t.Fatal(err)
	}
	if !service.stopped.Load() {
		t.Error("the grant was revoked while its service still ran")
	}
}
