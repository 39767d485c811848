package lang_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/lang"
	_ "codeintel/lang/all"
)

func TestCommandLines(t *testing.T) {
	r, err := root.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"node_modules/.bin/vitest": "", ".venv/bin/python": "", "tool": "#!/usr/bin/env python3\n", "web/app.ts": "", "bin/npm": "",
		"node_modules/.bin/cargo": "", "pkg/a.go": "", "native": "\x7fELF", "notes": "node",
	} {
		path := filepath.Join(r.String(), name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(content), 0o700) != nil {
			t.Fatal(name)
		}
	}
	for command, want := range map[string]string{
		"python -X dev -m pytest -x a.py":            "python [-X dev] pytest [-x a.py]",
		"uv run pytest -k one":                       "python [] pytest [-k one]",
		".venv/bin/pytest":                           "python /.venv/bin/python [] pytest []",
		"python3 manage.py test":                     "python [] /manage.py [test]",
		"./tool a":                                   "python [] /tool [a]",
		"web/app.ts":                                 "node [] /web/app.ts []",
		"node --import tsx a.ts --flag":              "node [--import tsx] /a.ts [--flag]",
		"node --test a.test.js":                      "node [--test a.test.js]  []",
		"npx vitest run":                             "node /node_modules/.bin/vitest []  [run]",
		"npm test":                                   "node /bin/npm []  [test]",
		"go run -tags x ./cmd -v":                    "go [-tags=x] /cmd [-v]",
		"go test -race ./a -run T -cover -update -v": "go-test [-race] /a [-test.run=T -update -test.v]",
		"go run ./...":                               "one package",
		"npx absent":                                 "not in node_modules/.bin",
		"python -c pass":                             "name a file",
		"node --inspect a.js":                        "leave out --inspect",
		"go test ./a -args -v x":                     "go-test [] /a [-v x]",
		"cargo build":                                "only cargo run and cargo test",
		"./pkg":                                      "go [] /pkg []",
		"pkg/a_test.go":                              "go-test [] /pkg/a_test.go []",
		"native":                                     "cpp [] /native []",
		"notes":                                      " [] /notes []",
		"vitest run":                                 "node /node_modules/.bin/vitest []  [run]",
		"make test":                                  "neither a file here nor a command",
	} {
		launch, err := lang.ReadCommand(t.Context(), lang.Command{
			Words: strings.Fields(command), View: project.Unfollowed(r), Dir: r.String(), Env: root.Env{"PATH=bin"},
		})
		got := ""
		if err == nil {
			runner := cmp.Or(launch.Type, lang.TargetType(launch.Program, launch.Module)) + " " + launch.Runtime
			got = fmt.Sprintf(
				"%s %v %s%s %v",
				strings.TrimSpace(runner),
				launch.RuntimeArgs,
				launch.Program,
				launch.Module,
				launch.Args,
			)
		}
		got = strings.ReplaceAll(got, r.String(), "")
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}
