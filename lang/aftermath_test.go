package lang_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/facts"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
)

type files map[string]string

func (f files) state(t *testing.T, parsers *syntax.Pool) lang.State {
	name := func(path string) string { return strings.TrimPrefix(path, "/p/") }
	exists := func(path string) bool { return f[name(path)] != "" }
	return lang.State{
		Name: name, Exists: exists,
		Source: func(path string) (lang.SourceFile, bool) {
			content := text.New(f[name(path)])
			return lang.SourceFile{Path: path, Text: content, Parsers: parsers, Cache: &lang.ParseCache{}}, exists(path)
		},
		Facts: func(path string) *facts.File {
			if !exists(path) {
				return nil
			}
			parsed, _ := parsers.Parse(t.Context(), path, []byte(f[name(path)]))
			return parsed
		},
	}
}

func TestWhatCheckersOverlook(t *testing.T) {
	shop := files{
		"shop/__init__.py": "from .prices import net\n",
		"shop/prices.py":   "from .rates import RATE\n\ndef net(gross): return gross / RATE\n",
		"shop/rates.py":    "RATE = 2\n",
	}
	rates := func(content string) files { return files{"shop/rates.py": content} }
	bus := files{
		"bus.py":  "def publish(event): pass\n",
		"jobs.py": "import bus\nfrom bus import publish\neach(publish)\neach(send=bus.publish)\npublish(1)\n",
	}
	script := files{
		"one.js":  "function a(x) {}\nfunction b() {}\nmodule.exports = {a, b}\n",
		"main.js": "const one = require('./one')\nconst {b} = require('./one')\nb()\nlist.map(one.a)\n",
		"esm.mjs": "export function c() {}\nexport function d() { c() }\n",
		"use.mjs": "import {c} from './esm.mjs'\nc()\n",
	}
	forms := func(more string) string {
		return strings.ReplaceAll(`const a = (x$) => x
exports.b = function (x$) {}
const o = {c(x$) {}, d: async (x$) => x}
class K { e = (x$) => x }
K.prototype.f = function (x$) {}
function constructor() {}
each(a, exports.b)
each(o.c, o.d)
each(k.e, k.f)
`, "$", more)
	}
	crate := files{
		"src/lib.rs":  "mod calc;\nfn a() { calc::twice(1); other::twice(1); }\nfn b() { assert!(calc::twice(1)); }\n",
		"src/calc.rs": "pub fn twice(n: u8) {}\nfn own() { twice(1) } // twice(1)\n",
	}
	cases := []struct {
		name         string
		start, edits files
		want         string
	}{
		{"a cycle", shop, rates("from .prices import net\nRATE = 2\n"), "shop/rates.py:1 error import-cycle"},
		{
			"a cycle by an absolute name",
			shop,
			rates("from shop import net\nRATE = 2\n"),
			"shop/rates.py:1 error import-cycle",
		},
		{
			"a module read while it loads",
			shop,
			rates("from . import prices\nRATE = prices.net(1)\n"),
			"shop/rates.py:2 error import-cycle",
		},
		{"a module read later", shop, rates("from . import prices\nRATE = 2\ndef f(): return prices.net(1)\n"), ""},
		{"an import in a function", shop, rates("RATE = 2\ndef f():\n    from .prices import net\n"), ""},
		{"an import for checkers", shop, rates("if TYPE_CHECKING:\n    from .prices import net\nRATE = 2\n"), ""},
		{
			"an import that may fail",
			shop,
			rates("try:\n    from .prices import net\nexcept ImportError:\n    pass\nRATE = 2\n"),
			"",
		},
		{
			"a cycle that fails from one side", files{"a.py": "A = 1\n", "b.py": "from a import A\nB = 1\n"},
			files{"a.py": "A = 1\nfrom b import B\n"}, "a.py:2 warning import-cycle",
		},
		{
			"a cycle that failed before", files{"a.py": "from b import B\nA = 1\n", "b.py": "from a import A\nB = 1\n"},
			files{"a.py": "import os\nfrom b import B\nA = 1\n"}, "",
		},
		{
			"a cycle behind one that only seems to fail",
			files{
				"p/__init__.py": "import p.a\n", "p/a.py": "import p.b\nA = 1\nC = 1\n",
				"p/b.py": "if DEBUG:\n    from p.a import A\nimport p.c\n", "p/c.py": "import os\n",
			},
			files{"p/c.py": "from p.a import C\n"}, "p/c.py:1 error import-cycle",
		},
		{
			"a new parameter",
			bus,
			files{"bus.py": "def publish(event, actor): pass\n"},
			"jobs.py:3 warning handed-on, jobs.py:4 warning handed-on",
		},
		{"a new default", bus, files{"bus.py": "def publish(event, actor=None): pass\n"}, ""},
		{
			"a deleted file",
			script,
			files{"one.js": ""},
			"main.js:1 error unresolved-import, main.js:2 error unresolved-import",
		},
		{"a file that became a folder", script, files{"one.js": "", "one/index.js": script["one.js"]}, ""},
		{
			"a withdrawn member",
			script,
			files{"one.js": "function b() {}\nmodule.exports = {b}\n"},
			"main.js:4 error missing-export",
		},
		{
			"a withdrawn destructured one",
			script,
			files{"one.js": "function a(x) {}\nmodule.exports = {a}\n"},
			"main.js:2 error missing-export, main.js:3 error missing-export",
		},
		{"exports that cannot be listed", script, files{"one.js": "module.exports = build()\n"}, ""},
		{
			"a callback's new parameter",
			script,
			files{"one.js": strings.Replace(script["one.js"], "(x)", "(x, y)", 1)},
			"main.js:4 warning handed-on",
		},
		{
			"new parameters of functions in other forms",
			files{"forms.js": forms("")}, files{"forms.js": forms(", y")},
			"forms.js:7 warning handed-on, forms.js:7 warning handed-on, forms.js:8 warning handed-on, " +
				"forms.js:8 warning handed-on, forms.js:9 warning handed-on, forms.js:9 warning handed-on",
		},
		{
			"a deleted function", script, files{"esm.mjs": "export function d() { c(); window.e() }\n"},
			"esm.mjs:1 error undefined-name, use.mjs:1 error missing-export",
		},
		{
			"a deleted Rust function", crate, files{"src/calc.rs": "\nfn own() { twice(1) } // twice(1)\n"},
			"src/calc.rs:2 error undefined-name, src/lib.rs:2 error undefined-name, src/lib.rs:3 error undefined-name",
		},
		{"one that is passed on from elsewhere", crate, files{"src/calc.rs": "pub use crate::more::twice;\n"}, ""},
	}
	parsers := syntax.NewPool(1)
	defer parsers.Close()
	for _, c := range cases {
		after := maps.Clone(c.start)
		maps.Copy(after, c.edits)
		paths := func(f files) (all []string) {
			for _, name := range slices.Sorted(maps.Keys(f)) {
				all = append(all, "/p/"+name)
			}
			return all
		}
		a := lang.Aftermath{
			Changed: paths(c.edits), Before: c.start.state(t, parsers), After: after.state(t, parsers),
			Affected:    func() []string { return paths(after) },
			ImportRoots: func() []string { return []string{"/p"} },
		}
		var got []string
		for _, d := range lang.Overlooked(t.Context(), project.LanguageOf(a.Changed[0]).Name, a) {
			got = append(got, fmt.Sprintf("%s:%d %s %s", a.After.Name(d.Path), d.Line, d.Severity, d.Code))
		}
		slices.Sort(got)
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
