package dap_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeintel/dap"
)

// The user's settings would trim the paths that breakpoints go by.
func TestGoTestStopsWhereATestFailed(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- go.mod --
module shop
go 1.22
-- shop_test.go --
package shop

import "testing"

func TestPasses(t *testing.T) {
	t.Log("fine") // @passes
}

func TestFails(t *testing.T) {
	for _, row := range []struct{ name, in string; want int }{{"right", "a", 10}, {"wrong", "b", 11}} {
		if got := 1 + len(t.Name()); got != row.want {
			t.Errorf("got %d", got) // @fails
		}
	}
}
`)
	spec := p.spec("go-test", ".", "passes")
	spec.Env = spec.Env.With("GOFLAGS", "-trimpath")
	r := p.launch(
		spec,
	).wantStop(
		"breakpoint",
		"passes",
	).do(
		dap.Continue,
	).wantStop(
		"exception",
		"fails",
	).wantLocal(
		"got",
		"10",
	)
	r.wantLocal("row", `{name: "wrong", in: "b", want: 11}`).wantLocal("t", "*testing.T")
	if message := r.now.Exception.Message; !strings.HasPrefix(message, "TestFails: ") || !strings.HasSuffix(message, ": got 10") {
		r.fatalf("want the test's own message")
	}
	r.do(dap.Continue).wantExit(1).wantOutput("--- FAIL: TestFails")
}

func TestGoBuildErrorIsTheReason(t *testing.T) {
	t.Parallel()
	p := newProject(t, "-- go.mod --\nmodule broken\n-- main.go --\npackage main\nfunc main() { absent() }\n")
	_, err := dap.Launch(t.Context(), p.spec("go", "."))
	wantProblem(t, err, dap.LaunchFailed, "undefined: absent")
}

// The host is killed while the program runs and its child holds a port.
func TestKilledHostLeavesNothing(t *testing.T) {
	for _, name := range []string{"python", "node-commonjs", "go"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive, err := os.ReadFile("testdata/conformance/" + name + ".txtar")
			check(t, err)
			header := strings.Fields(string(archive))
			p := newProject(t, string(archive))
			spec := p.spec(header[1], header[3])
			spec.Args, spec.Variables = []string{"spin"}, map[string]string{"GREETING": ""}
			holder := expectPortHolder(t, &spec)
			encoded, err := json.Marshal(spec)
			check(t, err)
			temporary, err := os.MkdirTemp("", "host") // short, since it will hold a socket
			check(t, err)
			defer func() { _ = os.RemoveAll(temporary) }()
			self, _ := os.Executable()
			host := exec.Command(self, "host", string(encoded))
			host.Env = spec.Env.With("TMPDIR", temporary)
			check(t, host.Start())
			defer func() { _, _ = host.Process.Kill(), host.Wait() }()

			holder.await()
			check(t, host.Process.Kill())
			holder.wantGone()
			for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
				left, _ := filepath.Glob(temporary + "/*")
				if len(left) == 0 {
					break
				} else if time.Now().After(deadline) {
					t.Fatalf("%v remains", left)
				}
			}
		})
	}
}
