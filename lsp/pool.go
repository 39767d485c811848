package lsp

import (
	"context"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/signal"
)

// Pool caps the servers that run at once. Its lock also guards each Server's state.
type Pool struct {
	mu      sync.Mutex
	running map[*Server]bool
	freed   signal.Signal // a place may have come free
}

// NewPool returns an empty pool.
func NewPool() *Pool {
	return &Pool{running: map[*Server]bool{}}
}

// admit finds s a place: a free one, else that of the longest idle server, else it waits.
func (p *Pool) admit(ctx context.Context, s *Server, limit int) error {
	for {
		p.mu.Lock()
		if p.running[s] || len(p.running) < limit {
			p.running[s] = true
			p.mu.Unlock()
			return nil
		}
		if victim := p.idlestLocked(); victim != nil {
			evicted := victim.detachLocked()
			p.running[s] = true
			p.mu.Unlock()
			evicted.stop()
			return nil
		}
		freed := p.freed.Next()
		p.mu.Unlock()
		select {
		case <-freed:
		case <-ctx.Done():
			return model.Problemf(model.Busy,
				"all %d language servers are busy; ask again, or raise max_servers", limit)
		}
	}
}

// idlestLocked prefers a server that nobody holds awake.
func (p *Pool) idlestLocked() *Server {
	var best *Server
	for s := range p.running {
		switch {
		case s.users > 0 || s.current == nil:
		case best == nil, best.holds > 0 && s.holds == 0,
			(best.holds > 0) == (s.holds > 0) && s.lastUsed.Before(best.lastUsed):
			best = s
		}
	}
	return best
}
