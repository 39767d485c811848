package graph

import (
	"slices"
	"sort"

	"codeintel/internal/facts"
)

// Distinct reduces definitions of one name to those that a use can mean: a body
// stands for its prototypes and overload signatures, and a getter for its setter.
func Distinct(same []Node) Values {
	if len(same) <= 1 {
		return Definitions(same)
	}
	overloads := same[0].file.family.Overloads
	var kept []Node
	for i, n := range same {
		if !slices.ContainsFunc(same[:i], func(other Node) bool { return standsFor(other, n, true) }) &&
			!slices.ContainsFunc(same[i+1:], func(other Node) bool { return standsFor(other, n, false) }) {
			kept = append(kept, n)
		}
		if len(kept) > maxValues {
			return Definitions(kept[:maxValues]).Guess()
		}
	}
	// Rivals under different conditions or build tags: which one holds is not known.
	rivals := 0
	for _, n := range kept {
		if n.Kind().IsCallable() && !overloads || n.file != kept[0].file && !n.Kind().IsCallable() {
			rivals++
		}
	}
	if rivals > 1 || rivals == 1 && !overloads && kept[0].file != kept[len(kept)-1].file {
		return Definitions(kept).Guess()
	}
	return Definitions(kept)
}

// standsFor reports whether other, which comes earlier or later, makes n redundant.
func standsFor(other, n Node, earlier bool) bool {
	switch family := n.file.family; {
	case n.Is(facts.Implicit):
		return !other.Is(facts.Implicit) || earlier
	case n.Is(facts.Getter):
		return other.Is(facts.Getter) && earlier
	case n.Kind().IsType() || n.Kind() == facts.Module:
		reopened := other.file == n.file || family.Reopens == Anywhere || n.Kind() == facts.Module
		return other.Kind() == n.Kind() && earlier && reopened
	case n.Is(facts.Bodiless) && other.Kind().IsCallable():
		if family.Overloads && other.Def().Params != n.Def().Params {
			return false
		}
		return !other.Is(facts.Bodiless) || earlier && (!family.Overloads || other.file != n.file)
	}
	return false
}

// defsIn lists a file's definitions of one name.
func (v *View) defsIn(f *File, name string) []Node {
	all := v.defs[name]
	all = all[sort.Search(len(all), func(i int) bool { return all[i].file.Path >= f.Path }):]
	end := 0
	for end < len(all) && all[end].file == f {
		end++
	}
	return all[:end:end]
}

func (v *View) topLevel(f *File, name string) []Node {
	return Filter(v.defsIn(f, name), Node.IsTopLevel)
}
