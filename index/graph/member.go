package graph

import (
	"slices"
	"sort"

	"codeintel/internal/facts"
)

// typeTable gathers a type from all the places that declare or add to it.
type typeTable struct {
	members map[string][]Node
	parts   []Node // its declarations and extensions
}

// Methods of the languages' own lists and maps, by what they return.
var (
	givesElement    = wordSet("get pop popleft shift find findLast at first last next peek poll orElse orElseThrow unwrap expect setdefault First FirstOrDefault Single")
	givesCollection = wordSet("values filter slice concat copy reverse sort toSorted iter iter_mut into_iter iterator stream Where ToList Values")
	givesPairs      = wordSet("items entries")
)

// memberOrGuess looks name up in each of owners. Where an owner is not known or
// lacks it, the project's members of that name stand in as guesses.
func (v *View) memberOrGuess(f *file, owners values, name string) values {
	// An enum or a namespace may share its name with a type.
	found := v.read(owners.prefer(isRuntime)).each(func(owner value) values { return v.member(owner, name) })
	switch {
	case found.known() && found.has(unknown):
		return found.prefer(func(x value) bool { return x.shape != unknown }).guess()
	case found.known():
		return found
	case len(found) == 0 || found.has(unknown):
		return v.guess(f, name, false).or(unknownValue)
	case found.has(opaque):
		return v.guess(f, name, true).or(opaqueValue)
	}
	return found
}

// member returns nothing if owner is the project's and has no such member.
func (v *View) member(owner value, name string) values {
	switch owner.shape {
	case namespace:
		return v.export(owner.module, name)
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
			return holding(function, values{owner})
		case givesPairs[name]:
			second := values{{shape: tuple, inner: owner.inner, rest: &unknownValue}}
			return holding(function, holding(collection, values{{shape: tuple, inner: &unknownValue, rest: &second}}))
		}
		return foreignValue
	case tuple, function:
		return foreignValue
	}
	return values{{shape: owner.shape}}
}

func (v *View) memberOf(t Node, name string) values {
	return v.members.get(v.resolved, memberKey{t, name}, func() values {
		if table := v.table(t); len(table.members[name]) > 0 {
			own := distinct(table.members[name])
			if own[0].node.is(facts.Implicit) {
				// An assignment in a method may only set what a base declares.
				if declared := v.inheritedMember(t, name); declared.known() {
					return declared
				}
			}
			return own
		}
		switch {
		case t.kind() == facts.Alias || t.kind().IsValue() && len(t.Def().Bases) == 0:
			return v.content(t.file, t.Def().Type).each(func(x value) values { return v.member(x, name) })
		case t.kind() == facts.Module && t.file.family == rust:
			return v.boundByImport(t.file, name)
		}
		return v.inheritedMember(t, name)
	})
}

// inheritedMember takes the first base's member that no later base overrides.
func (v *View) inheritedMember(t Node, name string) (found values) {
	for _, base := range v.basesOf(t) {
		if t.file.family == golang && base.shape == instance && base.node.Def().Name == name {
			return values{base} // an embedded field is named by its type
		}
		next := values{base}.each(func(b value) values { return v.member(b, name) })
		switch {
		case !found.known() && next.known(), len(found) == 0:
			found = next
		case next.has(definition) && found.has(definition) && next[0].shape == definition && found[0].shape == definition:
			for _, owner := range v.ownersOf(next[0].node) {
				if earlier := v.ownersOf(found[0].node); len(earlier) > 0 && slices.Contains(v.ancestorsOf(owner), earlier[0]) {
					found = next
				}
			}
		}
	}
	if found.has(foreign) && !t.file.family.closed {
		return opaqueValue // it may as well be a subclass's
	}
	return found
}

