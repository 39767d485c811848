package lang_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

// renameIn surveys the rename of the first my_it in a file's code. All the code that spells it is
// renamed, but for the lines that end in "kept".
func renameIn(view *project.View, file *names.File, others ...*names.File) *names.Survey {
	s := &names.Survey{
		View: view, Old: "my_it", New: "other", Files: append([]*names.File{file}, others...),
		EditsFile: func(string) bool { return true },
		Edits: func(use names.Use) bool {
			_, after := use.Around()
			return use.Role.IsCode() && use.Text() == "my_it" && !strings.HasSuffix(after, "kept")
		},
	}
	s.Spelling = func(...string) []*names.File { return s.Sources() }
	for _, each := range s.Files {
		s.OldUses, s.NewUses = append(s.OldUses, each.Uses(s.Old)...), append(s.NewUses, each.Uses(s.New)...)
	}
	d := s.OldUses[slices.IndexFunc(s.OldUses, s.Edits)].Declaration()
	s.Declarations, s.Kind = []names.Declaration{d}, d.Kind
	return s
}

// reasonsOf gives all that a language's rules hold against a rename, one on each line.
func reasonsOf(s *names.Survey) (reasons string) {
	rules := s.First().File.Rules
	hazards := rules.Hazards(s)
	for _, use := range s.OldUses {
		if hazard, _ := rules.JudgeText(s, use); !s.InCode(use) && hazard.Kind != "" {
			hazards = append(hazards, hazard)
		}
	}
	for _, hazard := range hazards {
		reasons += hazard.Why + hazard.Replacement + "\n"
	}
	if flow, hasFlow := rules.(names.Flow); hasFlow {
		reasons += observedIn(s, flow)
	}
	return reasons
}

// observedIn follows the holders without a server: all that is spelt alike means the same, and every callee
// is of an unknown library, but for Python's getattr.
func observedIn(s *names.Survey, flow names.Flow) (reasons string) {
	seen := map[names.Step]bool{}
	for steps := flow.Holders(s, s.First()); len(steps) > 0; steps = steps[1:] {
		step := steps[0]
		if seen[step] {
			continue
		}
		seen[step] = true
		switch step.Action {
		case names.Reaches:
			steps = append(steps, flow.Follow(s, step.Value)...)
		case names.Binds, names.Imports:
			word := step.Node.Text()
			if step.Action == names.Imports {
				word = project.ModuleName(step.File.Path)
			}
			for _, file := range s.Sources() {
				for _, use := range file.Uses(word) {
					steps = append(steps, names.Value{Held: step.Held, File: file}.To(names.Reaches, use.Node)...)
				}
			}
		case names.Passes, names.Inherits:
			var library *names.File
			if step.Node.Text() == "getattr" {
				library = &names.File{Path: "/stdlib/builtins.pyi"}
			}
			steps = append(steps, flow.Leave(s, step, library)...)
		case names.Observes:
			reasons += step.Why + "\n"
		}
	}
	return reasons
}

func wantReason(t *testing.T, source, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("%q: got %q, want %q", source, got, want)
	}
}

