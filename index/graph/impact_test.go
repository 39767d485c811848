package graph_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

func dependants(v *graph.View, path string, names ...string) (list []string) {
	for _, d := range v.Dependants([]string{path}, names) {
		list = append(list, fmt.Sprint(d.Path, " ", d.Distance))
	}
	return list
}

func TestDependants(t *testing.T) {
	ts := fixture(t, "typescript")
	ts.read(t, func(v *graph.View) {
		expect(t, "a re-export is no step, and users of the name come first", dependants(v, "lib/src/area.ts", "measure"),
			"app/main.tsx 1", "lib/src/index.ts 1", "app/Page.vue 2", "app/main.test.ts 2")
	})
	ts.with("app/old.js", "").read(t, func(v *graph.View) {
		expect(t, "a deleted module", dependants(v, "app/old.js"), "app/user.js 1")
		expect(t, "asking leaves no trace", v.Unparsed())
	})
	projectOf(
		"-- p/__init__.py --\n-- p/a.py --\nfrom . import b\n-- c.py --\nimport p.b\n-- d.py --\nimport os\n",
	).read(
		t,
		func(v *graph.View) {
			expect(t, "a module that is yet to be indexed", dependants(v, "p/b.py"), "c.py 1", "p/a.py 1")
		},
	)
	fixture(t, "go").read(t, func(v *graph.View) {
		expect(
			t,
			"a Go package",
			dependants(v, "store/store.go", "Item"),
			"store/memory.go 1",
			"main.go 1",
			"published/a.go 1",
			"replaced/a.go 1",
			"store/memory_test.go 1",
		)
	})
}

func TestImpactGoesByDistance(t *testing.T) {
	fixture(t, "python").read(t, func(v *graph.View) {
		reached, err := v.Impact(context.Background(), v.Find("prices.tax", ""), 2)
		var got []string
		for _, r := range reached {
			got = append(got, fmt.Sprint(r.Distance, " ", spell(r.From, r.Certain)))
		}
		expect(
			t,
			fmt.Sprint("impact, with error ", err),
			got,
			"1 Cart/total",
			"1 main",
			"2 rebound",
			"2 (top level)",
			"2 homonyms?",
			"2 test_total?",
		)
		if tests := v.TestsAmong(reached); len(tests) != 1 || tests[0].From.NamePath() != "test_total" {
			t.Errorf("tests: %v", tests)
		}
	})
	fixture(t, "go").read(t, func(v *graph.View) {
		reached, _ := v.Impact(context.Background(), v.Find("(*Memory).Get", ""), 1)
		if len(reached) != 1 || reached[0].From.NamePath() != "main" || reached[0].Certain {
			t.Errorf("a call through the interface should be a likely dependant: %v", reached)
		}
	})
}

func TestAffectedTestsAndTheirCommands(t *testing.T) {
	for _, c := range []struct{ fixture, path, old, now, want string }{
		{"python", "src/shop/prices.py", "return amount", "return 2", "python -m pytest tests/test_cart.py::test_total"},
		{"python", "src/shop/prices.py", "return text", "return 2", "python -m pytest tests/test_cart.py::test_loads"},
		{"python", "src/shop/prices.py", "def loads", "def renamed", "python -m pytest tests/test_cart.py"},
		{"python", "src/shop/cart.py", "find(1)  #", "find(2)  #", "python -m pytest tests/test_cart.py"},
		{"python", "tests/conftest.py", "Basket([])", "Basket([1])", "python -m pytest tests/test_cart.py::test_total"},
		{"typescript", "lib/src/make.ts", "return new", "return  new", "npx vitest run"},
		{"go", "store/memory.go", "&Memory{}", "nil", "go test ./store"},
		{
			"others", "rust/src/cart.rs", "{ 1 }", "{ 2 }",
			"(cd ./rust && cargo test -- totals) (cd ./rust && cargo test --doc)",
		},
	} {
		wantSelection(t, fixture(t, c.fixture), c.path, c.old, c.now, c.want)
	}
}

