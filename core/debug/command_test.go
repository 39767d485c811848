package debug

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/root"
)

func TestCommandLines(t *testing.T) {
	r, err := root.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"node_modules/.bin/vitest": "", ".venv/bin/python": "", "tool": "#!/usr/bin/env python3\n", "web/app.ts": "", "bin/npm": "",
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
		"go test ./...":                              "one package",
		"npx absent":                                 "not in node_modules/.bin",
		"python -c pass":                             "name a file",
		"node --inspect a.js":                        "leave out --inspect",
		"attach 4242":                                "attaching to a running process is not offered",
		"make test":                                  "neither a file here nor a command",
	} {
		line := commandLine{root: r, dir: r.String(), env: root.Env{"PATH=bin"}}
		err, got := line.read(strings.Fields(command)), ""
		if target := line.target; err == nil {
			if target.Type == "" {
				target.Type = typeOf(target.Program, target.Module)
			}
			got = fmt.Sprintf("%s%s %v %s%s %v", target.Type, prefixed(" ", line.runtime), target.RuntimeArgs, target.Program, target.Module, target.Args)
		}
		if got = strings.ReplaceAll(got, r.String(), ""); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q, %v; want %q", command, got, err, want)
		}
	}
}
