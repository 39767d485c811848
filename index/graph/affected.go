package graph

import (
	"context"
	"errors"
	"math"
	"slices"

	"codeintel/internal/facts"
)

// possibleDependantsOf errs on the side of too many, as a choice of tests should.
func (v *View) possibleDependantsOf(r Reached) []Edge {
	n, edges := r.From, v.dependantsOf(r)
	if n.Kind() != facts.Method {
		return edges
	}
	name := n.Def().Name
	callers := Filter(edges, func(e Edge) bool { return e.Confirmed && e.Relation == Calls })
	for _, class := range v.ownersOf(n) {
		// The language or a library may call it for anything that has the class.
		if v.isConstructor(n) || isSpecial(n) || len(callers) == 0 && len(v.overrides(n)) == 0 || libraryNames[name] ||
			v.inheritedMember(class, name).has(opaque) && len(callers) == 0 {
			edges = append(edges, declared(class, n, Uses, false))
		}
	}
	if !libraryNames[name] && !isSpecial(n) {
		for _, user := range v.usesOf(name).vague {
			if user.file.family == n.file.family && reachable(user.file, n) {
				edges = append(edges, declared(user, n, Uses, false))
			}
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
	reached, err := v.followDependants(ctx, start, seen, math.MaxInt, maxFollowedForTests, v.possibleDependantsOf)
	if errors.Is(err, ErrTooMany) {
		// Most of the project is reached, so take all that imports the changed files.
		for _, a := range alterations {
			a.Opaque = true
			v.touchedBy(a, add)
		}
		err = nil
	}
	return v.TestsAmong(append(start, reached...), true), err
}

// touchedBy reports the nodes that an alteration changes or leaves dangling.
func (v *View) touchedBy(a Alteration, add func(n Node, certain bool)) {
	f := v.files[a.Path]
	if f == nil || a.Opaque || f.IsManifest {
		for _, d := range v.Dependants([]string{a.Path}, a.Names) {
			add(Node{v.files[d.Path], facts.TopLevel}, d.Distance == 1 && !d.Possible)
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
		} else if n.Kind().IsType() {
			for _, m := range v.Members(n) {
				add(m, false)
			}
		}
	}
	// What still spells a name that is gone, or is now bound otherwise, has no edge to follow.
	gone := Filter(a.Names, func(name string) bool { return len(v.defsIn(f, name)) == 0 })
	for _, id := range a.Removed {
		gone = append(gone, a.Before.Defs[id].Name)
	}
	if len(gone) == 0 {
		return
	}
	users := []*File{f}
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
			isDangling := func(i facts.Import) bool { return i.Name == name && !v.imported(user, i).Known() }
			if user != f && slices.ContainsFunc(user.Imports, isDangling) {
				v.touchedBy(Alteration{Path: user.Path, Opaque: true}, add)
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
		from := r.From
		switch {
		case !n.IsFile():
			add(r, n)
		case n.file.hasTests() && (from.IsFile() || isHook(from) || from.Kind() == facts.Class):
			add(r, n)
		case runsOnImport(from):
			loaded = append(loaded, n.Path())
		}
	}
	if byImport && len(loaded) > 0 {
		for _, d := range v.Dependants(loaded, []string{}) {
			if f := v.files[d.Path]; f.hasTests() {
				add(Reached{Distance: d.Distance}, Node{f, facts.TopLevel})
			}
		}
	}
	return tests
}

// runsOnImport reports whether n runs when its file is loaded, other than as a program.
func runsOnImport(n Node) bool {
	if !n.IsFile() {
		return n.Is(facts.Automatic) || slices.Contains(n.file.family.LoadHooks, n.Def().Name)
	}
	callsAtTopLevel := func(r facts.Ref) bool { return r.From == facts.TopLevel && r.Kind == facts.Call }
	return !n.file.HasHint(facts.Entry) && slices.ContainsFunc(n.file.Refs, callsAtTopLevel)
}