// A second file follows "\n-- NAME\n". Kinds that need a server are in core/refactor/testdata.
func TestEachWayToSeeANameInEachLanguage(t *testing.T) {
	read, view := namedFiles(t), viewOf(t, nil)
	const (
		proxied = "class A:\n def my_it(self): pass\nclass P:\n def __getattr__(self, name):\n"
		debug   = "#[derive(Debug)] struct A { my_it: u8 }\n"
	)
	for kind, cases := range map[string][]struct{ path, source, want string }{
		"a name that is built": {
			{"a.py", "def my_it(): pass\nx = f'my_{a}'", "builds a name"},
			{"a.ts", "export function my_it() {}\nx = `my_${a}`;", "builds a name"},
			{"A.java", "class A { void my_it() {} String s = \"my_\" + a; }", "builds a name"},
			{"a.cpp", "struct A { void my_it(); };\n#define CALL(a) x.my_##a()\n", "builds a name"},
		},
		"a parameter that asks for a fixture": {
			{"a.py", "@fixture\ndef my_it(): pass\ndef test(my_it): pass # kept", "asks for the fixture"},
			{"a.py", "@fixture\ndef my_it(): pass\n@given('a')\ndef step(my_it): pass # kept", "asks for the fixture"},
			{"a.rs", "#[fixture] fn my_it() {}", "#[fixture]"},
			{"a.rs", "#[rstest] fn f(my_it: u8) {}", "#[rstest]"},
			{"A.java", "class A { static void my_it() {}\n@MethodSource void my_it(int a) {} } // kept",
				"its arguments"},
			{"A.java", "class A { static void my_it() {}\n@MethodSource(\"a\") void my_it(int a) {} } // kept",
				""},
			{"a.cpp", "struct my_it {};\n#define TEST_F(a, b) struct a##b : a\nTEST_F(my_it, b) {};", "may make text"},
		},
		"a mock's key": {
			{"m.js", "export function my_it() {}\n-- b.js\njest.mock('./m', () => ({ my_it: 1 })); // kept", "mocked"},
			{"a.rs", "#[automock] trait A { fn my_it(&self); }", "#[automock]"},
		},
		"a documentation test": {
			{"a.py", "class my_it: pass\n-- a.rst\n>>> make()\n<my_it>", "expects"},
			{"a.py", "class my_it: pass\n-- a.md\n```\n>>> make()\n```\nOf my_it.", ""},
			{"a.py", "class my_it: pass\n-- a.rst\n>>> make()  # my_it\n\nOf my_it.", ""},
			{"a.rs", "/// ```\n/// A::my_it;\n/// ```\npub enum A { my_it }", "documentation tests"},
			{"a.rs", "/// ```\n/// B::my_it;\n/// ```\npub(crate) enum A { my_it }", ""},
			{"a.rs", "/// ```\n/// a.my_it();\n/// ```\npub trait A { fn my_it(); }", "documentation tests"},
		},
		"a declaration for another build": {
			{"a.go", "package a\nfunc my_it() {}\n-- a_plan9.go\npackage a\nfunc my_it() {} // kept", "another build"},
		},
		"a computed key": {
			{"a.py", "class A:\n def my_it(self): pass\ngetattr(A(), key)", "computed name"},
			{"a.py", proxied + "  return getattr(A(), name)", ""},
			{"a.py", proxied + "  return getattr(A(), name)\ngetattr(P(), key)", "computed name"},
			{"a.py", proxied + "  return getattr(A(), name.lower())", "computed name"},
			{"a.py", proxied + "  name = name[1:]\n  return getattr(A(), name)", "computed name"},
			{"a.py", proxied + "  name += '_it'\n  return getattr(A(), name)", "computed name"},
			{"a.js", "class A { my_it() {} }\nnew A()[key]();", "computed name"},
			{"A.java", "class A { int my_it; void f() { getClass().getField(key); } }", "find the field"},
		},
		"a module that is used as a value": {
			{"m.py", "def my_it(): pass\n-- b.py\nimport m\ngetattr(m, key)", "computed name"},
			{"m.js", "export function my_it() {}\n-- b.js\nimport * as all from './m';\nall[key]();", "computed name"},
		},
		"a notebook's parameter": {
			{"a.py", "# %% tags=[\"parameters\"]\nb, my_it = 1, 2", "tagged parameters"},
			{"a.py", "# + tags=['parameters']\nmy_it: int = 1", "tagged parameters"},
			{"a.py", "# %% tags=['parameters']\nb = 1\n# %%\nmy_it = 1", ""},
			{"a.py", "# %% tags=['parameters']\ndef f():\n my_it = 1", ""},
		},
		"a variable that a query reads": {
			{"a.py", "my_it = 1\nframe.query('a > @my_it')", "this query"},
			{"a.py", "import duckdb\nmy_it = 1\nq = '''select * FROM\n my_it'''", "this query"},
			{"a.py", "import sqlite3\nmy_it = 1\nq = 'select * from my_it'", ""},
		},
		"options that a library reads": {
			{"a.py", "import lib\nclass A:\n my_it = 1\nlib.start(A())", "hands it to start"},
			{"a.js", "class A { my_it = 1 }\nstart(new A());", "hands it to start"},
			{"A.java", "@ConfigurationProperties class A { int my_it; }", "@ConfigurationProperties"},
			{"a.rs", "#[derive(Args)] struct A { my_it: u8 }", "derive(Args)"},
		},
		"a class's name, which a base or a visitor reads": {
			{"a.py", "class my_it(metaclass=M): pass", "metaclass"},
			{"a.py", "class my_it: pass\nkey = my_it().__class__.__name__", "reads its name"},
			{"a.js", "export class my_it {}\nv['on' + new my_it().constructor.name]();", "name"},
			{"a.go", "package a\ntype my_it struct{}\nfunc f() { lib.Register(my_it{}) }", "hands it to Register"},
			{"A.java", "class my_it extends B {}\nclass B { String s = getClass().getName(); }", "as text"},
		},
		"a method that a library calls": {
			{"a.py", "import lib\nclass A:\n def my_it(self): pass\nlib.run(A())", "hands it to run"},
			{"a.js", "class A { my_it() {} }\nrun(new A());", "hands it to run"},
			{"A.java", "class A { @EventListener void my_it() {} }", "@EventListener"},
			{"a.rs", "#[pymethods] impl A { fn my_it(&self) {} }", "#[pymethods]"},
		},
		"a template": {
			{"a.rs", "#[derive(Template)] struct A { my_it: u8 }", "derive(Template)"},
		},
		"a twin that is filled by name": {
			{"a.ts", "class A { my_it = 1 }\ninterface B { my_it: 1 } // kept\nObject.assign(new A(), b);", "copies"},
			{"A.java", "class A { int my_it; void f(B b) { copyProperties(this, b); } }", "by the names"},
			{"a.rs", "#[derive(FromRow)] struct A { my_it: u8 }", "derive(FromRow)"},
		},
		"a key of a type, which supplies no member": {
			{"a.ts", "interface A { my_it: 1 }\ntype B = Pick<A, 'my_it'>;\ndeclare const b: B;\nb.my_it;", "no code"},
		},
		"a derived Debug": {
			{"a.rs", debug + "#[test] fn f() { println!(\"{:?}\", a); }", ""},
			{"a.rs", debug + "#[test] fn f() { save(format!(\"{:?}\", a)); }", "derived Debug"},
			{"a.rs", debug + "fn f() { assert_eq!(format!(\"{:?}\", a), \"B\"); }", ""},
			{"a.rs", debug + "fn f() { assert_eq!(\"B\", format!(\"{:?}: {}\", a, b), \"why\"); }", ""},
			{"a.rs", debug + "fn f() { assert_eq!(format!(\"{:?}\", a), \"A { my_it: 1 }\"); }", "may stand for"},
			{"a.rs", debug + "fn f() { assert_eq!(format!(\"{:?}\", a), saved); }", "derived Debug"},
			{"a.rs", debug + "fn f() { assert_eq!(hash(format!(\"{:?}\", a), \"B\"), 1); }", "derived Debug"},
			{"a.rs", debug + "fn f() { assert_eq!(format!(\"{:?}\", a).len(), \"B\".len()); }", "derived Debug"},
		},
	} {
		t.Run(kind, func(t *testing.T) {
			for _, c := range cases {
				files := readAll(read, view, c.path, c.source)
				wantReason(t, c.source, reasonsOf(renameIn(view, files[0], files[1:]...)), c.want)
			}
		})
	}
}

