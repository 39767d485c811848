package graph

import (
	"context"
	"slices"
	"strings"

	"codeintel/index/facts"
)

// Reached is a node that depends on a changed one.
type Reached struct {
	// Edge is its first step towards the change; Edge.From is the node.
	Edge
	Distance int
	// Certain is set if every step on the way is confirmed.
	Certain bool
}

// Impact lists what depends on the roots or their members, nearest first, out to
// depth steps. It stops early, with the context's error, when that ends.
func (v *View) Impact(ctx context.Context, roots []Node, depth int) ([]Reached, error) {
	seen := map[Node]bool{}
	var level []Reached
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; !seen[n] {
			seen[n], level = true, append(level, Reached{Edge: Edge{From: n}, Certain: true})
			queue = append(queue, v.Members(n)...)
		}
	}
	return v.spread(ctx, level, seen, depth)
}

func (v *View) spread(ctx context.Context, level []Reached, seen map[Node]bool, depth int) (all []Reached, err error) {
	for distance := 1; distance <= depth && len(level) > 0; distance++ {
		var found []Reached
		for _, r := range level {
			if ctx.Err() != nil {
				return all, ctx.Err()
			}
			for _, e := range v.dependantsOf(r) {
				if !seen[e.From] {
					found = append(found, Reached{e, distance, r.Certain && e.Confirmed})
				}
			}
		}
		level = nil
		for _, certain := range []bool{true, false} {
			for _, r := range found {
				if r.Certain == certain && !seen[r.From] {
					seen[r.From], level = true, append(level, r)
				}
			}
		}
		all = append(all, level...)
		// Whatever holds a nested function can run it without naming it.
		for i := 0; i < len(level); i++ {
			if r, outer := level[i], level[i].From.Parent(); r.From.isNested() && !r.From.IsTest() && !seen[outer] {
				r.From = outer
				seen[outer], level = true, append(level, r)
			}
		}
	}
	return all, nil
}

// isNested reports whether n lies in a function, a test or a variable's value.
func (n Node) isNested() bool {
	for outer := n.Parent(); !outer.IsFile(); outer = outer.Parent() {
		if kind := outer.kind(); kind.IsCallable() || kind == facts.Test {
			return !n.is(facts.Implicit)
		}
	}
	return n.is(facts.Local) && !n.Parent().IsFile()
}

// dependantsOf adds to a node's incoming edges those that may reach it unseen.
func (v *View) dependantsOf(r Reached) []Edge {
	n := r.From
	if n.kind() == facts.Test {
		return nil
	}
	edges := v.Incoming(n)
	if r.Distance > 0 {
		// An override does not depend on what the method it replaces calls.
		edges = filter(edges, func(e Edge) bool { return e.Relation != Overrides })
	}
	likely := func(of Node, relations ...Relation) {
		for _, e := range v.Incoming(of) {
			if slices.Contains(relations, e.Relation) {
				e.Confirmed, e.Indirect = false, true
				edges = append(edges, e)
			}
		}
	}
	for _, base := range v.overrides(n) {
		likely(base.To, Calls, Passes)
	}
	if name := n.Def().Name; n.kind() == facts.Method && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && !v.isConstructor(n) {
		for _, class := range v.ownersOf(n) {
			likely(class, Calls) // the language calls it for them
		}
	}
	return edges
}

// Alteration is how one file differs from an earlier revision.
type Alteration struct {
	Path   string
	Before *facts.File // nil for a new file
	facts.Change
	// Opaque marks a change that cannot be pinned to definitions.
	Opaque bool
}

// Affected lists the tests that a set of changes can reach, at any distance. A
// file's node stands for all the tests in it.
func (v *View) Affected(ctx context.Context, alterations []Alteration) ([]Reached, error) {
	seen := map[Node]bool{}
	var start []Reached
	add := func(n Node, certain bool) {
		for ; !seen[n]; n = n.Parent() {
			seen[n], start = true, append(start, Reached{Edge: Edge{From: n}, Certain: certain})
			if !n.isNested() || n.IsTest() {
				break
			}
		}
	}
	for _, a := range alterations {
		v.touchedBy(a, add)
	}
	reached, err := v.spread(ctx, start, seen, len(v.files)+len(v.defs))
	return v.TestsAmong(append(start, reached...), true), err
}

