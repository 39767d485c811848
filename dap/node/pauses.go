package node

import (
	"errors"
	"maps"
	"strings"
	"time"

	godap "github.com/google/go-dap"

	"codeintel/internal/safe"
	"codeintel/internal/text"
)

// stop is a pause that the client has been told of.
type stop struct {
	frames []callFrame
	// past is set when the frames are those of an earlier throw, and have unwound since.
	past bool
	// assigned is set once code has run that may have changed variables. Scopes are
	// copies made at the pause, so they must then be read again by name.
	assigned bool // guarded by target.mu
}

// paused decides whether a pause is a stop. Most are the adapter's own business.
func (t *target) paused(event pausedEvent) {
	t.acting.Lock()
	defer t.acting.Unlock()
	if len(event.CallFrames) == 0 {
		t.start("Debugger.resume", nil)
		return
	}
	top := event.CallFrames[0]
	failure := t.hookedFailure(event)
	switch inBoot := t.script(top.Location.ScriptID).boot() && atDebuggerStatement(top); {
	case event.Reason == "instrumentation":
		t.bind()
		if !t.library(top) && t.step == nil && t.adapter.wantsEntry() {
			t.step = &step{method: stepInto, entry: true}
			t.trap(top.Location)
		}
		t.start("Debugger.resume", nil) // this pause disturbs no step
		return
	case event.Reason == "exception" || event.Reason == "promiseRejection":
		if t.thrown(event) {
			return
		}
	case inBoot && top.FunctionName == "started":
		if t.adapter.wantsEntry() {
			_, _ = t.evaluateIn(top, "hold.everyModule = true")
		}
	case inBoot && top.FunctionName == "compiling":
		t.compiling(top)
	case inBoot && top.FunctionName == "running":
		if t.step == nil && t.adapter.wantsEntry() {
			t.step = &step{method: stepInto, entry: true}
		}
	case inBoot && top.FunctionName == "uncaught":
		failure = "error"
	case failure == "":
		t.arrived(event)
		return
	}
	if failure == "" || !t.failed(top, failure) {
		t.carryOn(event.CallFrames, true)
	}
}

// atDebuggerStatement tells the boot script's own pauses from steps through it.
func atDebuggerStatement(top callFrame) bool {
	return strings.TrimSpace(text.New(string(bootScript)).Line(top.Location.Line+1)) == "debugger;"
}

// arrived handles a pause at a breakpoint, after a step, on request or at a debugger statement.
func (t *target) arrived(event pausedEvent) {
	stopped := t.hit(event)
	t.mu.Lock()
	asked := t.wantsPause
	t.mu.Unlock()
	switch {
	case stopped.Reason != "":
	case asked:
		stopped.Reason = "pause"
	case t.step != nil && t.step.awaitsTrap && !t.step.trapped(event):
		t.start("Debugger.resume", nil) // the tail of a step of V8's that no longer matters
		return
	case t.step != nil:
		t.carryOn(event.CallFrames, false)
		return
	case len(event.HitBreakpoints) > 0 || event.Reason != "other" || t.library(event.CallFrames[0]):
		t.start("Debugger.resume", nil)
		return
	default:
		stopped.Reason, stopped.Description = "breakpoint", "a debugger statement"
	}
	t.halt(&stop{frames: event.CallFrames}, stopped)
}

// compiling binds breakpoints in a CommonJS module that V8 has not seen yet.
func (t *target) compiling(top callFrame) {
	filename, _ := t.evaluateIn(top, "filename")
	mapURL, _ := t.evaluateIn(top, "mapURL")
	t.parsed(parsedEvent{URL: filename.text(), SourceMapURL: mapURL.text(), ScriptID: "next"})
	t.bind()
}

// halt needs t.acting.
func (t *target) halt(st *stop, stopped godap.StoppedEventBody) {
	t.endStep()
	t.mu.Lock()
	t.stop, t.wantsPause = st, false
	t.mu.Unlock()
	stopped.ThreadId = t.id
	t.adapter.stdout.catchUp()
	t.adapter.conn.Emit("stopped", stopped)
}

// leaveStop ends the current stop, if there is one, and its handles with it.
func (t *target) leaveStop() *stop {
	t.mu.Lock()
	st := t.stop
	t.stop = nil
	t.mu.Unlock()
	t.adapter.mu.Lock()
	defer t.adapter.mu.Unlock()
	maps.DeleteFunc(t.adapter.handles, func(_ int, h handle) bool { return h.target == t })
	return st
}

var errRunning = errors.New("this thread is running")

// resume serves continue, whose method is empty, and the steps.
func resume(method string) handler {
	return typed(func(a *adapter, arguments godap.ContinueArguments) (any, error) {
		t, err := a.target(arguments.ThreadId)
		if err != nil {
			return nil, err
		}
		t.acting.Lock()
		defer t.acting.Unlock()
		st := t.leaveStop()
		if st == nil {
			return nil, errRunning
		}
		t.start("Runtime.releaseObjectGroup", object{"objectGroup": stopGroup})
		if method == "" || st.past {
			t.start("Debugger.resume", nil)
		} else {
			t.beginStep(method, st.frames)
		}
		return godap.ContinueResponseBody{}, nil
	})
}

func (a *adapter) pause(arguments godap.PauseArguments) (any, error) {
	t, err := a.target(arguments.ThreadId)
	if all := a.allTargets(); err != nil && len(all) > 0 {
		t, err = all[len(all)-1], nil
	}
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stop != nil || t.wantsPause {
		return nil, nil
	}
	t.wantsPause = true
	safe.Go(t.interrupt)
	return nil, nil
}

// interrupt asks until the target stops: one of the adapter's own pauses uses a request up.
func (t *target) interrupt() {
	for wanted := true; wanted; {
		t.start("Debugger.pause", nil)
		select {
		case <-time.After(200 * time.Millisecond):
		case <-t.ctx.Done():
			return
		}
		t.mu.Lock()
		wanted = t.wantsPause
		t.mu.Unlock()
		if wanted {
			// An idle process runs no statement to pause at, so it is given one.
			t.start("Runtime.evaluate", object{"expression": "void 0"})
		}
	}
}
