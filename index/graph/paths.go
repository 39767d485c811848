package graph

import (
	"slices"
)

const (
	maxPathLength = 6
	// maxVisited bounds the search from one node.
	maxVisited = 1500
)

// Callees lists the edges by which n's code hands control on: its calls, those of
// the functions nested in it, the functions it passes and the overrides it may run.
// The caller must not change the list.
func (v *View) Callees(n Node) []Edge {
	if len(v.verdicts) > 0 {
		return v.findCallees(n)
	}
	return remembered(&v.callees, n, v.findCallees)
}

func (v *View) findCallees(n Node) (edges []Edge) {
	for _, e := range v.Outgoing(n) {
		if e.Relation == Calls || e.Relation == Passes || e.Relation == Dispatches {
			edges = append(edges, e)
		}
	}
	for _, constructor := range v.Constructors(n) {
		edges = append(edges, declared(n, constructor, Calls, true))
	}
	if n.Kind().IsCallable() || n.Kind().IsValue() {
		for _, id := range n.file.childrenOf(n.id) {
			for _, e := range v.Callees(Node{n.file, id}) {
				e.From = n
				edges = append(edges, e)
			}
		}
	}
	isOutside := func(e Edge) bool { return e.To != n && (e.To.Parent() != n || !n.Kind().IsCallable()) }
	return strongest(Filter(edges, isOutside))
}

// Paths finds the shortest call path from each of the nodes to each other one
// that it reaches without passing a third. A path has at most one guess in it.
func (v *View) Paths(nodes []Node) (paths [][]Edge) {
	type step struct {
		edge    Edge
		length  int
		guessed bool
	}
	for _, start := range nodes {
		steps := map[Node]step{start: {}}
		for queue := []Node{start}; len(queue) > 0 && len(steps) < maxVisited; queue = queue[1:] {
			here := steps[queue[0]]
			for _, e := range v.Callees(queue[0]) {
				guess := !e.Confirmed && e.Relation != Dispatches
				next := step{e, here.length + 1, here.guessed || guess}
				old, seen := steps[e.To]
				tooWeak := guess && (here.guessed || e.Relation == Passes)
				entersTests := e.To.InTestFile() && !start.InTestFile()
				noBetter := seen && (!old.guessed || next.guessed)
				if tooWeak || entersTests || noBetter {
					continue
				}
				steps[e.To] = next
				if !slices.Contains(nodes, e.To) && next.length < maxPathLength {
					queue = append(queue, e.To)
				}
			}
		}
		for _, end := range nodes {
			var path []Edge
			for at := end; steps[at].length > 0 && len(path) <= 2*maxPathLength; at = steps[at].edge.From {
				path = append(path, steps[at].edge)
			}
			slices.Reverse(path)
			if len(path) > 0 && path[0].From == start {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// Approach finds a chain of confirmed calls, outside tests, that leads to n from
// as far off as it can within a few steps. It is nil if nothing calls n.
func (v *View) Approach(n Node) (path []Edge) {
	const steps, width = 4, 12
	towards, level, furthest := map[Node]Edge{n: {}}, []Node{n}, n
	for range steps {
		var next []Node
		for _, callee := range level {
			for _, e := range v.Incoming(callee) {
				_, seen := towards[e.From]
				if !seen && e.Relation == Calls && e.Confirmed && !e.From.InTestFile() && len(next) < width {
					towards[e.From], next = e, append(next, e.From)
				}
			}
		}
		level = next
		if len(next) > 0 {
			// Of the callers equally far off, one beside n is least likely an example.
			furthest = next[max(0, slices.IndexFunc(next, func(m Node) bool { return m.file.Folder == n.file.Folder }))]
		}
	}
	for at := furthest; at != n; at = towards[at].To {
		path = append(path, towards[at])
	}
	return path
}