// touchedBy reports the nodes that an alteration changes or leaves dangling.
func (v *View) touchedBy(a Alteration, add func(n Node, certain bool)) {
	f := v.files[a.Path]
	if f == nil || a.Opaque || f.family == manifest {
		for _, d := range v.Dependants([]string{a.Path}, a.Names) {
			add(Node{v.files[d.Path], facts.TopLevel}, d.Distance == 1)
		}
		if f != nil {
			add(Node{f, facts.TopLevel}, true)
		}
		return
	}
	for _, id := range a.Edited {
		n := Node{f, id}
		add(n, true)
		if n.IsFile() {
			// An import or a statement changed, on which anything in the file may rest.
			for i := range f.Defs {
				add(Node{f, facts.DefID(i)}, false)
			}
		} else if n.kind().IsType() {
			for _, m := range v.Members(n) {
				add(m, false)
			}
		}
	}
	// What still spells a name that is gone, or is now bound otherwise, has no edge to follow.
	gone := filter(a.Names, func(name string) bool { return len(v.defsIn(f, name)) == 0 })
	for _, id := range a.Removed {
		gone = append(gone, a.Before.Defs[id].Name)
	}
	if len(gone) == 0 {
		return
	}
	users := []*file{f}
	for _, d := range v.Dependants([]string{a.Path}, gone) {
		if d.Mentions > 0 {
			users = append(users, v.files[d.Path])
		}
	}
	for _, user := range users {
		for _, name := range gone {
			for _, ref := range user.Refs {
				if user.spells(ref.Expr, name) {
					add(Node{user, ref.From}, false)
				}
			}
			if slices.ContainsFunc(user.Imports, func(i facts.Import) bool { return i.Name == name && !v.imported(user, i).known() }) && user != f {
				v.touchedBy(Alteration{Path: user.path, Opaque: true}, add)
			}
		}
	}
}

// TestsAmong maps reached nodes to the tests that they are or belong to. With
// byImport, code that runs when its file is imported reaches the importers' tests.
func (v *View) TestsAmong(reached []Reached, byImport bool) (tests []Reached) {
	at := map[Node]int{}
	add := func(r Reached, n Node) {
		r.From = n
		if i, seen := at[n]; !seen {
			at[n], tests = len(tests), append(tests, r)
		} else if r.Certain && !tests[i].Certain {
			tests[i] = r
		}
	}
	var loaded []string
	for _, r := range reached {
		n := r.From
		for !n.IsFile() && !n.IsTest() {
			n = n.Parent()
		}
		switch name := r.From.Def().Name; {
		case !n.IsFile():
			add(r, n)
		case v.hasTests(n.file) && (r.From.IsFile() || isHook(name) || r.From.is(facts.Automatic) || r.From.kind() == facts.Class):
			add(r, n)
		case r.From.IsFile() && runsOnImport(n.file), n.file.family == golang && (name == "init" || name == "TestMain"),
			r.From.is(facts.Automatic):
			loaded = append(loaded, n.Path())
		}
	}
	if byImport && len(loaded) > 0 {
		for _, d := range v.Dependants(loaded, nil) {
			if f := v.files[d.Path]; v.hasTests(f) {
				add(Reached{Distance: d.Distance}, Node{f, facts.TopLevel})
			}
		}
	}
	return tests
}

// runsOnImport reports whether a file's top level calls something, other than as a program.
func runsOnImport(f *file) bool {
	return !slices.ContainsFunc(f.Settings, func(s facts.Setting) bool { return s.Key == facts.Command }) &&
		slices.ContainsFunc(f.Refs, func(r facts.Ref) bool { return r.From == facts.TopLevel && r.Kind == facts.Call })
}
