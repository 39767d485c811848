package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// Caller is a file that calls something by one of a function's names.
type Caller struct {
	File *File
	// Sure says, for the name of each such call, whether it surely runs that function, and gives it the very
	// arguments that it spells. Of calls that are alike within one definition, only the first is listed.
	Sure map[uint32]bool
}

// Callers lists the files that surely call a function or method. A constructor is called through its own class too.
func (v *View) Callers(n Node) []Caller {
	mayAddOverload := func(namesake Node) bool { return namesake != n && namesake.file.HasHint(facts.Augments) }
	if slices.ContainsFunc(v.defs[n.Def().Name], mayAddOverload) {
		return nil
	}
	targets := []Node{n}
	if v.isConstructor(n) {
		targets = append(targets, v.ownersOf(n)...)
	}
	sure := map[*File]map[uint32]bool{}
	var callers []Caller
	for _, target := range targets {
		for _, name := range v.namesOf(target) {
			for _, f := range v.mentions[name] {
				for _, ref := range f.Refs {
					if ref.Kind != facts.Call || !f.spells(ref.Expr, name) {
						continue
					}
					if sure[f] == nil {
						sure[f] = map[uint32]bool{}
						callers = append(callers, Caller{f, sure[f]})
					}
					sure[f][ref.At] = v.surelyCalls(f, ref, target)
				}
			}
		}
	}
	return Filter(callers, Caller.hasSureCall)
}

func (c Caller) hasSureCall() bool {
	for _, isSure := range c.Sure {
		if isSure {
			return true
		}
	}
	return false
}

func (v *View) surelyCalls(f *File, ref facts.Ref, target Node) bool {
	meant := v.callTargets(v.meaning(f, ref.Expr), ref)
	if len(meant) != 1 || meant[0].shape != definition || meant[0].guessed || meant[0].node != target {
		return false
	}
	callee := f.Exprs[ref.Expr]
	if target.Kind() != facts.Method {
		return callee.Op != facts.Free || !hasRivalWildcards(f)
	}
	if callee.Op != facts.Member {
		return false // a method that goes by a bare name may or may not be bound to its receiver
	}
	isDoubtful := func(object Value) bool {
		switch object.shape {
		case definition: // a method that is taken from its type may get its receiver as the first argument
			return object.node.Kind().IsType()
		case instance, inherited:
			return !v.surelyHas(object.node, target, nil)
		}
		return false
	}
	return !slices.ContainsFunc(v.content(f, callee.X), isDoubtful)
}

// hasRivalWildcards reports whether a file takes in all the names of several modules.
func hasRivalWildcards(f *File) bool {
	return len(Filter(f.Imports, func(i facts.Import) bool { return i.Name == facts.Wildcard })) > 1
}

// surelyHas reports whether a type gets a method with no rival from another of its bases, such as a library's.
func (v *View) surelyHas(t, method Node, seen []Node) bool {
	if slices.Contains(v.ownersOf(method), t) || t.Kind() == facts.Alias {
		return true
	}
	// A class between may be given a constructor that its source does not show.
	if slices.Contains(seen, t) || len(seen) > 0 && v.isConstructor(method) {
		return false
	}
	suppliers := Filter(v.basesOf(t), func(base Value) bool { return len(v.member(base, method.Def().Name)) > 0 })
	// Embedded types rank by their depth, and other bases by their order.
	if len(suppliers) == 0 || len(suppliers) > 1 && t.file.family.Structural {
		return false
	}
	return suppliers[0].shape == instance && v.surelyHas(suppliers[0].node, method, append(seen, t))
}
