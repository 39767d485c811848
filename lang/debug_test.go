package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
)

func sourceFile(t *testing.T, path, content string) lang.SourceFile {
	parsers := syntax.NewPool(1)
	t.Cleanup(parsers.Close)
	return lang.SourceFile{Path: path, Text: text.New(content), Parsers: parsers, Cache: &lang.ParseCache{}}
}

func TestWhereEachFunctionFirstStops(t *testing.T) {
	for path, test := range map[string]struct{ source, want string }{
		"a.py": {
			"class A:\n  def f(self):\n    'doc'\n    global x\n    return 1\n  def stub(self): ...\ng = lambda: 1\nv = 1\n",
			"A/f:5 g:7",
		},
		"a.js": {
			"function f() {\n  'use strict';\n  a();\n}\nconst g = () =>\n  1;\nexports.h = function () {\n  a();\n};\n" +
				"class A {\n  m() {\n    a();\n  }\n}\nconst v = 1;\nexport default function () {\n  a();\n}\n",
			"f:3 g:6 h:8 A/m:12 default:17",
		},
		"a.ts":  {"interface I { m(): void }\nclass A {\n  m = () => {\n    a();\n  };\n}\n", "A/m:4"},
		"a.cpp": {"int f();\nstruct A {\n  A() = default;\n  A(int) {}\n  void m();\n};\nvoid A::m() {\n}\n", "A/A:4 A/m:7"},
		"a.go":  {"package a\ntype I interface{ M() }\nfunc (a *A) M() {\n}\n", "A/M:3"},
		"a.rs":  {"trait T { fn m(); }\nimpl T for A {\n  fn m() {}\n}\n", "A/m:3"},
		"a.rb":  {"class A\n  def m\n  end\nend\n", "A/m:2"},
	} {
		file := sourceFile(t, path, test.source)
		outline, err := file.Outline(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var found []string
		for _, d := range outline.Definitions {
			line, err := lang.FirstLine(t.Context(), file, d.Def)
			if err != nil {
				t.Fatal(err)
			}
			if line > 0 {
				found = append(found, fmt.Sprintf("%s:%d", d.NamePath, line))
			}
		}
		if got := strings.Join(found, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", path, got, test.want)
		}
	}
}
