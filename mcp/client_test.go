package mcp_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/core/intel"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

type object = testbed.Object

var binaryDir string

var program = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "codeintel")
	out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "codeintel/cmd/codeintel").CombinedOutput()
	if err != nil {
		return "", errors.New(string(out))
	}
	return path, nil
})

func TestMain(m *testing.M) {
	binaryDir, _ = os.MkdirTemp("", "codeintel-test")
	code := m.Run()
	_ = os.RemoveAll(binaryDir)
	os.Exit(code)
}

const shop = `
-- shop/store.py --
class Store:
    def save(self, order: int) -> None:
        raise NotImplementedError


class DiskStore(Store):
    def save(self, order: int) -> None:
        """Persist the purchase durably."""
-- shop/checkout.py --
from shop.store import DiskStore


def place_order(order: int) -> None:
    DiskStore().save(order)


broken: int = "text"
-- tests/test_checkout.py --
from shop.checkout import place_order


def test_order():
    place_order(1)
`

// user has a project, a home folder and state of their own, and no network.
type user struct {
	*testbed.Project
	t   *testing.T
	env root.Env
}

func newUser(t *testing.T, archive string, variables ...string) *user {
	p := &testbed.Project{T: t, Dir: testbed.Dir(t)}
	p.Lay(archive)
	env := testbed.Env(t).Without("XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR")
	env = append(env, "HOME="+testbed.Dir(t), "CODEINTEL_OFFLINE=1", "LAZY_INTEL_TIMEOUT_MS=120000")
	u := &user{Project: p, t: t, env: append(env, variables...)}
	t.Cleanup(func() { u.run(0, "stop") })
	return u
}

func (u *user) command(args ...string) *exec.Cmd {
	path, err := program()
	testbed.Must(u.t, err)
	command := exec.Command(path, args...)
	command.Dir, command.Env = u.Dir, u.env
	return command
}

// run checks a command's exit status, and that its output holds each of wanted.
func (u *user) run(status int, line string, wanted ...string) string {
	u.t.Helper()
	command := u.command(strings.Fields(line)...)
	out, _ := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		u.t.Fatalf("%s: %v, want status %d\n%s", line, command.ProcessState, status, out)
	}
	contains(u.t, string(out), wanted...)
	return string(out)
}

func (u *user) git(args ...string) {
	command := exec.Command("git",
		append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env = u.Dir, u.env
	if out, err := command.CombinedOutput(); err != nil {
		u.t.Fatalf("git %v: %s", args, out)
	}
}

// contains checks for each of wanted, in order.
func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for rest := text; len(wanted) > 0; wanted = wanted[1:] {
		var found bool
		_, rest, found = strings.Cut(rest, wanted[0])
		if !found {
			t.Fatalf("no %q where it belongs in:\n%s", wanted[0], text)
		}
	}
}

// client is the official SDK's, on a server process.
type client struct {
	*sdk.ClientSession
	t      *testing.T
	server *exec.Cmd
}

// connect is a session of OMP's.
func (u *user) connect(args ...string) client {
	return u.connectAs(newClient("omp-coding-agent", nil), ompProtocol, args...)
}

const ompProtocol = "2025-11-25"

func newClient(name string, options *sdk.ClientOptions) *sdk.Client {
	return sdk.NewClient(&sdk.Implementation{Name: name, Version: "1"}, options)
}

func (u *user) connectAs(as *sdk.Client, protocol string, args ...string) client {
	transport := &sdk.CommandTransport{Command: u.command(append([]string{"serve"}, args...)...)}
	session, err := as.Connect(u.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: protocol})
	testbed.Must(u.t, err)
	u.t.Cleanup(func() { _ = session.Close() })
	return client{session, u.t, transport.Command}
}

type answer struct {
	intel.Summary
	text    string
	isError bool
}

func (c client) try(arguments object) (a answer, err error) {
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: "code_intel", Arguments: arguments})
	if err != nil {
		return a, err
	}
	structured, _ := json.Marshal(result.StructuredContent)
	a.text, a.isError = result.Content[0].(*sdk.TextContent).Text, result.IsError
	return a, json.Unmarshal(structured, &a.Summary)
}

// ask checks that a call succeeds, with each of wanted in its text.
func (c client) ask(arguments object, wanted ...string) answer {
	c.t.Helper()
	a, err := c.try(arguments)
	if err != nil || a.isError {
		c.t.Fatalf("%v: %v\n%s", arguments, err, a.text)
	}
	contains(c.t, a.text, wanted...)
	return a
}

// fails checks that a call is answered as an error.
func (c client) fails(arguments object, wanted ...string) answer {
	c.t.Helper()
	a, err := c.try(arguments)
	if err != nil || !a.isError {
		c.t.Fatalf("%v did not fail: %v\n%s", arguments, err, a.text)
	}
	contains(c.t, a.text, wanted...)
	return a
}

// refuses checks that a call gets JSON-RPC error -32000.
func (c client) refuses(arguments object, wanted string) {
	c.t.Helper()
	_, err := c.try(arguments)
	var wire *jsonrpc.Error
	if !errors.As(err, &wire) || wire.Code != -32000 || !strings.Contains(wire.Message, wanted) {
		c.t.Fatalf("%v: got %v, want a refusal with %q", arguments, err, wanted)
	}
}

// tool checks that any tool succeeds, with each of wanted in its text.
func (c client) tool(name string, arguments object, wanted ...string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	testbed.Must(c.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		c.t.Fatalf("%s %v: %s", name, arguments, text)
	}
	contains(c.t, text, wanted...)
	return text
}

// status is the text of a status call, without its white space.
func (c client) status(arguments object) string {
	c.t.Helper()
	arguments["operation"] = "status"
	var compact strings.Builder
	for line := range strings.Lines(c.ask(arguments).text) {
		compact.WriteString(strings.Replace(strings.TrimSpace(line), `": `, `":`, 1))
	}
	return compact.String()
}
