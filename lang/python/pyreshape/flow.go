package pyreshape

import (
	"maps"
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// bound is the variables that surely have a value at some point. It is nil where no code can get.
type bound map[*reshape.Variable]bool

// either is what is bound where two ways meet.
func either(a, b bound) bound {
	if a == nil {
		return b
	}
	maps.DeleteFunc(a, func(v *reshape.Variable, _ bool) bool { return b != nil && !b[v] })
	return a
}

// flow follows statements along every way through them.
type flow struct {
	file *file
	// exposed are the reads of variables that may not have been bound on the way.
	exposed []*reshape.Ref
	// before, if set, sees each statement, and after may change what it leaves.
	before, after func(statement *node, state bound)
}

func (w *flow) block(statements []*node, state bound) bound {
	for _, statement := range statements {
		if state == nil {
			return nil
		}
		if w.before != nil {
			w.before(statement, state)
		}
		state = w.statement(statement, state)
		if w.after != nil && state != nil {
			w.after(statement, state)
		}
	}
	return state
}

// suite follows the block of a clause, from a copy of the state.
func (w *flow) suite(clause *node, state bound) bound {
	if state == nil || clause == nil {
		return maps.Clone(state)
	}
	state = maps.Clone(state)
	var block *node
	for _, part := range reshape.Parts(clause) {
		if part.Is("block") {
			block = part
			break
		}
		w.expression(part, state, true)
	}
	return w.block(w.file.Statements(block), state)
}

func (w *flow) statement(n *node, state bound) bound {
	switch n.Type {
	case "if_statement":
		w.expression(n.Child("condition"), state, true)
		end := w.block(w.file.Statements(n.Child("consequence")), maps.Clone(state))
		for _, clause := range n.All("elif_clause", "else_clause") {
			end = either(end, w.suite(clause, state))
		}
		if len(n.All("else_clause")) == 0 {
			end = either(end, state)
		}
		return end
	case "for_statement", "while_statement":
		return w.loop(n, state)
	case "try_statement":
		return w.try(n, state)
	case "with_statement":
		end := w.suite(n, state)
		if isGuard(n) {
			end = either(end, state)
		}
		return end
	case "match_statement":
		w.expression(n.Child("subject"), state, true)
		end := maps.Clone(state)
		for _, clause := range n.Child("body").All("case_clause") {
			end = either(end, w.suite(clause, state))
		}
		return end
	}
	w.expression(n, state, true)
	if n.Is("return_statement", "raise_statement", "break_statement", "continue_statement") {
		return nil
	}
	return state
}

func (w *flow) loop(n *node, state bound) bound {
	w.expression(n.Child("right"), state, true)
	w.expression(n.Child("condition"), state, true)
	round := maps.Clone(state)
	w.expression(n.Child("left"), round, true)
	// A break or a continue can leave from any point of the body.
	after := w.after
	w.after = func(statement *node, reached bound) {
		if after != nil {
			after(statement, reached)
		}
		either(state, reached)
	}
	w.block(w.file.Statements(n.Child("body")), round)
	w.after = after
	return either(state, w.suite(n.Child("alternative"), state))
}

func (w *flow) try(n *node, state bound) bound {
	end := w.block(w.file.Statements(n.Child("body")), maps.Clone(state))
	state = either(state, end)
	end = w.suite(names.Nth(n.All("else_clause"), 0), end)
	for _, handler := range n.All("except_clause", "except_group_clause") {
		end = either(end, w.suite(handler, state))
	}
	if clause := names.Nth(n.All("finally_clause"), 0); clause != nil {
		last := w.suite(clause, either(state, end))
		if last == nil || end == nil {
			return nil
		}
		maps.Copy(end, last)
	}
	return end
}

// expression follows any node that holds no block of this function. With surely, all of it runs.
func (w *flow) expression(n *node, state bound, surely bool) {
	if n == nil {
		return
	}
	if ref := w.file.Ref(n); ref != nil {
		if ref.Reads && !state[ref.Variable] {
			w.exposed = append(w.exposed, ref)
		}
		if ref.Writes && surely {
			state[ref.Variable] = !isDeleted(n)
		}
	}
	parts := orderOf(n)
	if n.Is("augmented_assignment") {
		slices.Reverse(parts)
	}
	for _, part := range parts {
		isOwnName := part.Field == "name" && n.Is(definitions...)
		w.expression(part, state, surely && (isOwnName || !isFunction(n) && !isConditional(part)))
	}
}

func (w *flow) exposes(v *reshape.Variable, where func(*node) bool) bool {
	return slices.ContainsFunc(w.exposed, func(ref *reshape.Ref) bool { return ref.Variable == v && where(ref.Node) })
}

func anywhere(*node) bool { return true }

// dataFlow is what a selection takes from its function, and what it gives back.
type dataFlow struct {
	inputs, outputs []*reshape.Variable
	// unsure are those of either that may have no value when they are handed over.
	unsure []*reshape.Variable
	// ends: no way leads out of its last statement.
	ends bool
}

func analyse(s reshape.Selection) dataFlow {
	f, function := s.File, s.Function()
	inside := &flow{file: f}
	atEnd := inside.block(s.Statements, bound{})
	result := dataFlow{ends: atEnd == nil}

	// The selection forgets what it writes, so that each later read which depends on it is exposed.
	var atStart bound
	outer := s.Outer()
	whole := &flow{file: f}
	whole.before = func(statement *node, state bound) {
		if statement == s.Statements[0] {
			atStart = maps.Clone(state)
		}
	}
	whole.after = func(statement *node, state bound) {
		if s.Holds(statement) {
			maps.DeleteFunc(state, func(v *reshape.Variable, _ bool) bool { return s.Writes(v) })
		}
	}
	start := bound{}
	for _, ref := range f.Refs(function.Child("parameters")) {
		start[ref.Variable] = ref.Writes || start[ref.Variable]
	}
	body := function.Child("body")
	if function == f.Tree {
		body = function
	}
	whole.block(f.Statements(body), start)

	rounds := &flow{file: f}
	for loop := reshape.Around(s.Statements[0], isLoop); loop != nil && reshape.Holds(loop, body); {
		rounds.loop(loop, bound{})
		loop = reshape.Around(loop, isLoop)
	}
	for _, v := range outer {
		isOwn := v.Scope == function
		isSeen := v.Any(func(ref *reshape.Ref) bool { return !s.Holds(ref.Node) && f.IsCaptured(ref) })
		isLater := func(n *node) bool { return n.Start >= s.End && !s.Holds(n) }
		isLive := isSeen || function == f.Tree && atEnd[v] || whole.exposes(v, isLater) || rounds.exposes(v, anywhere)
		isOutput := isOwn && s.Writes(v) && isLive && !result.ends
		mayBeBound := !isOwn || v.Any(func(ref *reshape.Ref) bool {
			return ref.Writes && (ref.Node.Start < s.Start || !s.Holds(ref.Node) && reshape.Holds(ref.Node, s.Loop()))
		})
		isNeeded := inside.exposes(v, anywhere) || isOutput && !atEnd[v]
		isInput := isNeeded && mayBeBound && (function != f.Tree || s.Writes(v))
		if isInput {
			result.inputs = append(result.inputs, v)
		}
		if isOutput {
			result.outputs = append(result.outputs, v)
		}
		carriesOver := isNeeded && !mayBeBound && rounds.exposes(v, anywhere)
		if isInput && isOwn && !atStart[v] || isOutput && !atEnd[v] && !isInput || carriesOver {
			result.unsure = append(result.unsure, v)
		}
	}
	return result
}
