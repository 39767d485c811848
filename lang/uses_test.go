package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/lang"
)

func TestWhatDeclaresAPythonMember(t *testing.T) {
	rules, _ := lang.UntypedUsesOf("a.py")
	for source, want := range map[string]string{
		"class A:\n  def N(self): ...":                           "member",
		"class A: N = 1":                                         "member",
		"class A:\n  if new:\n    N: int":                        "member",
		"class A:\n  '''\ntext\n'''\n  N = 1":                    "member",
		"class A:\n  def f(self):\n    self.a, self.N = 1, 2":    "member",
		"import django\nclass A:\n  N = (models.CharField())":    "field",
		"import django\nclass A:\n  N: str = models.CharField()": "field",
		"class A:\n  N = models.CharField()":                     "member",
		"class A:\n  def f(self, N): ...":                        "",
		"class A:\n  def f(self):\n    N = 1":                    "",
		"if new:\n  def N(): ...":                                "",
	} {
		member, err := rules.MemberAt(t.Context(), sourceFile(t, "a.py", source), model.Offset(strings.Index(source, "N")))
		got := ""
		if member != nil {
			got = map[bool]string{false: "member", true: "field"}[member.ByName]
		}
		if got != want || err != nil {
			t.Errorf("%q declares %q, %v", source, got, err)
		}
	}
}

func TestWhatMayUseAPythonMember(t *testing.T) {
	rules, _ := lang.UntypedUsesOf("a.py")
	for source, want := range map[string]string{ // the count for a plain member, and for a field
		"a.N()":                      "1 1",
		"print('#', a.N)":            "1 1",
		"import os; a.N":             "1 1",
		"(a.\n  N)":                  "1 1",
		"f'{a.N}'":                   "1 1",
		"patch('m.A.N')":             "1 1",
		"match a:\n  case b.N: pass": "1 1",
		"f(a.N, ":                    "1 1",
		"f(N=1, owner__N__in=2)":     "0 2",
		"order_by('-N', 'a__N')":     "0 2",
		"a.N__b, a.Nb, N":            "0 0",
		"x = 'a'  # a.N":             "0 0",
		"def f():\n  '''See a.N'''":  "0 0",
		"from a.N import b":          "0 0",
	} {
		file := sourceFile(t, "a.py", source)
		count := func(byName bool) int {
			none := func(model.Offset) bool { return false }
			places, err := rules.PossibleUses(t.Context(), file, lang.Member{Name: "N", ByName: byName}, none)
			if err != nil {
				t.Fatal(err)
			}
			return len(places)
		}
		if got := fmt.Sprint(count(false), count(true)); got != want {
			t.Errorf("%q: got %s, want %s", source, got, want)
		}
	}
}

func TestWhatAScriptExports(t *testing.T) {
	modules, _ := lang.ModulesOf("a.ts")
	for source, want := range map[string]lang.Exports{
		"export default function f() {}":           {HasDefault: true, Default: "f"},
		"function f() {}\nexport { f as default }": {HasDefault: true, Default: "f"},
		"class A {}\nexport = A":                   {HasDefault: true, Default: "A"},
		"function f() {}\nmodule.exports = f":      {HasDefault: true, Default: "f", SecondSymbols: true},
		"exports.f = function () {}":               {SecondSymbols: true},
		"export const a = 'export default'":        {},
		"export const a = 1 // not module.exports": {},
	} {
		if got, err := modules.Exports(t.Context(), sourceFile(t, "a.ts", source)); got != want || err != nil {
			t.Errorf("%q: got %+v, %v", source, got, err)
		}
	}
}

func TestNamesTakenFromDynamicImports(t *testing.T) {
	modules, _ := lang.ModulesOf("a.ts")
	for source, want := range map[string]int{
		"const { N } = await import('a')":              1,
		"const { N = 1, b: { c } } = await import(id)": 1,
		"const { N }: Lib = await import('a')":         1,
		"({ N } = await import('a'))":                  1,
		"// const { N } = await import('a')":           0,
		"const { N } = await f(); import('a')":         0,
	} {
		if got, err := modules.Rebindings(t.Context(), sourceFile(t, "a.ts", source), "N"); len(got) != want || err != nil {
			t.Errorf("%q: got %v, %v", source, got, err)
		}
	}
}

func TestNamePathsMayHoldImplBlocks(t *testing.T) {
	if got := fmt.Sprint(lang.ParseNamePath("impl<T> Priced for &shop::Cart<T>/total").Parts); got != "[Cart total]" {
		t.Errorf("got %s", got)
	}
}
