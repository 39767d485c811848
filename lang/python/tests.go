package python

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/python/pyenv"
)

const (
	pytestCommand   = "python -m pytest"
	djangoCommand   = "python manage.py test"
	unittestCommand = "python -m unittest"
)

func (family) HoldsTests(file string) bool { return pyenv.HoldsTests(file) }

func (family) IsTestFile(file string) bool { return pyenv.IsTestFile(file) }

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

func (family) Runner(r graph.Resolver, f *graph.File, exists func(string) bool) graph.Runner {
	usesPytest := slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Module == "pytest" })
	for folder := range graph.Upward(f.Folder) {
		has := func(name string) bool { return exists(path.Join(folder, name)) }
		usesPytest = usesPytest || has("conftest.py") || has("pytest.ini") || configuresPytest(r, folder)
		isTop := folder == "." || slices.ContainsFunc(projectMarkers, has)
		switch {
		case !isTop:
		case has("manage.py") && !usesPytest && isTestCases(f):
			// Django finds only test*.py, and only in packages.
			return graph.Runner{Folder: folder, Command: djangoCommand, Listed: true}
		case !usesPytest && isTestCases(f) && len(r.Mentioning("pytest")) == 0 && len(r.Mentioning(testCases...)) > 0:
			return graph.Runner{Folder: folder, Command: unittestCommand, Listed: true}
		default:
			return graph.Runner{Folder: folder, Command: pytestCommand}
		}
	}
	return graph.Runner{}
}

var (
	projectMarkers = []string{"manage.py", "pytest.ini", "pyproject.toml", "setup.py"}
	testCases      = []string{"TestCase", "IsolatedAsyncioTestCase"}
)

func configuresPytest(r graph.Resolver, folder string) bool {
	manifest := r.File(path.Join(folder, "pyproject.toml"))
	return manifest != nil && strings.Contains(manifest.Text, "pytest")
}

// isTestCases reports whether each of f's tests may be a method of a TestCase, which is all that unittest runs.
func isTestCases(f *graph.File) bool {
	return !slices.ContainsFunc(f.Tests(), func(test graph.Node) bool {
		class := test.Parent()
		return class.IsFile() || len(class.Def().Bases) == 0 && strings.HasPrefix(class.Def().Name, "Test")
	})
}

func (family) Arguments(_ graph.Resolver, runner graph.Runner, selected []graph.Selection) [][]string {
	var names []string
	for _, s := range selected {
		file, separator := s.Path, "::"
		if runner.Command != pytestCommand {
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

var _ lang.ShellCommands = Language{}

// ShellProgram keeps the plain word only where it means the system's interpreter, and the project has no other.
func (Language) ShellProgram(word string, r lang.ShellRequest) string {
	if word != "python" {
		return word
	}
	interpreter, err := r.Interpreter("python")
	if err != nil {
		return word // the shell says that there is none
	}
	if r.Root.Contains(interpreter) {
		relative, _ := filepath.Rel(r.Dir, interpreter) // both are absolute
		return "./" + relative
	}
	prefix := filepath.Dir(filepath.Dir(interpreter))
	_, inEnvironment := root.Nearest(prefix, prefix, "pyvenv.cfg", "conda-meta")
	configured := r.Runtimes["python"] != "" || r.Runtimes["python_fallback"] != ""
	onPath, found := r.Root.LookPath(word, r.Env)
	if found && (filepath.Dir(onPath) == filepath.Dir(interpreter) || !inEnvironment && !configured) {
		return word
	}
	return interpreter
}
