package python

import (
	"context"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/lang"
	"codeintel/lang/python/pyenv"
)

const djangoStubs = "django-stubs"

// ProjectDir makes one project of the packages that share a workspace or an environment.
func (Language) ProjectDir(r root.Root, manifestDir, fileDir string) string {
	return pyenv.ProjectDir(r, manifestDir, fileDir)
}

// Interpreter is the project's real Python.
func (Language) Interpreter(ctx context.Context, p lang.Project) (string, error) {
	python, err := detect(ctx, p)
	if err != nil {
		return "", err
	}
	if !root.Executable(python.Interpreter) {
		return "", model.Problemf(model.RuntimeMissing,
			"there is no Python to run the program with (%s); create the project's environment, or set config python",
			python.Why)
	}
	return python.Interpreter, nil
}

func detect(ctx context.Context, p lang.Project) (*pyenv.Environment, error) {
	return pyenv.Detect(ctx, pyenv.Request{
		Root: p.View.Root, Dir: p.Dir, Env: p.Env,
		Python: p.Runtimes["python"], Fallback: p.Runtimes["python_fallback"],
		DjangoStubs: func() (string, error) { return p.Tool(ctx, djangoStubs) },
	})
}

// Environment gives the checker a stand-in for the interpreter, so that
// nothing of the project's environment is ever run.
func (Language) Environment(ctx context.Context, p lang.Project) (*lang.Environment, error) {
	if p.Server.Quirks.PythonSettings == "none" {
		return &lang.Environment{}, nil
	}
	python, err := detect(ctx, p)
	if err != nil {
		return nil, err
	}
	standIn, err := python.StandIn(p.Dirs)
	if err != nil {
		return nil, err
	}
	why := python.Why
	if python.Interpreter != "" {
		why = strings.TrimSpace("Python "+python.Version) + " at " + p.View.Root.Rel(python.Interpreter) + ": " + why
	}
	env := &lang.Environment{
		ID: python.Interpreter, Why: append([]string{why}, python.Notes...),
		ImportRoots: python.Sources,
		Stale:       python.Stale, Stamp: python.Identity(), Watch: []string{standIn},
		// As extra paths the project's own sources count as local code, which a rename may change.
		Settings: map[string]any{"python": map[string]any{"pythonPath": standIn, "analysis": map[string]any{"extraPaths": python.Sources}}},
	}
	switch p.Server.Quirks.PythonSettings {
	case "ty":
		env.Settings = map[string]any{"ty": map[string]any{"configuration": map[string]any{"environment": python.ForTy()}}}
		env.Review = func(found lang.Findings) lang.Review {
			kept, notes := python.ReviewImports(pyenv.File{Path: found.Path, Text: found.Text}, found.Diagnostics)
			return lang.Review{Kept: kept, Notes: notes}
		}
	default:
		env.NeverChecked, env.OnlyWhenNamed = python.Unchecked, python.Unsearched
		env.Review = func(found lang.Findings) lang.Review {
			kept, notes := python.Review(pyenv.File{Path: found.Path, Text: found.Text, Tried: found.Overlay}, found.Diagnostics)
			return lang.Review{Kept: kept, Notes: notes}
		}
	}
	if python.LacksDjangoStubs() {
		env.Watch = append(env.Watch, filepath.Clean(p.Tools.Location()))
	}
	return env, nil
}
