package syntax

import "codeintel/internal/facts"

type scopeKind uint8

const (
	fileScope scopeKind = iota // or a namespace's
	classScope
	functionScope
	blockScope
)

type scope struct {
	kind   scopeKind
	parent int32
	def    facts.DefID // whose scope it is, or TopLevel
	node   nodeID
	binds  bool
}

type scopedName struct {
	scope int32
	name  string
}

// A binding gives a name a meaning: a definition, or else a value.
type binding struct {
	earlier *binding // of the same name in the same scope
	def     facts.DefID
	name    nodeID
	// from is the first node that sees the binding. If within is set, only the
	// nodes in it do. In the nodes of block, the binding has surely happened.
	from, within, block nodeID
	value               func() facts.ExprID
	result              facts.ExprID
	declared            bool // its type is written out
	alias               bool // another name for its value, as an import is
}

func (e *extractor) open(n nodeID, kind scopeKind, def facts.DefID) {
	e.scopes = append(e.scopes, scope{kind: kind, parent: e.notes[n].scope, def: def, node: n})
	e.notes[n].scope = int32(len(e.scopes) - 1)
}

func (e *extractor) openAnonymous(n nodeID, function bool) {
	switch from := e.notes[n].from; {
	case !function:
		e.open(n, blockScope, facts.TopLevel)
	case from != facts.TopLevel && e.defs[from].function == n:
		e.open(n, functionScope, from)
	default:
		e.open(n, functionScope, facts.TopLevel)
	}
}

func (e *extractor) enclosingFunction(in int32) *scope {
	for ; in >= 0; in = e.scopes[in].parent {
		if s := &e.scopes[in]; s.kind != blockScope {
			if s.kind == functionScope {
				return s
			}
			break
		}
	}
	return nil
}

// receiverScope finds the scope of the type, or the detached method, to whose
// instance "this" refers. It returns -1 if there is none.
func (e *extractor) receiverScope(in int32) int32 {
	for ; in >= 0; in = e.scopes[in].parent {
		s := &e.scopes[in]
		if s.def == facts.TopLevel {
			if e.marked(s.node, markUnbound) {
				break
			}
			continue
		}
		d := &e.file.Defs[s.def]
		if s.kind == classScope || d.Kind == facts.Method && e.scopes[s.parent].kind != classScope {
			return in
		}
		if d.Kind != facts.Method && e.marked(s.node, markUnbound) {
			break
		}
	}
	return -1
}

func (e *extractor) receiver(op facts.Op, n nodeID) facts.ExprID {
	in := e.receiverScope(e.notes[n].scope)
	if in < 0 {
		return 0
	}
	return e.expr(op, 0, int32(e.scopes[in].def))
}

func (e *extractor) addBinding(in int32, name string, b *binding) {
	key := scopedName{in, name}
	b.earlier, e.bindings[key], e.scopes[in].binds = e.bindings[key], b, true
}

// lookup finds what name means at node n. local reports a variable or parameter,
// whose result is what it holds. With skipLocals, those are passed over.
func (e *extractor) lookup(name string, n nodeID, skipLocals bool) (result facts.ExprID, local bool) {
	nested, receiver := false, facts.ExprID(0)
	for in := e.notes[n].scope; in >= 0; in = e.scopes[in].parent {
		s := &e.scopes[in]
		var b *binding
		if s.binds {
			b = e.bindings[scopedName{in, name}]
		}
		if b != nil && s.kind == classScope && b.def != facts.TopLevel && (e.classScope != "lexical" || nested) {
			b = nil
			if e.classScope == "implicit" {
				return e.expr(facts.Scoped, e.expr(facts.Self, 0, int32(s.def)), e.nameID(name)), false
			}
		}
		if b != nil && (!skipLocals || b.def != facts.TopLevel || b.alias) {
			if result, local, found := e.choose(b, n, nested, s.kind == fileScope); found {
				isFunction := !local && b.def != facts.TopLevel && e.file.Defs[b.def].Kind.IsCallable()
				if isFunction && receiver != 0 && s.kind == fileScope {
					break // an inherited method would hide this function
				}
				return result, local
			}
		}
		if receiver == 0 && e.classScope == "implicit" && s.def != facts.TopLevel &&
			(s.kind == classScope || e.file.Defs[s.def].Owner != "") {
			receiver = e.expr(facts.Self, 0, int32(s.def))
		}
		nested = nested || s.kind == functionScope
	}
	switch {
	case e.builtins[name]:
		return e.expr(facts.Builtin, 0, 0), false
	case receiver != 0:
		return e.expr(facts.Scoped, receiver, e.nameID(name)), false
	}
	return e.expr(facts.Free, 0, e.nameID(name)), false
}

// maxBindings bounds how many assignments to one name are weighed.
const maxBindings = 32

// choose joins those of a scope's bindings of one name that can reach node n,
// which is nested if it lies in a function within that scope.
func (e *extractor) choose(latest *binding, n nodeID, nested, global bool) (result facts.ExprID, local, found bool) {
	result = nothing
	var unreached *binding
	def, weighed := facts.TopLevel, 0
	for b := latest; b != nil; b = b.earlier {
		switch {
		case b.within != 0:
			if e.contains(b.within, n) && !found {
				return e.evaluate(b), true, true
			}
			continue
		case b.def != facts.TopLevel:
			if b.earlier == nil || !e.inBaseOf(b.def, n) {
				def = b.def
			}
			continue
		case b.from > n && (!global || !b.alias):
			if n < b.name || nested {
				unreached = b
			}
			continue
		}
		weighed++
		if weighed > maxBindings {
			return 0, true, true
		}
		value := e.evaluate(b)
		if b.declared && found && !b.alias {
			return value, true, true
		}
		result, local, found = e.either(result, value), local || !b.alias, true
		if !b.alias && (!e.rebinds || e.contains(b.block, n)) {
			if value <= 0 && e.rebinds && !b.declared {
				result = e.declaredType(b, result)
			}
			return result, true, true
		}
	}
	if def != facts.TopLevel {
		return e.either(e.expr(facts.Defined, 0, int32(def)), result), false, true
	}
	if !found && unreached != nil && e.hoists {
		return e.evaluate(unreached), !unreached.alias, true
	}
	return result, local, found
}

// declaredType is the type that an earlier binding spells out, or else otherwise.
func (e *extractor) declaredType(b *binding, otherwise facts.ExprID) facts.ExprID {
	for range maxBindings {
		b = b.earlier
		if b == nil {
			break
		}
		if b.declared && b.within == 0 {
			return e.evaluate(b)
		}
	}
	return otherwise
}

// inBaseOf reports whether n is in the list of def's bases, where def's name
// still means what it did before.
func (e *extractor) inBaseOf(def facts.DefID, n nodeID) bool {
	for ; n > 0 && e.notes[n].from == def; n = e.nodes[n].parent {
		if e.marked(n, markBase) {
			return true
		}
	}
	return false
}

// evaluate computes a binding's value once. A value that needs itself is unknown.
func (e *extractor) evaluate(b *binding) facts.ExprID {
	if value := b.value; value != nil {
		b.value = nil
		b.result = value()
	}
	return b.result
}
