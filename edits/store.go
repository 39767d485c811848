package edits

import (
	"crypto/rand"
	"encoding/hex"
	"slices"
	"sync"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// Status is where a proposal stands.
type Status string

// The statuses of a proposal.
const (
	Proposed       Status = "proposed"
	Applied        Status = "applied"
	Undone         Status = "undone"
	WasRolledBack  Status = "rolled_back"
	NeedsRecovery  Status = "recovery_required"
	Outdated       Status = "stale"
	beingProcessed Status = "applying"
)

// NewID makes an id that is short to quote and that no other edit has.
func NewID() string {
	var random [5]byte
	_, _ = rand.Read(random[:]) // never fails
	return "e" + hex.EncodeToString(random[:])
}

// Proposal is an edit that waits to be applied, or lately was.
type Proposal[T any] struct {
	ID      string
	Status  Status
	Expires time.Time
	Value   T
}

// Store holds one owner's proposals in memory. Each can be claimed once.
type Store[T any] struct {
	lifetime time.Duration
	capacity int

	mu      sync.Mutex // guards entries, oldest first
	entries []*entry[T]
}

type entry[T any] struct {
	Proposal[T]
	release func() // runs once, as soon as the proposal cannot be applied any more
	timer   *time.Timer
}

// NewStore keeps up to capacity proposals, each for lifetime.
func NewStore[T any](lifetime time.Duration, capacity int) *Store[T] {
	return &Store[T]{lifetime: lifetime, capacity: capacity}
}

// Add keeps a proposal, in place of the oldest finished one, or else the oldest of
// all, if the store is full. release must not call the store.
func (s *Store[T]) Add(value T, release func()) Proposal[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.entries) >= s.capacity {
		finished := slices.IndexFunc(s.entries, func(e *entry[T]) bool { return e.Status != Proposed })
		s.remove(s.entries[max(finished, 0)])
	}
	e := &entry[T]{
		Proposal: Proposal[T]{ID: NewID(), Status: Proposed, Expires: time.Now().Add(s.lifetime), Value: value},
		release:  sync.OnceFunc(release),
	}
	e.timer = time.AfterFunc(s.lifetime, safe.Func(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.remove(e)
	}))
	s.entries = append(s.entries, e)
	return e.Proposal
}

func (s *Store[T]) remove(e *entry[T]) {
	s.entries = slices.DeleteFunc(s.entries, func(other *entry[T]) bool { return other == e })
	e.timer.Stop()
	e.release()
}

func (s *Store[T]) find(id string) (*entry[T], error) {
	for _, e := range s.entries {
		if e.ID == id {
			return e, nil
		}
	}
	return nil, model.Problemf(model.NotFound,
		"there is no proposal %q: it expired, gave way to newer ones or is not yours; ask for the edit again", id)
}

// Get returns a proposal in any status.
func (s *Store[T]) Get(id string) (Proposal[T], error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	if err != nil {
		return Proposal[T]{}, err
	}
	return e.Proposal, nil
}

// Claim takes a waiting proposal for applying. The caller must then Settle it.
func (s *Store[T]) Claim(id string) (Proposal[T], error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	if err != nil {
		return Proposal[T]{}, err
	}
	if e.Status != Proposed {
		return Proposal[T]{}, model.Problemf(model.Stale,
			"proposal %s has status %s, and a proposal applies only once; ask for the edit again", id, e.Status)
	}
	e.Status = beingProcessed
	return e.Proposal, nil
}

// Settle records what became of a proposal. Proposed lets it be claimed again; any
// other status keeps it on show for another lifetime.
func (s *Store[T]) Settle(id string, status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	e, err := s.find(id)
	if err != nil {
		return
	}
	e.Status = status
	if status != Proposed {
		e.release()
		e.Expires = time.Now().Add(s.lifetime)
		e.timer.Reset(s.lifetime)
	}
}

// Replace gives a claimed proposal the value that was applied in its name.
func (s *Store[T]) Replace(id string, value T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e, err := s.find(id); err == nil {
		e.Value = value
	}
}

// All returns the proposals, newest first.
func (s *Store[T]) All() []Proposal[T] {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Proposal[T]
	for _, e := range slices.Backward(s.entries) {
		all = append(all, e.Proposal)
	}
	return all
}

// Close drops every proposal.
func (s *Store[T]) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.entries) > 0 {
		s.remove(s.entries[0])
	}
}
