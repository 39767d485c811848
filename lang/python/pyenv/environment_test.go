package pyenv

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

var parsers = syntax.NewPool(1)

func TestMain(m *testing.M) {
	code := m.Run()
	parsers.Close()
	os.Exit(code)
}

// filesUnder lists a folder as the project's view would.
func filesUnder(dir string) func() []string {
	return func() (files []string) {
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.Contains(path, "/site-packages/") {
				files = append(files, path)
			}
			return err
		})
		return files
	}
}

// world is a home folder with the root at p/. In fixtures, $HOME stands for it.
type world struct {
	*testing.T
	home string
}

func newWorld(t *testing.T, archive string) world {
	home, err := filepath.EvalSymlinks(t.TempDir())
	w := world{t, filepath.Join(home, "it's [é] home")}
	w.must(err)
	w.write("-- p/.git/HEAD --\n" + archive)
	return w
}

func (w world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w world) path(name string) string { return filepath.Join(w.home, name) }

func (w world) write(archive string) {
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "$HOME", w.home))).Files {
		w.must(os.MkdirAll(filepath.Dir(w.path(file.Name)), 0o755))
		w.must(os.WriteFile(w.path(file.Name), file.Data, 0o755))
	}
}

// venv is an environment whose interpreter leaves a mark if it is ever run.
func venv(dir string) string {
	return "-- " + dir + "/pyvenv.cfg --\nversion_info = 3.12.4.final.0\n" + conda(dir)
}

func conda(dir string) string {
	return "-- " + dir + "/bin/python --\n#!/bin/sh\n: > \"$HOME/ran\"\n-- " + dir + "/lib/python3.12/site-packages/dep.py --\n"
}

func (w world) request(dir string, variables ...string) Request {
	env := root.Env{"HOME=" + w.home, "PATH=" + w.path("p/.venv/bin") + ":" + w.TempDir()}
	for _, variable := range variables {
		env = append(env, strings.ReplaceAll(variable, "$HOME", w.home))
	}
	return Request{
		Root:    root.Root(w.path("p")),
		Dir:     w.path(dir),
		Env:     env,
		Files:   filesUnder(w.path(dir)),
		Parsers: parsers,
	}
}

func (w world) detect(request Request) *Environment {
	w.Helper()
	e, err := Detect(w.Context(), request)
	w.must(err)
	if present(w.path("ran")) {
		w.Error("an environment's interpreter ran")
	}
	return e
}

func (w world) want(got any, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			w.Errorf("want %q in: %v", part, got)
		}
	}
}

// The interpreter is chosen per project, and status says why.
func TestChoice(t *testing.T) {
	for name, c := range map[string]struct {
		files, dir, python, fallback string
		env                          []string
		prefix, why                  string
	}{
		"not activated":      {files: venv("p/.venv") + venv("other"), env: []string{"VIRTUAL_ENV=$HOME/other"}, prefix: "p/.venv", why: "own environment, .venv"},
		"any name":           {files: venv("p/py312"), prefix: "p/py312", why: "own environment"},
		"conda in the tree":  {files: conda("p/env"), prefix: "p/env", why: "own environment"},
		"one for each":       {files: venv("p/.venv") + venv("p/a/.venv"), dir: "p/a", prefix: "p/a/.venv", why: "a/.venv"},
		"shared from above":  {files: venv("p/.venv") + "-- p/a/setup.py --\n", dir: "p/a", prefix: "p/.venv", why: ".venv"},
		"explicit":           {files: venv("p/.venv") + venv("p/b"), python: "b/bin/python", prefix: "p/b", why: "config `python`"},
		"fallback":           {files: venv("opt"), fallback: "opt/bin/python", env: []string{"VIRTUAL_ENV=$HOME/opt"}, prefix: "opt", why: "python_fallback"},
		"own beats fallback": {files: venv("opt") + venv("p/venv"), fallback: "opt/bin/python", prefix: "p/venv", why: "own environment"},
		"activated":          {files: conda("c"), env: []string{"CONDA_PREFIX=$HOME/c"}, prefix: "c", why: "activated"},
		"pyright settings": {files: venv("p/.venv") + venv("p/envs/x") + "-- p/pyrightconfig.json --\n{\"venvPath\": \"envs\", /* why */ \"venv\": \"x\",}\n",
			prefix: "p/envs/x", why: "Pyright settings"},
		"conda by name": {files: conda("miniforge3/envs/lab") + "-- p/environment.yml --\nname: lab\n", prefix: "miniforge3/envs/lab", why: "conda"},
		"conda registered": {files: conda("x/lab") + "-- p/environment.yaml --\nname: lab\n-- .conda/environments.txt --\n$HOME/x/lab\n",
			prefix: "x/lab", why: "conda"},
		"pyenv":       {files: venv(".pyenv/versions/shop") + "-- p/.python-version --\nshop\n", prefix: ".pyenv/versions/shop", why: "pyenv"},
		"uv variable": {files: venv("e") + "-- p/uv.lock --\n", env: []string{"UV_PROJECT_ENVIRONMENT=$HOME/e"}, prefix: "e", why: "UV_PROJECT"},
		"worktree": {files: venv("p/.venv") + "-- p/wt/.git --\n", dir: "p/wt", env: []string{"VIRTUAL_ENV=$HOME/p/.venv"},
			why: "only the standard library"},
		"checkout above the root": {files: venv(".venv") + "-- .git/HEAD --\n", why: "only the standard library"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.files)
			request := w.request(max(c.dir, "p"), c.env...)
			request.Python = c.python
			if c.fallback != "" {
				request.Fallback = w.path(c.fallback)
			}
			e := w.detect(request)
			w.want(e.Why, c.why)
			if c.prefix == "" && e.Interpreter != "" || c.prefix != "" && e.Interpreter != w.path(c.prefix+"/bin/python") {
				t.Errorf("chose %q", e.Interpreter)
			}
		})
	}
}

