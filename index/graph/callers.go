package graph

import "codeintel/internal/facts"

// Caller is a file that calls something by one of a function's names.
type Caller struct {
	File *File
	// Sure says, for the name of each such call, whether it surely runs that function, and gives it the very
	// arguments that it spells. Of calls that are alike within one definition, only the first is listed.
	Sure map[uint32]bool
}

// Callers lists the files that surely call a function or method. A constructor is called through its own class too.
func (v *View) Callers(n Node) []Caller {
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
	edges, open := v.edgesOf(f, ref)
	if open || len(edges) != 1 || !edges[0].Confirmed || edges[0].To != target {
		return false
	}
	callee := f.Exprs[ref.Expr]
	if target.Kind() != facts.Method || callee.Op != facts.Member {
		return true
	}
	// A method that is taken from its type may get its receiver as the first argument.
	for _, object := range v.meaning(f, callee.X) {
		if object.shape == definition && object.node.Kind().IsType() {
			return false
		}
	}
	return true
}
