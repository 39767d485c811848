package servers

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"codeintel/internal/project"
	"codeintel/lsp"
)

const (
	// sharedFrom is the number of files at which a second instance earns back its start.
	sharedFrom = 100
	// sharedServers is the least value of max_servers at which no lane would have to give way to another.
	sharedServers = 4
	// sweptTogether is how many files are routed and prepared at once.
	sweptTogether = 200
)

// Sweep is one check of many files, which the shared server is spared.
type Sweep struct {
	rt    *Router
	seq   project.Seq
	paths []string
	// routes has each route that was taken, with one of its files.
	routes map[*Route]string
	// writes has, for each slot, how often its outside files had changed when the sweep came to it.
	writes map[*slot]int64
}

// Sweep prepares a check of some files, as of a Sync.
func (rt *Router) Sweep(seq project.Seq, paths []string) *Sweep {
	return &Sweep{rt: rt, seq: seq, paths: paths, routes: map[*Route]string{}, writes: map[*slot]int64{}}
}

// Verdicts gives them in the order of the files. It ends early with ctx.
func (s *Sweep) Verdicts(ctx context.Context) iter.Seq[Checked] {
	return func(yield func(Checked) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		var shared []*slot
		for part := range slices.Chunk(s.paths, sweptTogether) {
			steady := s.rt.keepingRoutes()
			for _, b := range steady.batches(ctx, part) {
				s.meet(b)
				b.prepare(ctx, s.seq)
				if steady.isWorthSharing(b) && !slices.Contains(shared, b.route.slot) {
					shared = append(shared, b.route.slot)
					s.rt.set.spawn(func() { s.assist(ctx, b.route.slot) })
				}
			}
			steady.shared = shared
			for i, path := range part {
				steady.anticipate(s.seq, part[i:])
				checked := steady.CheckAt(ctx, s.seq, path, fromFirst)
				if ctx.Err() != nil || !yield(checked) {
					return
				}
			}
		}
	}
}

// meet records what a batch's verdicts will rest on.
func (s *Sweep) meet(b *batch) {
	s.routes[b.route] = b.paths[0]
	if _, isMet := s.writes[b.route.slot]; !isMet {
		s.writes[b.route.slot] = b.route.slot.main.Outside().Writes
	}
}

// IsOutdated reports whether the source, or an environment in which it was checked, has changed by the last Sync.
func (s *Sweep) IsOutdated() bool {
	for taken, path := range s.routes {
		routes, _ := s.rt.Routes(s.rt.set.life, path) // one that fails now is missing
		isAlike := func(now *Route) bool { return now.Same(taken) && now.launch.Stamp == taken.launch.Stamp }
		if !slices.ContainsFunc(routes, isAlike) {
			return true
		}
	}
	for sl, writes := range s.writes {
		if sl.main.Outside().Writes != writes {
			return true
		}
	}
	return s.rt.SourcesChanged(s.seq)
}

// batches sorts files by their servers.
func (rt *Router) batches(ctx context.Context, paths []string) (batches []*batch) {
	for _, path := range paths {
		routes, _ := rt.Routes(ctx, path) // the caller's check reports any problem
		for _, route := range routes {
			batches = addToBatch(batches, route, path)
		}
	}
	return batches
}

func (rt *Router) isWorthSharing(b *batch) bool {
	hasRoom := runtime.GOMAXPROCS(0) > 1 && rt.client.Config.MaxServers >= sharedServers
	return hasRoom && b.route.Quirks().OneThread && len(b.paths) >= sharedFrom
}

// laneOf leaves a sweep to the trial lane of a server that does not share it.
func (rt *Router) laneOf(route *Route, wanted Lane) Lane {
	if slices.Contains(rt.shared, route.slot) {
		return wanted
	}
	return min(wanted, Bulk)
}

// assist has a slot's second sweeper work from the last file, so that the first finds those verdicts
// ready. That ends with ctx, or once an agent has asked about an edit and needs a core for it.
func (s *Sweep) assist(ctx context.Context, sl *slot) {
	urgentAtFirst := sl.urgent.Load()
	isShared := func(route *Route) bool { return route.slot == sl }
	backwards := slices.Clone(s.paths)
	slices.Reverse(backwards)
	for part := range slices.Chunk(backwards, sweptTogether) {
		steady := s.rt.keepingRoutes()
		steady.shared = []*slot{sl}
		for _, path := range part {
			if ctx.Err() != nil || sl.urgent.Load() != urgentAtFirst {
				return
			}
			routes, _ := steady.Routes(ctx, path) // the first sweeper's check reports any problem
			if slices.ContainsFunc(routes, isShared) {
				steady.CheckAt(ctx, s.seq, path, fromLast)
			}
		}
	}
}

// lookAhead is how many files a server may be ahead of a caller that checks them in order.
const lookAhead = 2

// anticipate starts the check of a later one of some files, so that the server works while
// the findings on the first are weighed. One that works unasked gains nothing by it.
func (rt *Router) anticipate(seq project.Seq, paths []string) {
	if len(paths) <= lookAhead {
		return
	}
	routes, _ := rt.Routes(rt.set.life, paths[lookAhead]) // the caller's check reports any problem
	if len(routes) > 0 && routes[0].launch.WorksOnlyWhenAsked() {
		rt.CheckAt(ended, seq, paths[lookAhead], fromFirst)
	}
}

// prepare has a server with many threads work at once on those of its files that have no verdict yet.
func (b *batch) prepare(ctx context.Context, seq project.Seq) {
	route := b.route
	if !route.Quirks().ManyThreads {
		return
	}
	isNeedless := func(path string) bool { return route.refuses(path) != nil || route.slot.checkSince(path, seq) != nil }
	paths := slices.DeleteFunc(slices.Clone(b.paths), isNeedless)
	if len(paths) > 0 {
		prepare := func(session *lsp.Session) error { return session.Prepare(ctx, paths) }
		_ = route.Trial(ctx, lsp.ClassBackground, prepare) // each file's check reports any problem
	}
}
