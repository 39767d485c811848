package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/index/store"
	"codeintel/internal/testbed"
)

// wire is a server process that is spoken to line by line.
type wire struct {
	*exec.Cmd
	t    *testing.T
	in   io.WriteCloser
	out  *bufio.Reader
	logs strings.Builder
}

func (u *user) start() *wire {
	w := &wire{Cmd: u.command("mcp"), t: u.t}
	w.Stderr = &w.logs
	w.in, _ = w.StdinPipe()
	out, _ := w.StdoutPipe()
	testbed.Must(u.t, out.(*os.File).SetReadDeadline(time.Now().Add(testbed.Patience)))
	w.out = bufio.NewReader(out)
	testbed.Must(u.t, w.Start())
	u.t.Cleanup(func() {
		_ = w.in.Close()
		_ = w.Wait()
	})
	return w
}

// exchange sends lines, and checks the next line that comes back.
func (w *wire) exchange(lines string, wanted ...string) {
	w.t.Helper()
	_, _ = fmt.Fprintln(w.in, lines)
	line, err := w.out.ReadString('\n')
	if err != nil || !json.Valid([]byte(line)) {
		w.t.Fatalf("got %q, %v", line, err)
	}
	contains(w.t, line, wanted...)
}

func initializeLine(protocol string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + protocol +
		`","clientInfo":{"name":"omp-coding-agent","version":"1"}}}`
}

func callLine(id, arguments string) string {
	return `{"jsonrpc":"2.0","id":` + id +
		`,"method":"tools/call","params":{"name":"code_intel","arguments":` + arguments + `}}`
}

// The output holds protocol lines only, whatever comes in and whatever a child prints.
func TestTheOutputIsOnlyProtocol(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	u.configure("echo a banner; echo noise >&2")
	w := u.start()
	w.exchange(initializeLine("2099-01-01")+"\r", `"id":0`, `"capabilities":{"tools":{}}`,
		`"protocolVersion":"2025-11-25"`)
	w.exchange("\n"+`{"jsonrpc":"2.0","method":"notifications/other"}`+"\n"+`{"jsonrpc":"2.0","id":1,"method":"ping"}`,
		`{"jsonrpc":"2.0","id":1,"result":{}}`)
	w.exchange("not json", `"id":null`, "-32700")
	w.exchange(strings.Repeat(" ", 17<<20)+"{}", `"id":null`, "-32700")
	w.exchange("[]", "-32600")
	w.exchange(`{"jsonrpc":"2.0","id":2,"method":"other/list"}`, `"id":2`, "-32601")
	w.exchange(`{"jsonrpc":"2.0","id":3,"method":"tools/list"}`, `"additionalProperties":false`, `"name":"code_intel"`)
	w.exchange(callLine("4", "null"), "-32000", `"auto requires query or symbol"`)
	w.exchange(callLine("5", `{"symbol":"Store"}`), `"isError":true`)
	_ = w.in.Close()
	if rest, _ := io.ReadAll(w.out); len(rest) > 0 || w.Wait() != nil {
		t.Errorf("after the end of input: %q, %v", rest, w.ProcessState)
	}
	for line := range strings.Lines(w.logs.String()) {
		var entry struct{ TS, Level, Message string }
		if json.Unmarshal([]byte(line), &entry) != nil || entry.TS == "" || entry.Level == "" || entry.Message == "" {
			t.Errorf("log line %q", line)
		}
	}
}

// The handshake does not wait for the index, and a search waits for another process's build.
func TestAnotherProcessIsBuilding(t *testing.T) {
	t.Parallel()
	u := newUser(t, shop)
	dir := store.Folder(u.env.Get("CODEINTEL_HOME"), u.Dir)
	testbed.Must(t, os.MkdirAll(dir, 0o700))
	release, _, err := store.Claim(dir, u.Dir)
	testbed.Must(t, err)
	steps := make(chan *sdk.ProgressNotificationParams, 100)
	c := u.connectAs(newClient("any", &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			steps <- r.Params
		},
	}), ompProtocol)
	c.fails(object{"query": "order", "indexTimeoutMs": 5000}, "- zvec: another process is building")
	c.ask(object{"operation": "sync"}, `"building"`, `"detail"`)
	contains(t, c.status(object{"backend": "zvec"}), `"watcher":true,"backends":{"zvec":`,
		`"ready":false,"building":true`, `"dirty":null,"baseline":"unverified"`)
	u.run(0, "doctor", "OK   zvec index       another process is building")

	go func() {
		defer release()
		first, second := <-steps, <-steps
		if !strings.Contains(first.Message, "waiting for the index") || second.Progress <= first.Progress {
			t.Errorf("progress: %+v, then %+v", first, second)
		}
	}()
	search := &sdk.CallToolParams{Name: "code_intel", Arguments: object{"query": "order"}}
	search.SetProgressToken("search")
	result, err := c.CallTool(t.Context(), search)
	testbed.Must(t, err)
	contains(t, result.Content[0].(*sdk.TextContent).Text, "shop/checkout.py")
}

func TestAutoIndexOffLeavesTheBuildToFirstUse(t *testing.T) {
	t.Parallel()
	c := newUser(t, shop, "LAZY_INTEL_AUTO_INDEX=false", "LAZY_INTEL_MAINTENANCE_MS=1").connect()
	contains(t, c.status(object{"backend": "zvec"}), `"present":false`, `"busy":false`)
	c.ask(object{"query": "purchase", "freshness": "fast"}, "shop/store.py")
}

// A stuck call blocks no other, ends when told to, and leaves no child.
func TestAStuckCallAndEachWayOfEnding(t *testing.T) {
	t.Parallel()
	statuses := map[syscall.Signal]int{0: 0, syscall.SIGTERM: 0, syscall.SIGINT: 130, syscall.SIGKILL: -1}
	for ending, status := range statuses {
		u := newUser(t, shop)
		pidFile := filepath.Join(testbed.Dir(t), "pids")
		u.configure("trap '' TERM; echo $$ >>" + pidFile + "; exec sleep 1000")
		w := u.start()
		w.exchange(initializeLine("2024-11-05"), `"protocolVersion":"2024-11-05"`)
		w.exchange(callLine(`"stuck"`, `{"symbol":"Store"}`)+"\n"+callLine("1", `{"query":"purchase"}`), `"id":1`,
			"shop/store.py")
		var pids []byte
		testbed.Eventually(t, "the server runs", func() bool { pids, _ = os.ReadFile(pidFile); return len(pids) > 0 })
		if ending == 0 {
			w.exchange(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"stuck"}}`+"\n"+
				callLine("2", `{"symbol":"Store","timeoutMs":1000}`), `"id":2`, "timed out after 1000 ms",
				`"isError":true`)
			if again, _ := os.ReadFile(pidFile); string(again) != string(pids) {
				t.Errorf("a cancelled call restarted the server: %q", again)
			}
			_ = w.in.Close()
		} else {
			testbed.Must(t, w.Process.Signal(ending))
		}
		_ = w.Wait()
		if w.ProcessState.ExitCode() != status {
			t.Errorf("after %v: %v, want status %d", ending, w.ProcessState, status)
		}
		pid, _ := strconv.Atoi(strings.TrimSpace(string(pids)))
		testbed.Eventually(t, "the language server is gone", func() bool { return syscall.Kill(pid, 0) != nil })
	}
}
