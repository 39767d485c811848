package cpp

import (
	"slices"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// Graph gives the includes and names of C and C++.
func (Language) Graph() graph.Family { return family{} }

type family struct{ graph.Default }

func (family) Traits() graph.Traits {
	return graph.Traits{Overloads: true, Prototypes: true, Reopens: graph.NamespacesOnly, Linked: true}
}

func (family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	return r.Global(f, name, isGlobal)
}

// isGlobal reports whether a bare name can reach n from some other file.
func isGlobal(n graph.Node) bool {
	if n.IsTopLevel() {
		return true
	}
	if n.Is(facts.Local) || n.Kind() == facts.Method {
		return false
	}
	parent := n.Parent().Kind()
	return parent == facts.Module || parent == facts.Enum || parent == facts.Alias && n.Kind().IsType()
}

// Users takes the files that spell one of the file's names. To compile, any other must include it.
func (family) Users(r graph.Resolver, step graph.Step) graph.Users {
	return graph.Users{Sure: r.Mentioning(slices.Concat(step.Names, step.File.TopLevelNames())...)}
}

// Runner is CTest, in a project that CMake builds.
func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	folder := graph.OutermostFolder(f.Folder, "CMakeLists.txt", exists)
	if folder == "" {
		return graph.Runner{}
	}
	return graph.Runner{
		Folder: folder, Build: "cmake -S . -B build && cmake --build build",
		Command: "ctest --test-dir build --output-on-failure --no-tests=error",
	}
}

// Arguments selects every test: only the build knows which programs a file goes into.
func (family) Arguments(graph.Resolver, graph.Runner, []graph.Selection) [][]string {
	return [][]string{nil}
}
