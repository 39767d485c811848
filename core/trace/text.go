package trace

import (
	"fmt"
	"strings"

	"codeintel/core/present"
	"codeintel/internal/calllog"
	"codeintel/internal/model"
)

const (
	sourceWidth = 100
	shownValues = 8
	deepest     = 12 // levels of indentation
)

// The kinds of entry.
const (
	CallEntry = "call"
	LineEntry = "line"
	FoldEntry = "fold"
	EndEntry  = "end"
)

// Entry is one line of a trace.
type Entry struct {
	Kind  string `json:"kind"`
	Depth int    `json:"depth"`
	Path  string `json:"path,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Text is a call's function, a line's statement, or what was folded.
	Text string `json:"text,omitempty"`
	// Values are a call's arguments, or else what changed.
	Values []Value `json:"values,omitempty"`
	// Outcome is what was returned, yielded or raised.
	Outcome string `json:"outcome,omitempty"`
	// From is the caller's place. Times counts equal calls in a row, and Inside the calls that are not shown.
	From   string `json:"from,omitempty"`
	Times  int    `json:"times,omitempty"`
	Inside int    `json:"inside,omitempty"`
	// Changed: the base revision does not have this statement.
	Changed bool `json:"changed,omitempty"`
}

// Value is a variable, or a part of one.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func firstValues(values []Value) []Value {
	if len(values) <= shownValues {
		return values
	}
	return append(values[:shownValues], Value{Name: fmt.Sprintf("and %d more", len(values)-shownValues)})
}

// show masks before it cuts.
func (r *record) show(text string, width int) string { return present.Cut(r.mask(text), width) }

func (r *record) header(c *calllog.Call) Entry {
	entry := Entry{Kind: CallEntry, Text: r.nameOf(c)}
	for _, argument := range c.Arguments {
		entry.Values = append(entry.Values, Value{argument.Name, r.show(argument.Text, valueWidth)})
	}
	entry.Values = firstValues(entry.Values)
	return entry
}

func (r *record) outcome(c *calllog.Call, width int) string {
	switch {
	case c.End == calllog.Returned:
		return strings.TrimSpace("returned " + r.show(c.Result, width))
	case c.End == calllog.Raised:
		return "raised " + r.show(c.Result, 2*valueWidth)
	case c.Lost:
		return "was not followed to its end"
	case r.Exit == nil:
		return "had not ended"
	}
	return "has no recorded end"
}

func (r *record) effects(step *calllog.Step) string {
	var effects []string
	if len(step.Yields) > 0 {
		effects = append(effects, "yields "+r.show(strings.Join(step.Yields, ", "), valueWidth))
	}
	if step.Threw != "" {
		effects = append(effects, "raises "+r.show(step.Threw, valueWidth))
	}
	return strings.Join(effects, ", ")
}

func joinValues(values []Value, equals string) string {
	var parts []string
	for _, value := range values {
		parts = append(parts, strings.TrimSuffix(value.Name+equals+value.Value, equals))
	}
	return strings.Join(parts, ", ")
}

func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

func (e Entry) line() string {
	indent := strings.Repeat("  ", min(e.Depth, deepest))
	effects := around("  → ", strings.Trim(joinValues(e.Values, " = ")+", "+e.Outcome, ", "), "")
	switch e.Kind {
	case CallEntry:
		return indent + e.call()
	case FoldEntry:
		return indent + "… " + e.Text + effects
	case EndEntry:
		return indent + e.Outcome
	}
	mark := ""
	if e.Changed {
		mark = "*"
	}
	return fmt.Sprintf("%s%d%s %s%s", indent, e.Line, mark, e.Text, effects)
}

func (e Entry) call() string {
	text := e.Text + "(" + joinValues(e.Values, "=") + ")" + around(" ", e.Outcome, "")
	if e.Path != "" {
		text += fmt.Sprintf("  %s:%d", present.Name(e.Path), e.Line)
	}
	text += around(", from ", e.From, "")
	if e.Inside > 0 {
		text += " (" + present.Count(e.Inside, "call") + " inside)"
	}
	if e.Times > 1 {
		text += fmt.Sprintf(" (%d times)", e.Times)
	}
	return text
}

func (e Ending) text() string {
	if e.Exit == nil {
		return fmt.Sprintf("was stopped after %g s", e.StoppedAfter)
	}
	return "ended with " + e.Exit.String()
}

// Text implements the tool's result.
func (r Result) Text() string {
	var out present.Lines
	calls := present.Count(r.Calls, "call")
	switch {
	case r.Base == nil:
		out.Add("%s; the command %s", calls, r.text())
	case r.Difference != nil:
		r.Difference.write(&out, r.Since)
	case r.Complete:
		out.Add("no difference from %s in %s", r.Since, calls)
	default:
		out.Add("could not tell: no difference from %s was found in %s", r.Since, calls)
	}
	if r.Base != nil && r.Difference == nil && r.Calls > 0 {
		out.Add("%s", r.changesRun())
	}
	for _, entry := range r.Trace {
		out.Add("%s", entry.line())
	}
	if d := r.Difference; d != nil && d.Now.Outcome != "" {
		out.Add("in the end that call %s; before, it %s", d.Now.Outcome, d.Before.Outcome)
	}
	if r.Base != nil {
		out.Add("the command %s; before, it %s", r.text(), r.Base.text())
	}
	out.Gaps(r.Gaps)
	if strings.TrimSpace(r.Output) == "" {
		return out.String()
	}
	if r.OutputOmitted {
		out.Add("output (its end):")
	} else {
		out.Add("output:")
	}
	for line := range strings.SplitSeq(strings.Trim(r.Output, "\r\n"), "\n") {
		out.Add("%s", strings.TrimRight("  | "+line, " \r")) // so that none of it can pass for ours
	}
	return out.String()
}

// changesRun says how much it means that no difference was found.
func (r Result) changesRun() string {
	if len(r.Changed)+len(r.Removed) == 0 {
		return "no changed statement ran in them"
	}
	places := around(" now ", model.Some(r.Changed, 5), ";") + around(" before ", model.Some(r.Removed, 5), ";")
	return "changed statements ran:" + places + " what they print, or do outside these calls, is not compared"
}

func (d *Difference) write(out *present.Lines, since string) {
	out.Add("first difference from %s at %s:%d in %s", since, present.Name(d.Now.Path), d.Now.Line, d.Function)
	out.Add("  now:    %s", d.Now.text())
	if d.Before.Changed && !d.Now.Changed {
		out.Add("  before: %s  (this statement is gone)", d.Before.text())
	} else {
		out.Add("  before: %s", d.Before.text())
	}
}

func (s Side) text() string {
	if s.Source == "" {
		return s.Effect
	}
	return fmt.Sprintf("%d %s  → %s", s.Line, s.Source, s.Effect)
}
