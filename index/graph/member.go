package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// typeTable gathers a type from all the places that declare or add to it.
type typeTable struct {
	members map[string][]Node
	parts   []Node // its declarations and extensions
}

// memberOrGuess looks name up in each of owners. Where an owner is not known or
// lacks it, the project's members of that name stand in as guesses.
func (v *View) memberOrGuess(f *File, owners Values, name string) Values {
	// An enum or a namespace may share its name with a type.
	found := v.read(owners.prefer(isRuntime)).Each(func(owner Value) Values { return v.member(owner, name) })
	switch {
	case found.Known() && found.has(unknown):
		return found.prefer(func(x Value) bool { return x.shape != unknown }).Guess()
	case found.Known():
		return found
	case len(found) == 0 || found.has(unknown):
		return v.guess(f, name, false).Or(Unknown)
	case found.has(opaque):
		return v.guess(f, name, true).Or(Opaque)
	}
	return found
}

// member returns nothing if owner is the project's and has no such member.
func (v *View) member(owner Value, name string) Values {
	switch owner.shape {
	case namespace:
		return v.export(owner.Module, name)
	case definition, instance:
		found := slices.Clone(v.memberOf(owner.node, name))
		for i := range found {
			found[i].receiver = owner.node
		}
		return found
	case inherited:
		return v.inheritedMember(owner.node, name)
	case collection:
		switch {
		case givesElement[name]:
			return holding(function, *owner.inner)
		case givesCollection[name]:
			return holding(function, Values{owner})
		case givesPairs[name]:
			second := Values{{shape: tuple, inner: owner.inner, rest: &Unknown}}
			return holding(function, holding(collection, Values{{shape: tuple, inner: &Unknown, rest: &second}}))
		}
		return Foreign
	case tuple, function:
		return Foreign
	}
	return Values{{shape: owner.shape}}
}

func (v *View) memberOf(t Node, name string) Values {
	return v.members.get(v.resolved, memberKey{t, name}, func() Values {
		if table := v.table(t); len(table.members[name]) > 0 {
			own := Distinct(table.members[name])
			if own[0].node.Is(facts.Implicit) {
				// An assignment in a method may only set what a base declares.
				if declared := v.inheritedMember(t, name); declared.Known() {
					return declared
				}
			}
			return own
		}
		switch {
		case t.Kind() == facts.Alias || t.Kind().IsValue() && len(t.Def().Bases) == 0:
			return v.content(t.file, t.Def().Type).Each(func(x Value) Values { return v.member(x, name) })
		case t.Kind() == facts.Module && t.file.family.InlineModules:
			return v.resolver(t.file).BoundByImport(t.file, name)
		}
		return v.inheritedMember(t, name)
	})
}

// inheritedMember takes the first base's member that no later base overrides.
func (v *View) inheritedMember(t Node, name string) (found Values) {
	for _, base := range v.basesOf(t) {
		if t.file.family.Structural && base.shape == instance && base.node.Def().Name == name {
			return Values{base} // an embedded field is named by its type
		}
		next := Values{base}.Each(func(b Value) Values { return v.member(b, name) })
		switch {
		case !found.Known() && next.Known(), len(found) == 0:
			found = next
		case len(next) > 0 && next[0].shape == definition && found[0].shape == definition:
			earlier := v.ownersOf(found[0].node)
			for _, owner := range v.ownersOf(next[0].node) {
				if len(earlier) > 0 && slices.Contains(v.ancestorsOf(owner), earlier[0]) {
					found = next
				}
			}
		}
	}
	if found.has(foreign) && !t.file.family.Closed {
		return Opaque // it may as well be a subclass's
	}
	return found
}

func (v *View) basesOf(t Node) (bases Values) {
	for _, part := range v.table(t).parts {
		for _, base := range part.Def().Bases {
			bases = append(bases, v.content(part.file, base)...)
		}
	}
	return bases
}

// ancestorsOf lists the project's types that t extends, directly or not.
func (v *View) ancestorsOf(t Node) []Node {
	return v.ancestors.get(v.resolved, t, func() (all []Node) {
		for _, base := range v.basesOf(t) {
			if base.shape != instance {
				continue
			}
			for _, a := range append([]Node{base.node}, v.ancestorsOf(base.node)...) {
				if a != t && !slices.Contains(all, a) {
					all = append(all, a)
				}
			}
		}
		return all
	})
}

func (v *View) table(t Node) *typeTable {
	table := v.tables.get(v.resolved, t, func() *typeTable {
		table := &typeTable{members: map[string][]Node{}}
		add := func(m Node) {
			if !m.Is(facts.Local) && m.Kind() != facts.Extension && m.Kind() != facts.Test {
				table.members[m.Def().Name] = append(table.members[m.Def().Name], m)
			}
		}
		table.parts = v.declarationsOf(t)
		for _, n := range v.attached[t.Def().Name] {
			switch {
			case n.file.family != t.file.family || t.file.family.FolderPackages && n.file.Folder != t.file.Folder:
			case !slices.Contains(v.ownersOf(n), t):
			case n.Kind() == facts.Extension:
				table.parts = append(table.parts, n)
			default:
				add(n)
			}
		}
		for _, part := range table.parts {
			for _, child := range part.file.childrenOf(part.id) {
				if m := (Node{part.file, child}); m.Def().Owner == "" {
					add(m)
				}
			}
		}
		return table
	})
	if table == nil {
		return &typeTable{}
	}
	return table
}

// declarationsOf lists t and its other halves: merged interfaces, partial
// classes, reopened classes and namespaces.
func (v *View) declarationsOf(t Node) []Node {
	parts := []Node{t}
	family := t.file.family
	if family.Reopens == Never || t.Is(facts.Local) || t.Kind().IsValue() {
		return parts
	}
	others := v.defs[t.Def().Name]
	if family.Reopens == InItsFile {
		others = v.defsIn(t.file, t.Def().Name)
	}
	for _, other := range others {
		reopens := other.Kind() == facts.Module || other.Kind().IsType() && family.Reopens != NamespacesOnly
		if other == t || !reopens || other.file.family != family || other.Is(facts.Local) {
			continue
		}
		if other.file.Package == t.file.Package && other.NamePath() == t.NamePath() {
			parts = append(parts, other)
		}
	}
	return parts
}

// ownersOf finds the type or object of which n is a member. For an extension
// that is the type it extends.
func (v *View) ownersOf(n Node) []Node {
	d, parent := n.Def(), n.Parent()
	switch {
	case d.Kind == facts.Extension || d.Owner != "":
	case parent.Kind() == facts.Extension:
		return v.ownersOf(parent)
	case parent.IsFile() || n.Is(facts.Local) || parent.Kind().IsCallable():
		return nil
	default:
		return []Node{parent}
	}
	return v.owners.get(v.resolved, n, func() (owners []Node) {
		var found Values
		if d.Kind == facts.Extension {
			found = v.meaning(n.file, d.Type)
		} else if !n.Is(facts.Local) {
			found = v.inFile(n.file, d.Owner).prefer(isType)
		}
		for _, x := range found {
			if x.shape == definition || x.shape == instance {
				owners = append(owners, x.node)
			}
		}
		return owners
	})
}
