package main

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

const (
	clientsVariable  = "CODEINTEL_TEST_CLIENTS"
	isolatedVariable = "CODEINTEL_TEST_ISOLATED"
	noLoopback       = "the namespace has no loopback:"
)

// isolate runs the test again, in a network namespace with only loopback. It reports whether this
// process is the one to do the work: the inner one, or the only one where there are no namespaces.
func isolate(t *testing.T) bool {
	if os.Getenv(isolatedVariable) != "" {
		raiseLoopback(t)
		return true
	}
	env := testbed.Env(t).With(isolatedVariable, "1")
	self, err := os.Executable()
	testbed.Must(t, err)
	selected := "^" + t.Name() + "$"
	if _, subtests, found := strings.Cut(flag.Lookup("test.run").Value.String(), "/"); found {
		selected += "/" + subtests
	}
	inner := exec.CommandContext(t.Context(), self, "-test.v", "-test.run", selected)
	inner.Env = env
	inner.SysProcAttr = &syscall.SysProcAttr{
		Pdeathsig:   syscall.SIGKILL,
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := inner.CombinedOutput()
	if inner.Process == nil || strings.Contains(string(output), noLoopback) {
		t.Logf("no network namespace (%v); only the proxy keeps the clients on loopback", err)
		return true
	}
	t.Logf("%s", output)
	testbed.Must(t, err)
	return false
}

func raiseLoopback(t *testing.T) {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	testbed.Must(t, err)
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	testbed.Must(t, err)
	request.SetUint16(unix.IFF_UP)
	err = unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
	if err != nil {
		t.Fatal(noLoopback, err)
	}
}

// drive is one run of a real client, with an empty home folder and a scripted model.
type drive struct {
	shell
	*scriptedModel
	home  string
	ended chan struct{}
}

func newDrive(t *testing.T, archive string) *drive {
	p := testbed.NewProject(t, archive)
	d := &drive{shell: newShell(t, p), home: testbed.Dir(t), ended: make(chan struct{})}
	d.scriptedModel = newScriptedModel(t, d.ended)
	programs := filepath.Join(os.Getenv(clientsVariable), "node_modules", ".bin")
	// Nothing else is passed on, so that no client finds a real key.
	d.env = root.EnvOf(map[string]string{
		"HOME": d.home, "TMPDIR": testbed.Dir(t), "LANG": "C.UTF-8", "SHELL": "/bin/bash",
		"PATH":        programs + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HTTPS_PROXY": d.URL, "NO_PROXY": "127.0.0.1", "DO_NOT_TRACK": "1",
		"CODEINTEL_HOME": d.env.Get("CODEINTEL_HOME"), "CODEINTEL_TOOLS": d.env.Get("CODEINTEL_TOOLS"),
		"CODEINTEL_OFFLINE": "1",
	})
	d.writeHome(".profile", "PATH='"+d.env.Get("PATH")+"'\n") // a login shell resets it
	return d
}

func (d *drive) writeHome(name, content string) {
	path := filepath.Join(d.home, name)
	testbed.Must(d.T, os.MkdirAll(filepath.Dir(path), 0o700))
	testbed.Must(d.T, os.WriteFile(path, []byte(content), 0o600))
}

// launch gives a client the main task. What it printed is logged if the test fails.
func (d *drive) launch(program string, args ...string) {
	ctx, cancel := context.WithCancel(context.Background())
	path := filepath.Join(os.Getenv(clientsVariable), "node_modules", ".bin", program)
	command, output := exec.CommandContext(ctx, path, append(args, d.main.task)...), new(strings.Builder)
	command.Dir, command.Env, command.Stdout, command.Stderr = d.Dir, d.env.With("PWD", d.Dir), output, output
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	testbed.Must(d.T, command.Start())
	go func() {
		_ = command.Wait() // what the model was shown is judged
		close(d.ended)
	}()
	d.T.Cleanup(func() {
		cancel()
		<-d.ended
		if d.T.Failed() {
			d.T.Logf("%s printed:\n%s", program, output)
		}
	})
}

// wantEnd waits for the client to exit, without asking the model again, and for its contexts to close.
func (d *drive) wantEnd() {
	d.T.Helper()
	select {
	case <-d.ended:
	case <-d.main.requests:
		d.T.Fatal("the model was sent back again")
	case <-time.After(testbed.Patience):
		d.T.Fatal("the client did not end")
	}
	d.run(0, "status") // so that the shell's context is there, whether or not the model has used it
	testbed.Eventually(d.T, "the other contexts close", func() bool { return d.contexts() <= 1 })
}
