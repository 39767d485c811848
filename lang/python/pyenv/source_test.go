package pyenv

import (
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// parsed maps each file that has been parsed to what was kept of it.
func parsed(e *Environment) map[string]*module {
	modules := map[string]*module{}
	for path, file := range e.sources.disk {
		if file.module != nil {
			modules[e.show(path)] = file.module
		}
	}
	return modules
}

const unknownID = "Cannot access attribute \"id\" for class \"Order\"\n  Attribute \"id\" is unknown"

func TestOnlyWhatAFindingNeedsIsParsedAndOnlyOnce(t *testing.T) {
	w := newWorld(t, shopModels+"-- p/shop/tests.py --\nclass OrderTest(TestCase):\n    order = Order()\n")
	e := w.detect(w.request("p"))
	file := File{Path: w.path("p/app.py"), Text: text.New("# pyright: strict\nx = y\n")}
	e.Review(file, []model.Diagnostic{{Severity: model.Error, Message: `"y" is not defined`}})
	if reasons := e.ChecksOff(file); e.sources.latest != nil || reasons != nil {
		t.Fatalf("parsed %v, with reasons %q", e.sources.latest, reasons)
	}
	w.stays(e, unknownID)
	first := parsed(e)
	w.write(shopModels) // the same content again
	stays, second := w.stays(e, unknownID), parsed(e)
	if stays || len(second) != 1 || second["shop/models.py"] != first["shop/models.py"] {
		t.Errorf("parsed %v, and then %v", first, second)
	}
}

func TestWithoutTheParserErrorsStayAndANoteSaysWhy(t *testing.T) {
	w := newWorld(t, shopModels)
	request := w.request("p")
	request.Parsers = syntax.NewPool(1)
	request.Parsers.Close()
	file := File{Path: w.path("p/app.py"), Text: text.New("")}
	kept, notes := w.detect(request).Review(file, []model.Diagnostic{{Message: unknownID}})
	if len(kept) != 1 || !strings.Contains(strings.Join(notes, ""), "correct code may show errors") {
		t.Errorf("kept %v with notes %q", kept, notes)
	}
}

func TestManifestsAreReadByTheirGrammars(t *testing.T) {
	for files, want := range map[string][]string{
		"-- p/setup.py --\nNEEDS = ['a', # 'b',\n 'c' 'd']\n" +
			"setup(install_requires=NEEDS, tests_require=read('e.txt'), extras_require={'f': ('g',)})": {"a", "cd", "g"},
		"-- p/uv.lock --\n[[package]]\nversion = '1'\nname = 'a'\n[[package]]\nname = 'b'\nsource.editable = '.'":     {"a"},
		"-- p/poetry.lock --\n[[package]]\nname = 'a'\n[[package]]\nname = 'b'\n[package.source]\ntype = 'directory'": {"a"},
		"-- p/pylock.toml --\npackages = [{name = 'a'}, {name = 'b', directory = {path = '.'}}]":                      {"a"},
	} {
		w := newWorld(t, files)
		if _, all := w.detect(w.request("p")).declared.in([]string{w.path("p")}); !slices.Equal(all, want) {
			t.Errorf("%s\ndeclares %q", files, all)
		}
	}
}
