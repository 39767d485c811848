package graph

import (
	"cmp"
	"slices"

	"codeintel/internal/facts"
)

// Relation is how one node depends on another.
type Relation uint8

// The relations, strongest first.
const (
	Calls      Relation = iota
	Extends             // inherits from, embeds or implements a type
	Overrides           // overrides or implements a method
	Dispatches          // an overridden method, which may run its override
	Passes              // takes a function as a value
	Uses                // reads a variable, or names a type
)

func (r Relation) String() string {
	return [...]string{"calls", "extends", "overrides", "dispatches to", "passes", "uses"}[r]
}

// Edge says that From depends on To. Line and At place the name in From's file.
type Edge struct {
	From, To  Node
	Relation  Relation
	Confirmed bool
	// Indirect marks an edge that reaches some node only by way of To.
	Indirect bool
	Line, At uint32
}

// Site is the place of a name in a file: its path and byte offset.
type Site struct {
	Path string
	At   uint32
}

// Site is where the edge starts.
func (e Edge) Site() Site { return Site{e.From.Path(), e.At} }

// Settleable reports whether asking for the definition at Site decides the edge.
func (e Edge) Settleable() bool {
	return !e.Confirmed && !e.Indirect && e.At != e.From.Def().NameAt && e.Relation != Dispatches
}

// Verdicts holds where a language server says the name at each site is defined.
// A site with an empty list names nothing in the project.
type Verdicts map[Site][]Site

// Settle makes the rest of this Read take verdicts over its own guesses.
func (v *View) Settle(verdicts Verdicts) { v.verdicts = verdicts }

// settled confirms, redirects or drops the likely edges that have a verdict.
func (v *View) settled(edges []Edge) []Edge {
	if len(v.verdicts) == 0 {
		return edges
	}
	var kept []Edge
	for _, e := range edges {
		targets, judged := v.verdicts[e.Site()]
		if !judged || !e.Settleable() {
			kept = append(kept, e)
			continue
		}
		for _, target := range targets {
			switch n, ok := v.Named(target); {
			case ok && n.file == e.To.file && n.NamePath() == e.To.NamePath():
				kept = append(kept, e.confirmedAs(e.To))
			case ok && n.Def().Name == e.To.Def().Name:
				kept = append(kept, e.confirmedAs(n))
			default:
				kept = append(kept, e) // a local or an alias, which may yet hold the target
			}
		}
	}
	return kept
}

func (e Edge) confirmedAs(target Node) Edge {
	e.To, e.Confirmed = target, true
	return e
}

// edgesOf resolves one reference. open reports a use of something not known.
func (v *View) edgesOf(f *File, ref facts.Ref) (edges []Edge, open bool) {
	targets := v.meaning(f, ref.Expr)
	if ref.Kind == facts.Call {
		targets = v.callTargets(targets, ref)
	}
	from := Node{f, ref.From}
	for _, t := range targets {
		if t.shape != definition {
			continue
		}
		e := Edge{From: from, To: t.node, Relation: Uses, Confirmed: !t.guessed, Line: ref.Line, At: ref.At}
		switch callable := t.node.Kind().IsCallable(); {
		case ref.Kind == facts.Inherit:
			e.Relation = Extends
		case ref.Kind == facts.Call || t.node.Is(facts.Getter) || callable && f.family.BareCalls:
			e.Relation = Calls
		case callable && t.guessed && ref.Args == 0 && v.isMemberOfUnknown(f, ref.Expr):
			continue // more likely some field of that name than the method
		case callable && t.node.Kind() != facts.Macro:
			e.Relation = Passes
		case t.node.Kind() == facts.Module || t.guessed && len(targets) > 3:
			continue
		}
		edges = append(edges, e)
	}
	return edges, len(targets) == 0 || targets.has(unknown) || targets.has(opaque)
}

