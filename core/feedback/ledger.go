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
	// sightings say who first noticed an edit that nobody has claimed.
	sightings map[string]claim
	active    map[*agent]activity
}

// activity is when a context was last heard from, and the checkout in which it was working.
type activity struct {
	at       time.Time
	checkout string
}

type claim struct {
	by     *agent
	digest string // "" for a deletion
}

func ledgerOf(w *session.Workspace) *ledger {
	return session.Get(w.Authors(), func() *ledger {
		return &ledger{claims: map[string]claim{}, sightings: map[string]claim{}, active: map[*agent]activity{}}
	})
}

func (*ledger) Close() {}

func (l *ledger) claim(t *Tracker, edit analysis.Change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.claims) >= claimLimit {
		clear(l.claims)
	}
	l.claims[edit.Path] = claim{by: t.agent, digest: digestAfter(edit)}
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
		case c.by == t.agent:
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
func (l *ledger) enter(t *Tracker, checkout string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.active[t.agent] = activity{at: time.Now(), checkout: checkout}
}

func (l *ledger) leave(t *Tracker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.active, t.agent)
}

// alone reports whether no other context is in the middle of a turn.
// An agent and its subagents do not count for each other.
func (l *ledger) alone(t *Tracker) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for other, seen := range l.active {
		if other == t.agent || other.leads(t.agent) || t.agent.leads(other) {
			continue
		}
		elsewhere := t.agent.isSubagent() && seen.checkout != l.active[t.agent].checkout
		if !elsewhere && time.Since(seen.at) < turnLimit {
			return false
		}
	}
	return true
}

// sight notes that an agent has noticed an edit. It returns who claimed the edit, or else noticed it first.
func (l *ledger) sight(by *agent, edit analysis.Change) *agent {
	l.mu.Lock()
	defer l.mu.Unlock()
	digest := digestAfter(edit)
	for _, known := range []claim{l.claims[edit.Path], l.sightings[edit.Path]} {
		if known.by != nil && known.digest == digest {
			return known.by
		}
	}
	if len(l.sightings) >= claimLimit {
		clear(l.sightings)
	}
	l.sightings[edit.Path] = claim{by: by, digest: digest}
	return by
}
