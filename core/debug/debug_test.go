package debug_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/debug"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
)

type object = map[string]any

const sample = `
-- main.js --
class Cart {
  total(items) {
    // a comment is no place to stop
    var sum = 0;
    for (const item of items) sum += item;
    return sum;
  }
}
const double = (n) => {
  return n * 2;
};
console.log("pid", process.pid, process.argv.slice(2).join("+"));
double(new Cart().total([1, 2]));
-- secret.js --
const token = process.env.TOKEN, holder = { text: "x".repeat(42) + token + "y".repeat(100) };
const long = "z".repeat(230) + token, longer = "z".repeat(3990) + token;
process.stdout.write(token.slice(0, 9));
debugger;
process.stdout.write(token.slice(9) + "\n" + token + ".".repeat(32760));
throw new Error("bad " + token);
-- shop/cart.py --
import functools

class Cart:
    @functools.cache
    def total(
        self, count,
    ):
        """The docstring is no place to stop."""
        return count

def total():
    return 0

Cart().total(3)
-- crate/Cargo.toml --
[package]
name = "shop"
version = "0.1.0"
edition = "2021"
-- crate/src/lib.rs --
#[test]
fn passes() {}
#[test]
fn fails() {
    let (costs, first) = (vec![2, 3], Some(2));
    assert_eq!(costs.last().copied(), first);
}
-- other/.git/HEAD --
-- other/main.js --
debugger;
`

// bed is a project, a host, and one context that calls tools as a model would.
type bed struct {
	t    *testing.T
	dir  string
	host *session.Host
	*session.Context
}

func newBed(t *testing.T, settings object, grants ...access.Kind) *bed {
	t.Parallel()
	project := testbed.NewProject(t, sample)
	b := &bed{t: t, dir: project.Dir, host: project.Host}
	return b.open("first", settings, grants...)
}

func (b bed) open(owner string, settings object, grants ...access.Kind) *bed {
	var err error
	b.Context, err = b.host.Open(session.Spec{Root: b.dir, Owner: owner, Config: settings, MayInstall: true})
	b.check(err)
	for _, kind := range grants {
		b.grant(kind, true)
	}
	return &b
}

func (b *bed) grant(kind access.Kind, enabled bool) {
	review, err := b.Review()
	b.check(err)
	b.check(b.Grant(kind, review.Fingerprint, enabled))
}

func (b *bed) check(err error) {
	b.t.Helper()
	testbed.Must(b.t, err)
}

func (b *bed) call(tool string, arguments object) core.Reply {
	if tool == "debug_launch" || tool == "debug_control" {
		arguments = maps.Clone(arguments)
		arguments["wait_seconds"] = 120
	}
	return core.Call(b.t.Context(), b.Context, tool, core.Encode(arguments))
}

func (b *bed) summary(tool string, arguments object) debug.Summary {
	b.t.Helper()
	reply := b.call(tool, arguments)
	summary, ok := reply.Result.(debug.Summary)
	if !ok {
		b.t.Fatalf("%s %v: %s", tool, arguments, reply.Text())
	}
	return summary
}

func at(s debug.Summary, more object) object {
	arguments := object{"session_id": s.SessionID, "stop_generation": s.Generation}
	maps.Copy(arguments, more)
	return arguments
}

func (b *bed) wantFailure(tool string, arguments object, code model.Code, text string) {
	b.t.Helper()
	testbed.WantFailure(b.t, b.call(tool, arguments), code, text)
}

func (b *bed) wantStop(s debug.Summary, place string) debug.Summary {
	b.t.Helper()
	if s.Location == nil || fmt.Sprintf("%s:%d", s.Location.Path, s.Location.Line) != place {
		b.t.Fatalf("want a stop at %s: %s\n%+v", place, s.Text(), s.Breakpoints)
	}
	return s
}

func (b *bed) pidIn(s debug.Summary) (pid int) {
	b.t.Helper()
	_, err := fmt.Sscanf(s.Output, "pid %d", &pid)
	b.check(err)
	return pid
}

