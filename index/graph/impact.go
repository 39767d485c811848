package graph

import (
	"context"
	"errors"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// Reached is a node that depends on a changed one.
type Reached struct {
	// Edge is its first step towards the change; Edge.From is the node.
	Edge
	Distance int
	// Certain is set if every step on the way is confirmed.
	Certain bool
}

// ErrTooMany ends a search that has followed as many nodes as it may.
var ErrTooMany = errors.New("too many dependants")

// The nodes whose dependants are looked up, for an answer and for a choice of tests.
const (
	maxFollowed         = 600
	maxFollowedForTests = 5000
)

// Impact lists what depends on the roots or their members, nearest first, out to
// depth steps. With an error, which may be ErrTooMany, the list is partial.
func (v *View) Impact(ctx context.Context, roots []Node, depth int) ([]Reached, error) {
	seen := map[Node]bool{}
	var level []Reached
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n], level = true, append(level, Reached{Edge: Edge{From: n}, Certain: true})
			queue = append(queue, v.Members(n)...)
		}
	}
	return v.followDependants(ctx, level, seen, depth, len(level)+maxFollowed, v.dependantsOf)
}

// followDependants applies step to each level in turn, out to depth, and to at most budget nodes.
func (v *View) followDependants(
	ctx context.Context, level []Reached, seen map[Node]bool, depth, budget int, step func(Reached) []Edge,
) (all []Reached, err error) {
	for distance := 1; distance <= depth && len(level) > 0 && err == nil; distance++ {
		var found []Reached
		for _, r := range level {
			if ctx.Err() != nil {
				return all, ctx.Err()
			}
			if r.From.IsTest() && r.Distance > 0 && r.From.Kind() != facts.Method {
				continue
			}
			budget--
			if budget < 0 {
				err = ErrTooMany
				break
			}
			for _, e := range step(r) {
				if !seen[e.From] {
					found = append(found, Reached{e, distance, r.Certain && e.Confirmed})
				}
			}
		}
		level = nil
		for _, certain := range []bool{true, false} {
			for _, r := range found {
				if r.Certain == certain && !seen[r.From] {
					seen[r.From], level = true, append(level, r)
				}
			}
		}
		all = append(all, level...)
		// Whatever holds a nested function can run it without naming it.
		for i := 0; i < len(level); i++ {
			if r, outer := level[i], level[i].From.Parent(); r.From.isNested() && !r.From.IsTest() && !seen[outer] {
				r.From = outer
				seen[outer], level = true, append(level, r)
			}
		}
	}
	return all, err
}

// isNested reports whether n lies in a function, a test or a variable's value.
func (n Node) isNested() bool {
	for outer := n.Parent(); !outer.IsFile(); outer = outer.Parent() {
		if kind := outer.Kind(); kind.IsCallable() || kind == facts.Test {
			return !n.Is(facts.Implicit)
		}
	}
	return n.Is(facts.Local) && !n.Parent().IsFile()
}

// dependantsOf adds to a node's incoming edges those that may reach it unseen.
func (v *View) dependantsOf(r Reached) []Edge {
	n := r.From
	if n.Kind() == facts.Test {
		return nil
	}
	edges := v.Incoming(n)
	if r.Distance > 0 {
		// An override does not depend on what the method it replaces calls.
		edges = Filter(edges, func(e Edge) bool { return e.Relation != Overrides })
	}
	likely := func(of Node, relations ...Relation) {
		for _, e := range v.Incoming(of) {
			if slices.Contains(relations, e.Relation) {
				e.Confirmed, e.Indirect = false, true
				edges = append(edges, e)
			}
		}
	}
	for _, base := range v.overrides(n) {
		likely(base.To, Calls, Passes)
	}
	if isSpecial(n) && !v.isConstructor(n) {
		for _, class := range v.ownersOf(n) {
			likely(class, Calls) // the language calls it for them
		}
	}
	return v.withMentions(n, slices.Concat(edges, v.componentsOf(n)))
}

// componentsOf has an edge from each component whose script is n's file, since its markup may use anything there.
func (v *View) componentsOf(n Node) (edges []Edge) {
	for _, f := range v.mentions[facts.OwnScript] {
		for _, imported := range f.Imports {
			if imported.Name == facts.OwnScript && slices.Contains(v.filesOf(f, imported), n.file) {
				edges = append(edges, Edge{From: f.Node(), To: n, Relation: Uses, Indirect: true, Line: imported.Line})
			}
		}
	}
	return edges
}

// isSpecial reports whether the language itself calls the method n.
func isSpecial(n Node) bool {
	name, affix := n.Def().Name, n.file.family.SpecialAffix
	return n.Kind() == facts.Method && affix != "" && strings.HasPrefix(name, affix) && strings.HasSuffix(name, affix)
}
