package mcp_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/index/store"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
)

var editID = regexp.MustCompile(`\be[0-9a-f]{10}\b`).FindString

// with is the same user in another environment.
func (u *user) with(variables ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, variables)
	return &other
}

// sidecar is the id of the background process.
func (u *user) sidecar() int {
	u.t.Helper()
	content, err := os.ReadFile(filepath.Join(u.env.Get("CODEINTEL_HOME"), "run/sidecar.json"))
	testbed.Must(u.t, err)
	var card struct{ Pid int }
	testbed.Must(u.t, json.Unmarshal(content, &card))
	return card.Pid
}

// running lists the sidecar's descendants whose command line holds a word.
func (u *user) running(word string) []int {
	return slices.DeleteFunc(proc.Descendants(u.sidecar()), func(pid int) bool {
		line, _ := exec.Command("ps", "-ww", "-o", "args=", "-p", strconv.Itoa(pid)).Output() // it may have ended
		return !strings.Contains(string(line), word)
	})
}

func awaitGone(t *testing.T, what string, pids ...int) {
	t.Helper()
	if len(pids) == 0 {
		t.Fatalf("%s never ran", what)
	}
	testbed.Eventually(t, what+" is gone", func() bool { return !slices.ContainsFunc(pids, proc.Alive) })
}

// toolFails checks that any tool is answered as an error.
func (c client) toolFails(name string, arguments object, wanted ...string) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	testbed.Must(c.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if !result.IsError {
		c.t.Fatalf("%s %v did not fail: %s", name, arguments, text)
	}
	contains(c.t, text, wanted...)
}

const pyright = "langserver.index.js"

func TestClientsAndTheShellShareOneServerAndUndoEachOthersEdits(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- a.py --\ndef area() -> None: ...\n\n\narea()\n")
	first := u.connect("--tools", "all")
	longerPath := "PATH=" + u.env.Get("PATH") + ":" + testbed.Dir(t)
	second := u.with(longerPath, "LAZY_INTEL_SERENA_MAX_CLIENTS=1").connect("--tools", "code_apply")
	check := object{"operation": "diagnostics", "relativePath": "a.py"}
	first.ask(check, "clean")
	server := u.running(pyright)
	second.ask(check, "clean")
	u.run(0, "check a.py")
	if now := u.running(pyright); len(now) == 0 || !slices.Equal(now, server) {
		t.Fatalf("Pyright ran as %v for one client, and as %v for two and the shell", server, now)
	}

	id := editID(first.tool("code_propose", object{"action": "rename", "symbol": "area", "new_name": "size"}))
	second.toolFails("code_apply", object{"proposal_id": id}, "not_found")
	first.tool("code_apply", object{"proposal_id": id}, "applied")
	u.run(0, "undo "+id, "undone")
	id = editID(u.run(0, "rename area extent --apply"))
	second.tool("code_apply", object{"proposal_id": id, "undo": true}, "undone")
	contains(t, u.Read("a.py"), "def area")

	testbed.Must(t, first.Close())
	testbed.Must(t, second.Close())
	if !proc.Alive(server[0]) {
		t.Error("the shell did not keep its server warm")
	}
}

func TestEachClientKeepsItsEnvironmentAndItsServersEndWithIt(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- a.py --\nimport only_here\n-- private/b.txt --\nbeta\n")
	environment, elsewhere := testbed.Dir(t), testbed.Dir(t)
	testbed.Must(t, exec.Command("python3", "-m", "venv", "--without-pip", environment).Run())
	packages, _ := filepath.Glob(environment + "/lib/*/site-packages")
	testbed.Must(t, os.WriteFile(packages[0]+"/only_here.py", nil, 0o600))
	first := u.with("VIRTUAL_ENV="+environment, "LAZY_INTEL_DENY_ROOTS=private",
		"LAZY_INTEL_ALLOWED_ROOTS="+elsewhere, "LAZY_INTEL_EMBEDDING=none").connect()
	check := object{"operation": "diagnostics", "relativePath": "a.py"}
	first.ask(check, "clean")
	server := u.running(pyright)
	first.refuses(object{"query": "beta", "root": "private"}, "denied")
	contains(t, first.status(object{"root": elsewhere}), `"embedding":"none"`)

	second := u.connect()
	second.ask(check, "only_here")
	second.ask(object{"query": "beta", "root": "private"}, "b.txt")
	second.refuses(object{"query": "beta", "root": elsewhere}, "outside the allowed roots")
	contains(t, second.status(object{"root": "private"}), `"embedding":"minishlab/`)
	first.ask(check, "clean")

	sidecar := u.sidecar()
	testbed.Must(t, first.Close())
	awaitGone(t, "the first client's server", server...)
	second.ask(check, "only_here")
	rest := proc.Descendants(sidecar)
	testbed.Must(t, second.Close())
	awaitGone(t, "the sidecar", append(rest, sidecar)...)
}

