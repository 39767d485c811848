package node

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	godap "github.com/google/go-dap"

	"codeintel/internal/lazy"
)

// V8 can only guess, at a throw, whether anything will catch it, and a test runner
// catches everything. So each throw's frames are kept, and shown later if Node calls
// the error uncaught or a runner calls it a failure. All of this file needs target.acting.

const (
	keptThrows = 32
	keptFrames = 20
	throwTag   = `globalThis.Symbol.for("codeintel.throw")`
)

// throw is the frames of a throw, with their scopes kept alive.
type throw struct {
	id     int
	thrown remoteObject
	frames []callFrame
	kept   string // an array of the frames' objects, in the order of objectsOf
}

func (th *throw) group() string { return "throw" + strconv.Itoa(th.id) }

// runner is where a test runner records a failure.
type runner struct {
	url  *lazy.Regexp
	line string // a pattern for the line before the one to pause on
	// failure is an expression, there, for the error.
	failure string
}

var runners = []runner{
	{lazy.MustCompile(`^node:internal/test_runner/test$`), `^  fail\(err\) \{`, "this.isTodo ? undefined : err"},
	{
		lazy.MustCompile(`/node_modules/(@vitest/runner|vitest)/dist/`), `^function failT(ask|est)\(result, err\b`,
		`err?.code === "VITEST_PENDING" ? undefined : err`,
	},
	{
		lazy.MustCompile(`/node_modules/mocha/lib/runner\.c?js$`),
		`^(Runner\.prototype\.fail = function |  fail)\(test, err\b`,
		"err",
	},
	{lazy.MustCompile(`/node_modules/jest-circus/build/`), `^    case '(test_fn|hook)_failure':`, "event.error"},
}

func runnerOf(s *script) *runner {
	if !s.dependency() && !strings.Contains(s.url, "test_runner") {
		return nil
	}
	if i := slices.IndexFunc(runners, func(r runner) bool { return r.url.MatchString(s.url) }); i >= 0 {
		return &runners[i]
	}
	return nil
}

func (a *adapter) setExceptionBreakpoints(arguments godap.SetExceptionBreakpointsArguments) (any, error) {
	a.mu.Lock()
	a.exceptions = arguments.Filters
	a.mu.Unlock()
	for _, t := range a.allTargets() {
		t.watchExceptions()
	}
	return nil, nil
}

func (a *adapter) stopsOn(filter string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.exceptions, filter)
}

func (t *target) watchExceptions() {
	state := "none"
	if t.adapter.stopsOn("uncaught") || t.adapter.stopsOn("raised") {
		state = "all"
	}
	t.start("Debugger.setPauseOnExceptions", object{"state": state})
}

// thrown notes a throw that passes through the project's code, and reports whether it made a stop.
func (t *target) thrown(event pausedEvent) (halted bool) {
	frames := event.CallFrames
	own := slices.IndexFunc(frames, func(frame callFrame) bool { return !t.library(frame) })
	// A module that is missing or does not compile leaves nothing to inspect.
	loading := strings.HasPrefix(t.script(frames[0].Location.ScriptID).url, "node:internal/modules/")
	if own < 0 || loading {
		return false
	}
	th := &throw{id: t.lastThrow + 1}
	_ = json.Unmarshal(event.Data, &th.thrown)
	t.preview([]property{{Value: &th.thrown}})
	if th.thrown.ObjectID != "" && th.thrown.Subtype != "proxy" {
		first, err := t.callOn(th.thrown, fmt.Sprintf(`function () {
			if (Object.hasOwn(this, %s)) return false;
			Reflect.defineProperty(this, %[1]s, { value: %d });
			return true;
		}`, throwTag, th.id), stopGroup)
		if err == nil && string(first.Value) == "false" {
			return false // thrown again, and its origin says more
		}
	}
	t.keep(th, frames[own:])
	t.hookRunners()
	halted = t.adapter.stopsOn("raised")
	if halted {
		t.halt(&stop{frames: frames}, exceptionStop(th.thrown))
	}
	return halted
}

