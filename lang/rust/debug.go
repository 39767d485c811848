package rust

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/lang"
)

var _ interface {
	lang.Commands
	lang.Programs
} = Language{}

const (
	targetType       = "rust"
	cargoOutputLimit = 64 << 20
)

var optionsWithValue = []string{
	"-p", "--package", "--test", "--bin", "--example", "--features", "-F", "--profile", "--manifest-path",
}

// CommandNames implements lang.Commands.
func (Language) CommandNames() []string { return []string{"cargo"} }

// ReadCommand builds what cargo run or cargo test would run, and makes that the program.
func (Language) ReadCommand(ctx context.Context, c lang.Command) (*lang.Launch, error) {
	if c.Name() != "cargo" {
		return nil, nil
	}
	if len(c.Words) == 1 || c.Words[1] != "run" && c.Words[1] != "test" {
		return nil, model.Problemf(model.Unsupported, "only cargo run and cargo test can be debugged")
	}
	testing, options := c.Words[1] == "test", c.Words[2:]
	launch := &lang.Launch{Type: targetType}
	if i := slices.Index(options, "--"); i >= 0 {
		options, launch.Args = options[:i], slices.Clone(options[i+1:])
	}
	built, err := buildProgram(ctx, c, testing, options)
	if err != nil {
		return nil, err
	}
	launch.Program = built.Executable
	if testing {
		launch.Args = testArguments(options, launch.Args)
		launch.Dir = filepath.Dir(built.ManifestPath) // as cargo test does
	}
	return launch, nil
}

// testArguments are those of the test binary, given cargo's options and the words after "--".
func testArguments(options, args []string) []string {
	if !slices.Contains(args, "--nocapture") { // or a panic's message would come only at the end
		args = append(args, "--nocapture")
	}
	// A last word that is no option's value filters the tests.
	last := len(options) - 1
	isValue := last > 0 && slices.Contains(optionsWithValue, options[last-1])
	if last < 0 || isValue || strings.HasPrefix(options[last], "-") {
		return args
	}
	return slices.Insert(args, 0, options[last])
}

// buildEvent is a line of cargo's output.
type buildEvent struct {
	Executable   string
	ManifestPath string `json:"manifest_path"`
	Profile      struct{ Test bool }
	Message      struct{ Level, Rendered string }
	Target       struct {
		Name string
		Kind []string
	}
}

// option is how a command chooses the program that was built.
func (e buildEvent) option() string {
	if kind := e.Target.Kind[0]; slices.Contains([]string{"bin", "test", "example", "bench"}, kind) {
		return "--" + kind + " " + e.Target.Name
	}
	return "--lib"
}

// buildProgram runs cargo, which must build exactly one program.
func buildProgram(ctx context.Context, c lang.Command, testing bool, options []string) (built buildEvent, err error) {
	executable, err := c.Executable()
	if err != nil {
		return built, err
	}
	argv := []string{executable, "build"}
	if testing {
		argv = []string{executable, "test", "--no-run"}
	}
	argv = slices.Concat(argv, []string{"--quiet", "--message-format=json-diagnostic-short"}, options)
	env := c.Env
	for name, value := range c.Added {
		env = env.With(name, value)
	}
	printed, err := proc.Output(ctx, proc.Spec{Argv: argv, Dir: c.Dir, Env: env}, cargoOutputLimit)

	var failures, choices []string
	for line := range bytes.Lines(printed) {
		var event buildEvent
		_ = json.Unmarshal(line, &event) // a macro may print anything
		if event.Message.Level == "error" {
			failures = append(failures, event.Message.Rendered)
		}
		if event.Executable != "" && event.Profile.Test == testing && len(event.Target.Kind) > 0 {
			built = event
			choices = append(choices, event.option())
		}
	}
	var exit *proc.ExitError
	switch {
	case errors.As(err, &exit):
		err = model.Problemf(dap.LaunchFailed, "the build failed: %s%s", strings.Join(failures, ""), exit.Stderr)
	case err == nil && len(choices) != 1:
		err = model.Problemf(model.InvalidArgument,
			"cargo built %d programs and a debugger runs one; choose with -p or one of: %s",
			len(choices), strings.Join(choices, ", "))
	}
	return built, err
}

// TargetType knows a program that rustc built.
func (Language) TargetType(p lang.Program) string {
	if p.Native && builtByRustc(p.Path) {
		return targetType
	}
	return ""
}

func builtByRustc(program string) bool {
	file, err := elf.Open(program)
	if err != nil { // Mach-O does not name its compilers
		_, inCrate := root.Nearest(filepath.Dir(program), "/", "Cargo.toml")
		return inCrate
	}
	defer func() { _ = file.Close() }()
	section := file.Section(".comment")
	if section == nil {
		return false
	}
	compilers, err := section.Data()
	return err == nil && bytes.Contains(compilers, []byte("rustc"))
}
