package syntax

import (
	"strings"
	"unicode"

	"codeintel/internal/facts"
)

// nothing is the value of null. It drops out of a choice, and is never stored.
const nothing facts.ExprID = -1

// expr returns the one id of an expression, after simplifying it.
func (e *extractor) expr(op facts.Op, x facts.ExprID, n int32) facts.ExprID {
	x = max(x, 0)
	if operand := e.file.Exprs[x]; op >= facts.Member && op != facts.Tuple && op != facts.Either {
		switch {
		case operand.Op == facts.Builtin && op != facts.Collection && op != facts.Returning && op != facts.Guess:
			return x
		case x == 0 && op != facts.Member && op != facts.Collection && op != facts.Returning:
			return 0
		case op == facts.Element && operand.Op == facts.Collection, op == facts.Result && operand.Op == facts.Returning:
			return operand.X
		case op == facts.Guess && operand.Op == facts.Guess:
			return x
		}
	}
	key := facts.Expr{Op: op, X: x, N: n}
	id, ok := e.exprs[key]
	if !ok {
		id = facts.ExprID(len(e.file.Exprs))
		e.exprs[key], e.file.Exprs = id, append(e.file.Exprs, key)
	}
	return id
}

func (e *extractor) either(a, b facts.ExprID) facts.ExprID {
	switch {
	case a == nothing || a == b:
		return b
	case b == nothing:
		return a
	case a == 0 || b == 0:
		return e.expr(facts.Guess, max(a, b), 0)
	}
	return e.expr(facts.Either, a, int32(b))
}

func (e *extractor) tuple(n nodeID, item func(nodeID) facts.ExprID) (result facts.ExprID) {
	const longest = 6
	var items []facts.ExprID
	for operand := range e.operands(n) {
		items = append(items, item(operand))
		if len(items) == longest {
			break
		}
	}
	for i := len(items) - 1; i >= 0; i-- {
		result = e.expr(facts.Tuple, items[i], int32(result))
	}
	return result
}

// value is the expression for the node n.
func (e *extractor) value(n nodeID) facts.ExprID {
	here := &e.notes[n]
	if n != 0 && here.marks&markEvaluated == 0 {
		here.marks |= markEvaluated
		if r, c := e.first(e.expressions, n); r != nil {
			here.expr = e.express(r.variant, n, &c)
		}
	}
	return here.expr
}

func (e *extractor) express(variant string, n nodeID, c *captures) facts.ExprID {
	x := c[xSlot]
	switch variant {
	case "name":
		result, _ := e.lookup(e.text(n), n, false)
		return result
	case "member":
		return e.expr(facts.Member, e.value(x), e.nameID(e.text(c[nameSlot])))
	case "call":
		return e.expr(facts.Result, e.callee(c), 0)
	case "new", "instance":
		return e.typed(x)
	case "same":
		return e.value(x)
	case "element":
		return e.expr(facts.Element, e.value(x), 0)
	case "super":
		return e.receiver(facts.Super, n)
	case "path":
		path := dotted(e.text(n))
		dot := strings.LastIndexByte(path, '.')
		line := e.line(e.nodes[n].start)
		return e.addImport(facts.Import{Module: path[:max(dot, 0)], Name: path[dot+1:], Line: line, Local: true})
	case "import":
		line := e.line(e.nodes[n].start)
		return e.addImport(facts.Import{Module: e.literal(c[moduleSlot]), Line: line, Local: e.notes[n].scope != 0})
	}
	return e.compose(variant, n, c, e.value)
}

// compose handles the forms that values and types share. part evaluates their operands.
func (e *extractor) compose(variant string, n nodeID, c *captures, part func(nodeID) facts.ExprID) facts.ExprID {
	switch variant {
	case "collection":
		return e.expr(facts.Collection, part(c[xSlot]), 0)
	case "returning":
		return e.expr(facts.Returning, e.typed(c[xSlot]), 0)
	case "either":
		return e.either(part(c[xSlot]), part(c[ySlot]))
	case "tuple":
		return e.tuple(max(c[xSlot], n), part)
	case "self":
		return e.receiver(facts.Self, n)
	case "builtin":
		return e.expr(facts.Builtin, 0, 0)
	case "nothing":
		return nothing
	}
	return 0
}

// callee is what a call calls: @x, the function @name, or the method @name of @x.
func (e *extractor) callee(c *captures) facts.ExprID {
	switch x, name := c[xSlot], c[nameSlot]; {
	case name == 0:
		return e.value(x)
	case x == 0:
		result, _ := e.lookup(e.text(name), name, true)
		return result
	default:
		return e.expr(facts.Member, e.value(x), e.nameID(e.text(name)))
	}
}

// typed is the expression for a value whose type is the node n.
func (e *extractor) typed(n nodeID) facts.ExprID {
	if n == 0 {
		return 0
	}
	r, c := e.first(e.types, n)
	switch {
	case r == nil:
		return e.expr(facts.Instance, e.value(n), 0)
	case r.variant == "same":
		return e.typed(c[xSlot])
	case r.variant == "value":
		return e.value(c[xSlot])
	case r.variant == "quoted":
		return e.quotedType(c[xSlot])
	}
	return e.compose(r.variant, n, &c, e.typed)
}

// quotedType reads a type in a string, if it is a dotted name that may be None.
func (e *extractor) quotedType(n nodeID) facts.ExprID {
	spelled := strings.TrimSuffix(e.text(n), " | None")
	if spelled == "" || strings.ContainsFunc(spelled, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '.'
	}) {
		return 0
	}
	names := strings.Split(spelled, ".")
	result, _ := e.lookup(names[0], n, false)
	for _, name := range names[1:] {
		result = e.expr(facts.Member, result, e.nameID(name))
	}
	e.record(n, result, facts.Use, 0)
	return e.expr(facts.Instance, result, 0)
}
