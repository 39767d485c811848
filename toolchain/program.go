package toolchain

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

// Where installers put programs without always putting them on PATH.
var usualFolders = []string{
	"~/.cargo/bin", "~/go/bin", "~/.local/bin", "~/.dotnet/tools", "~/.ghcup/bin",
	"/usr/local/go/bin", "/usr/lib/go-*/bin", "~/sdk/go*/bin",
	"/opt/homebrew/bin", "/opt/homebrew/opt/llvm/bin", "/usr/local/opt/llvm/bin", "/usr/local/bin", "/usr/bin",
	"/usr/lib/jvm/*/bin", "~/.sdkman/candidates/java/*/bin", "/opt/homebrew/opt/openjdk*/bin",
	"/Library/Java/JavaVirtualMachines/*/Contents/Home/bin",
}

// Candidates lists the files that may be a program, best first. None is inside the root.
func Candidates(program catalog.Program, r root.Root, env root.Env) []string {
	dirs := filepath.SplitList(r.SafeEnv(env).Get("PATH"))
	if home := env.Get("JAVA_HOME"); filepath.IsAbs(home) {
		dirs = append([]string{filepath.Join(home, "bin")}, dirs...)
	}
	var paths, targets []string
	for _, dir := range append(dirs, expandFolders(usualFolders, env)...) {
		names := []string{filepath.Join(dir, program.Name)}
		for _, alias := range program.Aliases {
			matches, _ := filepath.Glob(filepath.Join(dir, alias))
			slices.Reverse(matches)
			names = append(names, matches...)
		}
		for _, path := range names {
			if !root.Executable(path) {
				continue
			}
			target, err := filepath.EvalSymlinks(path)
			if err == nil && !r.Contains(target) && !r.Contains(path) && !slices.Contains(targets, target) {
				paths = append(paths, path)
				targets = append(targets, target)
			}
		}
	}
	return paths
}

// FindProgram returns the first candidate that passes the program's probe. A stub
// for a component that is not installed, or one that is too old, is passed over.
func FindProgram(ctx context.Context, program catalog.Program, r root.Root, env root.Env) (Runtime, error) {
	var tried []string
	for _, path := range Candidates(program, r, env) {
		version, err := probeProgram(ctx, path, program.Probe, r.SafeEnv(env))
		switch {
		case ctx.Err() != nil:
			return Runtime{}, ctx.Err()
		case err != nil:
			tried = append(tried, fmt.Sprintf("%s does not run (%s)", path, Gist(err.Error())))
		case major(version) < program.MinMajor:
			tried = append(tried, path+" is version "+version)
		default:
			return Runtime{Path: path, Version: version, Why: "the first usable one outside the project"}, nil
		}
	}
	if len(tried) == 0 {
		tried = []string{program.Name + " is not on PATH outside the project"}
	}
	if program.Install == "" {
		program.Install = "install it"
	}
	return Runtime{}, model.Problemf(model.RuntimeMissing, "%s; %s", summarize(tried), program.Install)
}

var (
	versionNumber  = lazy.MustCompile(`\d+(\.\d+)+|\b\d+\b`)
	provenPrograms sync.Map // programID to version
)

func probeProgram(ctx context.Context, path string, probe []string, env root.Env) (string, error) {
	if probe == nil {
		return "", nil
	}
	id := programID{path, stamp.Of(path)}
	if version, found := provenPrograms.Load(id); found {
		return version.(string), nil
	}
	output, err := Ask(ctx, env, append([]string{path}, probe...)...)
	if err != nil {
		return "", err
	}
	version := versionNumber.FindString(output)
	provenPrograms.Store(id, version)
	return version, nil
}

// Ask runs a program of the user's away from any project, whose files could
// otherwise tell a version manager to pick, or fetch, another one.
func Ask(ctx context.Context, env root.Env, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, probeDeadline)
	defer cancel()
	spec := proc.Spec{Argv: argv, Dir: "/", Env: env.With("RUSTUP_AUTO_INSTALL", "0")}
	output, err := proc.Output(ctx, spec, 64<<10)
	return strings.TrimSpace(string(output)), err
}
