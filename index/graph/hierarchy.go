package graph

import (
	"slices"

	"codeintel/internal/facts"
)

func declared(from, to Node, relation Relation, confirmed bool) Edge {
	return Edge{From: from, To: to, Relation: relation, Confirmed: confirmed, Line: from.Def().NameLine, At: from.Def().NameAt}
}

// overrides lists the methods that n overrides or implements.
func (v *View) overrides(n Node) []Edge {
	if n.kind() != facts.Method || v.isConstructor(n) {
		return nil
	}
	name := n.Def().Name
	return v.overridden.get(v.resolved, n, func() (edges []Edge) {
		for _, owner := range v.ownersOf(n) {
			if n.file.family == golang {
				for _, m := range v.defs[name] {
					if m.Parent().kind() == facts.Interface && m != n && m.Def().Params == n.Def().Params && v.satisfies(owner, m.Parent()) {
						edges = append(edges, declared(n, m, Overrides, false))
					}
				}
				continue
			}
			for _, ancestor := range v.ancestorsOf(owner) {
				same := distinct(v.table(ancestor).members[name])
				if n.file.family.overloads {
					same = filter(same, func(x value) bool { return x.node.Def().Params == n.Def().Params })
				}
				for _, m := range same {
					edges = append(edges, declared(n, m.node, Overrides, len(same) == 1 && v.surelyExtends(owner, ancestor, nil)))
				}
			}
		}
		return edges
	})
}

func (v *View) surelyExtends(t, ancestor Node, seen []Node) bool {
	return !slices.Contains(seen, t) && slices.ContainsFunc(v.basesOf(t), func(base value) bool {
		return base.shape == instance && !base.guessed &&
			(base.node == ancestor || slices.Contains(v.ancestorsOf(base.node), ancestor) && v.surelyExtends(base.node, ancestor, append(seen, t)))
	})
}

// overriders lists the edges from the methods that override or implement n.
func (v *View) overriders(n Node) []Edge {
	if n.kind() != facts.Method && n.kind() != facts.Field || n.file.family == golang && n.Parent().kind() != facts.Interface {
		return nil
	}
	return remembered(&v.overriding, n, v.findOverriders)
}

func (v *View) findOverriders(n Node) (edges []Edge) {
	for _, m := range v.defs[n.Def().Name] {
		switch {
		case m == n || m.file.family != n.file.family || m.kind() != facts.Method:
		case m.file.family == golang:
			if m.Def().Params == n.Def().Params && slices.ContainsFunc(v.ownersOf(m), func(owner Node) bool { return v.satisfies(owner, n.Parent()) }) {
				edges = append(edges, declared(m, n, Overrides, false))
			}
		default:
			edges = append(edges, filter(v.overrides(m), func(e Edge) bool { return e.To == n })...)
		}
	}
	return edges
}

// methodNames lists what a Go interface asks for, as far as the project shows.
func (v *View) methodNames(contract Node) []string {
	return v.demands.get(v.resolved, contract, func() (names []string) {
		for _, part := range append([]Node{contract}, v.ancestorsOf(contract)...) {
			for _, id := range part.file.childrenOf(part.id) {
				names = append(names, part.file.Defs[id].Name)
			}
		}
		// The rarest first, as it rules out the most types.
		slices.SortStableFunc(names, func(a, b string) int { return len(v.defs[a]) - len(v.defs[b]) })
		return names
	})
}

// satisfies reports whether a Go type has all of an interface's methods. They
// are compared by name and number of parameters, which makes it only likely.
func (v *View) satisfies(t, contract Node) bool {
	if t.kind() == facts.Interface || contract.file.family != golang || contract.is(facts.Local) && contract.file.folder != t.file.folder ||
		t.file.folder != contract.file.folder && (contract.file.forTests || !isUpper(contract.Def().Name) && !v.importsFile(contract.file, t.file)) {
		return false
	}
	names := v.methodNames(contract)
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		has, wants := v.memberOf(t, name), v.memberOf(contract, name)
		return !has.has(definition) || !wants.has(definition) || has[0].shape != definition || wants[0].shape != definition ||
			has[0].node.kind() != facts.Method || has[0].node.Def().Params != wants[0].node.Def().Params ||
			!isUpper(name) && has[0].node.file.folder != wants[0].node.file.folder
	})
}

// implementers lists the edges from the Go types that satisfy the interface n.
func (v *View) implementers(n Node) (edges []Edge) {
	if n.file.family != golang || n.kind() != facts.Interface {
		return nil
	}
	for _, name := range v.methodNames(n) {
		for _, m := range v.defs[name] {
			for _, owner := range v.ownersOf(m) {
				if m.Def().Owner != "" && v.satisfies(owner, n) {
					edges = append(edges, declared(owner, n, Extends, false))
				}
			}
		}
	}
	return edges
}

func (v *View) isConstructor(n Node) bool {
	d := n.Def()
	return d.Kind == facts.Method && (slices.Contains(n.file.family.constructors, d.Name) ||
		n.file.family.overloads && (d.Name == n.Parent().Def().Name || d.Name == d.Owner))
}

// constructed lists the classes whose calls run the constructor n.
func (v *View) constructed(n Node) []Node {
	if !v.isConstructor(n) {
		return nil
	}
	classes := slices.Clone(v.ownersOf(n))
	for i := 0; i < len(classes) && !n.file.family.overloads; i++ {
		for _, e := range v.Incoming(classes[i]) {
			if e.Relation == Extends && !slices.Contains(classes, e.From) &&
				slices.ContainsFunc(v.memberOf(e.From, n.Def().Name), func(x value) bool { return x.node == n }) {
				classes = append(classes, e.From)
			}
		}
	}
	return classes
}

// Constructors lists the methods that run when the class n is called.
func (v *View) Constructors(n Node) (found []Node) {
	if !n.kind().IsType() {
		return nil
	}
	for _, name := range append([]string{n.Def().Name}, n.file.family.constructors...) {
		for _, m := range v.memberOf(n, name) {
			if m.shape == definition && v.isConstructor(m.node) {
				found = append(found, m.node)
			}
		}
	}
	return found
}

// Members lists what belongs to the type n, wherever it is declared.
func (v *View) Members(n Node) (members []Node) {
	if n.IsFile() || n.kind().IsCallable() {
		return nil
	}
	for _, same := range v.table(n).members {
		members = append(members, same...)
	}
	slices.SortFunc(members, Node.Compare)
	return members
}
