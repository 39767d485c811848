package python

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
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
		Root: p.View.Root, Dir: p.Dir, Env: p.Env, Parsers: p.Parsers,
		Python: p.Runtimes["python"], Fallback: p.Runtimes["python_fallback"],
		Files:         func() []string { return sourcesOf(p) },
		Narrow:        func(files []string, phrase string) []string { return narrowed(p, files, phrase) },
		DjangoStubs:   func() (string, error) { return p.Tool(ctx, djangoStubs) },
		StandardStubs: standardStubs(p),
	})
}

// standardStubs are those of the pinned Pyright, if that is installed.
func standardStubs(p lang.Project) string {
	dir, err := p.Tools.Dir("pyright")
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "dist", "typeshed-fallback", "stdlib")
}

// sourcesOf lists the project's Python files as of the last Sync. Those that git
// ignores are among them, since the program imports them all the same.
func sourcesOf(p lang.Project) []string {
	view := p.View.View() // the environment outlives the call whose view it was given
	checkout := view.Root.Checkout(p.Dir)
	return view.Present(p.Dir, func(path string) bool {
		return p.Entry.ID(path) != "" && !text.HasCells(path) && view.Owns(path) && view.Checkout(path) == checkout
	})
}

// narrowed goes by the view's index of words. If that cannot speak for a file, all are kept.
func narrowed(p lang.Project, files []string, phrase string) []string {
	found, err := p.View.View().Spelling(context.Background(), model.Found[string]{Items: files}, phrase)
	if err != nil || len(found.Gaps) > 0 {
		return slices.Clone(files)
	}
	return found.Items
}

// Environment tells the checker of the project's Python, and runs nothing of that.
func (Language) Environment(ctx context.Context, p lang.Project) (*lang.Environment, error) {
	if p.Server.Quirks.PythonSettings == "none" {
		return &lang.Environment{Review: withCells(nil)}, nil
	}
	python, err := detect(ctx, p)
	if err != nil {
		return nil, err
	}
	why := python.Why
	if python.Interpreter != "" {
		why = strings.TrimSpace("Python "+python.Version) + " at " + p.View.Root.Rel(python.Interpreter) + ": " + why
	}
	env := &lang.Environment{ID: python.Interpreter, Why: append([]string{why}, python.Notes...), Stale: python.Stale}
	if python.LacksDjangoStubs() {
		env.Watch = append(env.Watch, filepath.Clean(p.Tools.Location()))
	}
	if p.Server.Quirks.PythonSettings == "ty" {
		err = configureTy(ctx, p, python.Ty(), env)
	} else {
		err = configurePyright(p, python, env)
	}
	env.SearchPath = python.SearchPath(env.ImportRoots)
	tellOfUnread(python, env)
	env.Review = withCells(env.Review)
	return env, err
}

// withCells first takes out what does not hold for a notebook, and last adds what does. The review may be nil.
func withCells(review func(lang.Findings) lang.Review) func(lang.Findings) lang.Review {
	return func(found lang.Findings) lang.Review {
		kept, notes := pyenv.ReviewCells(fileOf(found), found.Diagnostics)
		found.Diagnostics = kept
		reviewed := lang.Review{Kept: kept}
		if review != nil {
			reviewed = review(found)
		}
		reviewed.Kept = append(reviewed.Kept, pyenv.UnclosedCells(fileOf(found))...)
		reviewed.Notes = append(reviewed.Notes, notes...)
		return reviewed
	}
}

// tellOfUnread has searches and verdicts name the files that the environment was read without.
func tellOfUnread(python *pyenv.Environment, env *lang.Environment) {
	env.SearchGaps.Add(python.Unread()...)
	review := env.Review
	env.Review = func(found lang.Findings) lang.Review {
		reviewed := lang.Review{Kept: found.Diagnostics}
		if review != nil {
			reviewed = review(found)
		}
		for _, gap := range python.Unread() {
			reviewed.Notes = append(reviewed.Notes, gap.Reason)
		}
		return reviewed
	}
}

// configurePyright gives Pyright, which runs its interpreter, a stand-in for it.
func configurePyright(p lang.Project, python *pyenv.Environment, env *lang.Environment) error {
	standIn, err := python.StandIn(p.Dirs)
	if err != nil {
		return err
	}
	env.Watch = append(env.Watch, standIn)
	env.Settings = map[string]any{"python": map[string]any{
		"pythonPath": standIn,
		// As extra paths the project's own sources count as local code, which a rename may change.
		"analysis": map[string]any{"extraPaths": python.Sources},
	}}
	env.Stamp, env.ImportRoots = python.Identity(), python.ImportRoots()
	env.NeverChecked, env.OnlyWhenNamed = python.Unchecked, python.Unsearched
	env.ReadAhead = python.ReadAhead
	env.Review = func(found lang.Findings) lang.Review {
		kept, notes := python.Review(fileOf(found), found.Diagnostics)
		return lang.Review{Kept: kept, Notes: notes, ChecksOff: python.ChecksOff(fileOf(found))}
	}
	return nil
}

func fileOf(found lang.Findings) pyenv.File {
	return pyenv.File{Path: found.Path, Text: found.Text, Tried: found.Overlay}
}
