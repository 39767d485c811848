package dap_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/dap"
)

// Huge, cyclic and blocking values; and none of the program's code runs unasked.
func TestPythonValues(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- main.py --
import dataclasses, datetime, enum, pathlib, sys, time

class Lazy:
    def __init__(self): self.rows = 3
    def ran(self): open("ran", "w").close(); time.sleep(600)
    __repr__ = __str__ = __len__ = __iter__ = __dir__ = ran
    __class__ = total = property(ran)
    def __getattr__(self, name): self.ran()

class Colour(enum.Enum):
    RED = 1

@dataclasses.dataclass
class Point:
    x: int
    y: list

def work():
    lazy, colour, point = Lazy(), Colour.RED, Point(1, [2])
    nested = {"lazy": lazy, "day": datetime.date(2020, 1, 2), "path": pathlib.PurePosixPath("/a")}
    million, text, cycle = list(range(10**6)), "x" * 10**7, []
    cycle.append(cycle)
    return sys.dont_write_bytecode  # @stop

work()
`)
	spec := p.spec("python", "main.py", "stop")
	spec.Env = spec.Env.With("PYTHONDONTWRITEBYTECODE", "1")
	r := p.launch(spec).wantStop("breakpoint", "stop")
	r.wantLocal("lazy", "Lazy(rows=3)").wantLocal("colour", "Colour.RED").wantLocal("point", "Point(x=1, y=[2])")
	r.wantLocal("nested", "{'lazy': Lazy(rows=3), 'day': datetime.date(2020, 1, 2), 'path': PurePosixPath('/a')}")
	r.wantLocal("cycle", "[[[... 1 items]]]").wantValue("sys.dont_write_bytecode", "True")
	if !strings.HasSuffix(r.local("million").Value, "19, ... 1000000 items]") ||
		!strings.HasSuffix(r.local("text").Value, "... (length 10000000)") {
		r.fatalf("want the cuts marked")
	}
	r.wantLastPage("million")
	if parts, _ := r.parts(r.local("lazy").Reference, 0); len(parts) != 1 || parts[0].Name != "rows" {
		t.Errorf("the parts are %+v", parts)
	}
	_, err := r.SetVariable(t.Context(), r.now.Generation, 0, r.local("point").Reference, "x", "5")
	check(t, err)
	r.settle().wantLocal("point", "Point(x=5, y=[2])")
	if _, err := os.Stat(p.path("ran")); err == nil {
		t.Error("the program's own code ran")
	}
}

func (r *run) wantLastPage(million string) {
	r.t.Helper()
	page, more := r.parts(r.local(million).Reference, 999_950)
	if len(page) != 50 || page[49].Value != "999999" || more {
		r.t.Errorf("the last page has %d items, more %v", len(page), more)
	}
	page, more = r.parts(r.local(million).Reference, 0)
	if len(page) != 100 || !more {
		r.t.Errorf("the first page has %d items, more %v", len(page), more)
	}
}

const pythonTests = `
-- shop.py --
def price(items, discount):
    total = sum(items)  # @sum
    return total / discount  # @divide
-- test_shop.py --
import pytest
from shop import price

def test_expected():
    pytest.raises(ZeroDivisionError, price, [], 0)

def test_skipped():
    pytest.skip("not today")

@pytest.mark.xfail
def test_known():
    assert False

def test_error():
    price([1, 2], 0)

def test_assertion():
    got = price([4], 2)
    assert got == 3  # @assert

def test_caught():
    try:
        price([5], 0)
    except ArithmeticError as error:
        caught = error
    assert not caught  # @caught
-- manage.py --
import sys
from django.conf import settings
from django.core.management import execute_from_command_line

settings.configure(
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}},
)
execute_from_command_line(sys.argv)
-- check_users.py --
from django.contrib.auth.models import User
from django.test import TestCase

class Users(TestCase):
    def test_count(self):
        users, wanted = User.objects.all(), 1
        self.assertEqual(users.count(), wanted)  # @django
