package typescript

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/lang"
	"codeintel/toolchain"
)

var _ interface {
	lang.Commands
	lang.InstalledCommands
	lang.Runtimes
	lang.FunctionBodies
} = Language{}

const targetType = "node"

var optionsWithValue = []string{
	"-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file", "-C", "--conditions",
}

// CommandNames implements lang.Commands.
func (Language) CommandNames() []string { return []string{"node", "npx", "npm"} }

// ReadCommand reads Node's command line, and those of its package managers.
func (l Language) ReadCommand(_ context.Context, c lang.Command) (*lang.Launch, error) {
	switch c.Name() {
	case "node", "nodejs":
		return readNodeCommand(c)
	case "npm", "pnpm", "yarn":
		manager, err := c.Executable()
		return &lang.Launch{Type: targetType, Runtime: manager, Args: c.Words[1:]}, err
	case "npx":
		if len(c.Words) == 1 {
			return nil, model.Problemf(model.InvalidArgument, "name a program of node_modules/.bin after npx")
		}
		if launch := l.InstalledCommand(c.After(1)); launch != nil {
			return launch, nil
		}
		return nil, model.Problemf(model.NotFound,
			"%s is not in node_modules/.bin; install the project's dependencies", c.Words[1])
	}
	return nil, nil
}

func readNodeCommand(c lang.Command) (launch *lang.Launch, err error) {
	options, rest := c.Options(optionsWithValue)
	launch = &lang.Launch{Type: targetType}
	switch {
	case slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, "--inspect") }):
		return nil, model.Problemf(model.InvalidArgument,
			"the debugger opens Node's inspector itself; leave out --inspect")
	case slices.Contains(options, "--test") || slices.Contains(options, "--run"):
		launch.RuntimeArgs = c.Words[1:]
	case len(rest) == 0 || slices.Contains(options, "-e") || slices.Contains(options, "-p"):
		return nil, model.Problemf(model.InvalidArgument, "name a file to run, or give --test")
	default:
		launch.RuntimeArgs, launch.Program, launch.Args = options, c.Path(rest[0]), rest[1:]
	}
	if c.Words[0] != "node" {
		launch.Runtime, err = c.Executable()
	}
	return launch, err
}

// InstalledCommand runs a program of the project's dependencies.
func (Language) InstalledCommand(c lang.Command) *lang.Launch {
	program := filepath.Join("node_modules", ".bin", c.Words[0])
	dir, found := root.Nearest(c.Dir, c.View.Root.String(), program)
	if !found {
		return nil
	}
	return &lang.Launch{Type: targetType, Runtime: filepath.Join(dir, program), Args: c.Words[1:]}
}

// DebugRuntime is the Node that servers run on. A script that a command named finds it on PATH.
func (Language) DebugRuntime(ctx context.Context, r lang.RuntimeRequest) (lang.Runtime, error) {
	node, err := toolchain.FindNode(ctx, r.Runtimes["node"], r.Root, r.Env)
	if err != nil && r.Named == "" {
		return lang.Runtime{}, err
	}
	return lang.Runtime{Program: cmp.Or(r.Named, node.Path), Interpreter: node.Path}, nil
}

// FirstLine is that of the first statement that runs. The declaration itself runs at load, not at a call.
func (Language) FirstLine(ctx context.Context, f lang.SourceFile, d facts.Def) (int, error) {
	starts, err := lang.FromTree(ctx, f, "bodies", bodyStarts)
	start, found := starts[model.Offset(d.NameAt)]
	if !found {
		return 0, err
	}
	return f.Text.Position(start).Line, nil
}

// bodyStarts maps each name of a function to the first of its code that a call runs.
func bodyStarts(tree *syntax.Node) map[model.Offset]model.Offset {
	starts := map[model.Offset]model.Offset{}
	for _, function := range tree.Find(
		"function_declaration", "generator_function_declaration", "method_definition",
		"function_expression", "generator_function", "arrow_function",
	) {
		first := firstToRun(function.Child("body"))
		for _, name := range []*syntax.Node{function.Child("name"), nameGivenTo(function)} {
			if name != nil && first != nil {
				starts[name.Start] = first.Start
			}
		}
	}
	return starts
}

// nameGivenTo is the variable, property or default export that takes a value, if any.
func nameGivenTo(value *syntax.Node) *syntax.Node {
	holder := value.Up()
	if value.Field == "right" {
		return cmp.Or(holder.Child("left").Child("property"), holder.Child("left"))
	}
	if value.Field != "value" {
		return nil
	}
	if keywords := holder.All("'default'"); len(keywords) > 0 {
		return keywords[0]
	}
	return cmp.Or(holder.Child("name"), holder.Child("key"), holder.Child("property"))
}

func firstToRun(body *syntax.Node) *syntax.Node {
	if !body.Is("statement_block") {
		return body
	}
	for _, statement := range body.Children {
		isDirective := statement.Is("expression_statement") && len(statement.All("string")) > 0
		if !isDirective && !statement.Is("'{'", "comment", "function_declaration") {
			return statement
		}
	}
	return body
}
