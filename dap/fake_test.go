package dap_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"codeintel/dap"
	"codeintel/dap/wire"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

type object = map[string]any

type stdio struct {
	io.Reader
	io.WriteCloser
}

// fakeAdapter speaks DAP on its standard streams, with the fault that script names.
func fakeAdapter(script string) {
	switch script {
	case "crash":
		fmt.Fprintln(os.Stderr, "ptrace: operation not permitted")
		os.Exit(7)
	case "banner":
		fmt.Println("Welcome to the debugger")
	}
	conn := wire.New(stdio{os.Stdin, os.Stdout})
	stop := func() { conn.Emit("stopped", object{"reason": "breakpoint"}) }
	var launch wire.Message
	var path string
	conn.Serve(func(request wire.Message) {
		var body any
		var err error
		switch request.Command {
		case "initialize":
			conn.Emit("somethingNew", object{"of": []int{1}})
			body = object{"supportsConfigurationDoneRequest": true}
		case "launch":
			launch = request
			switch script {
			case "refuse":
				conn.Emit("output", object{"category": "stderr", "output": "main.c:3: missing semicolon\n"})
				conn.Reply(request, nil, errors.New("the build failed"))
			case "terminal":
				go func() { conn.Reply(request, nil, conn.Call(context.Background(), "runInTerminal", nil, nil)) }()
			case "lenient":
				conn.Emit("capabilities", object{"capabilities": object{"supportsConditionalBreakpoints": true}})
				conn.Emit("initialized", nil)
			case "answer-first":
				conn.Reply(request, nil, nil)
				fallthrough
			default:
				conn.Emit("initialized", nil)
			}
			return
		case "setBreakpoints":
			var arguments struct{ Source struct{ Path string } }
			_ = json.Unmarshal(request.Arguments, &arguments)
			path = arguments.Source.Path
			conn.Emit("breakpoint", object{"reason": "changed", "breakpoint": object{"id": 1, "verified": true, "line": 2}})
			body = object{"breakpoints": []object{{"id": 1}, {"id": 2}, {"id": 3, "message": "optimised away"}}}
		case "configurationDone":
			conn.Emit("breakpoint", object{"reason": "changed", "breakpoint": object{"id": 2, "verified": true, "line": 3}})
			if script == "refuse-late" {
				conn.Reply(request, nil, errors.New("not ready"))
				conn.Reply(launch, nil, errors.New("no such interpreter"))
				return
			}
			stop()
			if script == "lenient" {
				conn.Emit("stopped", object{"reason": "breakpoint", "threadId": 78})
			}
			conn.Reply(launch, nil, nil)
		case "next":
			stop()
		case "stepOut":
			err = errors.New("this is the outermost frame")
		case "continue":
			if script != "lenient" {
				os.Exit(9)
			}
		case "evaluate":
			body = object{"result": "mixed", "variablesReference": 2, "indexedVariables": 150, "namedVariables": 1}
		case "threads":
			body = object{"threads": []object{{"id": 77, "name": "main"}}}
		case "stackTrace":
			body = object{"stackFrames": []object{{"id": 0, "name": "main", "line": 2, "source": object{"path": path}}}}
		case "scopes":
			body = object{"scopes": []object{{"name": "Locals", "variablesReference": 1}}}
		case "variables":
			switch script {
			case "lenient":
				body = object{"variables": mixedParts(request.Arguments)}
			case "block":
				return
			case "huge":
				body = object{"variables": []object{{"name": "v", "value": strings.Repeat("x", wire.MaxFrameBytes)}}}
			default:
				all := make([]object, 250)
				for i := range all {
					all[i] = object{"name": fmt.Sprint("v", i), "value": "1"}
				}
				body = object{"variables": all}
			}
		}
		conn.Reply(request, body, err)
	})
	<-conn.Done()
}

// mixedParts are those of a value that has 150 numbered parts and a named one.
func mixedParts(request json.RawMessage) (parts []object) {
	var arguments struct {
		Filter       string
		Start, Count int
	}
	_ = json.Unmarshal(request, &arguments)
	if arguments.Filter != "indexed" {
		return []object{{"name": "capacity", "value": "200"}}
	}
	for i := range arguments.Count {
		parts = append(parts, object{"name": fmt.Sprint(arguments.Start + i), "value": "0"})
	}
	return parts
}

func fakeSpec(t *testing.T, script string) (*project, dap.Spec) {
	t.Parallel()
	p := newProject(t, "-- main.x --\n// @blank\ncode // @first\ncode // @second\ncode // @gone\n")
	self, _ := os.Executable()
	return p, dap.Spec{
		Adapter: catalog.Adapter{Type: "fake", Title: "fake", Command: []string{self, "adapter", script}},
		Root:    p.root, Dir: p.root.String(), Program: p.path("main.x"), Breakpoints: p.at("blank", "second", "gone"),
	}
}

