package syntax

import (
	"cmp"
	"slices"

	"codeintel/internal/facts"
)

// refer records every call, and every other use of a name that is not a local.
func (e *extractor) refer() {
	for n := nodeID(1); int(n) < len(e.nodes); n++ {
		if e.marked(n, markIgnored) {
			n = e.nodes[n].next - 1
			continue
		}
		if !e.nodes[n].named || e.marked(n, markReferred) {
			continue
		}
		r, c := e.first(e.expressions, n)
		if r == nil {
			continue
		}
		switch r.variant {
		case "name":
			if e.marked(n, markBinder) {
				continue
			}
			if result, local := e.lookup(e.text(n), n, false); !local {
				e.record(n, result, facts.Use, 0)
			}
		case "member":
			if !e.marked(c[nameSlot], markReferred|markBinder) {
				e.record(c[nameSlot], e.value(n), facts.Use, e.asArgument(n))
			}
		case "call", "new":
			e.notes[c[argsSlot]].marks |= markArguments
			e.referCall(&c)
		case "path":
			e.record(n, e.value(n), facts.Use, 0)
			n = e.nodes[n].next - 1
		case "import":
			e.value(n)
		}
	}
	slices.SortStableFunc(e.file.Refs, func(a, b facts.Ref) int { return cmp.Compare(a.At, b.At) })
}

// asArgument is 1 if n is an argument of a call, perhaps behind a keyword, and else 0.
func (e *extractor) asArgument(n nodeID) uint8 {
	for range 2 {
		n = e.nodes[n].parent
		if n <= 0 {
			break
		}
		if e.marked(n, markArguments) {
			return 1
		}
	}
	return 0
}

func (e *extractor) referCall(c *captures) {
	callee, name := facts.ExprID(0), c[nameSlot]
	if name != 0 {
		callee = e.callee(c)
	} else {
		named := e.unwrap(c[xSlot])
		r, inner := e.first(e.expressions, named)
		switch {
		case r == nil:
			return
		case r.variant == "name":
			var local bool
			// What a local holds was used where it was assigned.
			callee, local = e.lookup(e.text(named), named, false)
			if local {
				callee = e.expr(facts.Guess, callee, 0)
			}
		case r.variant == "member" || r.variant == "super" || r.variant == "path":
			callee = e.value(named)
		default:
			return
		}
		name = max(named, inner[nameSlot])
	}
	var args uint8
	if c[argsSlot] != 0 {
		args = e.countOperands(c[argsSlot])
	}
	e.record(name, callee, facts.Call, args)
}

// unwrap passes over parentheses, type arguments and the like.
func (e *extractor) unwrap(n nodeID) nodeID {
	for {
		r, c := e.first(e.expressions, n)
		if r == nil {
			r, c = e.first(e.types, n)
		}
		if r == nil || r.variant != "same" || c[xSlot] == 0 {
			return n
		}
		n = c[xSlot]
	}
}

// nameNode finds the last name in the type or expression n.
func (e *extractor) nameNode(n nodeID) nodeID {
	for {
		r, c := e.first(e.types, n)
		if r == nil || r.variant != "same" || c[xSlot] == 0 {
			break
		}
		n = c[xSlot]
	}
	n = e.unwrap(n)
	if r, c := e.first(e.expressions, n); r != nil && r.variant == "member" {
		return c[nameSlot]
	}
	return n
}

// refKey tells references apart. Two receivers of which little is known may be
// different things though their expressions are equal, so their spelling counts.
type refKey struct {
	facts.Ref
	receiver string
}

func (e *extractor) isVague(id facts.ExprID) bool {
	for range 8 {
		if x := e.file.Exprs[id]; x.Op >= facts.Member && x.Op != facts.Guess {
			id = x.X
		} else {
			return x.Op == facts.Unknown || x.Op == facts.Guess
		}
	}
	return true
}

// record adds a reference at the node name, unless its definition has the same one.
func (e *extractor) record(name nodeID, id facts.ExprID, kind facts.RefKind, args uint8) {
	e.notes[name].marks |= markReferred
	x := e.file.Exprs[max(id, 0)]
	if x.Op == facts.Guess {
		x = e.file.Exprs[x.X]
	}
	switch x.Op {
	case facts.Free, facts.Injected, facts.Defined, facts.Imported,
		facts.Super, facts.Member, facts.Scoped, facts.Either:
	default:
		return
	}
	ref := facts.Ref{From: e.notes[name].from, Expr: id, Kind: kind, Args: args}
	key := refKey{Ref: ref}
	if x.Op == facts.Member && e.isVague(x.X) {
		key.receiver = e.source[e.nodes[max(e.nodes[name].parent, 0)].start:e.nodes[name].start]
		key.receiver = key.receiver[max(0, len(key.receiver)-100):]
	}
	if !e.refs[key] {
		e.refs[key] = true
		ref.At = e.nodes[name].start
		ref.Line = e.line(ref.At)
		e.file.Refs = append(e.file.Refs, ref)
	}
}
