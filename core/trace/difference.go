package trace

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"codeintel/internal/calllog"
)

// Difference is the first place at which two runs part.
type Difference struct {
	Function string `json:"function"`
	Now      Side   `json:"now"`
	Before   Side   `json:"before"`
}

// Side is what one revision does there.
type Side struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Source string `json:"source,omitempty"`
	Effect string `json:"effect"`
	// Changed: the other revision does not have this statement.
	Changed bool `json:"changed,omitempty"`
	// Outcome is how the call ended in which this happened.
	Outcome string `json:"outcome,omitempty"`
}

// finding is a difference with what explains it.
type finding struct {
	Difference
	// atChange: a statement that the other revision lacks has run since the runs agreed.
	atChange bool
	// lead is the call up to the difference.
	lead *calllog.Call
}

// leadsUp is the end of such a call.
const leadsUp = "difference"

// found places a difference at a step of each call.
func found(now, before *cursor, nowStep, beforeStep int, nowEffect, beforeEffect string) *finding {
	lead := *now.call
	lead.Steps, lead.End = lead.Steps[:nowStep+1], leadsUp
	return &finding{
		Difference: Difference{
			now.run.nameOf(now.call), now.side(nowStep, nowEffect), before.side(beforeStep, beforeEffect),
		},
		atChange: now.lastChanged() >= 0 || before.lastChanged() >= 0,
		lead:     &lead,
	}
}

func (c *cursor) side(step int, effect string) Side {
	line := c.call.Line
	if step >= 0 && c.call.Steps[step].Line > 0 {
		line = c.call.Steps[step].Line
	}
	return Side{
		Path: c.name, Line: c.changedLine(line), Source: c.run.show(c.statement(line), 2*sourceWidth),
		Changed: step >= 0 && c.changed(line), Effect: effect, Outcome: c.run.outcome(c.call, valueWidth),
	}
}

// shown masks a change, and cuts it down to what differs.
func (c *comparison) shown(part change) (now, before string) {
	var nows, befores []Value
	for _, brief := range briefly(c.now.mask(part.path), c.now.mask(part.old), c.now.mask(part.now)) {
		nows, befores = append(nows, Value{brief.path, brief.now}), append(befores, Value{brief.path, brief.old})
	}
	return joinValues(nows, " = "), joinValues(befores, " = ")
}

// valuesDiffer blames the statement that wrote a variable, or that was to.
func (c *comparison) valuesDiffer(now, before *cursor, name string, part change) *finding {
	nowText, beforeText := c.shown(part)
	nowStep, nowEffect := now.writer(name, nowText)
	beforeStep, beforeEffect := before.writer(name, beforeText)
	return found(now, before, nowStep, beforeStep, nowEffect, beforeEffect)
}

func (c *cursor) writer(name, value string) (step int, effect string) {
	if step, wrote := c.written[name]; wrote && step >= 0 {
		return step, value
	} else if wrote {
		return -1, "starts with " + value
	}
	if step := c.lastChanged(); step >= 0 {
		return step, "leaves " + value
	}
	return c.cause(), "leaves " + value
}

func (c *comparison) resultsDiffer(now, before *cursor, verb string, part change) *finding {
	nowText, beforeText := c.shown(part)
	plain := strings.NewReplacer("result = ", "", "yielded = ", "")
	return found(now, before, now.cause(), before.cause(),
		verb+" "+plain.Replace(nowText), verb+" "+plain.Replace(beforeText))
}

// coursesDiffer blames the last statement that ran before the calls went different ways.
func (c *comparison) coursesDiffer(now, before *cursor) *finding {
	nowEffect, beforeEffect := now.course(), before.course()
	if now.kind == callMark && before.kind == callMark {
		nowEffect, beforeEffect = c.startsOf(now.inner, before.inner)
	}
	return found(now, before, now.cause(), before.cause(), nowEffect, beforeEffect)
}

func (c *cursor) course() string {
	if i := c.thrower(); i >= 0 && c.kind != callMark && c.kind != yieldMark {
		return "raises " + c.run.show(c.call.Steps[i].Threw, 2*valueWidth)
	}
	switch c.kind {
	case lineMark:
		return fmt.Sprintf("goes on to %d %s", c.line(), c.run.show(c.statement(c.line()), sourceWidth))
	case callMark:
		return "calls " + c.run.header(c.inner).call()
	case yieldMark:
		return "yields " + c.run.show(c.text, valueWidth)
	}
	return "the call " + c.run.outcome(c.call, valueWidth)
}

// startsOf describes two calls, by the argument in which they differ if the rest would hide that.
func (c *comparison) startsOf(now, before *calllog.Call) (nowText, beforeText string) {
	nowText, beforeText = "makes no further call", "makes no further call"
	if now != nil {
		nowText = "calls " + c.now.header(now).call()
	}
	if before != nil {
		beforeText = "calls " + c.before.header(before).call()
	}
	if nowText != beforeText || now == nil || before == nil {
		return nowText, beforeText
	}
	part, _ := c.argumentChange(now, before)
	nowText, beforeText = c.shown(part)
	start := "calls " + c.now.nameOf(now) + " with "
	return start + nowText, start + beforeText
}

// callsDiffer is a difference that arose outside the traced functions. One of the calls may be nil.
func (c *comparison) callsDiffer(now, before *calllog.Call) *finding {
	nowEffect, beforeEffect := c.startsOf(now, before)
	caller := func(call *calllog.Call, effect string) Side {
		at := strings.LastIndex(call.Caller, ":")
		if at < 0 {
			return Side{Path: c.now.functions[call.Function].name, Line: call.Line, Effect: effect}
		}
		line, _ := strconv.Atoi(call.Caller[at+1:])
		return Side{Path: c.now.root.Rel(call.Caller[:at]), Line: line, Effect: effect}
	}
	return &finding{Difference: Difference{
		Function: "a caller of " + c.now.nameOf(cmp.Or(now, before)) + ", which is not traced",
		Now:      caller(cmp.Or(now, before), nowEffect),
		Before:   caller(cmp.Or(before, now), beforeEffect),
	}}
}
