package ruby

import (
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// Graph gives Ruby's required files, constants and test runners.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{Reopens: graph.Anywhere, BareCalls: true, Constructors: []string{"initialize"}}
}

func requiredFile(feature string) string { return strings.TrimSuffix(feature, ".rb") + ".rb" }

func (rb family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	imported.Module = requiredFile(imported.Module)
	return rb.Default.Locate(r, f, imported)
}

func (family) MayImport(r graph.Resolver, f *graph.File) (paths []string) {
	for _, feature := range graph.Specifiers(f) {
		paths = append(paths, r.EndingIn(requiredFile(feature))...)
	}
	return paths
}

// Free takes nested classes and modules too, as any file may reopen the ones around them.
func (family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	return r.Global(f, name, func(n graph.Node) bool {
		return n.IsTopLevel() || !n.Is(facts.Local) && (n.Kind().IsType() || n.Kind() == facts.Module)
	})
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	return graph.NearestRunner(f, exists,
		graph.Marker{File: ".rspec", Command: "bundle exec rspec"},
		graph.Marker{File: "bin/rails", Command: "bin/rails test"},
	)
}