var (
	named = object{"debug_targets": object{
		"app":    object{"type": "node", "program": "main.js", "args": []string{"a"}, "extra_args": true},
		"secret": object{"type": "node", "program": "secret.js", "env_secrets": object{"TOKEN": "api_token"}},
		"gone":   object{"type": "node", "program": "gone.js"},
		"out":    object{"type": "node", "program": "/bin/sh"},
		"other":  object{"type": "node", "program": "other/main.js"},
	}}
	anyProgram = object{"debug_any_program": true}
	atSum      = object{"target": "app", "breakpoints": []object{{"path": "main.js", "lines": []int{4}}}}
)

func TestTheContractsLoop(t *testing.T) {
	b := newBed(t, named, access.Debug, access.Semantic)
	s := b.summary(
		"debug_launch",
		object{"target": "app", "args": []string{"b"}, "breakpoints": []object{{"path": "main.js", "lines": []int{3}}}},
	)
	want := fmt.Sprintf(`stopped (breakpoint) at main.js:4 in total (session_id %s, stop_generation 1)
    1 class Cart {
    2   total(items) {
    3     // a comment is no place to stop
>   4     var sum = 0;
    5     for (const item of items) sum += item;
    6     return sum;
locals ([N] is a variables_reference):
  items [4] = [1, 2]
  sum = undefined
  this [5] = Cart {}
called from ([N] is a frame_id):
  <module> [3] main.js:13
breakpoints:
  main.js:3 moved to line 4: line 3 has no code to stop at
new output:
  | pid %d a+b`, s.SessionID, b.pidIn(s))
	if s.Text() != want {
		t.Errorf("the summary reads\n%s\nwant\n%s", s.Text(), want)
	}

	var stack struct {
		StackFrames []struct {
			ID     int
			Source struct{ Path string }
		}
	}
	b.check(json.Unmarshal(b.call("debug_inspect", at(s, object{"action": "stack"})).JSON(), &stack))
	main := filepath.Join(b.Root.String(), "main.js")
	if stack.StackFrames[0].Source.Path != main || !s.Breakpoints[main][0].Verified {
		t.Errorf("want absolute paths: %+v, %+v", stack, s.Breakpoints)
	}
	scopes := b.call("debug_inspect", at(s, object{"action": "scopes", "frame_id": stack.StackFrames[0].ID})).Result.(debug.Scopes)
	locals := at(s, object{"action": "variables", "variables_reference": scopes.Scopes[0].Reference})
	if text := b.call("debug_inspect", locals).Text(); !strings.Contains(text, "= [1, 2]") {
		t.Errorf("the variables are %s", text)
	}

	// Adding a breakpoint keeps the file's others.
	if s := b.summary(
		"debug_control",
		at(s, object{"action": "breakpoints", "symbol": "double"}),
	); len(
		s.Breakpoints[main],
	) != 2 {
		t.Errorf("want both breakpoints: %s", s.Text())
	}
	b.wantFailure(
		"debug_control",
		object{"action": "next", "session_id": s.SessionID},
		model.InvalidArgument,
		"stop_generation is missing",
	)
	next := b.wantStop(b.summary("debug_control", at(s, object{"action": "run_to", "line": 6})), "main.js:6")
	if !strings.Contains(next.Text(), "sum = 3  <- was undefined") || next.Output != "" {
		t.Errorf("want the change, and no output twice: %s", next.Text())
	}
	b.wantFailure("debug_inspect", locals, model.Stale, "stop_generation is now 2")
	if status := b.call("code_inspect", object{"action": "status"}).Result.(core.Status); len(status.Debuggers) != 1 ||
		!strings.Contains(status.Text(), "main.js:6") {
		t.Errorf("the status is %s", status.Text())
	}

	// A restart finds a function again after an edit, and revives no handle.
	content, err := os.ReadFile(main)
	b.check(err)
	b.check(os.WriteFile(main, []byte(strings.Replace(string(content), "const double", "\n\nconst double", 1)), 0o600))
	b.check(os.Chtimes(main, time.Time{}, time.Now()))
	if text := b.summary(
		"debug_inspect",
		at(next, object{"action": "status"}),
	).Text(); !strings.Contains(
		text,
		"has changed since the launch",
	) {
		t.Errorf("want a warning: %s", text)
	}
	again := b.wantStop(b.summary("debug_control", at(next, object{"action": "restart"})), "main.js:4")
	if again.SessionID != s.SessionID || again.Generation != 3 || proc.Alive(b.pidIn(s)) {
		t.Errorf("after the restart: %s", again.Text())
	}
	last := b.wantStop(b.summary("debug_control", at(again, object{"action": "continue"})), "main.js:12")
	if text := b.summary(
		"debug_control",
		at(last, object{"action": "continue"}),
	).Text(); text != "exited with code 0 (session_id "+s.SessionID+")" {
		t.Errorf("the end reads %s", text)
	}
}

