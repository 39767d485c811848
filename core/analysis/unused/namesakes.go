package unused

import (
	"context"
	"fmt"
	"slices"
	"time"

	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/internal/tidy"
)

// settledNamesakes bounds the declarations about which a server is asked.
const settledNamesakes = 20

// settleNamesakes asks the servers about the declarations that count as used only because another of their name is.
func (s *survey) settleNamesakes(ctx context.Context) error {
	doubtful := slices.DeleteFunc(slices.Clone(s.nodes), func(n *node) bool {
		return n.isFile() || n.Kind == tidy.ExportKind || n.level == unneeded || n.Reach != "" ||
			!s.inScope(n.file.Path) ||
			n.user(byTests, func(u use) bool { return u.exact }) != nil
	})
	err := s.ReadGraph(ctx, s.snapshot, func(g *graph.View) {
		doubtful = slices.DeleteFunc(doubtful, func(n *node) bool {
			declared, known := g.Named(graph.Site{Path: s.Root.Rel(n.file.Path), At: uint32(n.At)})
			return known && slices.ContainsFunc(g.Incoming(declared), func(e graph.Edge) bool {
				return e.Confirmed && e.From != declared
			})
		})
	})
	if err != nil {
		return err
	}
	why := fmt.Sprintf("; name a path with at most %d of them, and a server is asked", settledNamesakes)
	if len(doubtful) <= settledNamesakes {
		// What the servers have not settled by then is a gap, and no failure.
		asking, cancel := context.WithTimeout(ctx, timeLeft(ctx)/2)
		defer cancel()
		doubtful = slices.DeleteFunc(doubtful, func(n *node) bool { return s.settle(asking, n) })
		why = "; ask for their references"
		s.spread()
	}
	var places []string
	for _, n := range doubtful {
		places = append(places, s.describe(n))
	}
	if len(places) > 0 {
		reason := model.Some(places, 3) + ": taken for used, since a use of the name may mean them or a namesake" + why
		s.gaps.Add(model.Gap{Kind: model.GapUntyped, Reason: reason})
	}
	return ctx.Err()
}

func timeLeft(ctx context.Context) time.Duration {
	if deadline, has := ctx.Deadline(); has {
		return time.Until(deadline)
	}
	return time.Hour
}

// settle reports whether a server can tell if a declaration has uses.
func (s *survey) settle(ctx context.Context, n *node) bool {
	// A namesake that others may call may be that of a protocol, which this one fits without saying so.
	if slices.ContainsFunc(s.named[n.Name], func(other *node) bool { return other.Owner != "" && other.Reach != "" }) {
		return false
	}
	subject, err := s.SubjectOf(s.symbol(n).Location)
	if err != nil {
		return false
	}
	found, err := s.Uses(ctx, subject)
	used := slices.ContainsFunc(found.Items, func(place model.Location) bool {
		return place.Path != n.file.Path || !s.symbol(n).Extent.Contains(place.Start())
	})
	n.refuted = err == nil && !used && len(found.Items) > 0 && len(found.Gaps)+len(found.Possible) == 0
	return used || n.refuted
}
