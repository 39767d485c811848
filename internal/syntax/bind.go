package syntax

import "codeintel/internal/facts"

type thunk = func() facts.ExprID

// bind declares the names in a match's @name: as variables or fields where other
// code can reach them, and else as locals.
func (e *extractor) bind(variant string, n nodeID, c captures) {
	in := e.notes[n].scope
	template := binding{
		def:      facts.TopLevel,
		within:   c[withinSlot],
		block:    n,
		alias:    variant == "alias",
		declared: c[typeSlot] != 0,
	}
	if variant == "injected" && e.scopes[in].kind != functionScope {
		template.within = n // the match starts at a decorator, before the function's scope opens
	}
	for _, s := range []slot{nameSlot, typeSlot, valueSlot} {
		if c[s] != 0 {
			template.from = max(template.from, e.nodes[c[s]].next)
		}
	}
	for template.block != e.scopes[in].node && template.block > 0 && !e.marked(template.block, markBranch) {
		template.block = e.nodes[template.block].parent
	}
	if variant == "value" && c[valueSlot] != 0 {
		e.assignments = append(e.assignments, assignment{c[nameSlot], c[valueSlot]})
	}
	e.destructure(c[nameSlot], e.boundValue(variant, n, c), func(name nodeID, value thunk) {
		if e.marked(name, markBinder) && template.within == 0 || e.text(name) == "_" {
			return
		}
		switch kind := e.scopes[in].kind; {
		case variant == "field":
			e.bindField(n, name, c[typeSlot], value)
		case variant == "value" && template.within == 0 && (kind == fileScope || kind == classScope):
			e.notes[c[subjectSlot]].from = e.notes[n].from
			e.bindVariable(in, c[subjectSlot], name, template.declared, value)
		default:
			b := template
			b.name, b.value = name, value
			if variant == "generic" {
				b.from = 0
			}
			e.addBinding(in, e.text(name), &b)
			if b.within == 0 || e.contains(b.within, name) {
				e.notes[name].marks |= markBinder
			}
		}
	})
}

// boundValue is what a binding holds before any destructuring.
func (e *extractor) boundValue(variant string, n nodeID, c captures) thunk {
	name, declared, value := c[nameSlot], c[typeSlot], c[valueSlot]
	if variant == "injected" {
		e.deferred = append(e.deferred, func() {
			e.record(name, e.expr(facts.Injected, 0, e.nameID(e.text(name))), facts.Use, 0)
		})
	}
	return func() facts.ExprID {
		switch {
		case variant == "generic" && declared != 0:
			// What stands for a type parameter is known only by its bound.
			if bound := e.typed(declared); bound > 0 && e.file.Exprs[bound].Op == facts.Instance {
				return e.expr(facts.Guess, e.file.Exprs[bound].X, 0)
			}
		case declared != 0 && variant == "element" && value == 0:
			return e.expr(facts.Collection, e.typed(declared), 0)
		case declared != 0:
			if result := e.typed(declared); result != 0 || value == 0 {
				return result
			}
			if variant == "element" {
				return e.expr(facts.Guess, e.expr(facts.Element, e.value(value), 0), 0)
			}
			return e.expr(facts.Guess, e.value(value), 0)
		case variant == "self":
			return e.receiver(facts.Self, n)
		case variant == "class":
			return e.receiver(facts.Defined, n)
		case variant == "injected":
			return e.expr(facts.Guess, e.expr(facts.Result, e.expr(facts.Injected, 0, e.nameID(e.text(name))), 0), 0)
		case value != 0 && variant == "element":
			return e.expr(facts.Element, e.value(value), 0)
		case value != 0 && variant == "parameter":
			return e.expr(facts.Guess, max(e.value(value), 0), 0)
		case value != 0:
			return e.value(value)
		}
		return 0
	}
}

// bindVariable makes one definition of all the assignments to a name in a scope.
func (e *extractor) bindVariable(in int32, n, name nodeID, declared bool, value thunk) {
	b := e.bindings[scopedName{in, e.text(name)}]
	if b == nil || b.def == facts.TopLevel || !e.file.Defs[b.def].Kind.IsValue() {
		b = &binding{def: e.addDefinition(n, name, facts.Variable, in), name: name}
		e.addBinding(in, e.text(name), b)
		e.notes[n].from = b.def
	}
	e.notes[name].marks |= markBinder
	e.addValue(b, declared, value)
}

// addValue adds to a variable's values, unless its type has been written out.
func (e *extractor) addValue(b *binding, declared bool, value thunk) {
	switch d := &e.defs[b.def]; {
	case b.declared || d.declared != 0:
	case declared:
		b.declared, d.values = true, []thunk{value}
	case len(d.values) < maxBindings:
		d.values = append(d.values, value)
	}
}

// bindField handles an assignment to a member of the receiver.
func (e *extractor) bindField(n, name, declared nodeID, value thunk) {
	in := e.receiverScope(e.notes[n].scope)
	if in < 0 || e.scopes[in].kind != classScope {
		return
	}
	b := e.bindings[scopedName{in, e.text(name)}]
	if b == nil {
		marks := e.notes[name].marks
		b = &binding{def: e.addDefinition(n, name, facts.Field, in), name: name}
		e.notes[name].marks = marks
		d := &e.file.Defs[b.def]
		d.Parent, d.Flags = e.scopes[in].def, facts.Implicit
		e.addBinding(in, d.Name, b)
	}
	if b.def != facts.TopLevel && e.file.Defs[b.def].Kind.IsValue() {
		e.addValue(b, declared != 0, value)
	}
}

// destructure visits each name in a target, with its part of value.
func (e *extractor) destructure(target nodeID, value thunk, visit func(name nodeID, value thunk)) {
	r, c := e.first(e.targets, target)
	if target == 0 || r == nil {
		return
	}
	switch r.variant {
	case "name":
		visit(target, value)
	case "same", "opaque":
		if r.variant == "opaque" {
			value = func() facts.ExprID { return 0 }
		}
		for _, c := range e.matches(r, target, true, nil) {
			e.destructure(c[xSlot], value, visit)
		}
	case "element":
		e.destructure(c[xSlot], func() facts.ExprID { return e.expr(facts.Collection, value(), 0) }, visit)
	case "parts":
		index := int32(0)
		for part := range e.operands(target) {
			i := index
			e.destructure(part, func() facts.ExprID { return e.expr(facts.Part, value(), i) }, visit)
			index++
		}
	case "member":
		key := c[nameSlot]
		member := func() facts.ExprID { return e.expr(facts.Member, value(), e.nameID(e.text(key))) }
		e.deferred = append(e.deferred, func() { e.record(key, member(), facts.Use, 0) })
		if c[xSlot] == 0 {
			visit(key, member)
		}
		e.destructure(c[xSlot], member, visit)
	}
}

// declaredName finds the name inside a declarator, and the type that qualifies it.
func (e *extractor) declaredName(n nodeID) (name, owner nodeID) {
	for n != 0 {
		r, c := e.first(e.targets, n)
		if r == nil || c[xSlot] == 0 {
			break
		}
		n = c[xSlot]
		if c[ownerSlot] != 0 {
			owner = c[ownerSlot]
		}
	}
	if n == 0 || e.nodes[n].start == e.nodes[n].end {
		return 0, 0
	}
	return n, owner
}