func TestBadLaunchesStartNothing(t *testing.T) {
	b := newBed(t, named)
	b.wantFailure("debug_launch", atSum, model.NotGranted, "debug")
	b.grant(access.Debug, true)
	breakAt := func(places object) object { return object{"target": "app", "breakpoints": []object{places}} }
	for _, test := range []struct {
		arguments object
		code      model.Code
		text      string
	}{
		{object{"target": "nope"}, model.NotFound, "app, gone, other, out, secret"},
		{object{"target": "gone"}, model.NotFound, "the program gone.js does not exist"},
		{object{"target": "out"}, model.OutsideRoot, "/bin/sh"},
		{object{"target": "secret"}, model.NotFound, "the secret API_TOKEN"},
		{object{"target": "other", "args": []string{"x"}}, model.InvalidArgument, "extra_args"},
		{object{"target": "app", "env": object{"NODE_OPTIONS": "-r ./x"}}, model.InvalidArgument, "its own program"},
		{object{"program": "main.js"}, model.NotGranted, "debug_any_program"},
		{object{"command": []string{"node", "main.js"}}, model.NotGranted, "debug_any_program"},
		{breakAt(object{"path": "main.js", "lines": []int{4}, "condition": "1"}), model.NotGranted, "evaluate"},
		{breakAt(object{"path": "main.js", "lines": []int{4}, "log_message": "{1}"}), model.NotGranted, "evaluate"},
		{breakAt(object{"path": "absent.js", "lines": []int{4}}), model.NotFound, "absent.js"},
		{breakAt(object{"path": "/etc/hostname", "lines": []int{1}}), model.OutsideRoot, "outside"},
		{breakAt(object{"path": "main.js", "lines": []int{0}}), model.InvalidArgument, "from 1"},
		{breakAt(object{"symbol": "total"}), model.InvalidArgument, "3 functions are named total"},
		{breakAt(object{"symbol": "Cart"}), model.NotFound, "no function named Cart"},
	} {
		b.wantFailure("debug_launch", test.arguments, test.code, test.text)
	}
	b.wantFailure("debug_inspect", object{"action": "status", "session_id": debug.Latest},
		model.NotFound, "no debug session")

	b = b.open("second", anyProgram, access.Debug)
	b.wantFailure(
		"debug_launch",
		object{"command": []string{"attach", "4242"}},
		model.Unsupported,
		"attaching to a running process is not offered",
	)
	b.wantFailure(
		"debug_launch",
		object{"type": "chrome", "program": "main.js"},
		model.Unsupported,
		"Browsers and running processes",
	)
	b.wantFailure(
		"debug_launch",
		object{"command": []string{"python2.1", "shop/cart.py"}},
		model.RuntimeMissing,
		"python2.1",
	)
	b.wantFailure("debug_launch", object{"program": "main.js", "cwd": ".."}, model.OutsideRoot, "folder")
}

