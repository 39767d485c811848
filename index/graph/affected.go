package graph

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"codeintel/internal/facts"
)

// possibleDependantsOf errs on the side of too many, as a choice of tests should.
func (v *View) possibleDependantsOf(r Reached) []Edge {
	n, edges := r.From, v.dependantsOf(r)
	// A field's default or a nested class of options decides how its owner behaves.
	isPart := n.Kind() == facts.Field && !n.Is(facts.Implicit) || n.Kind() == facts.Class && len(edges) == 0
	if isPart && !n.Parent().IsFile() {
		edges = append(edges, declared(n.Parent(), n, Uses, false))
	}
	if n.Kind() != facts.Method {
		return edges
	}
	name := n.Def().Name
	callers := Filter(edges, func(e Edge) bool { return e.Confirmed && e.Relation == Calls })
	for _, class := range v.ownersOf(n) {
		// The language or a library may call it for anything that has the class.
		uncalled := len(callers) == 0 && (len(v.overrides(n)) == 0 || v.inheritedMember(class, name).has(opaque))
		// A runner calls tests and hooks for each subclass.
		inherited := n.file.ForTests && (n.IsTest() || isHook(n))
		if v.isConstructor(n) || isSpecial(n) || libraryNames[name] || uncalled || inherited {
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
	// Untraced, if set, says why any test may depend on the file, which need not have changed itself.
	Untraced string
}

// Affected chooses the tests that a set of changes can reach, at any distance; exists tells whether a
// root-relative path does. Where it cannot see who runs some code, it takes more tests, and says why.
func (v *View) Affected(ctx context.Context, alterations []Alteration, exists func(string) bool) (Choice, error) {
	c := v.newChooser(exists)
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
		c.touchedBy(a, add)
	}
	reached, err := v.followDependants(ctx, start, seen, math.MaxInt, maxFollowedForTests, c.step)
	if errors.Is(err, ErrTooMany) {
		for _, a := range alterations {
			c.addSuite(a.Path, a.Path+" reaches most of the project")
		}
		err = nil
	}
	c.putFirst(v.TestsAmong(append(start, reached...)))
	c.leaveNoneUntested(alterations)
	return c.finish(), err
}

// touchedBy reports the nodes that an alteration changes or leaves dangling.
func (c *chooser) touchedBy(a Alteration, add func(n Node, certain bool)) {
	f := c.files[a.Path]
	switch {
	case a.Untraced != "":
		c.addSuite(a.Path, a.Untraced)
		return
	case f != nil && f.IsManifest:
		c.addSuite(a.Path, a.Path+" configures the project")
		return
	case f == nil:
		c.addLoaders(a.Path, a.Names, a.Path+" is gone")
		return
	case a.Opaque || len(a.Edited)+len(a.Removed) == 0:
		c.addLoaders(a.Path, a.Names, "the change to "+a.Path+" cannot be pinned to definitions")
		return
	}
	for _, id := range a.Removed {
		c.removed(a, id, add)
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
			for _, m := range c.Members(n) {
				add(m, false)
			}
		}
	}
	// What still spells a name that is gone, or is now bound otherwise, has no edge to follow.
	gone := Filter(a.Names, func(name string) bool { return len(c.defsIn(f, name)) == 0 })
	for _, id := range a.Removed {
		gone = append(gone, a.Before.Defs[id].Name)
	}
	if len(gone) == 0 {
		return
	}
	users := []*File{f}
	for _, d := range c.Dependants([]string{a.Path}, gone) {
		if d.Mentions > 0 {
			users = append(users, c.files[d.Path])
		}
	}
	for _, user := range users {
		for _, name := range gone {
			for _, ref := range user.Refs {
				if user.spells(ref.Expr, name) {
					add(Node{user, ref.From}, false)
				}
			}
			isDangling := func(i facts.Import) bool { return i.Name == name && !c.imported(user, i).Known() }
			if user != f && slices.ContainsFunc(user.Imports, isDangling) {
				c.addLoaders(user.Path, nil, user.Path+" imports "+name+", which is gone")
			}
		}
	}
}

// removed deals with the callers of a lost definition that do not spell its name.
func (c *chooser) removed(a Alteration, id facts.DefID, add func(n Node, certain bool)) {
	f, d := c.files[a.Path], a.Before.Defs[id]
	if d.Kind == facts.Test || d.Flags&(facts.Local|facts.Tested) != 0 {
		return
	}
	if d.Parent == facts.TopLevel && d.Owner == "" {
		if !f.family.Linked || slices.Contains(f.family.LoadHooks, d.Name) {
			c.addLoaders(a.Path, a.Names, fmt.Sprintf("%s is gone from %s", d.Name, a.Path))
		}
		return
	}
	owner := d.Owner
	if owner == "" {
		owner = a.Before.Defs[d.Parent].Name
	}
	for _, n := range c.defs[owner] {
		if n.file == f || d.Owner != "" && n.file.Folder == f.Folder {
			add(n, false)
		}
	}
}

// TestsAmong maps reached nodes to the tests that they are or belong to. A file's node stands for all its tests.
func (v *View) TestsAmong(reached []Reached) (tests []Reached) {
	for _, r := range reached {
		from := r.From
		for !r.From.IsFile() && !r.From.IsTest() {
			r.From = r.From.Parent()
		}
		affectsAll := from.IsFile() || isHook(from) || from.Kind() == facts.Class
		if !r.From.IsFile() || affectsAll && from.file.hasTests() {
			tests = append(tests, r)
		}
	}
	return onceEach(tests)
}

// onceEach keeps each node at its first place, and by a certain way to it if there is one.
func onceEach(reached []Reached) (kept []Reached) {
	at := map[Node]int{}
	for _, r := range reached {
		if i, seen := at[r.From]; !seen {
			at[r.From], kept = len(kept), append(kept, r)
		} else if r.Certain && !kept[i].Certain {
			kept[i] = r
		}
	}
	return kept
}