func (t *target) keep(th *throw, frames []callFrame) {
	for _, frame := range frames {
		if !t.library(frame) && len(th.frames) < keptFrames &&
			contextOf(frame.ScopeChain[0].Object) == contextOf(frames[0].ScopeChain[0].Object) {
			frame.CallFrameID = ""
			th.frames = append(th.frames, frame)
		}
	}
	var objects []remoteObject
	for _, o := range objectsOf(th.frames) {
		objects = append(objects, *o)
	}
	kept, err := t.callOn(objects[0], "function (...objects) { return objects }", th.group(), objects...)
	t.lastThrow = th.id
	if err != nil {
		return
	}
	th.kept = kept.ObjectID
	t.throws = append(t.throws, th)
	if len(t.throws) > keptThrows {
		t.start("Runtime.releaseObjectGroup", object{"objectGroup": t.throws[0].group()})
		t.throws = t.throws[1:]
	}
}

// contextOf reads an id of the form isolate.context.number. A call's arguments must share their context.
func contextOf(o remoteObject) string { return o.ObjectID[:strings.LastIndex(o.ObjectID, ".")+1] }

func objectsOf(frames []callFrame) []*remoteObject {
	var objects []*remoteObject
	for i := range frames {
		for j := range frames[i].ScopeChain {
			objects = append(objects, &frames[i].ScopeChain[j].Object)
		}
		objects = append(objects, &frames[i].This)
	}
	return objects
}

// hookRunners waits for a first throw, when the program is paused and cannot outrun it.
func (t *target) hookRunners() {
	t.mu.Lock()
	scripts := t.runnerSource
	t.runnerSource = nil
	t.mu.Unlock()
	for _, s := range scripts {
		r := runnerOf(s)
		var found struct{ Result []struct{ LineNumber int } }
		_ = t.call(
			"Debugger.searchInContent",
			object{"scriptId": s.id, "query": r.line, "isRegex": true, "caseSensitive": true},
			&found,
		)
		for _, match := range found.Result {
			var hook struct{ BreakpointID string }
			if t.call(
				"Debugger.setBreakpoint",
				object{"location": location{ScriptID: s.id, Line: match.LineNumber + 1}},
				&hook,
			) == nil {
				t.hooks[hook.BreakpointID] = r.failure
			}
		}
	}
}

// hookedFailure is the expression for the error, if the pause is at a runner's hook.
func (t *target) hookedFailure(event pausedEvent) (expression string) {
	for _, id := range event.HitBreakpoints {
		expression = cmp.Or(expression, t.hooks[id])
	}
	return expression
}

// failed stops on the frames that threw an error, or its cause, and reports whether it had them.
func (t *target) failed(top callFrame, expression string) (halted bool) {
	failure, err := t.evaluateIn(top, expression)
	if err != nil || failure.Type == "undefined" || !t.adapter.stopsOn("uncaught") {
		return false
	}
	t.preview([]property{{Value: &failure}})
	id, _ := t.evaluateIn(top, fmt.Sprintf("(error => error?.[%s] ?? error?.cause?.[%[1]s])(%s)", throwTag, expression))
	for i, th := range slices.Backward(t.throws) {
		untagged := id.Type != "number" && th.thrown.headline() == failure.headline()
		if !untagged && id.Description != strconv.Itoa(th.id) {
			continue
		}
		t.throws = slices.Delete(t.throws, i, i+1) // a runner may report one error twice
		kept, err := t.properties(th.kept)
		objects := objectsOf(th.frames)
		if err != nil || len(kept) < len(objects) {
			return false
		}
		for i, o := range objects {
			o.ObjectID = kept[i].Value.ObjectID
		}
		t.halt(&stop{frames: th.frames, past: true}, exceptionStop(th.thrown))
		return true
	}
	return false
}

var errorHeadline = lazy.MustCompile(`^(\w+)(?: \[\w+\])?: `)

func exceptionStop(thrown remoteObject) godap.StoppedEventBody {
	kind, message := cmp.Or(strings.TrimLeft(thrown.ClassName, "_"), thrown.Type), thrown.headline()
	if match := errorHeadline.FindStringSubmatch(message); match != nil {
		message = message[len(match[0]):]
	}
	return godap.StoppedEventBody{Reason: "exception", Text: kind, Description: message}
}
