package php

import (
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// Graph gives PHP's namespaces, required files and test runner.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Namespaces }

func (family) Traits() graph.Traits {
	return graph.Traits{ImportsByName: true, Constructors: []string{"__construct"}}
}

func (p family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	if strings.HasSuffix(imported.Module, ".php") {
		return p.Default.Locate(r, f, imported)
	}
	found := p.Namespaces.Locate(r, f, imported)
	if found.Known() || f.Package == "" || strings.HasPrefix(imported.Module, f.Package) {
		return found
	}
	// A name may start within the file's own namespace.
	imported.Module = f.Package + "." + imported.Module
	return p.Namespaces.Locate(r, f, imported)
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	return graph.NearestRunner(f, exists, graph.Marker{File: "composer.json", Command: "vendor/bin/phpunit"})
}
