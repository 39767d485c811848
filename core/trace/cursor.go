package trace

import (
	"slices"

	"codeintel/internal/calllog"
)

// A mark is a moment that two revisions can have in common.
type markKind int

const (
	lineMark markKind = iota // a statement that both have is about to run
	callMark
	yieldMark
	endMark
)

type mark struct {
	kind  markKind
	step  int // for the end, the number of steps
	inner *calllog.Call
	text  string
}

// cursor goes through the marks of a call.
type cursor struct {
	*function
	mark
	run  *record
	call *calllog.Call
	rest []mark

	// state holds the variables after the first steps, of which there are applied.
	state   map[string]string
	applied int
	// written holds the step that last changed each variable since both calls agreed, which was at step agreed.
	written map[string]int
	agreed  int
}

// newCursor marks every statement if both runs are of one revision.
func newCursor(r *record, call *calllog.Call, everyStatement bool) *cursor {
	c := &cursor{function: r.functions[call.Function], run: r, call: call, state: stateOf(call)}
	c.written = map[string]int{}
	for _, value := range call.State {
		c.written[value.Name] = -1
	}
	for i, step := range call.Steps {
		if step.Line == 0 {
			break
		}
		if everyStatement || !c.changed(step.Line) {
			c.rest = append(c.rest, mark{kind: lineMark, step: i})
		}
		for _, inner := range step.Calls {
			c.rest = append(c.rest, mark{kind: callMark, step: i, inner: inner})
		}
		for _, text := range step.Yields {
			c.rest = append(c.rest, mark{kind: yieldMark, step: i, text: text})
		}
	}
	c.rest = append(c.rest, mark{kind: endMark, step: len(call.Steps)})
	return c
}

func (c *cursor) advance() {
	c.mark, c.rest = c.rest[0], c.rest[1:]
	for ; c.applied < c.step; c.applied++ {
		for _, value := range c.call.Steps[c.applied].Changed {
			c.state[value.Name], c.written[value.Name] = value.Text, c.applied
		}
	}
}

func (c *cursor) finish() {
	for c.kind != endMark {
		c.advance()
	}
}

// settle notes that both calls agree here.
func (c *cursor) settle() {
	clear(c.written)
	c.agreed = c.step
}

// exhausted reports whether the record of the call's steps stops before the call does.
func (c *cursor) exhausted() bool { return c.kind == endMark && c.call.Partial }

// line is that of the mark's statement, or 0 at the end.
func (c *cursor) line() int {
	if c.kind == endMark {
		return 0
	}
	return c.call.Steps[c.step].Line
}

// cause is the step that led to the mark, or -1.
func (c *cursor) cause() int {
	if c.kind == callMark || c.kind == yieldMark {
		return c.step
	}
	if i := c.thrower(); i >= 0 {
		return i
	}
	for i, step := range slices.Backward(c.call.Steps) {
		if c.kind == endMark && c.call.End == calllog.Raised && step.Threw != "" {
			return i
		}
	}
	i := c.step - 1
	if i > 0 && c.call.Steps[i].Line == 0 {
		i--
	}
	return i
}

// thrower is the first step since both calls agreed that met an exception, or -1.
func (c *cursor) thrower() int {
	for i := c.agreed; i < c.step; i++ {
		if c.call.Steps[i].Threw != "" {
			return i
		}
	}
	return -1
}

// threw is the type of the exception that an unchanged statement has just met. Others may catch what they like.
func (c *cursor) threw() string {
	i := c.thrower()
	if i < 0 || c.changed(c.call.Steps[i].Line) {
		return ""
	}
	return exceptionType(c.call.Steps[i].Threw)
}

// lastChanged is the last step since both calls agreed whose statement the other revision lacks, or -1.
func (c *cursor) lastChanged() int {
	for i := min(c.step, len(c.call.Steps)-1); i >= c.agreed; i-- {
		if c.changed(c.call.Steps[i].Line) {
			return i
		}
	}
	return -1
}
