package main

import (
	"encoding/json"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"codeintel/core/session"
	"codeintel/httpapi"
	"codeintel/internal/proc"
	"codeintel/internal/state"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

// busySidecar runs a real server, and one that ignores SIGTERM, has a child in another
// session, and is in the middle of a request.
func busySidecar(t *testing.T) (sidecar *exec.Cmd, lease io.Closer, tree []int) {
	p := testbed.NewProject(t, "-- a.py --\n-- a.fake --\nHANG\n")
	sidecar = exec.Command("codeintel", "sidecar", "--listen", "127.0.0.1:0", "--lease-stdin")
	sidecar.Env, sidecar.SysProcAttr = p.Host.Env, &syscall.SysProcAttr{Setpgid: true}
	lease, err := sidecar.StdinPipe()
	testbed.Must(t, err)
	output, err := sidecar.StdoutPipe()
	testbed.Must(t, err)
	testbed.Must(t, sidecar.Start())
	t.Cleanup(func() { _ = lease.Close() })
	var address httpapi.Address
	testbed.Must(t, json.NewDecoder(output).Decode(&address))

	stubborn := fakeserver.New(t, fakeserver.Stubborn)
	config := testbed.Object{"servers": testbed.Object{"fake": stubborn.Config()}, "request_seconds": 180}
	remote, err := httpapi.NewClient(address).Open(t.Context(), session.Spec{Root: p.Dir, Config: config})
	testbed.Must(t, err)
	testbed.Must(t, remote.Grant(t.Context(), "semantic", true))
	reply, err := remote.Call(t.Context(), "code_inspect", testbed.Object{"action": "diagnostics", "path": "a.py"})
	testbed.Must(t, err)
	testbed.WantText(t, reply.Text, "a.py: clean")
	go func() {
		_, _ = remote.Call(t.Context(), "code_inspect", testbed.Object{"action": "diagnostics", "path": "a.fake"})
	}()
	testbed.Eventually(t, "the request is under way", func() bool { return stubborn.Heard("textDocument/diagnostic") > 0 })
	if tree = proc.Descendants(sidecar.Process.Pid); len(tree) < 5 {
		t.Fatalf("want two guardians, two servers and a child, got %v", tree)
	}
	return sidecar, lease, tree
}

func TestNoProcessOutlivesTheSidecar(t *testing.T) {
	for name, end := range map[string]func(pid int, lease io.Closer) error{
		"SIGKILL to its group": func(pid int, _ io.Closer) error { return syscall.Kill(-pid, syscall.SIGKILL) },
		"closed input":         func(_ int, lease io.Closer) error { return lease.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			sidecar, lease, tree := busySidecar(t)
			testbed.Must(t, end(sidecar.Process.Pid, lease))
			_ = sidecar.Wait()
			testbed.Eventually(t, "every descendant is gone", func() bool { return !slices.ContainsFunc(tree, proc.Alive) })
		})
	}
}

func TestCommandsShareOneSidecarWhichSurvivesAKillAndExitsWhenIdle(t *testing.T) {
	p := testbed.NewProject(t, "")
	// Too long a path for a socket.
	env := p.Host.Env.With("CODEINTEL_HOME", p.Host.Dirs.Home+"/"+strings.Repeat("long", 30))
	dirs, err := state.Locate(env)
	testbed.Must(t, err)
	t.Cleanup(func() { stopShared(t, env) })
	contextID := func(env []string) string {
		command := exec.Command("codeintel", "trust", "--show", "--json")
		command.Dir, command.Env = p.Dir, env
		output, err := command.Output()
		var review session.Review
		if err != nil || json.Unmarshal(output, &review) != nil {
			t.Errorf("got %s, %v", output, err)
		}
		return review.ID
	}
	ids := make([]string, 4)
	var racing sync.WaitGroup
	for i := range ids {
		racing.Go(func() { ids[i] = contextID(env) })
	}
	if racing.Wait(); len(slices.Compact(ids)) != 1 {
		t.Fatalf("the commands met different sidecars: %v", ids)
	}

	first, _ := sharedFilesOf(dirs).read()
	testbed.Must(t, syscall.Kill(first.Pid, syscall.SIGKILL))
	testbed.Eventually(t, "it is dead", func() bool { return !proc.Alive(first.Pid) })
	if contextID(env.With(idleExitSetting, "5")) == ids[0] {
		t.Fatal("a dead sidecar answered")
	}
	second, _ := sharedFilesOf(dirs).read()
	testbed.Eventually(t, "the idle sidecar exits", func() bool { return second.Pid == 0 || !proc.Alive(second.Pid) })
}
