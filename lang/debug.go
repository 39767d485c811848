package lang

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

// Program is a file or folder that is to be debugged.
type Program struct {
	Path string
	// Native: it is machine code, as ELF or Mach-O.
	Native bool
}

// Programs is the part of a language whose programs cannot all be told by their extension.
type Programs interface {
	// TargetType is the adapter type for a program of this language, and "" for any other.
	TargetType(p Program) string
}

// TargetType tells the adapter type from what is to be run, or returns "".
func TargetType(program, module string) string {
	switch {
	case module != "":
		return catalog.AdapterTypeWhere(func(a catalog.Adapter) bool { return a.RunsModules })
	case program == "":
		return catalog.AdapterTypeWhere(func(a catalog.Adapter) bool { return a.ProgramOptional })
	}
	head := firstBytes(program)
	native := strings.HasPrefix(head, "\x7fELF") || strings.HasPrefix(head, "\xcf\xfa\xed\xfe")
	for _, part := range everyPart[Programs]() {
		if found := part.TargetType(Program{Path: program, Native: native}); found != "" {
			return found
		}
	}
	if adapters := project.LanguageOf(program).Adapters; len(adapters) > 0 {
		return adapters[0].Type
	}
	firstLine, _, _ := strings.Cut(head, "\n")
	return catalog.AdapterTypeWhere(func(a catalog.Adapter) bool {
		if strings.HasPrefix(firstLine, "#!") {
			return a.Runtime != "" && strings.Contains(firstLine, a.Runtime)
		}
		return native && a.RunsNative
	})
}

// firstBytes is the start of a regular file, and "" for anything else.
func firstBytes(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(file, 256)) // the launch reports a program that cannot be read
	return string(head)
}

// RuntimeRequest asks what is to run a program under a debugger.
type RuntimeRequest struct {
	Root root.Root
	Env  root.Env
	// Runtimes are the programs that the config names, by key.
	Runtimes map[string]string
	// Named is the runtime that a command chose, if any.
	Named string
	// Interpreter is the one with which the language's checker reads the program's project.
	Interpreter func() (string, error)
}

// Runtime is what runs a program.
type Runtime struct {
	// Program is the interpreter, or a script that starts it.
	Program string
	// Interpreter, if known, is the one that the program's children should find first on PATH.
	Interpreter string
}

// RuntimeVersions is the part of a language whose debugger depends on the version of its interpreter.
type RuntimeVersions interface {
	// RuntimeVersion is MAJOR.MINOR.
	RuntimeVersion(ctx context.Context, program, dir string, env root.Env) (string, error)
}

// AdaptersFor keeps those of a type's adapters that run on an interpreter. There must be one.
func AdaptersFor(
	ctx context.Context, alternatives []catalog.Adapter, program, dir string, env root.Env,
) ([]catalog.Adapter, error) {
	oldest := alternatives[len(alternatives)-1]
	part, found := partOf[RuntimeVersions](oldest.Language)
	if !found {
		return alternatives, nil
	}
	version, err := part.RuntimeVersion(ctx, program, dir, env)
	if err != nil {
		return nil, err
	}
	suitable := slices.DeleteFunc(slices.Clone(alternatives), func(a catalog.Adapter) bool {
		return semver.Compare("v"+version, "v"+a.MinRuntime) < 0
	})
	if len(suitable) == 0 {
		return nil, model.Problemf(model.Unsupported, "%s is version %s, and %s needs %s or later; name a newer one",
			program, version, oldest.Title, oldest.MinRuntime)
	}
	return suitable, nil
}

// Runtimes is the part of a language whose interpreter is not simply the first on PATH.
type Runtimes interface {
	DebugRuntime(ctx context.Context, r RuntimeRequest) (Runtime, error)
}

// DebugRuntime chooses an adapter's runtime. By default that is the one on PATH, if the adapter names any.
func DebugRuntime(ctx context.Context, adapter catalog.Adapter, r RuntimeRequest) (Runtime, error) {
	if adapter.Runtime == "" {
		return Runtime{Program: r.Named}, nil
	}
	if part, found := partOf[Runtimes](adapter.Language); found {
		return part.DebugRuntime(ctx, r)
	}
	command := Command{Words: []string{cmp.Or(r.Named, adapter.Runtime)}, Dir: r.Root.String(), Env: r.Env}
	program, err := command.Executable()
	return Runtime{Program: program}, err
}

// FunctionBodies is the part of a language in which a breakpoint on a function's name does not stop its calls.
type FunctionBodies interface {
	// FirstLine is where a call first stops, or 0 if the definition is not a function with a body.
	FirstLine(ctx context.Context, f SourceFile, d facts.Def) (int, error)
}

// FirstLine is where a breakpoint on a function goes, or 0 if the definition is not a function with a body.
// By default it is the line of the name, from which the debuggers of compiled code move on by themselves.
func FirstLine(ctx context.Context, f SourceFile, d facts.Def) (int, error) {
	grammar, _ := catalog.GrammarFor(f.Path)
	if part, found := partOf[FunctionBodies](grammar.Family); found {
		return part.FirstLine(ctx, f, d)
	}
	if d.Kind != facts.Function && d.Kind != facts.Method || d.Flags&facts.Bodiless != 0 {
		return 0, nil
	}
	return int(d.NameLine), nil
}
