package pattern

import (
	"context"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// anyField is the field of a list whose place in the pattern tells nothing of its members.
const anyField = "*"

// Match is a piece of code that fits a pattern.
type Match struct {
	Start, End model.Offset
	nodes      []*syntax.Node
	captures   []capture
}

// capture is what one placeholder took.
type capture struct {
	name  string
	nodes []*syntax.Node
}

func (m Match) captured(name string) []*syntax.Node {
	i := slices.IndexFunc(m.captures, func(c capture) bool { return c.name == name })
	return m.captures[i].nodes
}

// matcher tries a pattern on one tree. It backtracks: each step is given the rest of the work as then.
type matcher struct {
	source
	ctx      context.Context
	captures []capture
}

// Find lists the matches in a tree, in source order; one inside another comes after it.
func (p *Pattern) Find(ctx context.Context, tree *syntax.Node, content string) ([]Match, error) {
	m := &matcher{source: source(content), ctx: ctx}
	var found []Match
	take := func(nodes []*syntax.Node) bool {
		start, _ := m.bounds(nodes[0])
		_, end := m.bounds(nodes[len(nodes)-1])
		if p.closed && strings.HasPrefix(content[end:], ";") {
			end++
		}
		found = append(found, Match{start, end, nodes, slices.Clone(m.captures)})
		return true
	}
	var visit func(n *syntax.Node)
	visit = func(n *syntax.Node) {
		for _, root := range []*shape{p.roots[0], p.asType} {
			if root != nil && len(p.roots) == 1 && root.kind == n.Type {
				m.one(root, n, func() bool { return take([]*syntax.Node{n}) })
			}
		}
		if len(p.roots) > 1 {
			m.runs(p.roots, n, take)
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(tree)
	slices.SortStableFunc(found, func(a, b Match) int { return int(a.Start - b.Start) })
	return found, ctx.Err()
}

// runs finds several shapes in a row among a node's parts.
func (m *matcher) runs(shapes []*shape, n *syntax.Node, take func([]*syntax.Node) bool) {
	for parts := m.parts(n); len(parts) > 0; {
		taken := 1
		m.list(shapes, parts, func(rest []*syntax.Node) bool {
			taken = max(len(parts)-len(rest), 1)
			return len(rest) < len(parts) && take(parts[:taken])
		})
		parts = parts[taken:]
	}
}

func (m *matcher) one(s *shape, n *syntax.Node, then func() bool) bool {
	switch {
	case s.hole != nil:
		// An operator is a token with a field. So is the odd keyword.
		return (!isToken(n) || n.Field != "") && m.bind(s.hole.name, []*syntax.Node{n}, then)
	case len(s.parts) == 0:
		return s.text == m.of(n) && then()
	case s.kind != n.Type && (s.field != "arguments" || n.Field != s.field): // which may be one generator
		return false
	}
	return m.list(s.parts, m.parts(n), func(rest []*syntax.Node) bool { return len(rest) == 0 && then() })
}

func (m *matcher) list(shapes []*shape, nodes []*syntax.Node, then func(rest []*syntax.Node) bool) bool {
	if len(shapes) == 0 {
		return then(nodes)
	}
	first, others := shapes[0], shapes[1:]
	if first.isList() {
		return m.several(first, others, nodes, then)
	}
	if len(nodes) > 0 && m.one(first, nodes[0], func() bool { return m.list(others, nodes[1:], then) }) {
		return true
	}
	// An empty list takes one comma with it.
	return first.text == "," && len(others) > 0 && others[0].isList() &&
		m.bind(others[0].hole.name, nil, func() bool { return m.list(others[1:], nodes, then) })
}

func (s *shape) isList() bool { return s.hole != nil && s.hole.many }

// several gives a list as few nodes as will do.
func (m *matcher) several(s *shape, others []*shape, nodes []*syntax.Node, then func([]*syntax.Node) bool) bool {
	if len(others) > 0 && others[0].text == "," {
		if m.bind(s.hole.name, nil, func() bool { return m.list(others[1:], nodes, then) }) {
			return true
		}
	}
	for size := 0; m.ctx.Err() == nil; size++ {
		if m.bind(s.hole.name, nodes[:size], func() bool { return m.list(others, nodes[size:], then) }) {
			return true
		}
		if size == len(nodes) || !s.admits(nodes[size]) {
			break
		}
	}
	return false
}

// admits keeps a list within its field, so that a body does not take the else that follows it.
func (s *shape) admits(n *syntax.Node) bool {
	return s.field == "" || s.field == anyField || s.field == n.Field || isToken(n) || n.Parent.Field == "arguments"
}

func (m *matcher) bind(name string, nodes []*syntax.Node, then func() bool) bool {
	if i := slices.IndexFunc(m.captures, func(c capture) bool { return c.name == name }); i >= 0 && name != "" {
		return m.same(m.captures[i].nodes, nodes) && then()
	}
	m.captures = append(m.captures, capture{name, nodes})
	defer func() { m.captures = m.captures[:len(m.captures)-1] }()
	return then()
}

// Near lists where code would match but for some further part, such as a keyword, a type or an else.
func (p *Pattern) Near(ctx context.Context, tree *syntax.Node, content string, matches []Match) (starts []model.Offset) {
	root := p.roots[0]
	if len(p.roots) > 1 || len(root.parts) == 0 {
		return nil
	}
	m := &matcher{source: source(content), ctx: ctx}
	done := func() bool { return true }
	matched := map[*syntax.Node]bool{}
	for _, match := range matches {
		matched[match.nodes[0]] = true
	}
	for _, n := range tree.Find(root.kind) {
		wanted, parts := root.parts, m.parts(n)
		for _, part := range parts {
			if len(wanted) > 0 && wanted[0].field == part.Field && m.one(wanted[0], part, done) {
				wanted = wanted[1:]
			}
		}
		if len(wanted) == 0 && len(parts) > len(root.parts) && !matched[n] {
			starts = append(starts, n.Start)
		}
	}
	return starts
}

// Unread finds the first macro that may hold a match, in whose text the grammar sees no code.
func (p *Pattern) Unread(tree *syntax.Node, matches []Match) *syntax.Node {
	return names.First(tree, func(n *syntax.Node) bool {
		if !n.Is("preproc_arg", "token_tree") || len(p.words) == 0 {
			return false
		}
		lacks := func(word string) bool { return !names.Spells(n.Text(), word) }
		within := func(m Match) bool { return n.Start <= m.Start && m.End <= n.End }
		return !slices.ContainsFunc(p.words, lacks) && !slices.ContainsFunc(matches, within)
	})
}
