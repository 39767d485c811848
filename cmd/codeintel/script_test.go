package main

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"codeintel/internal/testbed"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"codeintel": main, olderCommand: func() {
		version = olderVersion
		main()
	}})
}

// TestScripts runs the real command, with a state folder of its own.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(script *testscript.Env) error {
			// Scripts run at once, and one may stop its sidecar.
			env := testbed.Env(t)
			t.Cleanup(func() { stopShared(t, env) })
			script.Setenv("CODEINTEL_HOME", env.Get("CODEINTEL_HOME"))
			script.Setenv("CODEINTEL_TOOLS", env.Get("CODEINTEL_TOOLS"))
			script.Setenv("CODEINTEL_OFFLINE", "1")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "blocks": blocks},
	})
}

func stopShared(t *testing.T, env []string) {
	stop := exec.Command("codeintel", "stop")
	stop.Env = env
	testbed.Must(t, stop.Run())
}

// exits STATUS ARGUMENT… runs codeintel and checks its exit status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := script.Exec("codeintel", args[1:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// blocks runs the stop hook until its checks are no longer pending, and wants it to block.
func blocks(script *testscript.TestScript, _ bool, _ []string) {
	for deadline := time.Now().Add(testbed.Patience); time.Now().Before(deadline); {
		script.Check(script.Exec("sh", "-c", "codeintel hook stop < event.json"))
		if answer := script.ReadFile("stdout"); strings.Contains(answer, `"decision":"block"`) {
			return
		} else if !strings.Contains(answer, "pending") && !strings.Contains(answer, "still being found") {
			break
		}
	}
	script.Fatalf("the hook did not block")
}
