package debug

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/dap"
)

// lines builds compact text for models.
type lines struct{ present.Lines }

// quote indents the program's own text, so that none of it can pass for ours.
func (l *lines) quote(text string) {
	for line := range strings.SplitSeq(strings.Trim(text, "\r\n"), "\n") {
		l.Add("%s", strings.TrimRight("  | "+line, " \r"))
	}
}

func oneLine(text string) string { return strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(text) }

// Text implements the tool's result.
func (s Summary) Text() string {
	var out lines
	switch {
	case s.Stop != nil:
		s.writeStop(&out)
	case s.State == dap.Failed:
		out.Add("failed: %s (session_id %s)", s.Reason, s.SessionID)
	case s.State == dap.Terminated && s.Reason != "":
		out.Add("terminated: %s (session_id %s)", s.Reason, s.SessionID)
	case s.State == dap.Terminated && s.ExitCode != nil:
		out.Add("exited with code %d (session_id %s)", *s.ExitCode, s.SessionID)
	case s.State == dap.Terminated:
		out.Add("terminated, with no exit code reported (session_id %s)", s.SessionID)
	default:
		out.Add("%s (session_id %s); wait for a stop, or pause it", s.State, s.SessionID)
	}
	s.writeBreakpoints(&out)
	for _, note := range s.Notes {
		out.Add("note: %s", oneLine(note.Reason))
	}
	if strings.TrimSpace(s.Output) != "" {
		if s.OutputOmitted {
			out.Add("new output (its end; action output has more):")
		} else {
			out.Add("new output:")
		}
		out.quote(s.Output)
	}
	return out.String()
}

func (s Summary) writeStop(out *lines) {
	where := ""
	if at := s.Location; at != nil {
		where = fmt.Sprintf(" at %s:%d in %s", at.Path, at.Line, at.Within)
	}
	out.Add("stopped (%s)%s (session_id %s, stop_generation %d)", s.Stop.Reason, where, s.SessionID, s.Generation)
	if e := s.Exception; e != nil {
		first, rest, _ := strings.Cut(e.Message, "\n")
		out.Add("%s: %s", oneLine(e.Type), first)
		if rest != "" {
			out.quote(rest)
		}
	} else if note := s.Stop.Description; note != "" && !strings.HasPrefix(note, s.Stop.Reason) {
		out.Add("%s", oneLine(note))
	}
	for _, line := range s.Source {
		marker := " "
		if line.Current {
			marker = ">"
		}
		out.Add("%s", strings.TrimRight(fmt.Sprintf("%s%4d %s", marker, line.Line, line.Text), " "))
	}
	if len(s.Locals) > 0 {
		out.Add("locals ([N] is a variables_reference):")
	}
	for _, local := range s.Locals {
		line := "  " + variableText(dap.Variable(local))
		i := slices.IndexFunc(s.Changed, func(change dap.Change) bool { return change.Name == local.Name })
		if i >= 0 {
			line += "  <- " + cmp.Or(prefixed("was ", oneLine(s.Changed[i].Old)), "new")
		}
		out.Add("%s", line)
	}
	if s.LocalsOmitted > 0 {
		out.Add("  and %d more (action variables)", s.LocalsOmitted)
	}
	if len(s.Frames) > 1 {
		out.Add("called from ([N] is a frame_id):")
		for _, frame := range s.Frames[1:] {
			out.Add("  %s", frameText(frame))
		}
	}
	if s.FramesOmitted {
		out.Add("  and more (action stack)")
	}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func handleText(handle int) string {
	if handle == 0 {
		return ""
	}
	return fmt.Sprintf(" [%d]", handle)
}

func variableText(v dap.Variable) string {
	return fmt.Sprintf("%s%s = %s", oneLine(v.Name), handleText(v.Reference), oneLine(v.Value))
}

func frameText(frame dap.Frame) string {
	where := ""
	if frame.Path != "" {
		where = fmt.Sprintf(" %s:%d", frame.Path, frame.Line)
	}
	return oneLine(frame.Name) + handleText(frame.ID) + where
}

const shownBreakpoints = 20

func (s Summary) writeBreakpoints(out *lines) {
	heading, listed := "never hit:", s.NeverHit
	if !s.State.Ended() {
		heading = "breakpoints:"
		for _, path := range slices.Sorted(maps.Keys(s.Breakpoints)) {
			for _, b := range s.Breakpoints[path] {
				if s.listBreakpoints || b.Status != "bound" && (s.State == dap.Running || !s.told[stateOf(b)]) {
					listed = append(listed, b)
				}
			}
		}
	}
	if len(listed) > 0 {
		out.Add("%s", heading)
	}
	for _, b := range listed[:min(len(listed), shownBreakpoints)] {
		status := b.Status
		if status == "moved" {
			status = fmt.Sprintf("moved to line %d", b.Line)
		}
		out.Add("  %s:%d%s%s%s %s%s", b.Path, b.RequestedLine,
			prefixed(" ", b.Symbol), prefixed(" if ", oneLine(b.Condition)),
			prefixed(" log ", oneLine(b.LogMessage)), status, prefixed(": ", oneLine(b.Message)))
	}
	if len(listed) > shownBreakpoints {
		out.Add("  and %d more", len(listed)-shownBreakpoints)
	}
}

func (l *lines) more(nextStart int) string {
	if nextStart > 0 {
		l.Add("more from start %d", nextStart)
	}
	return cmp.Or(l.String(), "none")
}

// Text implements the tool's result.
func (o Output) Text() string {
	if o.Truncated {
		return "(earlier output was dropped)\n" + o.Output
	}
	return cmp.Or(o.Output, "no output")
}

// Text implements the tool's result.
func (t Threads) Text() string {
	var out lines
	for _, thread := range t.Threads {
		out.Add("[%d] %s", thread.ID, oneLine(thread.Name))
	}
	return out.more(t.NextStart)
}

// Text implements the tool's result.
func (s Stack) Text() string {
	var out lines
	for _, frame := range s.Frames {
		out.Add("%s", frameText(frame))
	}
	return out.more(s.NextStart)
}

// Text implements the tool's result.
func (s Scopes) Text() string {
	var out lines
	for _, scope := range s.Scopes {
		out.Add("%s%s", scope.Name, handleText(scope.Reference))
	}
	return out.more(0)
}

// Text implements the tool's result.
func (v Variables) Text() string {
	var out lines
	for _, variable := range v.Variables {
		out.Add("%s", variableText(variable))
	}
	return out.more(v.NextStart)
}

// Text implements the tool's result.
func (e Evaluation) Text() string {
	var out lines
	out.AddBlock(cmp.Or(e.Result, "(no value)") + handleText(e.Reference))
	if e.Output != "" {
		out.Add("new output:")
		out.quote(e.Output)
	}
	return out.String()
}
