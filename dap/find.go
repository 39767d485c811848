package dap

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

var toolPlaceholder = lazy.MustCompile(`\{tool:([\w-]+)\}`)

// Find picks the first of a type's adapters that can run here, and makes its command
// ready for a Spec. It takes no program from inside the root. ToolDir locates a pinned tool.
func Find(
	ctx context.Context,
	alternatives []catalog.Adapter,
	r root.Root,
	env root.Env,
	toolDir func(string) (string, error),
) (catalog.Adapter, error) {
	var tried []string
	for _, adapter := range alternatives {
		adapter.Command = slices.Clone(adapter.Command)
		for i, word := range adapter.Command {
			if match := toolPlaceholder.FindStringSubmatch(word); match != nil {
				dir, err := toolDir(match[1])
				if err != nil {
					return adapter, err
				}
				adapter.Command[i] = strings.Replace(word, match[0], dir, 1)
			}
		}
		if adapter.Runtime != "" || filepath.IsAbs(adapter.Command[0]) {
			return adapter, nil
		}
		program, fault := findProgram(ctx, adapter, r, env)
		if fault == "" {
			if wrapper, found := r.LookPath(adapter.Wrappers[adapter.Command[0]], env); found {
				program = wrapper
			}
			adapter.Command[0] = program
			return adapter, nil
		}
		tried = append(tried, fault)
	}
	return catalog.Adapter{}, model.Problemf(model.ToolMissing, "no debugger for %s targets: %s; to get one, %s",
		alternatives[0].Type, strings.Join(tried, ", and "), alternatives[0].Install)
}

var majorVersion = lazy.MustCompile(`(\d+)\.\d+`)

// findProgram returns an adapter's program, or why there is none that will do.
func findProgram(ctx context.Context, adapter catalog.Adapter, r root.Root, env root.Env) (program, fault string) {
	name := adapter.Command[0]
	// Go installs programs in folders that are often not on PATH.
	env = env.With("PATH", strings.Join([]string{
		env.Get(
			"PATH",
		),
		env.Get("GOBIN"),
		filepath.Join(env.Get("GOPATH"), "bin"),
		filepath.Join(env.Get("HOME"), "go", "bin"),
	}, ":"))
	names := []string{name}
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		for _, alias := range adapter.Aliases {
			matches, _ := filepath.Glob(filepath.Join(dir, alias))
			for _, match := range slices.Backward(matches) {
				names = append(names, filepath.Base(match))
			}
		}
	}
	for _, name := range names {
		path, found := r.LookPath(name, env)
		if !found {
			continue
		}
		if adapter.MinMajor == 0 {
			return path, ""
		}
		printed, err := versionText(ctx, path, r.SafeEnv(env))
		version := majorVersion.FindSubmatch(printed)
		if err != nil || version == nil {
			return "", fmt.Sprintf("%s does not tell its version (%v)", path, err)
		}
		if major, _ := strconv.Atoi(string(version[1])); major < adapter.MinMajor {
			return "", fmt.Sprintf("%s is version %s, older than %d", path, version[0], adapter.MinMajor)
		}
		return path, ""
	}
	return "", name + " is not on PATH"
}

// versions holds what each program printed, by its path and stamp.
var versions sync.Map

func versionText(ctx context.Context, path string, env root.Env) ([]byte, error) {
	key := path + stamp.OfAll(path)
	if printed, known := versions.Load(key); known {
		return printed.([]byte), nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	printed, err := proc.Output(ctx, proc.Spec{Argv: []string{path, "--version"}, Dir: "/", Env: env}, 1<<16)
	if err == nil {
		versions.Store(key, printed)
	}
	return printed, err
}
