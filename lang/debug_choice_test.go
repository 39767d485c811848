package lang_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/internal/catalog"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
)

func TestACommandOfManyProgramsDebugsOne(t *testing.T) {
	r, err := root.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	err = txtar.Write(txtar.Parse([]byte(`
-- go.mod --
module shop
go 1.22
-- a/a_test.go --
package a
import "testing"
func TestA(t *testing.T) {}
-- b/b_test.go --
package b
import "testing"
func TestB(t *testing.T) { t.Fail() }
-- build/CTestTestfile.cmake --
add_test(passes "/bin/sh" "-c" "exit 0")
add_test(fails "/bin/sh" "-c" "exit $K")
set_tests_properties(fails PROPERTIES ENVIRONMENT "K=1")
`)), r.String())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ command, stop, want string }{
		{"go test ./...", "", "/b [] map[]: the debugger runs one package of 2, shop/b; without the debugger these failed: shop/b"},
		{"go test ./...", "a/a_test.go", "/a [] map[]: the debugger runs one package of 2, shop/a; the others were not run"},
		{"go test shop/a", "", "/a [] map[]: "},
		{"ctest --test-dir build", "", "/bin/sh [-c exit $K] map[K:1]: the debugger runs one test of 2, fails; " +
			"without the debugger these failed: fails"},
		{"ctest --test-dir build -R passes", "", "/bin/sh [-c exit 0] map[]: "},
		{"ctest", "", "ctest finds no test here; give the build folder with --test-dir, and check -R"},
	} {
		t.Run(test.command, func(t *testing.T) {
			c := lang.Command{Words: strings.Fields(test.command), View: project.Unfollowed(r), Dir: r.String(), Env: os.Environ()}
			if _, err := exec.LookPath(c.Words[0]); err != nil {
				t.Skip(err)
			}
			if test.stop != "" {
				c.Stops = []string{c.Path(test.stop)}
			}
			launch, err := lang.ReadCommand(t.Context(), c)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprintf("%s %v %v: %s", strings.TrimPrefix(launch.Program, r.String()), launch.Args, launch.Env, launch.Note)
			}
			if got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestTheDebuggerSuitsTheInterpreter(t *testing.T) {
	interpreter := filepath.Join(t.TempDir(), "python")
	if err := os.WriteFile(interpreter, []byte("#!/bin/sh\necho $VERSION\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	for version, want := range map[string]string{
		"3.13": "{tool:debugpy}", "3.10": "{tool:debugpy}", "3.9": "{tool:debugpy-old}", "3.8": "{tool:debugpy-old}",
		"3.7": "is version 3.7, and debugpy needs 3.8 or later", "broken": "does not run as an interpreter",
	} {
		adapters, err := lang.AdaptersFor(t.Context(), catalog.AdaptersOf("python"), interpreter, "/", root.Env{"VERSION=" + version})
		got := fmt.Sprint(err)
		if err == nil {
			got = adapters[0].Command[1]
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}
