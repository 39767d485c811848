package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// resolved remembers what was worked out from the current facts.
type resolved struct {
	all           []*File
	exprs         memo[exprKey, Values]
	members       memo[memberKey, Values]
	exported      memo[exportKey, Values]
	frees         memo[memberKey, Values]
	held, aliases memo[Node, Values]
	owners        memo[Node, []Node]
	tables        memo[Node, *typeTable]
	ancestors     memo[Node, []Node]
	demands       memo[Node, []string]
	guesses       memo[guessKey, Values]
	overridden    memo[Node, []Edge]
	overriding    map[Node][]Edge
	callees       map[Node][]Edge // without verdicts
	uses          map[string]*usesOfName
	inverted      []*family // those whose files know their importers
	included      map[*File]map[*File]bool

	depth  int // of computations in progress
	query  int // counts the outermost ones
	cycles int // counts answers cut short by a cycle
}

type exprKey struct {
	file *File
	id   facts.ExprID
}

type memberKey struct {
	of   Node
	name string
}

type exportKey struct {
	module Module
	name   string
}

// maxDepth keeps generated code from exhausting the stack.
const maxDepth = 1000

type memo[K comparable, V any] map[K]memoEntry[V]

type memoEntry[V any] struct {
	value V
	query int // 0 if the value always holds, else the one query in which it does
}

// get computes the value for key once. A computation that needs itself gets the
// zero value. What depended on that is kept for the current query only, so that
// no answer depends on the order in which questions were asked.
func (m *memo[K, V]) get(r *resolved, key K, compute func() V) V {
	if r.depth == 0 {
		r.query++
	}
	if entry, ok := (*m)[key]; ok && (entry.query == 0 || entry.query == r.query) {
		if entry.query != 0 {
			r.cycles++
		}
		return entry.value
	}
	if r.depth > maxDepth {
		r.cycles++
		return *new(V)
	}
	if *m == nil {
		*m = memo[K, V]{}
	}
	(*m)[key] = memoEntry[V]{query: r.query}
	cycles := r.cycles
	r.depth++
	entry := memoEntry[V]{value: compute()}
	r.depth--
	if r.cycles != cycles {
		entry.query = r.query
	}
	(*m)[key] = entry
	return entry.value
}

// remembered is get for what no memo's computation needs, and so meets no cycle.
// Callers must not change the result.
func remembered(known *map[Node][]Edge, n Node, compute func(Node) []Edge) []Edge {
	edges, found := (*known)[n]
	if !found {
		edges = slices.Clip(compute(n))
		if *known == nil {
			*known = map[Node][]Edge{}
		}
		(*known)[n] = edges
	}
	return edges
}
