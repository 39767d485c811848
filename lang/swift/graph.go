package swift

import "codeintel/index/graph"

// Graph gives Swift's names and test runner.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{Overloads: true, Constructors: []string{"init"}}
}

// Users takes every file where the changed names are not known, since no file imports another.
func (s family) Users(r graph.Resolver, step graph.Step) graph.Users {
	users := s.Default.Users(r, step)
	if step.NamesUnknown() {
		users.Possible = r.Under(".")
	}
	return users
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	return graph.NearestRunner(f, exists, graph.Marker{File: "Package.swift", Command: "swift test"})
}

func (family) Arguments(_ graph.Resolver, _ graph.Runner, selected []graph.Selection) [][]string {
	return [][]string{graph.SpellTests(selected, func(test graph.Node) []string {
		return []string{"--filter", test.NamePath()}
	})}
}
