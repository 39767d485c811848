package golang

import (
	"context"
	"debug/buildinfo"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/lang"
)

var _ interface {
	lang.Commands
	lang.Programs
} = Language{}

var (
	buildFlagsWithValue = []string{"tags", "ldflags", "gcflags", "mod", "modfile", "overlay", "p"}
	buildFlags          = append([]string{"race", "a", "buildvcs", "trimpath"}, buildFlagsWithValue...)
	testFlagsWithValue  = []string{
		"run", "skip", "count", "timeout", "bench", "benchtime", "parallel", "cpu", "shuffle", "list",
	}
	testFlags = append([]string{"v", "short", "failfast", "benchmem", "fullpath"}, testFlagsWithValue...)
)

// CommandNames implements lang.Commands.
func (Language) CommandNames() []string { return []string{"go"} }

// ReadCommand reads go run and go test, whose building the debugger does itself.
func (Language) ReadCommand(ctx context.Context, c lang.Command) (*lang.Launch, error) {
	if c.Name() != "go" {
		return nil, nil
	}
	var launch *lang.Launch
	var packages []string
	switch {
	case len(c.Words) > 1 && c.Words[1] == "run":
		launch, packages = readRun(c.Words[2:])
	case len(c.Words) > 1 && c.Words[1] == "test":
		launch, packages = readTest(c.Words[2:])
	default:
		return nil, model.Problemf(model.Unsupported, "only go run and go test can be debugged")
	}
	named := strings.Join(packages, "")
	isPattern := len(packages) > 1 || strings.Contains(named, "...")
	if launch.Type == "go-test" && (isPattern || !c.View.Exists(c.Path(named)) && !isRelative(named)) {
		return launch, choosePackage(ctx, c, launch, packages)
	}
	if isPattern {
		return nil, model.Problemf(model.InvalidArgument, "a debugger runs one package; name its folder")
	}
	launch.Program = c.Path(named)
	if launch.Type == "go-test" {
		launch.Dir = launch.Program // as go test does
	}
	return launch, nil
}

// isRelative tells a folder from an import path.
func isRelative(name string) bool { return strings.HasPrefix(name, ".") }

// readRun takes the flags before the package for the build's, and what follows it for the program's.
func readRun(words []string) (launch *lang.Launch, packages []string) {
	launch = &lang.Launch{Type: "go"}
	for len(words) > 0 && strings.HasPrefix(words[0], "-") {
		var flag string
		flag, _, words = nextFlag(words)
		launch.RuntimeArgs = append(launch.RuntimeArgs, flag)
	}
	if len(words) > 0 {
		packages, launch.Args = words[:1], words[1:]
	}
	return launch, packages
}

// readTest sorts the flags, which may stand anywhere, into the build's and the test binary's.
func readTest(words []string) (launch *lang.Launch, packages []string) {
	launch = &lang.Launch{Type: "go-test"}
	for len(words) > 0 {
		if !strings.HasPrefix(words[0], "-") {
			packages, words = append(packages, words[0]), words[1:]
			continue
		}
		var flag, name string
		flag, name, words = nextFlag(words)
		switch {
		case flag == "-args":
			launch.Args = append(launch.Args, words...)
			return launch, packages
		case slices.Contains(buildFlags, name):
			launch.RuntimeArgs = append(launch.RuntimeArgs, flag)
		case slices.Contains(testFlags, name):
			launch.Args = append(launch.Args, "-test."+strings.TrimLeft(flag, "-"))
		case !strings.HasPrefix(name, "cover"):
			launch.Args = append(launch.Args, flag)
		}
	}
	return launch, packages
}

// nextFlag takes one flag off the words, with its value joined to it.
func nextFlag(words []string) (flag, name string, rest []string) {
	name, _, hasValue := strings.Cut(strings.TrimLeft(words[0], "-"), "=")
	takesValue := slices.Contains(buildFlagsWithValue, name) || slices.Contains(testFlagsWithValue, name)
	if takesValue && !hasValue && len(words) > 1 {
		return words[0] + "=" + words[1], name, words[2:]
	}
	return words[0], name, words[1:]
}

// TargetType knows a file of tests, a package's folder, and a program that Go built.
func (Language) TargetType(p lang.Program) string {
	if strings.HasSuffix(p.Path, "_test.go") {
		return "go-test"
	}
	if p.Native {
		if _, err := buildinfo.ReadFile(p.Path); err == nil {
			return "go-binary"
		}
		return ""
	}
	entries, _ := os.ReadDir(p.Path) // a file has none
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".go" }) {
		return "go"
	}
	return ""
}
