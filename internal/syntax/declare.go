package syntax

import (
	"slices"

	"codeintel/internal/facts"
)

// declaration is what a definition's Type will be made from.
type declaration struct {
	node     nodeID
	function nodeID // the function literal that is this definition's body
	declared nodeID // its type, or the type that it returns
	values   []func() facts.ExprID
	counted  bool // Params is set
}

// declare visits every node in order, opening scopes and binding names.
func (e *extractor) declare() {
	e.scopes = []scope{{kind: fileScope, parent: -1, def: facts.TopLevel}}
	e.notes[0].from = facts.TopLevel
	for n := range nodeID(len(e.nodes)) {
		it, here := &e.nodes[n], &e.notes[n]
		if n > 0 {
			here.scope, here.from = e.notes[it.parent].scope, e.notes[it.parent].from
		}
		if !it.named {
			continue
		}
		if here.marks&markBase != 0 {
			here.scope = max(e.scopes[here.scope].parent, 0)
		}
		e.performAll(e.markers, n)
		if r, c := e.first(e.openers, n); r != nil && r.verb == "def" {
			e.define(n, facts.Kind(slices.Index(facts.KindNames[:], r.variant)), c)
		} else if r != nil && !e.marked(n, markOpen) {
			e.openAnonymous(n, r.variant == "function")
		}
		e.performAll(e.statements, n)
		if it.extra || e.marked(n, markLeading) {
			e.leading = append(e.leading, n)
		}
	}
}

func (e *extractor) performAll(table ruleTable, n nodeID) {
	for _, r := range table.at(e.nodes[n].symbol) {
		e.buffer = e.matches(r, n, true, e.buffer[:0])
		for _, c := range e.buffer {
			e.perform(r, n, c)
		}
	}
}

func (e *extractor) perform(r *rule, n nodeID, c captures) {
	switch r.verb {
	case "mark":
		e.notes[c[subjectSlot]].marks |= 1 << slices.Index(markNames, r.variant)
	case "bind":
		e.bind(r.variant, n, c)
	case "import":
		e.declareImport(r.variant, n, c)
	case "export":
		e.declareExport(r.variant, n, c)
	case "hint":
		e.declareHint(facts.HintKind(slices.Index(facts.HintNames[:], r.variant)), c[subjectSlot])
	case "route":
		e.routeMatches = append(e.routeMatches, routeMatch{r.variant, n, c})
	case "declare":
		e.declareDetail(r.variant, n, c)
	}
}

// declareDetail records something about a definition or the file, such as a base or a package.
func (e *extractor) declareDetail(variant string, n nodeID, c captures) {
	subject, from := c[subjectSlot], e.notes[n].from
	switch variant {
	case "base":
		if from != facts.TopLevel && !e.file.Defs[from].Kind.IsCallable() && !e.file.Defs[from].Kind.IsValue() {
			e.declareBase(from, subject)
		}
	case "params":
		if from != facts.TopLevel && e.file.Defs[from].Kind.IsCallable() && !e.defs[from].counted {
			e.defs[from].counted, e.file.Defs[from].Params = true, e.countParameters(subject)
		}
	case "return":
		if s := e.enclosingFunction(e.notes[n].scope); s != nil && s.def != facts.TopLevel {
			e.defs[s.def].values = append(e.defs[s.def].values, func() facts.ExprID { return e.value(subject) })
		}
	case "package":
		e.notes[subject].marks |= markIgnored
		if e.file.Package == "" {
			e.file.Package = dotted(e.text(subject))
		}
	case "key":
		e.notes[subject].marks |= markIgnored
		e.deferred = append(e.deferred, func() {
			e.record(subject, e.expr(facts.Member, e.typed(c[typeSlot]), e.nameID(e.text(subject))), facts.Use, 0)
		})
	case "call":
		e.deferred = append(e.deferred, func() {
			if !e.marked(c[nameSlot], markReferred) {
				e.referCall(&c)
			}
		})
	case "decorator":
		e.deferred = append(e.deferred, func() {
			def := e.notes[c[functionSlot]].from
			if def != facts.TopLevel && e.defs[def].node == c[functionSlot] && e.file.Defs[def].Bases == nil {
				result := e.expr(facts.Result, e.value(subject), 0)
				e.file.Defs[def].Bases = []facts.ExprID{e.expr(facts.Guess, result, 0)}
			}
		})
	case "spread":
		if from != facts.TopLevel && e.file.Defs[from].Kind.IsValue() && e.marked(n, markOpen) {
			e.deferred = append(e.deferred, func() {
				e.file.Defs[from].Bases = slices.Insert(e.file.Defs[from].Bases, 0, e.value(subject))
			})
		}
	}
}

// countParameters counts "a, b int" as two.
func (e *extractor) countParameters(list nodeID) uint8 {
	count, name := 0, e.grammar.field("name")
	for parameter := range e.operands(list) {
		names := 0
		for part := range e.operands(parameter) {
			if name != 0 && e.nodes[part].field == name {
				names++
			}
		}
		count += max(names, 1)
	}
	return uint8(min(count, 255))
}

func (e *extractor) declareBase(class facts.DefID, base nodeID) {
	e.notes[base].marks |= markBase
	e.deferred = append(e.deferred, func() {
		id := e.typed(base)
		if id <= 0 {
			return
		}
		d := &e.file.Defs[class]
		d.Bases = append(d.Bases, id)
		if x := e.file.Exprs[id]; x.Op == facts.Instance {
			e.record(e.nameNode(base), x.X, facts.Inherit, 0)
		}
	})
}
