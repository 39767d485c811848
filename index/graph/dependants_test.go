package graph_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/lang"
)

func allDependants(v *graph.View, path string, names []string) (list []string) {
	for _, d := range v.Dependants([]string{path}, names) {
		if d.Possible {
			d.Path += "?"
		}
		list = append(list, d.Path)
	}
	slices.Sort(list)
	return list
}

func TestDependantsBeyondResolvedImports(t *testing.T) {
	data, err := os.ReadFile("testdata/dependants.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(data), "\n== ")[1:] {
		title, archive, _ := strings.Cut(section, "\n")
		t.Run(title, func(t *testing.T) {
			projectOf(archive).read(t, func(v *graph.View) {
				for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
					checkDependants(t, v, line)
				}
			})
		})
	}
}

func checkDependants(t *testing.T, v *graph.View, line string) {
	question, answer, _ := strings.Cut(line, "=>")
	words := strings.Fields(question)
	if words[0] == "roots" {
		v.SetImportRoots(words[1], words[2:])
		return
	}
	var names []string
	if len(words) > 1 {
		names = words[1:]
	}
	want := slices.Sorted(strings.FieldsSeq(answer))
	expect(t, question, allDependants(v, words[0], names), want...)
}

// unparsable is a project in which the parser fails on one file.
type unparsable struct {
	*project
	path string
}

func (u unparsable) Facts(ctx context.Context, paths []string) ([]*facts.File, error) {
	all, err := u.project.Facts(ctx, paths)
	if i := slices.Index(paths, u.path); i >= 0 && err == nil {
		all[i] = nil
	}
	return all, err
}

func TestTheGraphSpeaksOnlyForWhatItParsed(t *testing.T) {
	p := projectOf(`-- good.py --
-- broken.py --
def f(:
-- crashes.py --
import good
-- good/package.json --
{}
-- broken/package.json --
{
-- broken/go.mod --
module a
require (
`)
	err := graph.New(lang.GraphFamily).Read(t.Context(), unparsable{p, "crashes.py"}, func(v *graph.View) {
		paths := append(p.paths(), "missing.py")
		expect(t, "speaks for", graph.Filter(paths, v.Speaks), "good.py", "good/package.json")
		expect(t, "a file without facts may import anything", allDependants(v, "good.py", nil), "crashes.py?")
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestImportRootsConfirmCallsUntilTheyAreSetAgain(t *testing.T) {
	p := projectOf(`-- lib/shapes.py --
def area(): ...
-- app/main.py --
from shapes import area
def run(): area()
`)
	g := graph.New(lang.GraphFamily)
	p.readWith(t, g, func(v *graph.View) {
		expect(t, "without roots", incoming(v, "area"))
		v.SetImportRoots("python", []string{"lib/"})
	})
	p.with("new.py", "x = 1").readWith(t, g, func(v *graph.View) {
		expect(t, "with roots", incoming(v, "area"), "run calls")
		v.SetImportRoots("python", nil)
		expect(t, "without them again", incoming(v, "area"))
	})
}
