package feedback

import (
	"sync"
	"time"

	"codeintel/core/analysis"
	"codeintel/core/session"
)

const (
	claimLimit = 10_000
	// turnLimit is how long a silent context still counts as in the middle of a turn.
	turnLimit = 10 * time.Minute
)

// ledger records who said that they saved what, for all the contexts of a root.
// Its lock may be taken under a tracker's, and never the other way round.
type ledger struct {
	mu     sync.Mutex
	claims map[string]claim
	active map[*Tracker]time.Time
}

type claim struct {
	by     *Tracker
	digest string // "" for a deletion
}

func ledgerOf(w *session.Workspace) *ledger {
	return session.Get(w.Authors(), func() *ledger {
		return &ledger{claims: map[string]claim{}, active: map[*Tracker]time.Time{}}
	})
}

func (*ledger) Close() {}

func (l *ledger) claim(t *Tracker, edit analysis.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.claims) >= claimLimit {
		clear(l.claims)
	}
	l.claims[edit.Path] = claim{by: t, digest: digestAfter(edit)}
}

// seenBy is the claims from one tracker's side.
func (l *ledger) seenBy(t *Tracker) claims {
	return func(edit analysis.Change) author {
		l.mu.Lock()
		defer l.mu.Unlock()
		c, claimed := l.claims[edit.Path]
		switch {
		case !claimed || c.digest != digestAfter(edit):
			return anyone
		case c.by == t:
			return self
		}
		return others
	}
}

func digestAfter(edit analysis.Change) string {
	if edit.After == nil {
		return ""
	}
	return edit.After.Digest()
}

// enter notes that a context is in the middle of a turn.
func (l *ledger) enter(t *Tracker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.active[t] = time.Now()
}

func (l *ledger) leave(t *Tracker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.active, t)
}

// alone reports whether no other context is in the middle of a turn.
func (l *ledger) alone(t *Tracker) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for other, seen := range l.active {
		if other != t && time.Since(seen) < turnLimit {
			return false
		}
	}
	return true
}
