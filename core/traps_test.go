package core_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// language spells one tiny project for each real server.
type language struct {
	name, extension string
	manifests       string
	// Each text is one line, so that line numbers agree between languages.
	library, changedLibrary string // declare area with one parameter, and with two
	imports                 string // takes a module's name
	use, wrongUse           string
}

var (
	python = language{
		name: "pyright", extension: ".py",
		library: "def area(w: int) -> int: return w\n", changedLibrary: "def area(w: int, h: int) -> int: return w\n",
		imports: "from %s import area\n", use: "print('é🧾', area(1))\n", wrongUse: "print('é🧾', area('1'))\n",
	}
	tsserver = typescript("tsserver", "5.9.3")
	tsgo     = typescript("tsgo", "7.1.2")
	// Each starts a real server, so a test takes those that differ in what it is about.
	realServers = []language{python, tsserver, tsgo}
)

func typescript(name, version string) language {
	return language{
		name:      name,
		extension: ".ts",
		manifests: "-- package.json --\n{\"devDependencies\": {\"typescript\": \"" + version + "\"}}\n" +
			"-- tsconfig.json --\n{\"compilerOptions\": {\"strict\": true, \"lib\": [\"es5\"], \"module\": \"preserve\", \"types\": []}}\n",
		library:        "export function area(w: number): number { return w; }\n",
		changedLibrary: "export function area(w: number, h: number): number { return w; }\n",
		imports:        "import { area } from './%s';\n",
		use:            "void ['é🧾', area(1)];\n",
		wrongUse:       "void ['é🧾', area('1')];\n",
	}
}

func (l language) user(module string) string { return fmt.Sprintf(l.imports, module) + l.use }

// world is a project with a library and one user of it.
type world struct {
	*testbed.Project
	language
	agent *testbed.Agent
}

func (w world) file(stem string) string { return stem + w.extension }

// uses lists the lines at which these users name area, after its declaration.
func (w world) uses(stems ...string) []string {
	places := []string{w.file("lib") + ":1"}
	for _, stem := range stems {
		places = append(places, w.file(stem)+":1", w.file(stem)+":2")
	}
	return places
}

func inEach(t *testing.T, languages []language, test func(*testing.T, world)) {
	t.Parallel()
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			w := world{Project: testbed.NewProject(t, l.manifests), language: l}
			w.Write(w.file("lib"), l.library)
			w.Write(w.file("main"), l.user("lib"))
			w.agent = w.Open(nil)
			test(t, w)
		})
	}
}

var area = object{"symbol": "area"}

// Asked too early, Pyright and tsserver give a few places and no error.
func TestFirstReferencesAreComplete(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		stems := []string{"main"}
		for i := range 40 {
			stems = append(stems, fmt.Sprintf("user%02d", i))
			w.Write(w.file(stems[i+1]), w.user("lib"))
		}
		position := object{"path": w.file("main"), "line": 1, "symbol": "area"}
		w.agent.WantReferences(position, w.uses(stems...)...)

		// Left to itself, a server shows a new file only after up to a second.
		w.Write(w.file("zz"), w.user("lib"))
		w.agent.WantReferences(area, w.uses(append(stems, "zz")...)...)
		testbed.Must(t, os.Remove(w.Path(w.file("zz"))))
		w.agent.WantReferences(area, w.uses(stems...)...)
	})
}

// A pull on a file that is not open looks clean, and a change to one goes unseen.
func TestVeryNextVerdictReflectsTheDisk(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		main, lib := w.file("main"), w.file("lib")
		w.agent.WantErrors(main)
		w.Write(lib, w.changedLibrary) // read by the server, never opened
		w.agent.WantErrors(main, 2)

		// An ordinary first save: opening with new text leaves Pyright's dependants stale.
		w.Write(lib, w.library)
		w.agent.WantErrors(lib)
		w.agent.WantErrors(main)

		w.Write(main, w.user("later"))
		w.agent.WantErrors(main, 1)
		w.Write(w.file("later"), w.library)
		w.agent.WantErrors(main)
		testbed.Must(t, os.Remove(w.Path(w.file("later"))))
		w.agent.WantErrors(main, 1)

		// A tracked folder named build, made together with its file.
		module := map[string]string{".py": "build.deep.made", ".ts": "build/deep/made"}[w.extension]
		w.Write(main, w.user(module))
		w.agent.WantErrors(main, 1)
		w.Write(w.file("build/deep/made"), w.changedLibrary)
		w.agent.WantErrors(main, 2)
		w.Write(w.file("build/deep/made"), w.library)
		w.agent.WantErrors(main)
	})
}

