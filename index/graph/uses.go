package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// usesOfName holds the edges of all references that end in one name.
type usesOfName struct {
	edges map[Node][]Edge
	// open counts the calls without an edge, and vague lists the nodes that use
	// the name in a way that is not confirmed.
	open  int
	vague []Node
}

func (v *View) usesOf(name string) *usesOfName {
	if uses := v.uses[name]; uses != nil {
		return uses
	}
	uses := &usesOfName{edges: map[Node][]Edge{}}
	for _, f := range v.mentions[name] {
		for _, ref := range f.Refs {
			if !f.spells(ref.Expr, name) {
				continue
			}
			edges, open := v.edgesOf(f, ref)
			for _, e := range edges {
				uses.edges[e.To] = append(uses.edges[e.To], e)
			}
			if open || len(edges) > 0 && !edges[0].Confirmed {
				uses.vague = append(uses.vague, Node{f, ref.From})
			}
			if open && len(edges) == 0 && ref.Kind == facts.Call && f.Exprs[ref.Expr].Op != facts.Super {
				uses.open++
			}
		}
	}
	if v.uses == nil {
		v.uses = map[string]*usesOfName{}
	}
	v.uses[name] = uses
	return uses
}

// spells reports whether the last name in an expression may be name.
func (f *File) spells(id facts.ExprID, name string) bool {
	const mostAlternatives = 100
	pending := append(make([]facts.ExprID, 0, 8), id)
	for i := 0; i < len(pending) && i < mostAlternatives; i++ {
		var last string
		switch x := f.Exprs[pending[i]]; x.Op {
		case facts.Free, facts.Injected, facts.Member, facts.Scoped:
			last = f.Names[x.N]
		case facts.Defined:
			last = f.Defs[x.N].Name
		case facts.Imported:
			last = f.Imports[x.N].Name
			if name == facts.WholeModule && (last == "" || last == "default") {
				return true
			}
		case facts.Super:
			pending = append(pending, f.Defs[x.N].Bases...)
		case facts.Guess, facts.Instance:
			pending = append(pending, x.X)
		case facts.Either:
			pending = append(pending, x.X, facts.ExprID(x.N))
		}
		if last == name {
			return true
		}
	}
	return false
}

// namesOf lists n's name and those under which it is exported or imported anew.
func (v *View) namesOf(n Node) []string {
	names := []string{n.Def().Name}
	isMember := n.Kind() == facts.Method || n.Kind() == facts.Field
	if isMember && !n.Parent().IsFile() && !n.file.family.ModuleValues {
		return names
	}
	add := func(name string, meaning func() Values) {
		isNode := func(x Value) bool { return x.node == n }
		if name != "" && !slices.Contains(names, name) && slices.ContainsFunc(meaning(), isNode) {
			names = append(names, name)
		}
	}
	for i := 0; i < len(names); i++ {
		for _, f := range v.mentions[names[i]] {
			for _, e := range f.Exports {
				if e.Name != names[i] && f.spells(e.Value, names[i]) {
					add(e.Name, func() Values {
						exported := v.meaning(f, e.Value)
						return v.callTargets(exported, facts.Ref{}).With(exported)
					})
				}
			}
			for _, imported := range f.Imports {
				if imported.Name == names[i] && !f.family.ModuleValues {
					add(imported.Alias, func() Values { return v.imported(f, imported) })
				}
			}
		}
	}
	return names
}