func (v *View) basesOf(t Node) (bases values) {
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
			if !m.is(facts.Local) && m.kind() != facts.Extension && m.kind() != facts.Test {
				table.members[m.Def().Name] = append(table.members[m.Def().Name], m)
			}
		}
		table.parts = v.declarationsOf(t)
		for _, n := range v.attached[t.Def().Name] {
			switch {
			case n.file.family != t.file.family || t.file.family == golang && n.file.folder != t.file.folder:
			case !slices.Contains(v.ownersOf(n), t):
			case n.kind() == facts.Extension:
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
	if family != ecmascript && !family.reopens || t.is(facts.Local) || t.kind().IsValue() {
		return parts
	}
	others := v.defs[t.Def().Name]
	if family == ecmascript {
		others = v.defsIn(t.file, t.Def().Name)
	}
	for _, other := range others {
		kind := other.kind()
		if other != t && other.file.family == family && (kind.IsType() || kind == facts.Module) && !other.is(facts.Local) &&
			(family != clike || kind == facts.Module) && other.file.Package == t.file.Package && other.NamePath() == t.NamePath() {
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
	case parent.kind() == facts.Extension:
		return v.ownersOf(parent)
	case parent.IsFile() || n.is(facts.Local) || parent.kind().IsCallable():
		return nil
	default:
		return []Node{parent}
	}
	return v.owners.get(v.resolved, n, func() (owners []Node) {
		var found values
		if d.Kind == facts.Extension {
			found = v.meaning(n.file, d.Type)
		} else if !n.is(facts.Local) {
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

// distinct reduces definitions of one name to those that a use can mean: a body
// stands for its prototypes and overload signatures, and a getter for its setter.
func distinct(same []Node) values {
	if len(same) <= 1 {
		return definitions(same)
	}
	overloads := same[0].file.family.overloads
	var kept []Node
	for i, n := range same {
		if !slices.ContainsFunc(same[:i], func(other Node) bool { return standsFor(other, n, true) }) &&
			!slices.ContainsFunc(same[i+1:], func(other Node) bool { return standsFor(other, n, false) }) {
			kept = append(kept, n)
		}
		if len(kept) > maxValues {
			return definitions(kept[:maxValues]).guess()
		}
	}
	// Rivals under different conditions or build tags: which one holds is not known.
	rivals := 0
	for _, n := range kept {
		if n.kind().IsCallable() && !overloads || n.file != kept[0].file && !n.kind().IsCallable() {
			rivals++
		}
	}
	if rivals > 1 || rivals == 1 && !overloads && kept[0].file != kept[len(kept)-1].file {
		return definitions(kept).guess()
	}
	return definitions(kept)
}

// standsFor reports whether other, which comes earlier or later, makes n redundant.
func standsFor(other, n Node, earlier bool) bool {
	switch family := n.file.family; {
	case n.is(facts.Implicit):
		return !other.is(facts.Implicit) || earlier
	case n.is(facts.Getter):
		return other.is(facts.Getter) && earlier
	case n.kind().IsType() || n.kind() == facts.Module:
		return other.kind() == n.kind() && earlier && (other.file == n.file || family.reopens && family != clike || n.kind() == facts.Module)
	case n.is(facts.Bodiless) && other.kind().IsCallable() && (!family.overloads || other.Def().Params == n.Def().Params):
		return !other.is(facts.Bodiless) || earlier && (!family.overloads || other.file != n.file)
	}
	return false
}

// defsIn lists a file's definitions of one name.
func (v *View) defsIn(f *file, name string) []Node {
	all := v.defs[name]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].file.path >= f.path }):]
	end := 0
	for end < len(all) && all[end].file == f {
		end++
	}
	return all[:end:end]
}

func isTopLevel(n Node) bool {
	d := n.Def()
	return d.Parent == facts.TopLevel && d.Owner == "" && d.Flags&facts.Local == 0 && d.Kind != facts.Method && d.Kind != facts.Field
}

func (v *View) topLevel(f *file, name string) []Node { return filter(v.defsIn(f, name), isTopLevel) }

func filter[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
