package dap_test

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/proc"
)

// subject is one program of testdata/conformance under one adapter. An archive's
// comment has a paragraph of "key: value" lines for each way to run its program.
type subject struct {
	*project
	spec dap.Spec
}

func eachSubject(t *testing.T, test func(t *testing.T, s subject)) {
	archives, _ := filepath.Glob("testdata/conformance/*.txtar")
	for _, file := range archives {
		content, err := os.ReadFile(file)
		check(t, err)
		for paragraph := range strings.SplitSeq(string(txtar.Parse(content).Comment), "\n\n") {
			keys := map[string]string{}
			for line := range strings.Lines(paragraph) {
				key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
				keys[key] = value
			}
			all := catalog.AdaptersOf(keys["type"])
			for _, adapter := range slices.CompactFunc(slices.Clone(all), func(a, b catalog.Adapter) bool { return a.Title == b.Title }) {
				same := slices.DeleteFunc(
					slices.Clone(all),
					func(other catalog.Adapter) bool { return other.Title != adapter.Title },
				)
				name := cmp.Or(keys["name"], strings.TrimSuffix(filepath.Base(file), ".txtar"))
				t.Run(name+"-"+strings.Fields(adapter.Title)[0], func(t *testing.T) {
					t.Parallel()
					test(t, newSubject(t, string(content), keys, same))
				})
			}
		}
	}
}

func newSubject(t *testing.T, archive string, keys map[string]string, adapters []catalog.Adapter) subject {
	expand := strings.NewReplacer()
	if values := fmt.Sprint(keys); strings.Contains(values, "$T") || strings.Contains(values, "$JS") {
		js := fixtureTool(t, "js")
		expand = strings.NewReplacer("$JS", js, "$TOOLS", filepath.Dir(js),
			"$TSC", js+"/node_modules/.bin/tsc --noCheck --lib es5 --target es2022 --rewriteRelativeImportExtensions")
	}
	if keys["needs"] != "" {
		onPath(t, keys["needs"])
	}
	p := newProject(t, archive)
	spec := p.specFor(adapters, keys["program"])
	p.shell(expand.Replace(keys["build"]))
	spec.Runtime = cmp.Or(expand.Replace(keys["runtime"]), spec.Runtime)
	spec.RuntimeArgs = strings.Fields(expand.Replace(keys["runtime_args"]))
	spec.Variables = map[string]string{"GREETING": "héllo"}
	return subject{p, spec}
}

func (s subject) in(t *testing.T, mode string, marks ...string) (*project, dap.Spec) {
	p, spec := *s.project, s.spec
	p.t, spec.Args, spec.Breakpoints, spec.Variables = t, []string{mode}, s.at(marks...), maps.Clone(spec.Variables)
	return &p, spec
}

func TestConformance(t *testing.T) {
	eachSubject(t, func(t *testing.T, s subject) {
		t.Run("loop", s.loop)
		t.Run("conditions and failure", s.conditionsAndFailure)
		t.Run("pause and clean-up", s.pauseAndCleanUp)
	})
}

// Lines that run at load are hit, what never ran is
// listed, and handles die with their stop.
func (s subject) loop(t *testing.T) {
	ctx := t.Context()
	p, spec := s.in(t, "plain", "load", "call", "fail")
	add := p.marks["add"]
	spec.Breakpoints[add.path] = append(spec.Breakpoints[add.path], dap.Breakpoint{Line: 9000})
	r := p.launch(spec).wantStop("breakpoint", "load").do(dap.Continue).wantStop("breakpoint", "call")

	r.do(dap.StepIn)
	if len(r.now.Frames) < 2 || !strings.Contains(r.now.Frames[0].Name, "total") {
		r.fatalf("want to be in total")
	}
	check(t, r.RunTo(ctx, r.now.Generation, add.path, add.line))
	r.settle().wantStop("", "add").wantLocal("result", "0").wantLocal("item", "1")
	frames, _, err := r.Stack(ctx, r.now.Generation, 0, 0)
	check(t, err)
	if call := p.marks["call"]; frames[1].Source.Path != call.path || frames[1].Line != call.line {
		t.Fatalf("the caller is %+v, want %v", frames[1], call)
	}
	scopes, err := r.Scopes(ctx, r.now.Generation, frames[0].ID)
	check(t, err)
	var names []string
	for _, scope := range scopes[:min(2, len(scopes))] {
		if scope.Reference != 0 && !scope.Expensive {
			variables, _ := r.parts(scope.Reference, 0)
			for _, variable := range variables {
				names = append(names, variable.Name)
			}
		}
	}
	if !slices.Contains(names, "items") || !slices.Contains(names, "result") {
		t.Fatalf("scopes %+v hold %v", scopes, names)
	}

	before := r.now.Generation
	r.do(dap.Next).wantStop("step", "after")
	if !slices.Contains(r.now.Changed, dap.Change{Name: "result", Old: "0", Value: "1"}) {
		r.fatalf("want result to have changed from 0 to 1")
	}
	_, _, err = r.Variables(ctx, r.now.Generation, scopes[0].Reference, 0)
	wantProblem(t, err, model.Stale, "not given out during this stop")
	wantProblem(t, r.Resume(ctx, dap.Next, before, 0), model.Stale, "stop_generation is now")

	r.wantValue("result + 41", "42")
	_, err = r.Evaluate(ctx, r.now.Generation, 0, "no_such_name")
	wantProblem(t, err, dap.Refused, "no_such_name")
	_, err = r.SetVariable(ctx, r.now.Generation, 0, 0, "result", "101")
	check(t, err)
	r.settle().wantLocal("result", "101")

	// The line calls only the standard library.
	r.do(dap.StepIn)
	if len(r.now.Frames) == 0 || !strings.Contains(r.now.Frames[0].Name, "total") {
		r.fatalf("want to have stayed in total")
	}
	r.do(dap.StepOut)
	if len(r.now.Frames) == 0 || strings.Contains(r.now.Frames[0].Name, "total") {
		r.fatalf("want to have left total")
	}
	r.do(dap.Continue).wantExit(3).wantOutput("answer 106 héllo")
	if missed := r.now.NeverHit; len(missed) != 2 || missed[0].Line != p.marks["fail"].line ||
		!strings.Contains(missed[1].Message, "the file has only") {
		r.fatalf("want @fail and line 9000 as never hit")
	}
}

