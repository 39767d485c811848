// Package launch holds the rules for running a project's code, which every tool under the debug grant
// shares: which commands a caller may choose, where they run and with what environment, and which
// secrets are hidden in what they show. It starts nothing itself.
package launch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lang"
)

// AllowCommand refuses a command of the caller's own choice, unless the config lets any program run.
func AllowCommand(settings config.Config) error {
	if settings.DebugAnyProgram {
		return nil
	}
	return model.Problemf(model.NotGranted,
		"a command of your own choice may not be run here; ask the user to set config debug_any_program")
}

// Inside resolves a path that exists under the root. Unlike source, it may lie among the dependencies.
func Inside(r root.Root, what, name string) (path string, isFolder bool, err error) {
	path, err = r.Identify(name)
	if err != nil {
		return "", false, err
	}
	if !r.Contains(path) {
		return "", false, model.Problemf(model.OutsideRoot,
			"the %s %s lies outside the root %s; name one inside it", what, name, r)
	}
	isFolder, err = project.Unfollowed(r).IsFolder(path)
	if err != nil {
		return "", false, text.OpenProblem("the "+what+" "+r.Rel(path), err)
	}
	return path, isFolder, nil
}

// Folder resolves the folder to run in. By default that is the root.
func Folder(r root.Root, name string) (string, error) {
	dir, isFolder, err := Inside(r, "folder", cmp.Or(name, "."))
	if err == nil && !isFolder {
		err = model.Problemf(model.InvalidArgument, "cwd %s is not a folder; name one", name)
	}
	return dir, err
}

// Variables are those that a target adds to the environment. Its secrets are looked up at launch only.
func Variables(c *session.Context, target config.Target) (map[string]string, error) {
	variables := map[string]string{}
	for name, value := range target.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, model.Problemf(model.InvalidArgument,
				"env %q cannot be an environment variable; check its name and value", name)
		}
		variables[name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(target.EnvSecrets)) {
		value, found := c.Secrets.Lookup(target.EnvSecrets[name])
		if !found {
			return nil, model.Problemf(model.NotFound,
				"the secret %s, for the variable %s, is not set; ask the user to add it",
				strings.ToUpper(target.EnvSecrets[name]), name)
		}
		variables[name] = value
	}
	return variables, nil
}

// Runtime asks an adapter's language what runs the code of a file, which need not exist.
// Named is the runtime that a command line chose, if any.
func Runtime(
	ctx context.Context, c *session.Context, adapter catalog.Adapter, file, named string,
) (lang.Runtime, error) {
	checkersInterpreter := func() (string, error) {
		w, err := c.Workspace(ctx)
		if err != nil {
			return "", err
		}
		language, _ := catalog.Named(adapter.Language)
		return w.Servers.Interpreter(ctx, language, file)
	}
	return lang.DebugRuntime(ctx, adapter, lang.RuntimeRequest{
		Root: c.Root, Env: c.Caller(ctx).Env, Runtimes: c.Config().Runtimes(),
		Named: named, Interpreter: checkersInterpreter,
	})
}
