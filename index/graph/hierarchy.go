package graph

import (
	"slices"

	"codeintel/internal/facts"
)

func declared(from, to Node, relation Relation, confirmed bool) Edge {
	d := from.Def()
	return Edge{From: from, To: to, Relation: relation, Confirmed: confirmed, Line: d.NameLine, At: d.NameAt}
}

// overrides lists the methods that n overrides or implements.
func (v *View) overrides(n Node) []Edge {
	if n.Kind() != facts.Method || v.isConstructor(n) {
		return nil
	}
	name := n.Def().Name
	return v.overridden.get(v.resolved, n, func() (edges []Edge) {
		for _, owner := range v.ownersOf(n) {
			if n.file.family.Structural {
				edges = append(edges, v.implemented(owner, n)...)
				continue
			}
			for _, ancestor := range v.ancestorsOf(owner) {
				same := Distinct(v.table(ancestor).members[name])
				if n.file.family.Overloads {
					same = Filter(same, func(x Value) bool { return x.node.Def().Params == n.Def().Params })
				}
				for _, m := range same {
					confirmed := len(same) == 1 && v.surelyExtends(owner, ancestor, nil)
					edges = append(edges, declared(n, m.node, Overrides, confirmed))
				}
			}
		}
		return edges
	})
}

func (v *View) surelyExtends(t, ancestor Node, seen []Node) bool {
	return !slices.Contains(seen, t) && slices.ContainsFunc(v.basesOf(t), func(base Value) bool {
		switch {
		case base.shape != instance || base.guessed:
			return false
		case base.node == ancestor:
			return true
		}
		return slices.Contains(v.ancestorsOf(base.node), ancestor) &&
			v.surelyExtends(base.node, ancestor, append(seen, t))
	})
}

// overriders lists the edges from the methods that override or implement n.
func (v *View) overriders(n Node) []Edge {
	isMember := n.Kind() == facts.Method || n.Kind() == facts.Field
	if !isMember || n.file.family.Structural && n.Parent().Kind() != facts.Interface {
		return nil
	}
	return remembered(&v.overriding, n, v.findOverriders)
}

func (v *View) findOverriders(n Node) (edges []Edge) {
	for _, m := range v.defs[n.Def().Name] {
		switch {
		case m == n || m.file.family != n.file.family || m.Kind() != facts.Method:
		case m.file.family.Structural:
			satisfies := func(owner Node) bool { return v.satisfies(owner, n.Parent()) }
			if m.Def().Params == n.Def().Params && slices.ContainsFunc(v.ownersOf(m), satisfies) {
				edges = append(edges, declared(m, n, Overrides, false))
			}
		default:
			edges = append(edges, Filter(v.overrides(m), func(e Edge) bool { return e.To == n })...)
		}
	}
	return edges
}

func (v *View) isConstructor(n Node) bool {
	d := n.Def()
	return d.Kind == facts.Method && (slices.Contains(n.file.family.Constructors, d.Name) ||
		n.file.family.Overloads && (d.Name == n.Parent().Def().Name || d.Name == d.Owner))
}

// constructed lists the classes whose calls run the constructor n.
func (v *View) constructed(n Node) []Node {
	if !v.isConstructor(n) {
		return nil
	}
	classes := slices.Clone(v.ownersOf(n))
	for i := 0; i < len(classes) && !n.file.family.Overloads; i++ {
		for _, e := range v.Incoming(classes[i]) {
			if e.Relation == Extends && !slices.Contains(classes, e.From) &&
				slices.ContainsFunc(v.memberOf(e.From, n.Def().Name), func(x Value) bool { return x.node == n }) {
				classes = append(classes, e.From)
			}
		}
	}
	return classes
}

// Constructors lists the methods that run when the class n is called.
func (v *View) Constructors(n Node) (found []Node) {
	if !n.Kind().IsType() {
		return nil
	}
	for _, name := range append([]string{n.Def().Name}, n.file.family.Constructors...) {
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
	if n.IsFile() || n.Kind().IsCallable() {
		return nil
	}
	for _, same := range v.table(n).members {
		members = append(members, same...)
	}
	slices.SortFunc(members, Node.Compare)
	return members
}
