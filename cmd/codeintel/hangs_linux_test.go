package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"codeintel/core"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

// hangingShell has a server that never answers about a.fake.
func hangingShell(t *testing.T) (shell, *fakeserver.Server) {
	p := testbed.NewProject(t, "-- a.fake --\nHANG\n")
	server := fakeserver.New(t, fakeserver.Stubborn)
	config := core.Encode(testbed.Object{"servers": testbed.Object{"fake": server.Config()}})
	testbed.Must(t, os.WriteFile(p.Host.Dirs.Home+"/config.yaml", config, 0o600))
	return newShell(t, p), server
}

// terminal returns the two ends of a new pseudo-terminal.
func terminal(t *testing.T) (screen, device *os.File) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	testbed.Must(t, err)
	t.Cleanup(func() { _ = screen.Close() })
	testbed.Must(t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	testbed.Must(t, err)
	device, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	testbed.Must(t, err)
	t.Cleanup(func() { _ = device.Close() })
	return screen, device
}

func interrupt(t *testing.T, command *exec.Cmd) {
	t.Helper()
	testbed.Must(t, command.Process.Signal(syscall.SIGINT))
	_ = command.Wait()
	if command.ProcessState.ExitCode() != 130 {
		t.Errorf("%v ended with %v", command.Args, command.ProcessState)
	}
}

func TestALongCommandShowsProgressOnATerminalAndEndsAtCtrlC(t *testing.T) {
	t.Parallel()
	s, _ := hangingShell(t)
	screen, device := terminal(t)
	command := s.command("check", "a.fake", "a.fake")
	command.Stderr, command.Env = device, s.env.With("TERM", "xterm")
	testbed.Must(t, command.Start())
	shown := bufio.NewReader(screen)
	line, err := shown.ReadString(')')
	testbed.Must(t, err)
	testbed.WantText(t, line, "codeintel check: working, ")
	interrupt(t, command)
	testbed.Must(t, device.Close())
	if rest, _ := shown.ReadString(0); !strings.HasSuffix(rest, eraseLine) || strings.Contains(rest, "\n") {
		t.Errorf("the terminal is left with %q", rest)
	}
}

func TestCtrlCEndsACommandThatWaitsForInput(t *testing.T) {
	t.Parallel()
	command := newShell(t, testbed.NewProject(t, "")).command("call", "code_inspect", "-")
	input, err := command.StdinPipe()
	testbed.Must(t, err)
	testbed.Must(t, command.Start())
	_, err = input.Write(make([]byte, 1<<20)) // more than a pipe holds, so it is being read
	testbed.Must(t, err)
	interrupt(t, command)
}

func TestCtrlCEndsALaunchWithItsProgram(t *testing.T) {
	t.Parallel()
	s := newShell(t, testbed.NewProject(t,
		"-- app.js --\nrequire('fs').writeFileSync('pid', String(process.pid)); setInterval(() => {}, 1000)\n"))
	command := s.command("debug", "--", "node", "app.js")
	testbed.Must(t, command.Start())
	pid := 0
	testbed.Eventually(t, "the program runs", func() bool {
		written, _ := os.ReadFile(s.Path("pid"))
		pid, _ = strconv.Atoi(string(written))
		return pid != 0
	})
	interrupt(t, command)
	testbed.Eventually(t, "the program has ended", func() bool { return !proc.Alive(pid) })
}

func TestStopEndsASidecarThatDoesNotAnswer(t *testing.T) {
	t.Parallel()
	s, server := hangingShell(t)
	finish := s.start("check a.fake")
	testbed.Eventually(t, "the request is under way", func() bool { return server.Heard("textDocument/diagnostic") > 0 })
	pid := s.card().Pid
	tree := append(proc.Descendants(pid), pid)
	testbed.Must(t, syscall.Kill(pid, syscall.SIGSTOP))
	testbed.Must(t, os.Remove(sharedFilesOf(s.Host.Dirs).card()))
	s.run(0, "stop", "was killed", "stopped")
	if slices.ContainsFunc(tree, proc.Alive) {
		t.Errorf("some of %v are left", tree)
	}
	finish(2)
}

func TestAStateFolderWithoutRoomIsNamed(t *testing.T) {
	t.Parallel()
	s := newShell(t, testbed.NewProject(t, "-- a.py --\n"))
	command := exec.Command("sh", "-c", "ulimit -f 0; exec codeintel check a.py")
	command.Dir, command.Env = s.Dir, s.env
	output, _ := command.CombinedOutput()
	testbed.WantText(t, string(output), s.Host.Dirs.Home, "file too large", "make room")
}