func (s subject) conditionsAndFailure(t *testing.T) {
	p, spec := s.in(t, "fail")
	add, after := p.marks["add"], p.marks["after"]
	spec.Breakpoints[add.path] = []dap.Breakpoint{
		{Line: add.line, HitCount: 2},
		{Line: after.line, LogMessage: "sum={result}"},
	}
	r := p.launch(spec).wantStop("breakpoint", "add").wantLocal("item", "2")
	check(t, r.SetBreakpoints(t.Context(), add.path, []dap.Breakpoint{{Line: after.line, Condition: "result > 3"}}))
	r.do(dap.Continue).wantStop("breakpoint", "after").wantLocal("result", "6")
	r.wantOutput(fmt.Sprintf("[%s:%d] sum=1\n", p.root.Rel(after.path), after.line))

	r.do(dap.Continue).wantStop("", "fail").wantLocal("reason", "7")
	if r.now.Exception == nil {
		r.fatalf("want an exception")
	}
	if s.spec.Adapter.FailureOutput != "" && r.now.Exception.Message != "planted 7" {
		r.fatalf("want the panic's message")
	}
	r.wantValue("reason + answer", "13")
	for range 3 { // a signal may be reported again as it is delivered
		if r.now.State == dap.Stopped {
			r.do(dap.Continue)
		}
	}
	if r.now.State != dap.Terminated || r.now.ExitCode != nil && *r.now.ExitCode == 0 {
		r.fatalf("want the program to have failed")
	}
}

// portHolder is a child of the debuggee that has left its process group.
type portHolder struct {
	t        *testing.T
	listener net.Listener
	report   net.Conn
	pid      int
	address  string
}

func expectPortHolder(t *testing.T, spec *dap.Spec) *portHolder {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	self, _ := os.Executable()
	spec.Variables["HELPER"] = fmt.Sprintf("'%s' hold-port %s &", self, listener.Addr())
	return &portHolder{t: t, listener: listener}
}

func (h *portHolder) await() {
	h.t.Helper()
	check(h.t, h.listener.(*net.TCPListener).SetDeadline(time.Now().Add(patience)))
	var err error
	h.report, err = h.listener.Accept()
	check(h.t, err)
	_, err = fmt.Fscanln(h.report, &h.pid, &h.address)
	check(h.t, err)
}

// wantGone waits for the holder's connection to close, which only its death does.
func (h *portHolder) wantGone() {
	h.t.Helper()
	check(h.t, h.report.SetDeadline(time.Now().Add(patience/2)))
	_, err := io.ReadAll(h.report)
	check(h.t, err)
}

// An endless loop can be paused, once, and ending a running
// program ends a child that has left its group and holds a port.
func (s subject) pauseAndCleanUp(t *testing.T) {
	p, spec := s.in(t, "spin")
	holder := expectPortHolder(t, &spec)
	spec.StopOnEntry = true
	r := p.launch(spec)
	if r.now.State != dap.Stopped || r.now.Stop.Reason != "entry" {
		r.fatalf("want a stop on entry")
	}
	check(t, r.Resume(t.Context(), dap.Continue, r.now.Generation, 0))
	holder.await()
	r.Wait(t.Context(), time.Millisecond)
	if r.State() != dap.Running {
		r.settle().fatalf("want it running")
	}
	check(t, r.Pause(t.Context(), 0))
	r.settle()
	if r.now.State != dap.Stopped || r.now.Stop.Reason != "pause" || r.now.Exception != nil {
		r.fatalf("want it paused")
	}
	wantProblem(t, r.Pause(t.Context(), 0), dap.WrongState, "already stopped")
	check(t, r.Resume(t.Context(), dap.Continue, r.now.Generation, 0))

	r.Close("stopped on request")
	if proc.Alive(holder.pid) {
		t.Fatalf("the child, %d, outlived its session", holder.pid)
	}
	r.settle()
	if r.now.State != dap.Terminated || r.now.Reason != "stopped on request" {
		r.fatalf("want it terminated")
	}
}

// gdb switches such a breakpoint off, and sends no word of it.
func TestAConditionThatMeansNothingIsNotCalledFalse(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- main.c --\nint main(void) {\n  int total = 1;\n  return total - 1; // @stop\n}\n")
	p.shell("cc -g -o program main.c")
	spec := p.specFor(catalog.AdaptersOf("c")[:1], "program", "stop")
	spec.Breakpoints[p.path("main.c")][0].Condition = "totl == 1"
	r := p.launch(spec).wantExit(0)
	if len(r.now.NeverHit) != 1 || strings.Contains(r.now.NeverHit[0].Message, "never true") {
		r.fatalf("want the condition blamed")
	}
}
