package python

import (
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

const (
	pytestCommand = "python -m pytest"
	djangoCommand = "python manage.py test"
)

func (p family) HoldsTests(file string) bool {
	name := path.Base(file)
	return name == "test.py" || name == "tests.py" || p.Default.HoldsTests(file)
}

func (p family) IsTestFile(file string) bool {
	return path.Base(file) == "conftest.py" || p.HoldsTests(file) || p.Default.IsTestFile(file)
}

// Injected finds a pytest fixture, in the file or in the nearest conftest.py that has it.
func (family) Injected(r graph.Resolver, f *graph.File, name string) graph.Values {
	if own := r.TopLevel(f, name); len(own) > 0 {
		return graph.Definitions(own)
	}
	for folder := range graph.Upward(f.Folder) {
		conftest := path.Join(folder, "conftest.py")
		if r.File(conftest) == nil {
			continue
		}
		if found := r.Export(graph.Module{Path: conftest}, name); found.Known() {
			return found
		}
	}
	return graph.Unknown
}

func (family) Runner(_ graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	usesPytest := slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "pytest" })
	for folder := range graph.Upward(f.Folder) {
		has := func(name string) bool { return exists(path.Join(folder, name)) }
		usesPytest = usesPytest || has("conftest.py") || has("pytest.ini")
		switch {
		case has("manage.py") && !usesPytest:
			return graph.Runner{Folder: folder, Command: djangoCommand}
		case has("manage.py") || has("pytest.ini") || has("pyproject.toml") || has("setup.py"):
			return graph.Runner{Folder: folder, Command: pytestCommand}
		}
	}
	return graph.Runner{Folder: ".", Command: pytestCommand}
}

func (family) Arguments(_ graph.Resolver, runner graph.Runner, selected []graph.Selection) [][]string {
	var names []string
	for _, s := range selected {
		file, separator := s.Path, "::"
		if runner.Command == djangoCommand {
			stem := strings.TrimSuffix(strings.TrimPrefix(s.Path, "./"), ".py")
			file, separator = strings.ReplaceAll(stem, "/", "."), "."
		}
		if s.Whole || slices.ContainsFunc(s.Tests, inBaseOfTests) {
			names = append(names, file)
			continue
		}
		for _, test := range s.Tests {
			names = append(names, file+separator+strings.ReplaceAll(test.NamePath(), "/", separator))
		}
	}
	return [][]string{names}
}

// inBaseOfTests reports whether a test is in a base class, so that it runs under the names of the subclasses.
func inBaseOfTests(test graph.Node) bool {
	return !test.Parent().IsFile() && !strings.Contains(test.Parent().Def().Name, "Test")
}