func TestAHookHoldsItsAgentToAnEditMadeOverMCP(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- a.py --\ndef area() -> int:\n    return 1\n")
	hook := func(kind string) string {
		command := u.command("hook", kind)
		command.Stdin = strings.NewReader(`{"session_id": "one", "cwd": ` + strconv.Quote(u.Dir) + `}`)
		output, err := command.Output()
		testbed.Must(t, err)
		return string(output)
	}
	hook("start")
	c := u.connect("--tools", "code_propose,code_apply")
	wrong := object{"action": "replace_body", "symbol": "area", "text": "def area() -> int:\n    return 'one'\n"}
	c.tool("code_apply", object{"proposal_id": editID(c.tool("code_propose", wrong)), "accept_risks": true}, "applied")
	testbed.Eventually(t, "the stop is blocked", func() bool { return strings.Contains(hook("stop"), `"block"`) })
}

func TestADebuggeeEndsWithItsKilledClientAndTheSidecarGoesOn(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- paused.js --\nconst purchase = 1\ndebugger\n")
	first := u.connect("--tools", "debug_launch")
	first.tool("debug_launch", object{"command": []string{"node", "paused.js"}, "wait_seconds": 120}, "paused.js:2")
	sidecar, debuggee := u.sidecar(), u.running("paused.js")
	if slices.Contains(proc.Descendants(first.server.Process.Pid), sidecar) {
		t.Error("a client that ends its server's descendants would end the sidecar")
	}
	second := u.connect()
	second.ask(object{"query": "purchase"}, "paused.js")
	testbed.Must(t, first.server.Process.Kill())
	awaitGone(t, "the debuggee", debuggee...)
	second.ask(object{"query": "purchase"}, "paused.js")
	if u.sidecar() != sidecar {
		t.Error("the sidecar ended with the client that started it")
	}
}

func TestACallOutlivesItsSidecar(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	dir := store.Folder(u.env.Get("CODEINTEL_HOME"), u.Dir)
	steps := make(chan string, 1000)
	c := u.connectAs(newClient("any", &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			steps <- r.Params.Message
		},
	}), ompProtocol, "--tools", "code_inspect")
	c.tool("code_inspect", object{"action": "status"})
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		u.run(0, "stop")
		testbed.Must(t, os.RemoveAll(dir))
		testbed.Must(t, os.MkdirAll(dir, 0o700))
		release, _, err := store.Claim(dir, u.Dir) // which holds the search up
		testbed.Must(t, err)
		go func() {
			defer release()
			for !strings.Contains(<-steps, "waiting for the index") {
			}
			_ = syscall.Kill(u.sidecar(), signal)
			for !strings.Contains(<-steps, "asking a new one") {
			}
		}()
		search := &sdk.CallToolParams{Name: "code_intel", Arguments: object{"query": "order"}}
		search.SetProgressToken("search")
		result, err := c.CallTool(t.Context(), search)
		testbed.Must(t, err)
		contains(t, result.Content[0].(*sdk.TextContent).Text, "shop/checkout.py")
		c.tool("code_inspect", object{"action": "status"}, "index: ready")
		for len(steps) > 0 {
			<-steps
		}
	}
}

func TestACallThatRunsAProgramIsNotRepeated(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- a.js --\nrequire('fs').appendFileSync('runs', 'x')\nsetInterval(() => {}, 1000)\n")
	c := u.connect("--tools", "debug_launch")
	go func() {
		testbed.Eventually(t, "the program runs", func() bool {
			runs, _ := os.ReadFile(u.Path("runs"))
			return len(runs) > 0
		})
		_ = syscall.Kill(u.sidecar(), syscall.SIGKILL)
	}()
	c.toolFails("debug_launch", object{"command": []string{"node", "a.js"}, "wait_seconds": 120}, "may or may not")
	c.ask(object{"query": "appendFileSync"}, "a.js")
	if runs := u.Read("runs"); runs != "x" {
		t.Errorf("it ran %d times", len(runs))
	}
}

func TestAServerWorksWhereNoSidecarCanStart(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	testbed.Must(t, os.MkdirAll(filepath.Join(u.env.Get("CODEINTEL_HOME"), "run/sidecar.log"), 0o700))
	u.connect().ask(object{"query": "purchase"}, "shop/store.py")
}
