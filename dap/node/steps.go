package node

import (
	"slices"

	godap "github.com/google/go-dap"
)

const (
	stepOver = "Debugger.stepOver"
	stepInto = "Debugger.stepInto"
	stepOut  = "Debugger.stepOut"
)

// V8 cannot hide Node's own code, so a step goes through it one statement at a time, in
// case it calls back. After this many it steps out, or if there is no caller runs on.
const (
	longestCall      = 60
	longestWandering = 400
)

// step is a step of the client's, which takes as many of V8's as are needed to reach
// another line of the project's original source. All of this file needs target.acting.
type step struct {
	method string
	entry  bool // it leads to the program's first line

	frames  []callFrame // where it began
	line    place
	visited []location // on that line; coming to one again means a loop
	// strayed counts V8's steps in libraries.
	strayed int
	// traps are breakpoints that end the step where V8 would not.
	traps      []string
	awaitsTrap bool
}

// trapped reports whether a pause is at a trap, in a function that the step was in.
func (st *step) trapped(event pausedEvent) bool {
	isTrap := func(id string) bool { return slices.Contains(st.traps, id) }
	return slices.ContainsFunc(event.HitBreakpoints, isTrap) && slices.ContainsFunc(st.frames, func(frame callFrame) bool {
		return frame.FunctionLocation == event.CallFrames[0].FunctionLocation
	})
}

func (t *target) beginStep(method string, frames []callFrame) {
	top := frames[0]
	t.step = &step{method: method, frames: frames, line: t.place(top.Location), visited: []location{top.Location}}
	t.move(method)
}

// move takes one of V8's steps. Dependencies are hidden from V8 only while it steps in,
// because it does not report what hidden code throws, and assertions are such code.
func (t *target) move(method string) {
	t.step.awaitsTrap = false
	t.blackbox(method == stepInto && !t.adapter.options.Libraries)
	t.start(method, nil)
}

func (t *target) blackbox(on bool) {
	if on == t.blackboxed {
		return
	}
	patterns := []string{}
	t.blackboxed = on
	if on {
		patterns = append(patterns, "/node_modules/")
	}
	t.start("Debugger.setBlackboxPatterns", object{"patterns": patterns})
}

func (t *target) endStep() {
	if t.step != nil {
		for _, id := range t.step.traps {
			t.start("Debugger.removeBreakpoint", object{"breakpointId": id})
		}
	}
	t.step = nil
	t.blackbox(false)
}

// carryOn resumes after a pause that is no stop, or ends the step if it has arrived.
// An interruption is a pause that the step did not cause.
func (t *target) carryOn(frames []callFrame, interruption bool) {
	st := t.step
	if st == nil {
		t.start("Debugger.resume", nil)
		return
	}
	top := frames[0]
	at, astray := t.place(top.Location), t.library(top)
	if astray {
		st.strayed++
	}
	// deeper is how many calls lie above the frame where the step began, if that is still there.
	deeper := len(frames) - len(st.frames)
	if st.entry || deeper < 0 || frames[deeper].FunctionLocation != st.frames[0].FunctionLocation {
		deeper = -1
	}
	hasCaller := slices.ContainsFunc(frames[1:], func(frame callFrame) bool { return !t.library(frame) })
	switch {
	case st.entry && len(st.traps) > 0 && interruption:
		t.start("Debugger.resume", nil)
	case st.entry && at.generated && !astray:
		t.trapAll(object{"start": location{ScriptID: top.Location.ScriptID}})
		t.start("Debugger.resume", nil)
	case st.entry && (astray || interruption),
		st.method == stepInto && (astray && st.strayed < longestCall || !astray && (interruption || at.generated)):
		t.move(stepInto)
	case interruption, astray && hasCaller, st.method != stepInto && deeper > 0, st.method == stepOut && deeper == 0:
		t.trapCallers()
	case astray && st.strayed < longestWandering:
		t.move(stepInto) // on to whichever of the project's code runs next
	case astray:
		t.endStep()
		t.start("Debugger.resume", nil)
	case at.generated:
		t.move(stepOver)
	case deeper == 0 && at.path == st.line.path && at.line == st.line.line && !slices.Contains(st.visited, top.Location):
		st.visited = append(st.visited, top.Location)
		t.move(st.method)
	default:
		t.finishStep(frames)
	}
}

func (a *adapter) wantsEntry() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.options.StopOnEntry && !a.entered
}

func (t *target) finishStep(frames []callFrame) {
	reason := "step"
	if t.step.entry {
		a := t.adapter
		a.mu.Lock()
		again := a.entered
		a.entered = true
		a.mu.Unlock()
		reason = "entry"
		if again {
			t.endStep()
			t.start("Debugger.resume", nil)
			return
		}
	}
	t.halt(&stop{frames: frames}, godap.StoppedEventBody{Reason: reason})
}

// trapCallers runs on until the step's own frame, or the project's frame that called
// it, has control again. V8 forgets a step when anything pauses during it, and loses a
// step out of a function that returns through finally.
func (t *target) trapCallers() {
	st := t.step
	if len(st.traps) == 0 {
		callers := slices.DeleteFunc(slices.Clone(st.frames), t.library)
		if st.method == stepOut && !t.library(st.frames[0]) {
			callers = callers[1:]
		}
		for _, frame := range callers[:min(2, len(callers))] {
			// A module's own start may also be that of its first function, so both are tried.
			t.trapAll(object{"start": frame.FunctionLocation, "restrictToFunction": true})
			t.trapAll(object{"start": frame.Location, "restrictToFunction": true})
		}
	}
	st.awaitsTrap = true
	t.blackbox(false)
	t.start("Debugger.resume", nil)
}

// trapAll traps the original source's positions in a range.
func (t *target) trapAll(within object) {
	var reply struct{ Locations []location }
	_ = t.call("Debugger.getPossibleBreakpoints", within, &reply)
	t.trap(slices.DeleteFunc(reply.Locations, func(at location) bool { return t.place(at).generated })...)
}

func (t *target) trap(locations ...location) {
	waits := make([]func(any) error, len(locations))
	for i, at := range locations {
		waits[i] = t.start("Debugger.setBreakpoint", object{"location": at})
	}
	for _, wait := range waits {
		var trap struct{ BreakpointID string }
		if wait(&trap) == nil {
			t.step.traps = append(t.step.traps, trap.BreakpointID)
		}
	}
}
