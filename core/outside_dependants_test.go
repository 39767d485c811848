package core_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/testbed"
)

// A detourCase has a project in app. Its edit breaks a file that reaches the edited one only from outside.
type detourCase struct {
	name, language string
	config         object
	files          string
	links          map[string]string // their targets, by path from the project
	edit, broken   string
}

const (
	outsideSite   = "app/.venv" + sitePackages
	pythonDetours = `
-- app/.gitignore --
.venv
-- app/.venv/pyvenv.cfg --
home = $TOP/app/.venv/bin
version = 3.11.0
-- app/.venv/bin/python --
#!/bin/sh
-- ` + outsideSite + `empty.py --
-- app/lib.py --
def f(a: int) -> None: ...
class Base:
    def run(self, a: int) -> None: ...
-- app/m.py --
from plug import g
g(1)
`
	editableSibling = pythonDetours + "-- " + outsideSite + "sibling.pth --\n$TOP/sibling\n"
	reexportedF     = "-- sibling/plug.py --\nfrom lib import f as g\n"
	pythonEdit      = `-- app/lib.py --
def f(a: int, b: int) -> None: ...
class Base:
    def run(self, a: int, b: int) -> None: ...
`
	scriptEdit = "-- app/lib.ts --\nexport function f(a: number, b: number) {}\n"
	goEdit     = "-- app/lib/lib.go --\npackage lib\n\nfunc F(a, b int) {}\n"
	goDetours  = `
-- app/lib/lib.go --
package lib

func F(a int) {}
-- app/m/m.go --
package m

import "example.test/plug"

func Use() { plug.G(1) }
-- plug/go.mod --
module example.test/plug

go 1.22
-- plug/plug.go --
package plug

import "example.test/app/lib"

var G = lib.F
`
)

func scriptDetours(typescript, module string) string {
	return `
-- app/.gitignore --
node_modules
-- app/package.json --
{"name": "app", "types": "lib.ts", "dependencies": {"typescript": "` + typescript + `"}}
-- app/tsconfig.json --
{"compilerOptions": {"types": [], "lib": ["es5"], "paths": {"@far/*": ["../far/*"], "@app/*": ["./*"]}}}
-- app/lib.ts --
export function f(a: number) {}
-- app/barrel.ts --
export * from "` + module + `";
-- app/m.ts --
import { g } from "./barrel";
g(1);
`
}

const (
	headerEdit    = "-- app/config/settings.h --\nvoid f(int a, int b);\n"
	headerDetours = `
-- app/config/settings.h --
void f(int a);
-- kernel/include/plug.h --
` + "\ufeff" + `#include "detail/deep.h"
-- kernel/include/detail/deep.h --
#include <settings.h>
#define g f
`
	headerUse = "\nvoid use(void) { g(1); }\n"
)

var detourCases = []detourCase{
	{name: "C library beside the project", language: "c", edit: headerEdit, broken: "m.c:2", files: headerDetours + `
-- app/compile_flags.txt --
-Iconfig
-I../kernel/include
-- app/m.c --
#include <plug.h>` + headerUse},
	{name: "C++ header by a relative path", language: "cpp", edit: headerEdit, broken: "m.cpp:2", files: headerDetours + `
-- app/.gitignore --
build
-- app/build/compile_commands.json --
[{"directory": "$TOP/app", "file": "m.cpp", "command": "c++ -I config -c m.cpp"}]
-- app/m.cpp --
#include "../kernel/include/plug.h"` + headerUse},
	{
		name: "editable sibling", language: "python", edit: pythonEdit, broken: "m.py:2",
		files: editableSibling + reexportedF,
	},
	{
		name: "editable sibling with ty", language: "python", edit: pythonEdit, broken: "m.py:2",
		config: object{"servers": object{"ty": object{}}}, files: editableSibling + reexportedF,
	},
	{name: "subclass in extraPaths", language: "python", edit: pythonEdit, broken: "m.py:2", files: pythonDetours + `
-- app/pyrightconfig.json --
{"extraPaths": ["../extra"]}
-- extra/plug/__init__.py --
from .deep import (  # (the rest)
    Child as Child,
)
g = Child().run
-- extra/plug/deep.py --
import os, lib as base
class Child(base.Base): ...
`},
	{name: "out and back twice", language: "python", edit: pythonEdit, broken: "m.py:2", files: editableSibling + `
-- sibling/near.py --
from lib import f as h
-- app/middle.py --
from near import h as i
-- sibling/plug.py --
from middle import i as g
`},
	{
		name: "linked folder", language: "python", edit: pythonEdit, broken: "m.py:2",
		links: map[string]string{"plug": "../plug"},
		files: pythonDetours + "-- plug/__init__.py --\nfrom lib import f as g\n",
	},
	{name: "installed plugin", language: "python", edit: pythonEdit, broken: "m.py:2", files: pythonDetours + `
-- app/pyproject.toml --
[project]
name = "My_Library"
-- ` + outsideSite + `a_plugin-1.dist-info/METADATA --
Requires-Dist: between
-- ` + outsideSite + `a_plugin-1.dist-info/RECORD --
plug/__init__.py,,
-- ` + outsideSite + `plug/__init__.py --
from between import g as g
-- ` + outsideSite + `between-1.dist-info/METADATA --
Requires-Dist: my-library>=1
-- ` + outsideSite + `between.py --
from lib import f as g
`},
	{
		name: "relative import", language: "typescript", edit: scriptEdit, broken: "m.ts:2",
		files: scriptDetours("5.9.0", "../far/plug.js") + "-- far/plug.ts --\nexport { f as g } from '../app/lib';\n",
	},
	{
		name: "paths", language: "typescript", edit: scriptEdit, broken: "m.ts:2",
		files: scriptDetours("7.1.0", "@far/plug") + "-- far/plug/index.ts --\nexport { f as g } from '@app/lib';\n",
	},
	{
		name: "linked folder of scripts", language: "typescript", edit: scriptEdit, broken: "m.ts:2",
		links: map[string]string{"plug": "../plug"},
		files: scriptDetours("7.1.0", "./plug") + "-- plug/index.ts --\nexport { f as g } from '../lib';\n",
	},
	{
		name: "linked sibling", language: "typescript", edit: scriptEdit, broken: "m.ts:2",
		links: map[string]string{"node_modules/plug": "../../plug", "../plug/node_modules/app": "../../app"},
		files: scriptDetours("7.1.0", "plug") + `
-- plug/package.json --
{"name": "plug", "types": "src/main.ts"}
-- plug/src/main.ts --
export { f as g } from "app";
`},
	{
		name: "installed package", language: "typescript", edit: scriptEdit, broken: "m.ts:2",
		links: map[string]string{"node_modules/app": ".."},
		files: scriptDetours("5.9.0", "@x/plug") + `
-- app/node_modules/@x/plug/package.json --
{"name": "@x/plug", "typings": "dist/main.d.ts", "peerDependencies": {"app": "*"}}
-- app/node_modules/@x/plug/dist/main.d.ts --
export { f as g } from "app";
`},
	{name: "replaced module", language: "go", edit: goEdit, broken: "m/m.go:5", files: goDetours + `
-- app/go.mod --
module example.test/app

go 1.22

require example.test/plug v0.0.0

replace example.test/plug => ../plug
`},
	{name: "workspace module", language: "go", edit: goEdit, broken: "m/m.go:5", files: goDetours + `
-- app/go.mod --
module example.test/app

go 1.22
-- go.work --
go 1.22

use (
	./app
	./plug
)
`},
}

