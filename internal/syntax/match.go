package syntax

// A matcher tries one rule at one node, backtracking over the children.
type matcher struct {
	*tree
	rule  *rule
	found captures
	all   bool
	out   []captures
}

// pending is what is left to match once the current pattern has: the rest of a
// list of siblings, and then the same for the enclosing list.
type pending struct {
	patterns     []*pattern
	parent, from nodeID
	then         *pending
}

// matches appends the ways in which r fits n to out: all of them, or the first.
func (t *tree) matches(r *rule, n nodeID, all bool, out []captures) []captures {
	m := matcher{tree: t, rule: r, all: all, out: out}
	m.node(r.pattern, n, nil)
	return m.out
}

// first returns the first rule for n's symbol that fits it, or nil.
func (t *tree) first(table ruleTable, n nodeID) (*rule, captures) {
	var buffer [1]captures
	for _, r := range table.at(t.nodes[n].symbol) {
		if len(t.matches(r, n, false, buffer[:0])) > 0 {
			return r, buffer[0]
		}
	}
	return nil, captures{}
}

// node reports whether p fits n in a way that lets the rest fit too.
func (m *matcher) node(p *pattern, n nodeID, rest *pending) (fits bool) {
	it := &m.nodes[n]
	if p.symbol != 0 && p.symbol != it.symbol || p.field != 0 && p.field != it.field ||
		p.named && !it.named || p.symbol == 0 && p.choices == nil && it.extra || p.last && m.followed(n) {
		return false
	}
	for _, field := range p.without {
		for child := n + 1; child < it.next; child = m.nodes[child].next {
			if m.nodes[child].field == field {
				return false
			}
		}
	}
	for _, s := range p.slots {
		m.found[s] = n
	}
	if p.choices == nil {
		fits = m.siblings(&pending{p.children, n, n + 1, rest})
	}
	for _, choice := range p.choices {
		fits = m.node(choice, n, rest)
		if fits {
			break
		}
	}
	for _, s := range p.slots {
		m.found[s] = 0
	}
	return fits
}

func (m *matcher) siblings(list *pending) (fits bool) {
	for list != nil && len(list.patterns) == 0 {
		list = list.then
	}
	if list == nil {
		return m.accept()
	}
	p := list.patterns[0]
	rest := pending{list.patterns[1:], list.parent, list.from, list.then}
	for child := list.from; child < m.nodes[list.parent].next; child = m.nodes[child].next {
		rest.from = m.nodes[child].next
		if m.node(p, child, &rest) {
			fits = true
			if !m.all {
				return true
			}
		}
		if p.adjacent && m.significant(child) {
			break
		}
	}
	if !fits && p.optional {
		rest.from = list.from
		return m.siblings(&rest)
	}
	return fits
}

// followed reports whether a significant sibling comes after n.
func (m *matcher) followed(n nodeID) bool {
	for s := m.nodes[n].next; s < m.nodes[m.nodes[n].parent].next; s = m.nodes[s].next {
		if m.significant(s) {
			return true
		}
	}
	return false
}

func (m *matcher) accept() bool {
	for _, p := range m.rule.predicates {
		if n := m.found[p.slot]; n != 0 && p.test(m.text(n)) == p.negate {
			return false
		}
	}
	m.out = append(m.out, m.found)
	return true
}

// ruleTable holds rules by the symbol of their outermost node, in file order.
type ruleTable [][]*rule

func (t ruleTable) at(symbol uint16) []*rule {
	if int(symbol) >= len(t) {
		return nil
	}
	return t[symbol]
}

func (t *ruleTable) add(r *rule, root *pattern) {
	for _, choice := range root.choices {
		t.add(r, choice)
	}
	if root.choices != nil {
		return
	}
	for int(root.symbol) >= len(*t) {
		*t = append(*t, nil)
	}
	if rules := (*t)[root.symbol]; len(rules) == 0 || rules[len(rules)-1] != r {
		(*t)[root.symbol] = append(rules, r)
	}
}
