package syntax

import (
	"slices"
	"strings"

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
	case "route":
		e.declareRoute(c)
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
			if def := e.notes[c[functionSlot]].from; def != facts.TopLevel && e.defs[def].node == c[functionSlot] && e.file.Defs[def].Bases == nil {
				e.file.Defs[def].Bases = []facts.ExprID{e.expr(facts.Guess, e.expr(facts.Result, e.value(subject), 0), 0)}
			}
		})
	case "spread":
		if from != facts.TopLevel && e.file.Defs[from].Kind.IsValue() && e.marked(n, markOpen) {
			e.deferred = append(e.deferred, func() { e.file.Defs[from].Bases = slices.Insert(e.file.Defs[from].Bases, 0, e.value(subject)) })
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

func (e *extractor) declareRoute(c captures) {
	route := facts.Route{Path: e.literal(c[pathSlot]), Line: e.line(e.nodes[c[pathSlot]].start), Method: "ANY"}
	spelled := ""
	for _, s := range []slot{nameSlot, argsSlot} {
		if c[s] != 0 {
			spelled += strings.ToUpper(e.text(c[s])) + " "
		}
	}
	if method, path, ok := strings.Cut(route.Path, " "); ok && method == strings.ToUpper(method) {
		spelled, route.Path = method, path
	}
	methods := slices.DeleteFunc([]string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"},
		func(method string) bool { return !strings.Contains(spelled, method) })
	if len(methods) > 0 {
		route.Method = strings.Join(methods, ",")
	}
	e.deferred = append(e.deferred, func() {
		if handler := c[subjectSlot]; e.notes[handler].from != facts.TopLevel && e.defs[e.notes[handler].from].node == handler {
			route.Handler = e.expr(facts.Defined, 0, int32(e.notes[handler].from))
		} else {
			route.Handler = e.value(handler)
		}
		e.file.Routes = append(e.file.Routes, route)
	})
}

// define adds the definition at n and opens its scope.
func (e *extractor) define(n nodeID, kind facts.Kind, c captures) {
	name, owner := e.declaredName(c[nameSlot])
	if name == 0 || e.marked(name, markBinder) {
		return
	}
	if from := e.notes[n].from; from != facts.TopLevel && e.defs[from].function == n {
		e.openAnonymous(n, true) // a function literal that has a name of its own as well
		return
	}
	if c[ownerSlot] != 0 {
		owner = c[ownerSlot]
	}
	outer := e.notes[n].scope
	// Outside a class, only the object that a variable or an alias names has fields.
	if where := e.scopes[outer].kind; kind == facts.Field && where != classScope && (where != fileScope || !e.marked(e.nodes[n].parent, markOpen)) {
		return
	}
	lexical := owner == 0 && kind != facts.Method && kind != facts.Field && kind != facts.Test && kind != facts.Extension
	id := e.addDefinition(n, name, kind, outer)
	d := &e.file.Defs[id]
	if owner != 0 {
		owner = e.nameNode(owner)
		d.Owner = e.text(owner)
		if e.nameID(d.Owner); kind == facts.Function {
			d.Kind = facts.Method
		}
	}
	if kind == facts.Extension || name == c[valueSlot] {
		e.notes[name].marks &^= markBinder
	}
	e.defs[id].function, e.defs[id].declared = c[functionSlot], c[typeSlot]
	if value := c[valueSlot]; value != 0 {
		e.defs[id].values = append(e.defs[id].values, func() facts.ExprID { return e.value(value) })
	}
	if lexical {
		e.addBinding(outer, d.Name, &binding{def: id, name: name})
	}
	e.notes[n].from = id
	switch {
	case kind == facts.Module && !e.mixins:
		e.open(n, fileScope, id)
	case kind.IsType() || kind == facts.Extension || kind == facts.Module:
		e.open(n, classScope, id)
	case kind == facts.Test:
		e.open(n, blockScope, facts.TopLevel)
	case !kind.IsValue() && c[functionSlot] == 0:
		e.open(n, functionScope, id)
	}
}

func (e *extractor) addDefinition(n, name nodeID, kind facts.Kind, in int32) facts.DefID {
	d := facts.Def{Name: e.literal(name), Kind: kind, Parent: e.notes[n].from, NameAt: e.nodes[name].start}
	// A second name in one declaration is a sibling of the first.
	if d.Parent != facts.TopLevel && e.defs[d.Parent].node == n {
		d.Parent = e.file.Defs[d.Parent].Parent
	}
	switch where := e.scopes[in].kind; {
	case where == classScope && kind == facts.Function:
		d.Kind = facts.Method
	case where == classScope && kind == facts.Variable:
		d.Kind = facts.Field
	case where != classScope && where != fileScope:
		d.Flags |= facts.Local
	}
	if kind != facts.Test {
		e.nameID(d.Name)
	}
	outer, marks := n, e.notes[n].marks
	for at := n; at > 0 && e.marked(e.nodes[at].parent, markWrapper); at = e.nodes[at].parent {
		parent := e.nodes[at].parent
		if marks |= e.notes[parent].marks; outer == at && !e.hasTwin(at) {
			outer = parent
		}
	}
	for m, flag := range [...]facts.Flags{facts.Exported, facts.Getter, facts.Bodiless, facts.Tested, facts.Automatic} {
		if marks&(markExported<<m) != 0 {
			d.Flags |= flag
		}
	}
	d.Start = e.withLeading(e.nodes[outer].start)
	d.End = max(d.NameAt, uint32(len(strings.TrimRight(e.source[:e.nodes[outer].end], " \t\r\n"))))
	d.Line, d.NameLine, d.EndLine = e.line(d.Start), e.line(d.NameAt), e.line(d.End)
	e.notes[name].marks |= markBinder
	for at := outer + 1; at < n; at++ { // its decorators
		if e.notes[at].from == d.Parent {
			e.notes[at].from = facts.DefID(len(e.defs))
		}
	}
	e.file.Defs, e.defs = append(e.file.Defs, d), append(e.defs, declaration{node: n})
	return facts.DefID(len(e.defs) - 1)
}

// hasTwin reports whether n has a sibling of its own kind.
func (e *extractor) hasTwin(n nodeID) bool {
	for sibling := range e.operands(e.nodes[n].parent) {
		if sibling != n && e.nodes[sibling].symbol == e.nodes[n].symbol {
			return true
		}
	}
	return false
}

// withLeading moves start back over the comments and attributes that stand on
// their own lines directly above it.
func (e *extractor) withLeading(start uint32) uint32 {
	for _, n := range slices.Backward(e.leading) {
		it := e.nodes[n]
		if it.end > start {
			continue
		}
		between := e.source[it.end-min(it.end, 1) : start]
		before := e.source[e.lineStarts[e.line(it.start)-1]:it.start]
		if len(between) > 200 || len(before) > 200 || strings.TrimSpace(e.source[it.end:start]) != "" ||
			strings.Count(between, "\n") > 1 || strings.Trim(before, " \t\ufeff") != "" {
			break
		}
		start = it.start
	}
	return start
}

// typeDefinitions gives each definition its declared type, or else that of its values.
func (e *extractor) typeDefinitions() {
	for id, d := range e.defs {
		result := nothing
		if d.declared != 0 {
			result = e.typed(d.declared)
		} else {
			for _, value := range d.values {
				result = e.either(result, value())
			}
		}
		e.file.Defs[id].Type = max(result, 0)
	}
}