`

// Breakpoints are hit with coverage switched on. Only real failures stop.
func TestPytestStopsWhereATestFailed(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonTests)
	spec := p.spec("python", "", "sum")
	spec.Runtime = fixtureTool(t, "venv/bin/python")
	spec.Module, spec.Args = "pytest", []string{"-q", "--cov=."}
	r := p.launch(spec).wantStop("breakpoint", "sum").wantLocal("items", "[]")
	check(t, r.SetBreakpoints(t.Context(), p.path("shop.py"), nil))
	r.do(dap.Continue).wantStop("exception", "divide").wantLocal("total", "3")
	if *r.now.Exception != (dap.Exception{Type: "ZeroDivisionError", Message: "division by zero"}) ||
		r.now.Frames[1].Name != "test_error" {
		r.fatalf("want the exception and its test")
	}
	r.do(dap.Continue).wantStop("exception", "assert").wantLocal("got", "2.0")
	if len(r.now.Locals) != 1 {
		r.fatalf("want no other locals")
	}
	r.do(
		dap.Continue,
	).wantStop(
		"exception",
		"caught",
	).wantLocal(
		"caught",
		"ZeroDivisionError('division by zero') raised at shop.py:3",
	)
	if locals, _, err := r.Locals(
		t.Context(),
		r.now.Generation,
		r.now.Frames[1].ID,
		0,
	); err != nil ||
		locals[0].Value != "[5]" {
		r.fatalf("want the frame that raised, not %v, %v", locals, err)
	}
	r.do(dap.Continue).wantExit(1).wantOutput("3 failed, 1 passed, 1 skipped, 1 xfailed")
}

func TestDjangoStopsWhereATestFailed(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonTests)
	spec := p.spec("python", "manage.py")
	spec.Runtime = fixtureTool(t, "venv/bin/python")
	spec.Args = []string{"test", "check_users"}
	r := p.launch(spec).wantStop("exception", "django").wantLocal("wanted", "1")
	r.wantValue("users._result_cache is None", "True") // showing it ran no query
	r.do(dap.Continue).wantExit(1).wantOutput("FAILED (failures=1)")
}

// A program reached through a link, and lines that run in children.
func TestPythonChildren(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- real/child.py --
import sys
name = sys.argv[1]
# @blank
print("child", name)  # @child
-- main.py --
import multiprocessing, subprocess, sys

def forked(number):
    print("forked", number)  # @forked

subprocess.run([sys.executable, "link/child.py", "first"], check=True)
process = multiprocessing.get_context("fork").Process(target=forked, args=(7,))
process.start()
process.join()
print("parent")  # @parent
`)
	check(t, os.Symlink("real", p.path("link")))
	r := p.launch(
		p.spec("python", "main.py", "child", "forked", "parent"),
	).wantStop(
		"breakpoint",
		"child",
	).wantLocal(
		"name",
		"'first'",
	)
	if threads, err := r.Threads(t.Context()); err != nil || len(threads) != 2 || threads[1].ID != r.now.Stop.ThreadID {
		t.Errorf("the threads are %+v, %v", threads, err)
	}
	r.do(dap.Continue).wantStop("breakpoint", "forked").wantLocal("number", "7")
	r.do(
		dap.Continue,
	).wantStop(
		"breakpoint",
		"parent",
	).do(
		dap.Continue,
	).wantExit(
		0,
	).wantOutput(
		"child first\nforked 7\nparent\n",
	)
}

func TestProgramsThatCannotLoadEndWithTheReason(t *testing.T) {
	for name, program := range map[string]struct{ kind, source, reason string }{
		"syntax.py":  {"python", "def f(:", "SyntaxError"},
		"import.py":  {"python", "import absent", "No module named 'absent'"},
		"syntax.js":  {"node", "function (", "SyntaxError"},
		"require.js": {"node", "require('absent')", "Cannot find module 'absent'"},
		"import.mjs": {"node", "import 'absent'", "Cannot find package 'absent'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "-- "+name+" --\n"+program.source)
			p.launch(p.spec(program.kind, name)).wantExit(1).wantOutput(program.reason)
		})
	}
}

// A program's end is seen, and its tree ended, though a child still holds its output.
func TestExitWithAChildLeft(t *testing.T) {
	for kind, program := range map[string]string{
		"python": "import os, sys\nos.system(os.environ['HELPER'])\nsys.exit(4)  # @end",
		"node":   "require('child_process').execSync(process.env.HELPER, {stdio: 'inherit'});\nprocess.exit(4); // @end",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, "-- main --\n"+program)
			spec := p.spec(kind, "main", "end")
			spec.Variables = map[string]string{}
			holder := expectPortHolder(t, &spec)
			r := p.launch(spec)
			holder.await()
			r.do(dap.Continue).wantExit(4)
			holder.wantGone()
		})
	}
}

// The debugger has loaded standard modules of the same names.
func TestPythonImportsAndFailingCondition(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
-- queue.py --
origin = "beside"
-- lib/json.py --
origin = "on the path"
-- unused/threading.py --
raise SystemExit("not on the path")
-- main.py --
import json, queue, threading
origins = [queue.origin, json.origin, threading.main_thread() is threading.current_thread()]
print(origins)  # @stop
`)
	spec := p.spec("python", "main.py")
	spec.Env = spec.Env.With("PYTHONPATH", p.path("lib"))
	spec.Breakpoints[p.path("main.py")] = []dap.Breakpoint{{Line: p.marks["stop"].line, Condition: "orgins"}}
	r := p.launch(spec).wantStop("breakpoint", "stop").wantLocal("origins", "['beside', 'on the path', True]")
	if want := "the breakpoint's condition failed: NameError: name 'orgins' is not defined"; r.now.Stop.Description != want {
		r.fatalf("want %s", want)
	}
	r.do(dap.Continue).wantExit(0)
}

func TestPythonArrays(t *testing.T) {
	t.Parallel()
	withNumPy := os.Getenv("CODEINTEL_TEST_MODEL2VEC")
	if withNumPy == "" {
		t.Skip("no interpreter with NumPy is named")
	}
	p := newProject(t, `
-- main.py --
import numpy

class Loud(numpy.ndarray):
    shape = dtype = flat = property(lambda self: open("ran", "w"))

grid, count, loud = numpy.arange(12).reshape(3, 4), numpy.int64(42), numpy.ones(1).view(Loud)
pass  # @stop
`)
	spec := p.spec("python", "main.py", "stop")
	spec.Runtime = withNumPy
	r := p.launch(spec).wantStop("breakpoint", "stop").wantLocal("count", "int64(42)")
	r.wantLocal("grid", "ndarray(shape=(3, 4), dtype=int64, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ...])")
	r.wantLocal("loud", "Loud(shape=(1,), dtype=float64, [1.0])")
	if rows, _ := r.parts(r.local("grid").Reference, 0); len(rows) != 3 || !strings.HasSuffix(rows[2].Value, "[8, 9, 10, 11])") {
		t.Errorf("the rows are %+v", rows)
	}
}
