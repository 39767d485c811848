package rewrite_test

import (
	"strings"
	"testing"

	"codeintel/core/refactor/rewrite"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
	_ "codeintel/lang/all"
)

// Each source declares "it". Where the language has no layout, « and » give the server's extent.
func TestEditsOfADeclaration(t *testing.T) {
	const (
		pyMethod = "class A:\n    # Why.\n    @cache\n    def it(self):\n        return 1\n"
		pyHead   = "class A:\n    # Why.\n    @cache\n"
		tsMethod = "class A {\n  it() {\n    return 1;\n  }\n}\n"
	)
	parsers := syntax.NewPool(1)
	t.Cleanup(parsers.Close)
	for _, c := range []struct{ name, path, action, source, snippet, want string }{
		{"a whole method", "a.py", "replace", pyMethod, "def it(self):\n    return 2",
			pyHead + "    def it(self):\n        return 2\n"},
		{"a comment after the header", "a.py", "replace", pyMethod, "def it(self):  # Two.\n    return 2",
			pyHead + "    def it(self):  # Two.\n        return 2\n"},
		{"copied from the middle of a line", "a.py", "replace", pyMethod, "def it(self):\n        return 2",
			pyHead + "    def it(self):\n        return 2\n"},
		{"a decorator copied so", "a.py", "replace", pyMethod, "@other\n    def it(self):\n        return 2",
			"class A:\n    # Why.\n    @other\n    def it(self):\n        return 2\n"},
		{"its own comment", "a.py", "replace", pyMethod, "# New.\ndef it(self):\n    return 2",
			"class A:\n    # New.\n    @cache\n    def it(self):\n        return 2\n"},
		{"another name", "a.py", "replace", pyMethod, "    async def other(self):\n        return 2",
			pyHead + "    async def other(self):\n        return 2\n"},
		{"a body with a helper", "a.py", "replace", "def it():\n    pass\n", "def two(): return 2\nreturn two()",
			"def it():\n    def two(): return 2\n    return two()\n"},
		{"a header within a string", "a.py", "replace", "def it():\n    pass\n", "return '''\ndef it(): pass\n'''",
			"def it():\n    return '''\ndef it(): pass\n'''\n"},
		{"a header that does not parse", "a.py", "replace", "def it():\n    pass\n", "def it(:\n    pass",
			"def it(:\n    pass\n"},
		{"under a licence", "a.py", "delete", "# Copyright me\nit = 1\nb = 2\n", "", "# Copyright me\nb = 2\n"},
		{"the only member", "a.py", "delete", pyMethod, "", "class A:\n    pass\n"},
		{"with CRLF", "a.py", "delete", "a = 1\r\n\r\nit = 2  # x\r\n\r\n\r\nb = 3\r\n", "",
			"a = 1\r\n\r\n\r\nb = 3\r\n"},
		{"a constant", "a.py", "after", "it = 1  # One.\n", "b = 2", "it = 1  # One.\nb = 2\n"},
		{"a function", "a.py", "before", "def it(): pass\n", "b = 2", "b = 2\n\n\ndef it(): pass\n"},

		{"a whole method", "a.ts", "replace", tsMethod, "async it(\n  n: number,\n) {\n  return 2;\n}",
			"class A {\n  async it(\n    n: number,\n  ) {\n    return 2;\n  }\n}\n"},
		{"another name", "a.ts", "replace", tsMethod, "other(): number { return 2; }",
			"class A {\n  other(): number { return 2; }\n}\n"},
		{"a condition", "a.ts", "replace", tsMethod, "if (a) {\n  b();\n}",
			"class A {\n  it() {\n    if (a) {\n      b();\n    }\n  }\n}\n"},
		{"a call over several lines", "a.ts", "replace", tsMethod, "send({\n  a: 1,\n});",
			"class A {\n  it() {\n    send({\n      a: 1,\n    });\n  }\n}\n"},
		{"a recursive call", "a.js", "replace", "function it() {}\n", "it(1);", "function it() {\n    it(1);\n}\n"},
		{"a body with a helper", "a.ts", "replace", tsMethod, "function two() {}\nreturn two();",
			"class A {\n  it() {\n    function two() {}\n    return two();\n  }\n}\n"},
		{"a body with its braces", "a.ts", "replace", tsMethod, "{ return 2; }",
			"class A {\n  it() { return 2; }\n}\n"},
		{"the members of a class", "a.ts", "replace", "class it {\n  a = 1;\n}\n", "b() {}",
			"class it {\n  b() {}\n}\n"},
		{"a whole class", "a.ts", "replace", "export class it {}\n", "class it extends B {}",
			"export class it extends B {}\n"},
		{"an exported function", "a.ts", "replace", "export function it() {}\n", "/** Doc. */\nfunction it(n) {}",
			"/** Doc. */\nexport function it(n) {}\n"},
		{"a method of an object", "a.js", "replace", "x = {\n  it() {},\n  b: 1,\n};\n", "it(n) {}",
			"x = {\n  it(n) {},\n  b: 1,\n};\n"},
		{"the last member", "a.ts", "delete", "class A {\n  a = 1;\n\n  // Old.\n  @x\n  it() {}\n}\n", "",
			"class A {\n  a = 1;\n}\n"},
		{"under a directive", "a.js", "delete", "// @ts-check\nconst it = 1;\nb();\n", "", "// @ts-check\nb();\n"},

		{"a grammar alone", "a.go", "after", "package a\n\n«func it() {}» // Old.\n", "func b() {}",
			"package a\n\nfunc it() {} // Old.\n\nfunc b() {}\n"},
		{"a string of several lines", "a.java", "replace", "class A {\n  «int it;»\n}\n",
			"String it = \"\"\"\nx\"\"\";",
			"class A {\n  String it = \"\"\"\nx\"\"\";\n}\n"},
		{"no grammar", "a.zig", "delete", "const a = 1;\n\n«const it = 2;»\n", "", "const a = 1;\n"},
	} {
		t.Run(c.path+" "+c.action+" "+c.name, func(t *testing.T) {
			parse := func(code string) (*syntax.Node, error) { return parsers.Tree(t.Context(), c.path, code) }
			file, symbol := declared(c.path, c.source)
			file.Tree, _ = parse(file.Text.String()) // there may be no grammar
			d, err := rewrite.Find(file, lang.DeclarationLayoutOf(c.path), symbol)
			if err != nil {
				t.Fatal(err)
			}
			change := d.Delete()
			if c.action != "delete" {
				snippet, err := d.Snippet(c.snippet, parse)
				if err != nil {
					t.Fatal(err)
				}
				change = map[string]func(names.Snippet) model.TextEdit{
					"replace": d.Replace, "before": d.InsertBefore, "after": d.InsertAfter,
				}[c.action](snippet)
			}
			if got := (edits.List{change}).Apply(file.Text.String()); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func declared(path, source string) (*names.File, model.Symbol) {
	start := max(strings.Index(source, "«"), 0)
	source = strings.Replace(source, "«", "", 1)
	end := max(strings.Index(source, "»"), 0)
	content := text.New(strings.Replace(source, "»", "", 1))
	at := model.Offset(text.IndexWord(content.String(), "it"))
	symbol := model.Symbol{Name: "it", Location: content.Location(path, at, at+2)}
	symbol.Extent.Start = content.Position(model.Offset(start))
	symbol.Extent.End = content.Position(model.Offset(end))
	return lang.NewFile(path, content), symbol
}

func TestIndentation(t *testing.T) {
	if tabs, width := rewrite.Indentation(text.New("/*\n * a\n */\nf {\n  g {\n    h\n  }\n}\n")); tabs || width != 2 {
		t.Errorf("got tabs %t, width %d", tabs, width)
	}
	if tabs, _ := rewrite.Indentation(text.New("f {\n\tg\n}\n")); !tabs {
		t.Error("tabs were not seen")
	}
}
