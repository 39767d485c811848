package python

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"codeintel/internal/facts"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var _ interface {
	lang.Commands
	lang.Runtimes
	lang.RuntimeVersions
	lang.FunctionBodies
} = Language{}

const targetType = "python"

var (
	interpreterName = lazy.MustCompile(`^(python|pypy)[\d.]*$`)
	// commandModules are programs that are also modules, and so run under the project's interpreter.
	commandModules = map[string]string{
		"pytest": "pytest", "py.test": "pytest", "django-admin": "django", "flask": "flask", "uvicorn": "uvicorn",
	}
	environmentRunners = []string{"uv", "poetry", "pdm", "pipenv"}
	optionsWithValue   = []string{"-W", "-X", "--check-hash-based-pycs"}
)

// CommandNames implements lang.Commands.
func (Language) CommandNames() []string { return []string{"python", "pytest"} }

// ReadCommand reads the interpreter's command line, and those of the programs that are modules.
func (Language) ReadCommand(ctx context.Context, c lang.Command) (*lang.Launch, error) {
	name := c.Name()
	switch {
	case slices.Contains(environmentRunners, name) && len(c.Words) > 2 && c.Words[1] == "run":
		return lang.ReadCommand(ctx, c.After(2)) // the project's environment is found anyway
	case interpreterName.MatchString(name):
		return readInterpreterCommand(c)
	case commandModules[name] == "":
		return nil, nil
	}
	launch := &lang.Launch{Type: targetType, Module: commandModules[name], Args: c.Words[1:]}
	beside := filepath.Join(filepath.Dir(c.Path(c.Words[0])), "python")
	if !c.IsBare() && root.Executable(beside) {
		launch.Runtime = beside
	}
	return launch, nil
}

func readInterpreterCommand(c lang.Command) (launch *lang.Launch, err error) {
	options, words := c.Options(optionsWithValue, "-m", "-c", "-")
	launch = &lang.Launch{Type: targetType, RuntimeArgs: options}
	switch {
	case len(words) == 0 || words[0] == "-c" || words[0] == "-" || words[0] == "-m" && len(words) == 1:
		return nil, model.Problemf(model.InvalidArgument, "name a file to run, or -m and a module")
	case slices.Contains(options, "-I") || slices.Contains(options, "-E"):
		return nil, model.Problemf(model.Unsupported,
			"the debugger is loaded through PYTHONPATH, which -I and -E switch off; leave them out")
	case words[0] == "-m":
		launch.Module, launch.Args = words[1], words[2:]
	default:
		launch.Program, launch.Args = c.Path(words[0]), words[1:]
	}
	meansTheProjects := c.Words[0] == "python" || c.Words[0] == "python3"
	if !meansTheProjects {
		launch.Runtime, err = c.Executable()
	}
	return launch, err
}

// DebugRuntime is the interpreter that the checker uses, unless a command named one.
func (Language) DebugRuntime(_ context.Context, r lang.RuntimeRequest) (runtime lang.Runtime, err error) {
	interpreter := r.Named
	if interpreter == "" {
		interpreter, err = r.Interpreter()
	}
	return lang.Runtime{Program: interpreter, Interpreter: interpreter}, err
}

var minorVersion = lazy.MustCompile(`(?m)^\d+\.\d+$`)

// RuntimeVersion asks the interpreter in the program's folder, by which a version manager chooses it.
func (Language) RuntimeVersion(ctx context.Context, program, dir string, env root.Env) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	argv := []string{program, "-E", "-S", "-c", "import sys; print('%d.%d' % sys.version_info[:2])"}
	printed, err := proc.Output(ctx, proc.Spec{Argv: argv, Dir: dir, Env: env}, 1<<16)
	version := minorVersion.Find(printed)
	if version == nil && !errors.Is(err, context.Canceled) {
		return "", model.Problemf(model.RuntimeMissing,
			"%s does not run as an interpreter (%v); repair it, or name another", program, err)
	}
	return string(version), err
}

// FirstLine is that of the first statement that runs. The def itself runs at import, not at a call.
func (Language) FirstLine(ctx context.Context, f lang.SourceFile, d facts.Def) (int, error) {
	starts, err := lang.FromTree(ctx, f, "bodies", bodyStarts)
	start, found := starts[model.Offset(d.NameAt)]
	if !found {
		return 0, err
	}
	return f.Text.Position(start).Line, nil
}

// bodyStarts maps the name of each function to the first of its code that a call runs.
func bodyStarts(tree *syntax.Node) map[model.Offset]model.Offset {
	starts := map[model.Offset]model.Offset{}
	for _, function := range tree.Find("function_definition") {
		name, first := function.Child("name"), firstToRun(function.Child("body"))
		if name != nil && first != nil && first.Text() != "..." { // an overload or a stub is never called
			starts[name.Start] = first.Start
		}
	}
	for _, assignment := range tree.Find("assignment") {
		body := assignment.Child("right").Child("body")
		if left := assignment.Child("left"); left != nil && body != nil && body.Parent.Is("lambda") {
			starts[left.Start] = body.Start
		}
	}
	return starts
}

func firstToRun(body *syntax.Node) *syntax.Node {
	for _, statement := range body.All() {
		if !isBareString(statement) && !statement.Is("comment", "global_statement", "nonlocal_statement") {
			return statement
		}
	}
	return body
}

// isBareString reports whether a statement is nothing but a string, as a docstring is.
func isBareString(statement *syntax.Node) bool {
	return statement.Is("expression_statement") && len(statement.Children) == 1 && statement.Children[0].Is("string")
}
