package graph

import (
	"fmt"
	"slices"

	"codeintel/internal/facts"
)

// step lists a node's dependants, and widens the choice if something else may run the node too.
func (c *chooser) step(r Reached) []Edge {
	n, edges := r.From, c.possibleDependantsOf(r)
	f, name := n.file, n.NamePath()
	widen := func(why string) { c.addLoaders(f.Path, []string{}, fmt.Sprintf("%s in %s %s", name, f.Path, why)) }
	switch {
	case n.IsTest():
	case n.IsFile():
		c.stepFromTopLevel(r)
	case n.Is(facts.Automatic) || slices.Contains(f.family.LoadHooks, n.Def().Name):
		widen("runs unasked")
	case c.isHandler(n) && (!f.family.Linked || len(edges) == 0):
		widen("handles requests")
	case f.ForTests && len(edges) > 0:
		c.addFixtureLookups(n)
	case isRegistered(n):
		widen("is handed to a decorator")
	case slices.ContainsFunc(edges, func(e Edge) bool { return e.From != n }), n.isNested(), n.Is(facts.Implicit):
	case isEntry(c.resolver(f), n):
		widen("starts a program")
	case f.family.Linked && !n.Kind().IsValue(), n.Kind() == facts.Alias, n.Kind() == facts.Interface:
	case f.ForTests && f.hasTests() && n.Kind() == facts.Class: // which selects the file anyway
	case n.Kind() == facts.Function && !f.ForTests && r.Distance > 0 && !c.mayBeLookedUp(f):
		c.Uncalled = append(c.Uncalled, n)
	default:
		widen("has no known caller")
		c.Uncalled = append(c.Uncalled, n)
	}
	return append(edges, lookupsOf(n, edges)...)
}

// lookupsOf gives edges from the code beside a function that may find it by a computed name, if only tests spell it.
func lookupsOf(n Node, edges []Edge) (lookups []Edge) {
	f := n.file
	isCalledByCode := slices.ContainsFunc(edges, func(e Edge) bool { return e.Confirmed && !e.From.file.ForTests })
	if !n.Kind().IsCallable() || f.ForTests || isCalledByCode {
		return nil
	}
	for _, ref := range f.Refs {
		user := Node{f, ref.From}
		isBeside := n.Kind() != facts.Method || user.Parent() == n.Parent()
		if isBeside && slices.ContainsFunc(f.family.Lookups, func(name string) bool { return f.spells(ref.Expr, name) }) {
			lookups = append(lookups, declared(user, n, Uses, false))
		}
	}
	return lookups
}

// stepFromTopLevel deals with the code outside all definitions.
func (c *chooser) stepFromTopLevel(r Reached) {
	f := r.From.file
	callsAtTopLevel := func(ref facts.Ref) bool { return ref.From == facts.TopLevel && ref.Kind == facts.Call }
	followsAll := !slices.ContainsFunc(f.Defs, func(d facts.Def) bool { return d.Line > r.Line })
	switch {
	case f.HasHint(facts.Entry) && r.Distance > 0 && r.Relation == Calls && followsAll:
		c.addSpawners(f.family, f.Path+" runs as a program")
	case !f.family.Linked || slices.ContainsFunc(f.Refs, callsAtTopLevel):
		c.addLoaders(f.Path, []string{}, "the top level of "+f.Path+" runs on import")
	}
}

func isEntry(r Resolver, n Node) bool {
	return slices.ContainsFunc(n.file.family.rules.Entries(r, n.file), func(e Entry) bool {
		return e.Line == n.Def().NameLine
	})
}

func (c *chooser) isHandler(n Node) bool {
	if c.handlers == nil {
		c.handlers = map[Node]bool{}
		for _, route := range c.Routes(".") {
			c.handlers[route.Handler] = true
		}
	}
	return c.handlers[n]
}

// isRegistered reports whether n has a decorator that may keep it, and call it later.
func isRegistered(n Node) bool {
	f := n.file
	return slices.ContainsFunc(f.Refs, func(ref facts.Ref) bool {
		if ref.From != n.id || ref.Kind != facts.Call || ref.At >= n.Def().NameAt {
			return false
		}
		isIt := func(name string) bool { return f.spells(ref.Expr, name) }
		return !slices.ContainsFunc(f.family.PlainDecorators, isIt)
	})
}

// addFixtureLookups takes the tests that may ask for a fixture by a string.
func (c *chooser) addFixtureLookups(n Node) {
	if n.Kind() != facts.Function || len(n.Def().Bases) == 0 || !c.first("fixtures", n.Path()) {
		return
	}
	c.addWhole("the fixture "+n.NamePath()+" may be asked for by a string", farthest,
		c.testsWhere(func(f *File, _ suite) bool {
			return f.family == n.file.family && Within(f.Path, n.file.Folder) && c.looksUp(f)
		})...)
}

func (c *chooser) looksUp(f *File) bool {
	return slices.ContainsFunc(f.family.Lookups, func(name string) bool { return c.resolver(f).Mentions(f, name) })
}

// mayBeLookedUp reports whether code may find f's functions by a name that it computes.
func (c *chooser) mayBeLookedUp(f *File) bool {
	answer, known := c.lookedUp[f]
	if known {
		return answer
	}
	answer = c.isOrphan(f) || c.looksUp(f)
	for _, d := range c.Dependants([]string{f.Path}, []string{}) {
		user := c.files[d.Path]
		takesWhole := func(i facts.Import) bool { return i.Name == "" && len(c.filesOf(user, i)) > 0 }
		if d.Distance == 1 && slices.ContainsFunc(user.Imports, takesWhole) {
			answer = answer || user.family.ModuleValues || c.looksUp(user)
		}
	}
	c.lookedUp[f] = answer
	return answer
}

// Accounts reports whether the graph has seen a name in a file, as code.
func (v *View) Accounts(path, name string) bool {
	f := v.files[path]
	return f != nil && v.resolver(f).Mentions(f, name)
}
