package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/lang/python/pyenv"
	"codeintel/lsp"
)

const djangoStubs = "django-stubs"

// Python reads the environment of the project that holds a file. Checkers and
// debuggers both ask here, so that they agree on the interpreter.
func (w *Workspace) Python(ctx context.Context, path string) (*pyenv.Environment, error) {
	language, _ := catalog.Named("python")
	return w.detectPython(ctx, w.projectDir(language, path))
}

func (w *Workspace) detectPython(ctx context.Context, dir string) (*pyenv.Environment, error) {
	return pyenv.Detect(ctx, pyenv.Request{
		Root: w.Root, Dir: dir, Python: w.Config.Python, Fallback: w.Config.PythonFallback, Env: w.caller.Env,
		DjangoStubs: func() (string, error) { return w.Context.Tool(WithCaller(ctx, w.caller), djangoStubs) },
	})
}

// pythonEnvironment gives the checker a stand-in for the interpreter, so that
// nothing of the project's environment is ever run.
func (w *Workspace) pythonEnvironment(ctx context.Context, server catalog.Server, dir string) (*environment, error) {
	if server.Quirks.PythonSettings == "none" {
		return &environment{}, nil
	}
	python, err := w.detectPython(ctx, dir)
	if err != nil {
		return nil, err
	}
	standIn, err := python.StandIn(w.Context.Host.Dirs)
	if err != nil {
		return nil, err
	}
	why := python.Why
	if python.Interpreter != "" {
		why = strings.TrimSpace("Python "+python.Version) + " at " + w.Root.Rel(python.Interpreter) + ": " + why
	}
	env := &environment{
		ID: python.Interpreter, Why: append([]string{why}, python.Notes...),
		Stale: python.Stale, Stamp: python.Identity(), Watch: []string{standIn},
		// As extra paths the project's own sources count as local code, which a rename may change.
		Settings: map[string]any{"python": map[string]any{"pythonPath": standIn, "analysis": map[string]any{"extraPaths": python.Sources}}},
	}
	switch server.Quirks.PythonSettings {
	case "ty":
		env.Settings = map[string]any{"ty": map[string]any{"configuration": map[string]any{"environment": python.ForTy()}}}
		env.Refine = func(doc lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
			return python.ReviewImports(pyenv.File{Path: doc.Path, Text: doc.Text}, verdict.Diagnostics)
		}
	default:
		env.Unchecked, env.Outside = python.Unchecked, python.Unsearched
		env.Refine = func(doc lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
			return python.Review(pyenv.File{Path: doc.Path, Text: doc.Text, Tried: verdict.Tried}, verdict.Diagnostics)
		}
	}
	if python.LacksDjangoStubs() {
		env.Watch = append(env.Watch, filepath.Clean(w.Context.Host.Tools.Location()))
	}
	return env, nil
}
