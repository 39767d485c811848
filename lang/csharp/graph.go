package csharp

import (
	"strings"

	"codeintel/index/graph"
)

// Graph gives C#'s namespaces and test runner.
func (Language) Graph() graph.Family { return family{graph.Namespaces{Nested: true}} }

type family struct{ graph.Namespaces }

func (family) Traits() graph.Traits {
	return graph.Traits{ImportsByName: true, Overloads: true, Reopens: graph.Anywhere}
}

func (c family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	if found := c.Namespaces.Free(r, f, name); found.Known() {
		return found
	}
	// A global using, or a second namespace in some file, may bring it in.
	return graph.Distinct(r.Defs(name, graph.Node.IsTopLevel)).Guess()
}

func (family) Entries(r graph.Resolver, f *graph.File) []graph.Entry {
	return r.FunctionEntries(f, "Main")
}

func (family) Runner(graph.Resolver, *graph.File, func(string) bool) graph.Runner {
	return graph.Runner{Folder: ".", Command: "dotnet test"}
}

func (family) Arguments(_ graph.Resolver, _ graph.Runner, selected []graph.Selection) [][]string {
	filters := graph.SpellTests(selected, func(test graph.Node) []string {
		return []string{"FullyQualifiedName~" + strings.ReplaceAll(test.NamePath(), "/", ".")}
	})
	return [][]string{{"--filter", strings.Join(filters, "|")}}
}
