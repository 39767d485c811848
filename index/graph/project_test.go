package graph_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/lang"
	_ "codeintel/lang/all"
)

var (
	parsers = syntax.NewPool(1)
	parsed  = map[[2]string]*facts.File{}
)

func TestMain(m *testing.M) {
	code := m.Run()
	parsers.Close()
	os.Exit(code)
}

// project is one state of some files, and counts those that the graph loads.
type project struct {
	files  map[string]string
	loaded int
}

func projectOf(archive string) *project {
	p := &project{files: map[string]string{}}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		p.files[f.Name] = string(f.Data)
	}
	return p
}

func fixture(t testing.TB, name string) *project {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return projectOf(string(data))
}

// with is the next state, in which a file has this content, or is gone if that is "".
func (p *project) with(path, content string) *project {
	next := &project{files: maps.Clone(p.files)}
	next.files[path] = content
	if content == "" {
		delete(next.files, path)
	}
	return next
}

func (p *project) paths() []string { return slices.Sorted(maps.Keys(p.files)) }

func (p *project) Sources() map[string]string {
	digests := map[string]string{}
	for path, content := range p.files {
		if syntax.LanguageOf(path) != "" {
			digests[path] = text.Digest([]byte(content))
		}
	}
	return digests
}

func (p *project) Facts(ctx context.Context, paths []string) (all []*facts.File, err error) {
	for _, path := range paths {
		key := [2]string{syntax.LanguageOf(path), p.files[path]}
		if parsed[key] == nil {
			if parsed[key], err = parsers.Parse(ctx, path, []byte(p.files[path])); err != nil {
				return nil, err
			}
		}
		all, p.loaded = append(all, parsed[key]), p.loaded+1
	}
	return all, nil
}

type fataler interface{ Fatal(...any) }

func (p *project) readWith(t fataler, g *graph.Graph, use func(*graph.View)) {
	if err := g.Read(context.Background(), p, use); err != nil {
		t.Fatal(err)
	}
}

func (p *project) read(t fataler, use func(*graph.View)) {
	p.readWith(t, graph.New(lang.GraphFamily), use)
}

func nodesOf(v *graph.View, path string) (nodes []graph.Node) {
	for id := facts.TopLevel; ; id++ {
		n, ok := v.Node(path, id)
		if !ok {
			return nodes
		}
		nodes = append(nodes, n)
	}
}

func expect(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}
