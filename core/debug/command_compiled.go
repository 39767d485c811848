package debug

import (
	"bytes"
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
)

var (
	goBuildValueFlags = []string{"tags", "ldflags", "gcflags", "mod", "modfile", "overlay", "p"}
	goBuildFlags      = append([]string{"race", "a", "buildvcs", "trimpath"}, goBuildValueFlags...)
	goTestValueFlags  = []string{"run", "skip", "count", "timeout", "bench", "benchtime", "parallel", "cpu", "shuffle", "list"}
	goTestFlags       = append([]string{"v", "short", "failfast", "benchmem", "fullpath"}, goTestValueFlags...)
)

// golang reads go run and go test, whose building the debugger does itself.
func (l *commandLine) golang(words []string) error {
	if len(words) == 0 || words[0] != "run" && words[0] != "test" {
		return model.Problemf(model.Unsupported, "only go run and go test can be debugged")
	}
	testing, packages := words[0] == "test", []string{}
	for words = words[1:]; len(words) > 0; words = words[1:] {
		word := words[0]
		name, _, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !strings.HasPrefix(word, "-") {
			if packages = append(packages, word); testing {
				continue
			}
		}
		if !testing && len(packages) > 0 || word == "-args" {
			l.target.Args = append(l.target.Args, words[1:]...)
			break
		}
		if !hasValue && len(words) > 1 && slices.Contains(slices.Concat(goBuildValueFlags, goTestValueFlags), name) {
			words, word = words[1:], word+"="+words[1]
		}
		switch {
		case !testing || slices.Contains(goBuildFlags, name):
			l.target.RuntimeArgs = append(l.target.RuntimeArgs, word)
		case slices.Contains(goTestFlags, name):
			l.target.Args = append(l.target.Args, "-test."+strings.TrimLeft(word, "-"))
		case !strings.HasPrefix(name, "cover"):
			l.target.Args = append(l.target.Args, word)
		}
	}
	if len(packages) > 1 || len(packages) == 1 && strings.Contains(packages[0], "...") {
		return model.Problemf(model.InvalidArgument, "a debugger runs one package; name its folder")
	}
	l.target.Type, l.target.Program = "go", l.path(strings.Join(packages, ""))
	if testing {
		l.target.Type, l.target.Cwd = "go-test", l.target.Program // as go test does
	}
	return nil
}

const cargoOutputLimit = 64 << 20

// cargo builds what cargo run or cargo test would run, and makes that the program.
func (l *commandLine) cargo(cargo string, words []string) error {
	if len(words) == 0 || words[0] != "run" && words[0] != "test" {
		return model.Problemf(model.Unsupported, "only cargo run and cargo test can be debugged")
	}
	if err := l.find(cargo); err != nil {
		return err
	}
	testing, options := words[0] == "test", words[1:]
	if i := slices.Index(options, "--"); i >= 0 {
		options, l.target.Args = options[:i], slices.Clone(options[i+1:])
	}
	argv := []string{l.runtime, "build"}
	if testing {
		argv = []string{l.runtime, "test", "--no-run"}
		if !slices.Contains(l.target.Args, "--nocapture") { // or a panic's message would come only at the end
			l.target.Args = append(l.target.Args, "--nocapture")
		}
		// A last word that is no option's value filters the tests.
		if n := len(options) - 1; n >= 0 && !strings.HasPrefix(options[n], "-") &&
			(n == 0 || !slices.Contains([]string{"-p", "--package", "--test", "--bin", "--example", "--features", "-F", "--profile", "--manifest-path"}, options[n-1])) {
			l.target.Args = append([]string{options[n]}, l.target.Args...)
		}
	}
	env := l.env
	for name, value := range l.target.Env {
		env = env.With(name, value)
	}
	argv = slices.Concat(argv, []string{"--quiet", "--message-format=json-diagnostic-short"}, options)
	printed, err := proc.Output(l.ctx, proc.Spec{Argv: argv, Dir: l.dir, Env: env}, cargoOutputLimit)
	l.target.Type, l.runtime = "rust", ""
	return l.chooseArtifact(printed, err, testing)
}

func (l *commandLine) chooseArtifact(printed []byte, failure error, testing bool) error {
	var errorsFound, choices []string
	for line := range bytes.Lines(printed) {
		var event struct {
			Executable   string
			ManifestPath string `json:"manifest_path"`
			Profile      struct{ Test bool }
			Message      struct{ Level, Rendered string }
			Target       struct {
				Name string
				Kind []string
			}
		}
		_ = json.Unmarshal(line, &event)
		if event.Message.Level == "error" {
			errorsFound = append(errorsFound, event.Message.Rendered)
		}
		if event.Executable == "" || event.Profile.Test != testing || len(event.Target.Kind) == 0 {
			continue
		}
		choice := "--lib"
		if kind := event.Target.Kind[0]; slices.Contains([]string{"bin", "test", "example", "bench"}, kind) {
			choice = "--" + kind + " " + event.Target.Name
		}
		choices, l.target.Program = append(choices, choice), event.Executable
		if testing {
			l.target.Cwd = filepath.Dir(event.ManifestPath) // as cargo test does
		}
	}
	var exit *proc.ExitError
	switch {
	case errors.As(failure, &exit):
		return model.Problemf(dap.LaunchFailed, "the build failed: %s%s", strings.Join(errorsFound, ""), exit.Stderr)
	case failure == nil && len(choices) != 1:
		return model.Problemf(model.InvalidArgument,
			"cargo built %d programs and a debugger runs one; choose with -p or one of: %s", len(choices), strings.Join(choices, ", "))
	}
	return failure
}

// isRust reports whether rustc built a program.
func isRust(program string) bool {
	file, err := elf.Open(program)
	if err != nil {
		_, inCrate := root.Nearest(filepath.Dir(program), "/", "Cargo.toml")
		return inCrate
	}
	defer func() { _ = file.Close() }()
	if section := file.Section(".comment"); section != nil {
		compilers, _ := section.Data()
		return bytes.Contains(compilers, []byte("rustc"))
	}
	return false
}
