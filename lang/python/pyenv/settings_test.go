package pyenv

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/state"
	"codeintel/internal/text"
	"codeintel/toolchain"
)

func pinnedPyright(w world) string {
	dir := os.Getenv("CODEINTEL_TOOLS")
	if dir == "" {
		dir = w.TempDir()
	}
	tools := toolchain.New(state.Dirs{Home: dir, Tools: dir}, os.Environ())
	w.must(tools.Install(w.Context(), []string{"pyright"}, nil))
	pyright, err := tools.Dir("pyright")
	w.must(err)
	return pyright
}

// A new pin may know other settings. Then this fails, and the tables must follow.
func TestWeKnowTheSettingsThatPyrightKnows(t *testing.T) {
	w := newWorld(t, "-- p/a.py --\n")
	pyright := pinnedPyright(w)
	program, err := os.ReadFile(filepath.Join(pyright, "dist", "pyright-internal.js"))
	w.must(err)
	keys := slices.Concat(slices.Collect(maps.Keys(topSettings)), slices.Collect(maps.Keys(sharedSettings)))
	keys = append(keys, "root", "name", "reportNothing")
	for _, rule := range reportRules {
		keys = append(keys, "report"+rule)
	}
	for _, match := range regexp.MustCompile(`DiagnosticRule\.(\w+)`).FindAllSubmatch(program, -1) {
		keys = append(keys, string(match[1]))
	}
	keys = slices.DeleteFunc(sortedSet(keys), func(key string) bool { return key == "$schema" })
	top, environment := map[string]any{}, map[string]any{}
	for _, key := range keys {
		top[key], environment[key] = true, true
	}
	top["executionEnvironments"] = []any{environment}
	config, err := json.Marshal(top)
	w.must(err)
	w.write("-- p/pyrightconfig.json --\n" + string(config))
	output, _ := exec.Command("node", filepath.Join(pyright, "index.js"), "-p", w.path("p")).CombinedOutput()
	ours := rejectedIn(value{top})
	for _, key := range keys {
		for theirPrefix, ourPrefix := range map[string]string{"contains": "", "0:": "in an execution environment, "} {
			unknown := strings.Contains(string(output), fmt.Sprintf("%s unrecognized setting %q", theirPrefix, key))
			if unknown != slices.Contains(ours, ourPrefix+unknownSetting(key)) {
				t.Errorf("%s%s is unknown to Pyright: %v", ourPrefix, key, unknown)
			}
		}
	}
}

func TestValuesThatPyrightRejects(t *testing.T) {
	for setting, rejected := range map[string]bool{
		`"pythonVersion": "3.12"`: false, `"pythonVersion": 3.12`: true, `"pythonVersion": "3"`: true,
		`"reportCallIssue": "warning"`: false, `"reportCallIssue": "warn"`: true, `"strictListInference": "true"`: true,
		`"include": ["a"]`: false, `"include": "a"`: true, `"include": ["/a"]`: true, `"ignore": ["/a"]`: false,
		`"defineConstant": {"A": true}`: false, `"defineConstant": {"A": 1}`: true, `"$schema": "x"`: false,
		`"executionEnvironments": [{}]`: true, `"venvPath": ".", "venv": "gone"`: true, `"typeshedPath": "gone"`: true,
		`"pythonPath": ".venv/bin/python"`: false, `"pythonPath": "other/bin/python"`: true,
	} {
		w := newWorld(t, venv("p/.venv")+"-- p/pyrightconfig.json --\n{"+setting+"}")
		reasons := w.detect(w.request("p")).ChecksOff(File{Path: w.path("p/a.py"), Text: text.New("")})
		if len(reasons) > 0 != rejected {
			t.Errorf("%s gives %q", setting, reasons)
		}
	}
}

func TestImportRootsAreTheCheckers(t *testing.T) {
	w := newWorld(t, venv("p/.venv")+`-- p/.venv/lib/python3.12/site-packages/a.pth --
$HOME/p/editable
-- p/editable/a.py --
-- p/src/a.py --
-- p/lib/a.py --
-- p/libs/a/b/code/a.py --
-- p/setup.py --
# package_dir={"": "src/old"}
setup(package_dir={"x": "libs", "": "lib"})
-- p/pyrightconfig.json --
{"extends": "conf/base.json", "stubPath": "stubs", "executionEnvironments": [{"root": "web", "extraPaths": ["shared"]}]}
-- p/conf/base.json --
{"extraPaths": ["../vendor", "../libs/**/code"]}
-- p/ty.toml --
environment = {root = ["app"], extra-paths = ["more"]}
`)
	e := w.detect(w.request("p", "PYTHONPATH=tools"))
	for want, roots := range map[string][]string{
		". editable lib libs/a/b/code shared src stubs tools vendor web": e.ImportRoots(),
		"app editable lib more src tools":                                e.Ty().ImportRoots(),
	} {
		for i, dir := range roots {
			roots[i], _ = filepath.Rel(w.path("p"), dir)
		}
		if got := strings.Join(sortedSet(roots), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
