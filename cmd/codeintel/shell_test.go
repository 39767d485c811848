package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

// The same program, as an earlier release.
const olderCommand, olderVersion = "codeintel-older", "0.0.1"

// idIn finds the id of an edit.
var idIn = regexp.MustCompile(`\be[0-9a-f]{10}\b`).FindString

// shell runs the real command in a project. Its sidecar stops with the test.
type shell struct {
	*testbed.Project
	program string
	env     root.Env
}

func newShell(t *testing.T, p *testbed.Project) shell {
	s := shell{p, "codeintel", p.Host.Env.With("CODEINTEL_OFFLINE", "1")}
	t.Cleanup(func() { stopShared(t, s.env) })
	return s
}

func (s shell) command(args ...string) *exec.Cmd {
	command := exec.Command(s.program, args...)
	command.Dir, command.Env = s.Dir, s.env
	return command
}

// start returns a function that waits for the command, and wants an exit status and parts of its output.
func (s shell) start(line string) func(status int, want ...string) string {
	s.T.Helper()
	command, output := s.command(strings.Fields(line)...), new(strings.Builder)
	command.Stdout, command.Stderr = output, output
	testbed.Must(s.T, command.Start())
	return func(status int, want ...string) string {
		s.T.Helper()
		if _ = command.Wait(); command.ProcessState.ExitCode() != status {
			s.T.Fatalf("%s %s ended with %v:\n%s", s.program, line, command.ProcessState, output)
		}
		testbed.WantText(s.T, output.String(), want...)
		return output.String()
	}
}

func (s shell) run(status int, line string, want ...string) string {
	s.T.Helper()
	return s.start(line)(status, want...)
}

func (s shell) card() card {
	found, _ := sharedFilesOf(s.Host.Dirs).read()
	return found
}
