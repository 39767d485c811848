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
	// assistedFrom is the number of files at which a second instance earns back its start.
	assistedFrom = 100
	// assistedCores leaves each instance a second core for its runtime's compiler and collector.
	// With fewer, two instances take longer than one.
	assistedCores = 4
	// sweptTogether is how many files are routed and prepared at once.
	sweptTogether = 200
)

// Sweep is one check of many files, in the trial lane.
type Sweep struct {
	rt    *Router
	seq   project.Seq
	paths []string
	// routes has each route that was taken, with one of its files.
	routes map[*Route]string
}

// Sweep prepares a check of some files, as of a Sync.
func (rt *Router) Sweep(seq project.Seq, paths []string) *Sweep {
	return &Sweep{rt: rt, seq: seq, paths: paths, routes: map[*Route]string{}}
}

// Verdicts gives them in the order of the files. It ends early with ctx.
func (s *Sweep) Verdicts(ctx context.Context) iter.Seq[Checked] {
	return func(yield func(Checked) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		s.rt.assist(ctx, s.seq, s.paths)
		for part := range slices.Chunk(s.paths, sweptTogether) {
			steady := s.rt.keepingRoutes()
			steady.prepare(ctx, s.seq, part)
			for key, route := range steady.kept {
				s.routes[route] = key.path
			}
			for i, path := range part {
				steady.anticipate(s.seq, part[i:])
				checked := steady.CheckAt(ctx, s.seq, path, Bulk)
				if ctx.Err() != nil || !yield(checked) {
					return
				}
			}
		}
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
	return s.rt.SourcesChanged(s.seq)
}

// assist has the shared instance of a server with one thread work from the last file, so that a sweep from the
// first finds those verdicts ready. That ends with ctx, or once an agent has asked that server about an edit.
func (rt *Router) assist(ctx context.Context, seq project.Seq, paths []string) {
	if len(paths) < assistedFrom || runtime.GOMAXPROCS(0) < assistedCores {
		return
	}
	rt.set.spawn(func() {
		urgentAtFirst := map[*slot]int64{}
		isFree := func(route *Route) bool {
			urgent := route.slot.urgent.Load()
			if _, met := urgentAtFirst[route.slot]; !met {
				urgentAtFirst[route.slot] = urgent
			}
			return route.Quirks().OneThread && urgent == urgentAtFirst[route.slot]
		}
		for _, path := range slices.Backward(paths) {
			if ctx.Err() != nil {
				return
			}
			routes, _ := rt.Routes(ctx, path) // the caller's check reports any problem
			if slices.ContainsFunc(routes, isFree) {
				rt.CheckAt(ctx, seq, path, Background)
			}
		}
	})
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
		rt.CheckAt(ended, seq, paths[lookAhead], Bulk)
	}
}

// prepare has a server with many threads work on some files at once.
func (rt *Router) prepare(ctx context.Context, seq project.Seq, paths []string) {
	var batches []*batch
	for _, path := range paths {
		routes, _ := rt.Routes(ctx, path) // the caller's check reports any problem
		for _, route := range routes {
			if route.Quirks().ManyThreads && route.refuses(path) == nil && route.slot.checkSince(path, seq) == nil {
				batches = addToBatch(batches, route, path)
			}
		}
	}
	for _, b := range batches {
		prepare := func(session *lsp.Session) error { return session.Prepare(ctx, b.paths) }
		_ = b.route.Trial(ctx, lsp.ClassBackground, prepare) // as above
	}
}