func (v *View) isMemberOfUnknown(f *File, id facts.ExprID) bool {
	x := f.Exprs[id]
	return x.Op == facts.Member && !v.meaning(f, x.X).Known()
}

// callTargets narrows what a callee means to what the call runs.
func (v *View) callTargets(callee Values, ref facts.Ref) Values {
	targets := callee.prefer(isRuntime).Each(func(x Value) Values {
		switch {
		case x.shape == inherited: // super(…)
			return v.basesOf(x.node).Each(func(base Value) Values {
				if base.shape == instance && base.node.Kind() == facts.Class {
					return Definitions([]Node{base.node})
				}
				return Foreign
			})
		case x.shape == namespace && x.Module.family.ModuleValues:
			return v.export(x.Module, facts.WholeModule)
		}
		return Values{x}
	})
	if len(targets) > 1 && !slices.ContainsFunc(targets, func(x Value) bool { return !x.guessed }) {
		targets = targets.prefer(func(x Value) bool {
			return x.shape == definition && !x.node.Kind().IsValue() && !x.node.Is(facts.Getter)
		})
	}
	if len(targets) < 2 || targets[0].shape != definition || !targets[0].node.file.family.Overloads {
		return targets
	}
	targets = targets.prefer(func(x Value) bool { return x.shape == definition && x.node.Def().Params == ref.Args })
	if len(targets) > 1 {
		return targets.Guess()
	}
	return targets
}

// Outgoing lists what n's own code depends on, in source order.
func (v *View) Outgoing(n Node) []Edge {
	var edges []Edge
	for i := range n.file.Refs {
		if ref := &n.file.Refs[i]; ref.From == n.id {
			found, _ := v.edgesOf(n.file, *ref)
			edges = append(edges, found...)
		}
	}
	edges = append(v.settled(edges), v.overrides(n)...)
	for _, e := range v.overriders(n) {
		edges = append(edges, declared(n, e.From, Dispatches, false))
	}
	return strongest(edges)
}

// Incoming lists what depends on n directly, in order of path and place. A
// constructor is called by whatever calls its class.
func (v *View) Incoming(n Node) []Edge {
	if n.IsFile() {
		return nil
	}
	var edges []Edge
	for _, name := range v.namesOf(n) {
		edges = append(edges, v.usesOf(name).edges[n]...)
	}
	edges = Filter(v.settled(edges), func(e Edge) bool { return e.To == n })
	edges = append(append(edges, v.overriders(n)...), v.implementers(n)...)
	for _, class := range v.constructed(n) {
		for _, e := range v.Incoming(class) {
			if e.Relation == Calls {
				e.To = n
				edges = append(edges, e)
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Or(a.From.Compare(b.From), cmp.Compare(a.At, b.At)) })
	return strongest(edges)
}

// Unresolved counts the calls spelled like n for which no target was found.
func (v *View) Unresolved(n Node) int { return v.usesOf(n.Def().Name).open }

// strongest keeps one edge for each pair of nodes, in their order.
func strongest(edges []Edge) []Edge {
	if len(edges) < 2 {
		return edges
	}
	kept := make([]Edge, 0, len(edges))
	at := make(map[[2]Node]int, len(edges))
	for _, e := range edges {
		i, seen := at[[2]Node{e.From, e.To}]
		switch {
		case !seen:
			at[[2]Node{e.From, e.To}], kept = len(kept), append(kept, e)
		case e.Confirmed && !kept[i].Confirmed, e.Confirmed == kept[i].Confirmed && e.Relation < kept[i].Relation:
			kept[i] = e
		}
	}
	return kept
}

// EachEdge visits every edge that starts at a name in the file, unmerged.
func (v *View) EachEdge(path string, visit func(Edge)) {
	if f := v.files[path]; f != nil {
		for _, ref := range f.Refs {
			edges, _ := v.edgesOf(f, ref)
			for _, e := range edges {
				visit(e)
			}
		}
	}
}