func TestPoetryAndPipenvKeepEnvironmentsOutside(t *testing.T) {
	// What Poetry's own EnvManager.generate_env_name gives for this name and folder.
	if got := hashedName("my-shop", "/srv/shop"); got != "my-shop-58fqC6Q1" {
		t.Errorf("the name is %s", got)
	}
	w := newWorld(t, "-- p/pyproject.toml --\n[tool.poetry]\nname = \"My_Shop\"\n-- p/b/Pipfile --\n")
	name, store := hashedName("my-shop", w.path("p")), ".cache/pypoetry/virtualenvs/"
	pipenv := ".local/share/virtualenvs/" + hashedName("b", w.path("p/b/Pipfile"))
	w.write(venv(store+name+"-py3.9") + venv(store+name+"-py3.12") + venv(store+"my-shop-AAAAAAAA-py3.13") + venv(pipenv))
	e := w.detect(w.request("p"))
	w.want(e.Interpreter, name+"-py3.12")
	w.write("-- " + store + "envs.toml --\n[" + name + "]\nminor = \"3.9\"\n")
	if !e.Stale() {
		t.Error("`poetry env use` went unseen")
	}
	w.want(w.detect(w.request("p")).Interpreter, name+"-py3.9")
	w.want(w.detect(w.request("p/b")).Interpreter, pipenv)
}

func TestWrongConfigIsRefused(t *testing.T) {
	w := newWorld(t, "-- bin/python --\n#!/bin/sh\necho hello\n")
	for python, reason := range map[string]string{"/no/python": "no such program", "python9": "not on PATH", w.path("bin/python"): "does not answer"} {
		request := w.request("p")
		request.Python = python
		if _, err := Detect(
			t.Context(),
			request,
		); !model.Is(err, model.RuntimeMissing) ||
			!strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", python, err)
		}
	}
}

func TestThePythonOnPathLoadsNothingOfTheProject(t *testing.T) {
	w := newWorld(t, "-- p/json.py --\nopen(\"$HOME/ran\", 'w')\n-- p/sitecustomize.py --\nopen(\"$HOME/ran\", 'w')\n")
	e := w.detect(w.request("p", "PATH="+os.Getenv("PATH"), "PYENV_ROOT="+os.Getenv("PYENV_ROOT"), "PYTHONPATH=$HOME/p"))
	w.want(e.Why, "first Python on PATH")
	if !slices.ContainsFunc(e.imports, func(dir string) bool { return present(dir + "/os.py") }) {
		t.Errorf("no standard library in %v", e.imports)
	}
}

func TestStandInAnswersBothProbes(t *testing.T) {
	const site = "p/.venv/lib/python3.12/site-packages"
	w := newWorld(t, venv("p/.venv")+`-- `+site+`/a.pth --
`+"\ufeff$HOME/plain\r\n"+`# $HOME/comment
import os; os.mkdir("$HOME/ran")
import __editable___x_finder; __editable___x_finder.install()
import _editable_impl_y
-- `+site+`/__editable___x_finder.py --
MAPPING: dict[str, str] = {'flat': "$HOME/p/libs/flat", 'alias': "$HOME/p/code"}
-- `+site+`/_editable_impl_y.py --
F.map_module('hatched', "$HOME/y/hatched/__init__.py")
-- plain/m.py --
-- comment/m.py --
-- y/hatched/__init__.py --
-- p/libs/flat/__init__.py --
-- p/code/__init__.py --
-- p/src/app/__init__.py --
`)
	program, err := w.detect(w.request("p")).StandIn(state.Dirs{Home: w.path("state")})
	w.must(err)
	version, err := exec.Command(program, "-I", "-c", "json.dump(tuple(sys.version_info), sys.stdout)").Output()
	w.must(err)
	w.want(string(version), `[3,12,4,"final",0]`)
	output, err := exec.Command(
		program,
		"-c",
		"json.dump(dict(path=orig_sys_path, prefix=sys.prefix), sys.stdout)",
	).Output()
	w.must(err)
	var answer struct{ Path []string }
	w.must(json.Unmarshal(output, &answer))
	folders := slices.DeleteFunc(
		answer.Path,
		func(dir string) bool { return strings.Contains(dir, "python3.12") && dir != w.path(site) },
	)
	want := []string{w.path("p/src"), w.path("p/libs"), w.path(site), w.path("plain"), w.path("y")}
	if !slices.Equal(folders[:len(folders)-1], want) || !present(folders[len(folders)-1]+"/alias/__init__.py") {
		t.Errorf("the paths are %q", folders)
	}
}