// readAll reads a file, and those that follow it after lines of the form "-- NAME".
func readAll(read func(path, source string) *names.File, view *project.View, path, source string) []*names.File {
	var files []*names.File
	for part := range strings.SplitSeq(path+"\n"+source, "\n-- ") {
		name, content, _ := strings.Cut(part, "\n")
		files = append(files, read(filepath.Join(view.Root.String(), name), content))
	}
	return files
}

func TestEachWayToFindAFileInEachLanguage(t *testing.T) {
	read := namedFiles(t)
	view := viewOf(t, map[string]string{
		"p/__init__.py": "", "p/m.py": "", "Cargo.toml": "", "src/lib.rs": "", "web/a.css": "",
		"package.json":               `{"main": "dist/entry.js", "dependencies": {"next": "1"}}`,
		"esm/package.json":           `{"type": "module"}`,
		"META-INF/services/p.Plugin": "",
	})
	for kind, cases := range map[string][]struct{ from, to, source, want string }{
		"a test's set-up": {
			{"conftest.py", "setup_tests.py", "", "pytest finds"},
			{"setupTests.js", "ready.js", "", "test runners load"},
			{"main_test.go", "main_check.go", "package a", "go test finds"},
			{"tests/a.rs", "tests/more/a.rs", "", "cargo test finds"},
			{"src/test/java/ATest.java", "src/test/java/ACheck.java", "class ATest {}", "test runners find"},
		},
		"an entry, a route or a plugin": {
			{"p/__main__.py", "p/start.py", "", "Python runs"},
			{"p/migrations/a.py", "p/a.py", "", "a framework loads"},
			{"entry.js", "start.js", "", "entry of its package"},
			{"pages/a.js", "pages/b.js", "", "by its name or place"},
			{"src/bin/a.rs", "src/bin/b.rs", "", "Cargo names a program"},
			{"p/Plugin.java", "q/Plugin.java", "package p; interface Plugin {}", "named after"},
			{"p/A.java", "q/A.java", "package p; @Controller class A {}", "scanning packages"},
		},
		"how it is built or loaded": {
			{"a.js", "esm/a.js", "module.exports = 1;", "module"},
			{"a.go", "a_windows.go", "package a", "files of a build"},
			{"a.c", "a.cpp", "", "its extension"},
			{"a/src/main/java/A.java", "b/src/main/java/A.java", "class A {}", "source set"},
		},
		"an asset": {
			{"p/m.py", "p/q/m.py", "open(dirname(__file__) + '/a')", "where the file lies"},
			{"web/a.js", "web/b/a.js", "import './a.css';", "../a.css"},
			{"a/a.go", "b/a.go", "package a\n//go:embed a.txt\nvar s string", "its data"},
			{"src/a.rs", "src/b/a.rs", "const A: &str = include_str!(\"a.txt\");", "../a.txt"},
			{"p/A.java", "q/A.java", "package p; class A { Object a = A.class.getResource(\"a\"); }", "its package"},
			{"a.cpp", "b/a.cpp", "auto a = fs::path(__FILE__).parent_path();", "where the file lies"},
			{"a.c", "b/a.c", "void f(void) { puts(__FILE__); }", ""},
		},
		"a mock's, a patch's or a doctest's path": {
			{"p/m.py", "p/n.py", "\n-- t.py\npatch('p.m.f')", "p.n, certain"},
			{"p/m.py", "p/n.py", "\n-- a.rst\n>>> from p.m import f", "p.n, certain"},
			{"p/m.py", "p/n.py", "\n-- t.py\n'''\n>>> from p.m import f\n'''", "p.n, certain"},
			{"p/m.py", "p/n.py", "\n-- a.rst\n>>> from m import f", "old name"},
			{"p/m.py", "p/n.py", "\n-- a.rst\n>>> from q.m import f", ""},
			{"web/a.js", "web/b.js", "\n-- web/t.js\njest.mock('./a');", "./b, certain"},
		},
	} {
		t.Run(kind, func(t *testing.T) {
			for _, c := range cases {
				files := readAll(read, view, c.from, c.source)
				m := &names.Relocation{
					View: view, From: files[0].Path, To: filepath.Join(view.Root.String(), c.to), Moved: files[0],
					Rewritten: func(_ *names.File, n *syntax.Node) string { return n.Text() },
				}
				for _, file := range files {
					if file.IsParsed() {
						m.Files = append(m.Files, file)
					} else {
						m.Others = append(m.Others, file)
					}
				}
				var got string
				for _, hazard := range files[0].Rules.MoveHazards(m) {
					got += hazard.Why + hazard.Replacement + map[bool]string{true: ", certain"}[hazard.Certain] + "\n"
				}
				wantReason(t, c.from+c.source, got, c.want)
				if c.want == "old name" && strings.Contains(got, "certain") {
					t.Errorf("%q is rewritten", c.source)
				}
			}
		})
	}
}
