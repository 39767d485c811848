package servers

import (
	"sync"
	"sync/atomic"

	"codeintel/internal/project"
	"codeintel/lsp"
)

// Lane says where a file is checked, and how urgently.
type Lane int

// The lanes.
const (
	Urgent     Lane = iota // on the shared server, before anything else
	Background             // on the shared server, after anything else
	Bulk                   // in the trial lane
	// These are Bulk for a sweep that two instances share, one from each end.
	fromFirst
	fromLast
)

// slot holds the lanes of a route, which outlast changes to the project.
type slot struct {
	main, trial *lsp.Server
	sweepers    [2]*lsp.Server
	// urgent counts the verdicts that agents have waited for.
	urgent atomic.Int64

	// Guarded by the set's lock.
	route   *Route
	clients map[string]bool

	mu        sync.Mutex
	checks    map[string]*check
	checkedAt project.Seq // the newest state of the project that a check is about
}

func newSlot(main *lsp.Server) *slot {
	return &slot{
		main: main, trial: main.NewTrialLane(), sweepers: [2]*lsp.Server{main.NewTrialLane(), main.NewTrialLane()},
		clients: map[string]bool{}, checks: map[string]*check{},
	}
}

func (sl *slot) lanes() []*lsp.Server {
	return []*lsp.Server{sl.main, sl.trial, sl.sweepers[0], sl.sweepers[1]}
}

// lane is the server that works in a lane, and how that is launched.
func (r *Route) lane(lane Lane) (*lsp.Server, *lsp.Launch) {
	switch lane {
	case Bulk:
		return r.slot.trial, r.launch
	case fromFirst, fromLast:
		return r.slot.sweepers[lane-fromFirst], r.sweeping
	}
	return r.slot.main, r.launch
}