func TestWhatIsNotOfferedSaysWhatToDo(t *testing.T) {
	b := newBed(t, named)
	b.grant(access.Debug, true)
	b.wantFailure(
		"debug_control",
		object{"action": "attach"},
		model.Unsupported,
		"start the same command under the debugger",
	)
	b.wantFailure("debug_launch", object{"request": "attach", "type": "python"}, model.Unsupported, "attaching")
	b.wantFailure("debug_launch", object{"processId": 4242}, model.Unsupported, "attaching")
	b.wantFailure("debug_inspect", object{"action": "read_memory"}, model.Unsupported, "action variables")
	b.wantFailure(
		"debug_inspect",
		object{"action": "evaluate", "expression": "1"},
		model.InvalidArgument,
		"call debug_evaluate",
	)
	b.wantFailure("debug_control", object{"action": "jump"}, model.InvalidArgument, "must be one of")
}

func TestOwnershipAndSlots(t *testing.T) {
	b := newBed(t, named, access.Debug)
	s := b.summary("debug_launch", atSum)
	b.wantFailure("debug_launch", atSum, model.Busy, s.SessionID)
	b.wantFailure("debug_evaluate", at(s, object{"expression": "1"}), model.NotGranted, "evaluate")
	b.wantStop(b.summary("debug_launch", object{"target": "other"}), "other/main.js:1") // another checkout

	stranger := b.open("second", named)
	stranger.wantFailure("debug_control", at(s, object{"action": "stop"}), model.NotFound, "no debug session")
	stranger.grant(access.Evaluate, true)
	stranger.wantFailure(
		"debug_inspect",
		at(s, object{"action": "variables", "variables_reference": 1}),
		model.NotFound,
		"no debug session",
	)
	stranger.wantFailure(
		"debug_inspect",
		object{"action": "output", "session_id": debug.Latest},
		model.NotFound,
		"no debug session",
	)
	stranger.wantFailure("debug_evaluate", at(s, object{"expression": "1"}), model.NotFound, "no debug session")
	stranger.wantFailure("debug_launch", object{"target": "app", "replace": true}, model.Busy, "another caller")

	second := b.summary("debug_launch", object{"target": "app", "replace": true, "breakpoints": atSum["breakpoints"]})
	old := b.summary("debug_inspect", at(s, object{"action": "status"}))
	if old.State != dap.Terminated || proc.Alive(b.pidIn(s)) {
		t.Errorf("the first session: %s", old.Text())
	}
	b.grant(access.Evaluate, true)
	second = b.summary("debug_inspect", at(second, object{"action": "status"}))
	if got := b.call(
		"debug_evaluate",
		at(second, object{"name": "items", "value": "[5]"}),
	).Text(); !strings.HasPrefix(
		got,
		"[5]",
	) {
		t.Errorf("setting gave %s", got)
	}
	pid := b.call("debug_evaluate", at(second, object{"expression": "process.pid"})).Text()
	b.grant(access.Debug, false)
	if proc.Alive(b.pidIn(debug.Summary{Output: "pid " + pid})) {
		t.Error("the program outlived its grant")
	}
}

func TestIdleSessionEndsThoughPolled(t *testing.T) {
	b := newBed(t, named)
	b.host.Faults.Idle = 200 * time.Millisecond
	b.grant(access.Debug, true)
	s := b.summary("debug_launch", atSum)
	pid := b.pidIn(s)
	for deadline := time.Now().Add(time.Minute); !s.State.Ended() && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		s = b.summary("debug_inspect", at(s, object{"action": "status"}))
	}
	if !strings.Contains(s.Reason, "left unused") || proc.Alive(pid) {
		t.Errorf("want it ended: %s", s.Text())
	}
}