// Pyright drops events about files outside its include, yet follows imports into them.
func TestChangeOutsidePyrightsIncludeIsSeen(t *testing.T) {
	inEach(t, []language{python}, func(t *testing.T, w world) {
		w.Lay(
			"-- pyrightconfig.json --\n{\"include\": [\"app\"], \"ignore\": [\"app/skip.py\"]}\n-- app/skip.py --\nx: int = ''\n",
		)
		w.Write("app/a.py", w.user("lib"))
		w.agent.WantErrors("app/a.py")
		w.Write("lib.py", w.changedLibrary)
		w.agent.WantErrors("app/a.py", 2)
		testbed.Must(t, os.Rename(w.Path("lib.py"), w.Path("moved.py")))
		w.agent.WantErrors("app/a.py", 1)
		testbed.Must(t, os.Rename(w.Path("moved.py"), w.Path("lib.py")))
		w.agent.WantReferences(area, "app/a.py:1", "app/a.py:2", "lib.py:1", "main.py:1", "main.py:2")
		// An ignored file pulls as an empty list.
		testbed.WantFailure(t, w.agent.Inspect("diagnostics", object{"path": "app/skip.py"}), servers.NotChecked)
	})
}

// With no file open, tsserver fails a symbol search and TypeScript 7 finds nothing.
func TestSymbolSearchAsTheFirstCall(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		reply := w.agent.Inspect("workspace_symbols", object{"query": "ARE"})
		if list := testbed.Decode[navigate.Symbols](
			t,
			reply,
		); !list.Complete || len(list.Items) != 1 ||
			list.Items[0].Path != w.file("lib") {
			t.Fatalf("got %s", reply.Text())
		}
	})
}

func TestFilesAsPeopleSaveThemGiveTheSamePlaces(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		comment := map[string]string{".py": "#", ".ts": "/*"}[w.extension] + " a\u2028b\u2029c\u0085d\fe */\n"
		forms := map[string]func(string) string{
			"crlf":        func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
			"cr":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
			"bom":         func(s string) string { return text.BOM + s },
			"unended":     func(s string) string { return strings.TrimSuffix(s, "\n") },
			"separators":  func(s string) string { return strings.Replace(s, "\n", " "+comment, 1) },
			"é #1 %41[x]": func(s string) string { return s },
		}
		for name, save := range forms {
			w.Write(w.file(name), save(w.user("lib")))
		}
		places := testbed.Decode[navigate.Places](t, w.agent.Inspect("references", area)).Items
		for _, place := range places {
			content := text.New(w.Read(place.Path))
			start, _ := content.Offset(place.Start())
			if end, err := content.Offset(place.End()); err != nil || content.Slice(start, end) != "area" || place.Line > 2 {
				t.Errorf("%+v does not hold the name", place)
			}
		}
		if len(places) != 3+2*len(forms) {
			t.Errorf("got %d places", len(places))
		}
		w.Write(w.file("main"), fmt.Sprintf(w.imports, "lib")+w.wrongUse)
		want := w.agent.WantErrors(w.file("main"), 2).Diagnostics[0]
		for name, save := range forms {
			w.Write(w.file(name), save(w.Read(w.file("main"))))
			if got := w.agent.WantErrors(w.file(name), 2).Diagnostics[0]; got.Column != want.Column ||
				got.EndColumn != want.EndColumn {
				t.Errorf("%s: got %+v, want %+v", name, got, want)
			}
			w.Write(w.file(name), save(w.user("lib")))
			w.agent.WantErrors(w.file(name))
		}
	})
}