// wantSelection replaces some text in a file, and checks the commands for the tests that this reaches.
func wantSelection(t *testing.T, before *project, path, old, now, want string) {
	t.Helper()
	after := before.with(path, strings.Replace(before.files[path], old, now, 1))
	revision := func(p *project) facts.Revision {
		all, _ := p.Facts(context.Background(), []string{path})
		return facts.Revision{Content: []byte(p.files[path]), Facts: all[0]}
	}
	after.read(t, func(v *graph.View) {
		change := graph.Alteration{
			Path:   path,
			Before: revision(before).Facts,
			Change: facts.Compare(revision(before), revision(after)),
		}
		exists := func(path string) bool { return after.files[path] != "" }
		choice, err := v.Affected(context.Background(), []graph.Alteration{change}, exists)
		commands, rest := v.Commands(choice, exists)
		got := strings.Trim(fmt.Sprint(commands), "[]")
		if got != want || err != nil || len(rest) > 0 || len(change.Edited)+len(change.Removed) == 0 {
			t.Errorf("%s, %q to %q: %s (%v, %v, %q); want %s", path, old, now, got, rest, err, choice.Widened, want)
		}
	})
}

func TestChangedFieldsReachWhatBuildsTheType(t *testing.T) {
	p := projectOf(`-- point.py --
@dataclass
class Point:
    x: int
    y: int
-- test_point.py --
from point import Point
def test_builds(): Point(1, 2)
def test_apart(): ...
`)
	for _, fields := range []string{"y: int\n    x: int", "x: int\n    y: int\n    z: int", "x: int"} {
		wantSelection(t, p, "point.py", "x: int\n    y: int", fields, "python -m pytest test_point.py::test_builds")
	}
}

func TestAConstantChangesWithItsPlace(t *testing.T) {
	p := projectOf(`-- go.mod --
module m
-- a/a.go --
package a
const (
	Low = iota
	Mid
	High
)
-- b/b_test.go --
package b
import "m/a"
func TestHigh() { print(a.High) }
-- c/c_test.go --
package c
func TestApart() {}
`)
	wantSelection(t, p, "a/a.go", "Mid\n\tHigh", "High\n\tMid", "go test ./b")
	wantSelection(t, p, "a/a.go", "= iota", "= iota + 1", "go test ./b")
}

func TestWholeGoPackagesShareOneCommand(t *testing.T) {
	p := projectOf(`-- go.mod --
module m
-- a/a.go --
package a
func F() int { return 1 }
-- a/a_test.go --
package a
func TestF() { F() }
-- b/b_test.go --
package b
import "m/a"
func TestOne() { a.F() }
func TestTwo() { a.F() }
-- c/c_test.go --
package c
import "m/a"
func TestNear() { a.F() }
-- c/far_test.go --
package c
func TestFar() {}
`)
	wantSelection(t, p, "a/a.go", "1", "2", "go test ./a ./b go test ./c -run '^(TestNear)$'")
}

func TestCommandsQuoteWhatAShellWouldRead(t *testing.T) {
	projectOf("-- -x/it's $(a)/test_a.py --\ndef test_a(): ...\n").read(t, func(v *graph.View) {
		commands, _ := v.Commands(choiceOf(v.Find("test_a", "")), func(string) bool { return false })
		expect(t, "command", []string{commands[0].String()}, `python -m pytest './-x/it'\''s $(a)/test_a.py::test_a'`)
	})
}

func TestPathsAndOverview(t *testing.T) {
	fixture(t, "go").read(t, func(v *graph.View) {
		var steps []string
		for _, e := range slices.Concat(v.Paths(slices.Concat(v.Find("main", ""), v.Find("Lock", "")))...) {
			steps = append(steps, e.Relation.String()+" "+spell(e.To, e.Confirmed))
		}
		expect(t, "path", steps, "calls Store/Get", "dispatches to Memory/Get?", "calls base/Lock")
		o := v.Overview(".")
		route, first := o.Routes[0], o.Packages[0]
		expect(
			t,
			"overview",
			[]string{fmt.Sprint(o.Entries), route.Method, route.Path, route.Handler.NamePath(), first.Folder, first.Needs[0]},
			"[{main.go 10 main}]",
			"GET",
			"/items",
			"list",
			".",
			"store",
		)
	})
}

func TestAComponentDependsOnTheScriptThatItNames(t *testing.T) {
	projectOf(`-- tax.ts --
export function tax() {}
-- card.ts --
import { tax } from './tax';
export default { methods: { total() { tax(); } } };
-- Card.vue --
<template>{{ total() }}</template>
<script src=./card.ts></script>
-- Other.vue --
<template><img src="./card.ts"></template>
`).read(t, func(v *graph.View) {
		reached, err := v.Impact(context.Background(), v.Find("tax", ""), 2)
		var got []string
		for _, r := range reached {
			got = append(got, fmt.Sprint(r.Distance, " ", r.From.Path(), ":", r.Line))
		}
		expect(t, fmt.Sprint("impact, with error ", err), got, "1 card.ts:2", "2 Card.vue:2")
	})
}
