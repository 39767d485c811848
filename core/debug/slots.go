package debug

import (
	"sync"

	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// slots gives each checkout to one session at a time, across all contexts.
type slots struct {
	mu      sync.Mutex // guards holders, and the run of each
	holders map[string]*slot
}

type slot struct {
	holder *debuggee
	run    *dap.Session // nil while it launches
}

// Close implements session.Closer. Each context ends its own sessions.
func (*slots) Close() {}

// occupy launches in a checkout's slot. With replace, it first ends a session of the same context.
func occupy(s *debuggee, checkout string, replace bool, launch func() (*dap.Session, error)) (*dap.Session, error) {
	all := session.Get(&s.owner.Host.DebugSlots, func() *slots { return &slots{holders: map[string]*slot{}} })
	mine := &slot{holder: s}
	earlier, err := all.claim(checkout, mine, replace)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		earlier.Close("a new launch replaced it")
	}
	run, err := launch()
	if err != nil {
		all.vacate(checkout, mine)
		return nil, err
	}
	all.mu.Lock()
	mine.run = run
	all.mu.Unlock()
	safe.Go(func() {
		<-run.Done()
		all.vacate(checkout, mine)
	})
	return run, nil
}

// claim takes a checkout, and returns the run that had it, if any.
func (all *slots) claim(checkout string, mine *slot, replace bool) (earlier *dap.Session, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	other := all.holders[checkout]
	if other != nil {
		sameOwner := other.holder.owner == mine.holder.owner
		switch {
		case other.run != nil && (other.run.State().Ended() || replace && sameOwner):
			earlier = other.run
		case sameOwner:
			return nil, model.Problemf(model.Busy,
				"session %s is still live in this checkout; stop it, or launch with replace: true", other.holder.id)
		default:
			return nil, model.Problemf(model.Busy,
				"another caller is debugging in this checkout; try again when that session has ended")
		}
	}
	all.holders[checkout] = mine
	return earlier, nil
}

func (all *slots) vacate(checkout string, mine *slot) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.holders[checkout] == mine {
		delete(all.holders, checkout)
	}
}