func TestLinksGiveOneIdentity(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		w.Write(w.file("real/shape"), strings.ReplaceAll(w.library, "area", "girth"))
		testbed.Must(t, os.Symlink("real", w.Path("linked")))
		testbed.Must(t, os.Symlink(".", w.Path("real/loop")))
		module := map[string]string{".py": "linked.shape", ".ts": "linked/shape"}[w.extension]
		w.Write(w.file("main"), strings.ReplaceAll(w.user(module), "area", "girth"))
		door := testbed.Dir(t) + "/door"
		testbed.Must(t, os.Symlink(w.Dir, door))
		agent := (&testbed.Project{T: t, Dir: door, Host: w.Host}).Open(nil)

		agent.WantErrors(door + "/" + w.file("main"))
		agent.WantReferences(object{"symbol": "girth"}, w.file("main")+":1", w.file("main")+":2", w.file("real/shape")+":1")
		w.Write(w.file("real/shape"), strings.ReplaceAll(w.changedLibrary, "area", "girth"))
		agent.WantErrors(w.file("main"), 2)
		if report := agent.WantErrors(w.file("linked/shape")); report.File != w.file("real/shape") {
			t.Fatalf("got %+v", report)
		}
	})
}

func TestNamesResolveOrListTheirCandidates(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `
-- zoo.py --
import json
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
def chorus(cat: Cat, dog: Dog):
    return json.dumps([cat.speak(), dog.speak()])
`)
	agent := p.Open(nil)
	candidates := func(target object) (found []string) {
		for _, symbol := range testbed.Decode[core.Failure](t, agent.Inspect("references", target)).Candidates {
			found = append(found, symbol.Place())
		}
		return found
	}
	if found := fmt.Sprint(candidates(object{"symbol": "speak"})); found != "[zoo.py:3:9 zoo.py:5:9]" {
		t.Errorf("got %s", found)
	}
	if found := fmt.Sprint(
		candidates(object{"symbol": "speak", "path": "zoo.py", "line": 7}),
	); found != "[zoo.py:7:28 zoo.py:7:41]" {
		t.Errorf("got %s", found)
	}
	for _, target := range []object{
		{"symbol": "Dog/speak"}, {"symbol": "Dog.speak"}, {"symbol": "speak", "path": "zoo.py", "line": 5}, {"path": "zoo.py", "line": 5},
		{"symbol": "Dog/speak", "path": "zoo.py", "line": 7}, {"symbol": "speak", "path": "zoo.py", "line": 7, "column": 42},
	} {
		agent.WantReferences(target, "zoo.py:5", "zoo.py:7")
	}
	testbed.WantText(
		t,
		agent.Inspect("references", object{"symbol": "Dog/speak"}).Text(),
		"2 references of Dog/speak (zoo.py:5:9)",
		" in chorus\n  7:41 return",
	)
	testbed.WantFailure(
		t,
		agent.Inspect("references", object{"symbol": "chorrus"}),
		model.NotFound,
		"similar names: chorus",
	)
	testbed.WantFailure(t, agent.Inspect("references", object{"symbol": "Cow/speak"}), model.NotFound)

	// A dependency can be read once an answer has pointed at it, and is never edited.
	dumps := testbed.Decode[navigate.Places](t, agent.Inspect("definition", object{"symbol": "dumps", "path": "zoo.py"})).Items[0]
	inside := object{"path": dumps.Path, "line": dumps.Line, "column": dumps.Column}
	testbed.WantText(t, agent.Inspect("source", inside).Text(), "def dumps(")
	testbed.WantFailure(t, p.Open(nil).Inspect("source", inside), model.OutsideRoot)
	inside["action"], inside["new_name"] = "rename", "other"
	if reply := agent.Call("code_propose", inside); !reply.Failed() {
		t.Fatalf("got %s", reply.Text())
	}
}