func (c detourCase) open(t *testing.T) (agent *testbed.Agent, lay func(archive string)) {
	t.Parallel()
	p, lay := besideOthers(t, c.files)
	p.Need(c.language)
	for link, target := range c.links {
		testbed.Must(t, os.MkdirAll(filepath.Dir(p.Path(link)), 0o755))
		testbed.Must(t, os.Symlink(target, p.Path(link)))
	}
	p.Commit()
	agent = p.Open(c.config)
	beginTurn(agent)
	return agent, lay
}

func TestAChangeReachesItsUsersThroughFilesOutside(t *testing.T) {
	for _, c := range detourCases {
		t.Run(c.name, func(t *testing.T) {
			agent, lay := c.open(t)
			lay(c.edit)
			settle(agent).want(t, 0, c.broken).wantComplete(t)
			heardIn(t, agent.Inspect("diagnostics", object{"since": "HEAD"})).want(t, 0, c.broken).wantComplete(t)
		})
	}
}

func TestAnOutsideFileThatBeginsToImportTheProjectIsFollowed(t *testing.T) {
	files := editableSibling + "-- sibling/plug.py --\ndef g(a: int) -> None: ...\n"
	agent, lay := detourCase{language: "python", files: files}.open(t)
	lay("-- app/lib.py --\ndef f(other: int) -> None: ...\n")
	settle(agent).want(t, 0).wantComplete(t)
	lay(reexportedF)
	lay(pythonEdit)
	settle(agent).want(t, 0, "m.py:2").wantComplete(t)
}

func TestADeletedModuleReachesItsUsersThroughFilesOutside(t *testing.T) {
	files := editableSibling + "-- sibling/plug.py --\nfrom lib import *\n-- app/m.py --\nfrom plug import f\n"
	agent, lay := detourCase{language: "python", files: files}.open(t)
	lay("-- app/lib.py --\ngone\n")
	settle(agent).want(t, 0, "m.py:1")
}

// manyModules is a package whose first file imports more files than are read.
func manyModules(dir string) string {
	var first, rest strings.Builder
	for i := range 5001 {
		fmt.Fprintf(&first, "from . import part%d\n", i)
		fmt.Fprintf(&rest, "-- %s/part%d.py --\n", dir, i)
	}
	return "-- " + dir + "/__init__.py --\n" + first.String() + rest.String()
}

func TestTooMuchSourceOutsideIsAGap(t *testing.T) {
	files := editableSibling + manyModules("sibling/large") + "-- app/m.py --\nimport large\n"
	agent, lay := detourCase{language: "python", files: files}.open(t)
	lay(pythonEdit)
	told := settle(agent).want(t, 0)
	testbed.WantText(t, told.text, "not all was checked", "sibling/large: source here is past the 5000 files")
}

// The large distribution would be a gap if it were read, and the user's checks are off, which would be one too.
func TestOutsideCodeThatDoesNotImportTheProjectAddsNothing(t *testing.T) {
	agent, lay := detourCase{language: "python", files: editableSibling + manyModules(outsideSite+"large") + `
-- ` + outsideSite + `large-1.dist-info/METADATA --
Requires-Dist: other
-- sibling/plug.py --
def g(a: int) -> None: ...
-- sibling/unused.py --
from lib import f
-- app/m.py --
# type: ignore
import large
from plug import g
`}.open(t)
	lay(pythonEdit)
	heardIn(t, agent.Inspect("diagnostics", object{"since": "HEAD"})).want(t, 0).wantComplete(t)
	lay("-- sibling/plug.py --\nfrom unused import f as g\n")
	testbed.WantText(t, heardIn(t, agent.Inspect("diagnostics", object{"since": "HEAD"})).text, "m.py")
}