// The secret is split across writes, across each limit on a length, and by the inspector's abbreviation.
func TestSecretsAreMaskedBeforeAnyCut(t *testing.T) {
	const token = "Q7W8E9R0T1Y2U3I4O5P6"
	b := newBed(t, named, access.Debug)
	b.Secrets.Set(map[string]string{"API_TOKEN": token})
	var replies []core.Reply
	note := func(tool string, arguments object) core.Reply {
		replies = append(replies, b.call(tool, arguments))
		return replies[len(replies)-1]
	}
	s := note("debug_launch", object{"target": "secret"}).Result.(debug.Summary)
	if !slices.ContainsFunc(s.Locals, func(local dap.Local) bool { return local.Value == `"§§secret(API_TOKEN)"` }) {
		t.Errorf("want the program to have the secret: %s", s.Text())
	}
	note("debug_inspect", at(s, object{"action": "variables"}))
	note("debug_inspect", at(s, object{"action": "output"}))
	s = note("debug_control", at(s, object{"action": "continue"})).Result.(debug.Summary)
	note("debug_inspect", at(s, object{"action": "output"}))
	note("debug_control", at(s, object{"action": "continue"}))
	for _, reply := range replies {
		for i := range len(token) - 3 {
			if shown := string(reply.JSON()) + reply.Text(); reply.Failed() || strings.Contains(shown, token[i:i+4]) {
				t.Fatalf("%q shows in %.3000s", token[i:i+4], shown)
			}
		}
	}
}

func TestPythonByCommandAndName(t *testing.T) {
	b := newBed(t, anyProgram, access.Debug)
	s := b.summary("debug_launch", object{
		"command": []string{
			"python",
			"cart.py",
		},
		"cwd": "shop",
		"breakpoints": []object{
			{"path": "shop/cart.py", "symbol": "Cart.total"}, {"symbol": "shop.cart.Cart.total"},
			{"symbol": "shop/cart.py::Cart::total"}, {"symbol": "shop/cart.py:9"},
		},
	})
	b.wantStop(s, "shop/cart.py:9")

	// The same debugger, as an adapter from the config.
	debugpy, err := b.Tool(t.Context(), "debugpy")
	b.check(err)
	b.Close()
	b = b.open("second", object{
		"adapters": object{
			"mine": object{
				"command":          []string{s.Runtime, debugpy + "/debugpy/adapter"},
				"launch_arguments": object{"justMyCode": true},
			},
		},
		"debug_targets": object{"cart": object{"type": "mine", "program": "shop/cart.py"}},
	}, access.Debug)
	b.wantStop(
		b.summary(
			"debug_launch",
			object{"target": "cart", "breakpoints": []object{{"path": "shop/cart.py", "lines": []int{9}}}},
		),
		"shop/cart.py:9",
	)
}

func TestBreakpointByNameTellsOfFilesThatCannotBeRead(t *testing.T) {
	b := newBed(t, named, access.Debug)
	b.check(
		os.WriteFile(filepath.Join(b.dir, "old.js"), []byte("function double() {}\nfunction lost() {} // \xe9\n"), 0o600),
	)
	breakAt := func(symbol string) object {
		return object{"target": "app", "breakpoints": []object{{"symbol": symbol}}}
	}
	b.wantFailure("debug_launch", breakAt("lost"), model.NotFound, "old.js")
	testbed.WantText(
		t,
		b.wantStop(b.summary("debug_launch", breakAt("/double")), "main.js:10").Text(),
		"note: not searched",
		"old.js",
	)
}

func TestCargoTestStopsWhereATestFailed(t *testing.T) {
	if _, err := exec.LookPath(
		"cargo",
	); os.Getenv("CI") != "true" &&
		(err != nil || os.Getenv("CODEINTEL_TEST_DEBUGGERS") == "") {
		t.Skip("cargo or a debugger for Rust is missing")
	}
	b := newBed(t, anyProgram, access.Debug)
	s := b.wantStop(
		b.summary("debug_launch", object{"command": []string{"cargo", "test", "--offline", "fails"}, "cwd": "crate"}),
		"crate/src/lib.rs:6",
	)
	testbed.WantText(t, s.Text(), "Vec(size=2) {2, 3}")
	testbed.WantText(
		t,
		b.summary("debug_control", at(s, object{"action": "continue"})).Text(),
		"exited with code 101",
		"1 filtered out",
	)
}