// Both orders of launch work, a stop that overtakes a response
// is kept, and later word on a breakpoint is followed.
func TestEitherLaunchOrder(t *testing.T) {
	for _, script := range []string{"answer-first", "answer-last"} {
		t.Run(script, func(t *testing.T) {
			p, spec := fakeSpec(t, script)
			r := p.launch(spec).wantStop("breakpoint", "first")
			var got []string
			for _, b := range r.now.Breakpoints[p.path("main.x")] {
				got = append(got, fmt.Sprintf("%d %s %d %s", b.RequestedLine, b.Status, b.Line, b.Message))
			}
			if want := "1 moved 2 line 1 has no code to stop at|3 bound 3 |4 unbound 4 optimised away"; strings.Join(
				got,
				"|",
			) != want {
				t.Errorf("breakpoints are %q, want %q", got, want)
			}
			r.do(dap.Next)
			if r.now.State != dap.Stopped || r.now.Generation != 2 {
				r.fatalf("want the second stop")
			}
		})
	}
}

// A failed launch gives the adapter's real reason.
func TestLaunchErrors(t *testing.T) {
	for script, reason := range map[string]string{
		"refuse":      "the build failed\nmain.c:3: missing semicolon",
		"refuse-late": "no such interpreter",
		"crash":       "exit status 7\nptrace: operation not permitted",
		"banner":      "not a Debug Adapter Protocol message: Welcome to the debugger",
		"terminal":    "codeintel has no terminal",
	} {
		t.Run(script, func(t *testing.T) {
			_, spec := fakeSpec(t, script)
			_, err := dap.Launch(t.Context(), spec)
			wantProblem(t, err, dap.LaunchFailed, reason)
		})
	}
}

// A refused step leaves the stop as it was, and a dead adapter is a failure, not an exit.
func TestRefusedStepAndDeadAdapter(t *testing.T) {
	p, spec := fakeSpec(t, "answer-last")
	r := p.launch(spec)
	wantProblem(t, r.Resume(t.Context(), dap.StepOut, 1, 0), dap.Refused, "outermost")
	r.settle().wantStop("breakpoint", "first")
	if r.now.Generation != 1 {
		r.fatalf("want the same stop")
	}
	r.do(dap.Continue)
	if r.now.State != dap.Failed || r.now.ExitCode != nil || !strings.Contains(r.now.Reason, "exit status 9") {
		r.fatalf("want a failure with the adapter's exit status")
	}
	wantProblem(t, r.Pause(t.Context(), 0), dap.WrongState, "has ended")
}

// A value that never comes, or is too large, costs the locals and not the session.
func TestBlockingAndHugeValues(t *testing.T) {
	for script, note := range map[string]string{"block": "in time", "huge": "over the limit"} {
		t.Run(script, func(t *testing.T) {
			p, spec := fakeSpec(t, script)
			if script == "block" {
				spec.LocalsTimeout = 100 * time.Millisecond
			}
			r := p.launch(spec).wantStop("breakpoint", "first")
			if len(r.now.Notes) != 1 || !strings.Contains(r.now.Notes[0].Reason, note) {
				r.fatalf("want a note with %q", note)
			}
			_, err := r.Threads(t.Context())
			check(t, err)
		})
	}
}

func TestPagesForAnAdapterThatDoesNot(t *testing.T) {
	p, spec := fakeSpec(t, "answer-last")
	r := p.launch(spec)
	if len(r.now.Locals) != 25 || r.now.LocalsOmitted == 0 {
		r.fatalf("want 25 locals and a count of the rest")
	}
	scopes, err := r.Scopes(t.Context(), 1, 0)
	check(t, err)
	if page, more := r.parts(scopes[0].Reference, 100); len(page) != 100 || page[0].Name != "v100" || !more {
		t.Errorf("the second page has %d from %s, more %v", len(page), page[0].Name, more)
	}
	if page, more := r.parts(scopes[0].Reference, 200); len(page) != 50 || more {
		t.Errorf("the last page has %d, more %v", len(page), more)
	}
	_, _, err = r.Variables(t.Context(), 1, 0, 0)
	wantProblem(t, err, model.Stale, "variables_reference 0")
}

// What the protocol allows, though few adapters do it.
func TestLateCapabilitiesMixedPartsAndSilentContinuing(t *testing.T) {
	p, spec := fakeSpec(t, "lenient")
	spec.Breakpoints[p.path("main.x")][0].Condition = "x"
	r := p.launch(spec).wantStop("breakpoint", "first")
	if b := r.now.Breakpoints[p.path("main.x")][0]; !b.Verified {
		t.Errorf("a capability that came late was not used: %+v", b)
	}
	value, err := r.Evaluate(t.Context(), r.now.Generation, 0, "mixed")
	check(t, err)
	if page, more := r.parts(value.Reference, 100); len(page) != 51 || page[50].Name != "capacity" || more {
		t.Errorf("the last page is %v, more %v", page, more)
	}
	check(t, r.Resume(t.Context(), dap.Continue, r.now.Generation, 0))
	if state := r.State(); state != dap.Running {
		t.Errorf("all threads run again, but the state is %s", state)
	}
}
