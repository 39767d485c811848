package pyenv

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// choose sets the interpreter and the reason: the user's word, then the
// project's own environment, then whatever the caller would get.
func (e *Environment) choose(ctx context.Context) error {
	request := e.request
	if request.Python != "" {
		if err := e.useProgram(ctx, request.Python, "config `python` names it"); err != nil {
			return model.Problemf(model.RuntimeMissing,
				"config `python` names %q, but %v; correct it, or remove it to have the environment detected",
				request.Python, err)
		}
		if venv := e.settings.venv(); isEnvironment(e.seen, venv) && venv != e.python.prefix {
			e.note("Pyright takes packages from %s, which the project's settings name", e.show(venv))
		}
		return nil
	}
	if e.usePrefix(e.settings.venv(), "the project's Pyright settings name it") {
		return nil
	}
	if e.useProjectEnvironment() || e.useActivated() {
		return nil
	}
	if request.Fallback != "" {
		err := e.useProgram(ctx, request.Fallback, "the project has no environment, so config `python_fallback` applies")
		if err == nil {
			return nil
		}
		e.note("config `python_fallback` names %q, but %v", request.Fallback, err)
	}
	for _, name := range []string{"python3", "python"} {
		if e.useProgram(ctx, name, "the project has no environment; this is the first Python on PATH") == nil {
			return nil
		}
	}
	e.Why = "the project has no environment and there is no Python on PATH, so only the standard library is known"
	return nil
}

// usePrefix takes the environment in a folder, if that is one.
func (e *Environment) usePrefix(prefix, why string) bool {
	if !isEnvironment(e.seen, prefix) {
		return false
	}
	e.python, e.Why = readPrefix(e.seen, prefix, e.request.Env), why
	if !e.seen.exists(e.python.interpreter) {
		e.note("%s is missing or a broken link; make the environment again before debugging", e.show(e.python.interpreter))
	}
	return true
}

// useProgram takes an interpreter that the user named by path or has on PATH.
func (e *Environment) useProgram(ctx context.Context, name, why string) error {
	r, path := e.request.Root, resolve(e.request.Root.String(), name)
	if !strings.Contains(name, "/") {
		onPath, found := r.LookPath(name, e.request.Env)
		if !found {
			return errors.New("it is not on PATH outside the project")
		}
		path = onPath
	}
	if !e.seen.exists(path) || !root.Executable(path) {
		return errors.New("no such program exists")
	}
	prefix := filepath.Dir(filepath.Dir(path))
	target, _ := filepath.EvalSymlinks(path)
	switch {
	case isEnvironment(e.seen, prefix):
		e.python = readPrefix(e.seen, prefix, e.request.Env)
	case r.Contains(target):
		e.python = readPrefix(e.seen, filepath.Dir(filepath.Dir(target)), e.request.Env)
	default:
		system, err := probeSystem(ctx, path, r.SafeEnv(e.request.Env))
		if err != nil {
			return err
		}
		e.python, path = system, system.interpreter
	}
	e.python.interpreter, e.Why = path, why
	return nil
}

// useProjectEnvironment looks from the project's folder up to its checkout's top,
// or to the top of a uv workspace that it belongs to.
func (e *Environment) useProjectEnvironment() bool {
	top := e.request.Root.Checkout(e.request.Dir)
	if workspace, member := workspaceOf(e.seen, e.request.Dir); member && root.Under(workspace, top) {
		top = workspace
	}
	for _, dir := range ancestors(e.request.Dir, top) {
		if prefix := environmentIn(e.seen, dir); prefix != "" {
			return e.usePrefix(prefix, "the project's own environment, "+e.show(prefix))
		}
		for _, manager := range managers {
			for _, prefix := range manager.find(e.seen, dir, e.request.Env) {
				if e.usePrefix(prefix, manager.why) {
					return true
				}
			}
		}
	}
	return false
}

func (e *Environment) useActivated() bool {
	r := e.request.Root
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		prefix, err := filepath.EvalSymlinks(e.request.Env.Get(variable))
		if err != nil || !filepath.IsAbs(prefix) {
			continue
		}
		// Another checkout's environment would lead imports into that checkout.
		if r.Contains(prefix) && r.Checkout(prefix) != r.Checkout(e.request.Dir) {
			continue
		}
		// A host that runs in the fallback has not activated it for this project.
		if e.request.Fallback != "" && filepath.Dir(filepath.Dir(e.request.Fallback)) == prefix {
			continue
		}
		if e.usePrefix(prefix, "the project has no environment; this one is activated ("+variable+")") {
			return true
		}
	}
	return false
}

var usualEnvironmentNames = []string{".venv", "venv", "env", ".env", ".conda", ".pixi/envs/default"}

// environmentIn finds an environment kept in dir: by a usual name, else by any.
func environmentIn(seen *observer, dir string) string {
	holdsOne := func(name string) bool { return isEnvironment(seen, filepath.Join(dir, name)) }
	names := usualEnvironmentNames
	i := slices.IndexFunc(names, holdsOne)
	if i < 0 {
		names = seen.list(dir, "*/")
		i = slices.IndexFunc(names, holdsOne)
	}
	if i < 0 {
		return ""
	}
	return filepath.Join(dir, names[i])
}

// isEnvironment recognises a virtual environment, conda's, or a whole installation.
func isEnvironment(seen *observer, prefix string) bool {
	if prefix == "" {
		return false
	}
	if seen.exists(filepath.Join(prefix, "pyvenv.cfg")) {
		return true
	}
	return seen.exists(filepath.Join(prefix, "bin", "python")) &&
		len(seen.glob(prefix, "lib/python[23].*/site-packages")) > 0
}