// An install, a new environment or new settings show at once.
func TestStale(t *testing.T) {
	w := newWorld(t, "-- p/pyproject.toml --\n-- p/a.py --\n")
	const site = "p/odd/lib/python3.12/site-packages"
	for _, step := range []struct {
		files         string
		stale, starts bool
	}{
		{"-- p/b.py --\n-- p/a.py --\nx = 1\n", false, false},
		{"-- p/odd/x --\n", true, false},
		{venv("p/odd"), true, true},
		{"-- " + site + "/__pycache__/dep.pyc --\n", false, false},
		{"-- " + site + "/six-1.0.dist-info/RECORD --\n", true, true},
		{"-- p/pyproject.toml --\n[project]\nversion = '2'\n", true, false},
		{"-- p/pyproject.toml --\n[tool.pyright]\nignore = ['a']\n", true, true},
		{"-- p/pyproject.toml --\n[tool.pyright]\nignore = ['b']\n", true, true},
		{"-- p/src/x.py --\n", true, true},
	} {
		before := w.detect(w.request("p"))
		w.write(step.files)
		stale, starts := before.Stale(), before.Identity() != w.detect(w.request("p")).Identity()
		if stale != step.stale || starts != step.starts {
			t.Errorf("after %q: stale %v, another identity %v", step.files, stale, starts)
		}
	}
}

func TestWorkspaceMembersAreOneProject(t *testing.T) {
	w := newWorld(t, `-- p/pyproject.toml --
[tool.uv.workspace]
members = ["packages/*"]
exclude = ["packages/apart"]
-- p/packages/a/pyproject.toml --
-- p/packages/a/src/a/__init__.py --
-- p/packages/flat/pyproject.toml --
-- p/packages/apart/pyproject.toml --
[tool.poetry.dependencies]
a = {path = "../a"}
-- p/packages/strict/pyproject.toml --
[tool.pyright]
-- p/wt/.git --
-- p/wt/setup.py --
`)
	for dir, want := range map[string]string{
		"p/packages/a": "p", "p/packages/apart": "p/packages/apart", "p/packages/strict": "p/packages/strict", "p/wt": "p/wt",
	} {
		if got := ProjectDir(root.Root(w.path("p")), w.path(dir), w.path(dir+"/src")); got != w.path(want) {
			t.Errorf("%s is served from %s", dir, got)
		}
	}
	for _, dir := range []string{"p", "p/packages/strict", "p/packages/apart"} {
		w.want(w.detect(w.request(dir)).Sources, "packages/a/src")
	}
	w.want(w.detect(w.request("p")).Sources, "packages/flat")
}

func TestCoverage(t *testing.T) {
	w := newWorld(t, `-- p/pyproject.toml --
[tool.pyright]
extends = "conf/base.json"
include = ["src", "tests/typed*"]
-- p/conf/base.json --
{"include": ["replaced"], "exclude": ["../**/gen?"], "ignore": ["../src/old.py"], "extends": "../pyproject.toml"}
`)
	e := w.detect(w.request("p"))
	for path, want := range map[string][2]string{
		"src/a.py": {}, "tests/typed_x/a.py": {}, "src/generated/a.py": {},
		"src/old.py":       {"`ignore`", ""},
		"src/x/gen1/a.py":  {"`exclude`", "`exclude`"},
		"tests/test_a.py":  {"", "`include`"},
		"src/.hidden/a.py": {"", "always skips"},
	} {
		for i, got := range []string{e.Unchecked(w.path("p/" + path)), e.Unsearched(w.path("p/" + path))} {
			if (got == "") != (want[i] == "") || !strings.Contains(got, want[i]) {
				t.Errorf("%s: got %q, want %q", path, got, want[i])
			}
		}
	}
	w.write("-- p/pyrightconfig.json --\n{broken\n")
	reasons := w.detect(w.request("p")).ChecksOff(File{Path: w.path("p/src/a.py"), Text: text.New("")})
	w.want(reasons, "pyrightconfig.json", "cannot be parsed")
}
