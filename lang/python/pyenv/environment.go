// Package pyenv works out a Python project's interpreter, import paths and
// checker settings by reading files. It runs nothing that the project holds or
// chooses: no interpreter of an environment, no .pth line, no setup.py. It knows
// nothing of LSP.
package pyenv

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Request names a project, and what the user has said about its Python.
type Request struct {
	Root root.Root
	// Dir is the project's folder inside Root; see ProjectDir.
	Dir string
	// Python is config `python`, which always wins. Fallback is config
	// `python_fallback`, for a project that has no environment.
	Python, Fallback string
	// Env is the caller's whole environment, an activated one included.
	Env root.Env
	// Files lists the project's Python files as they are now.
	Files func() []string
	// Narrow, if set, drops some of the files that lack one of the words of a phrase on disk.
	Narrow func(files []string, phrase string) []string
	// Parsers are used only where a finding or a build script calls for it.
	Parsers *syntax.Pool
	// DjangoStubs returns the folder of the pinned stubs. It is called only for a
	// project that needs them, and may be nil.
	DjangoStubs func() (string, error)
	// StandardStubs is the folder of the checker's stubs for the standard library, or "".
	StandardStubs string
}

// Environment is one reading of a project's Python. Its exported fields never
// change, and its methods may be called from any goroutine.
type Environment struct {
	// Interpreter is the real program, for debuggers; "" if there is none.
	Interpreter string `json:"interpreter"`
	Version     string `json:"version,omitempty"`
	Why         string `json:"why"`
	// Notes say what was passed over or added, for status.
	Notes []string `json:"notes,omitempty"`
	// Sources are the import roots inside the workspace, such as src.
	Sources []string `json:"sources,omitempty"`

	request  Request
	seen     *observer
	python   installation
	imports  []string // sys.path, as the checker should see it
	linked   []string // the folders of editable installs
	renamed  map[string]string
	packages packageSet
	settings settings
	rejected []string // what Pyright does not take of the settings
	sources  *sourceCache
	declared *declaredCache
	django   *djangoProject // nil without Django
}

// Detect reads the project's environment. It fails only when config `python`
// names nothing usable; a project with no Python at all gets an empty one.
func Detect(ctx context.Context, request Request) (*Environment, error) {
	e := &Environment{request: request, seen: new(observer), sources: newSourceCache(request.Parsers)}
	e.declared = newDeclaredCache(e.sources)
	e.settings = readSettings(e.seen, request.Dir)
	if err := e.choose(ctx); err != nil {
		return nil, err
	}
	e.Interpreter, e.Version = e.python.interpreter, e.python.version
	e.rejected = e.rejectedSettings()
	e.packages = readPackages(e.seen, e.python.sites)

	linked := readEditables(e.seen, e.sources, e.python.sites)
	e.linked, e.renamed = linked.folders, linked.renamed
	e.Sources = sourceFolders(e.seen, e.sources, request.Dir)
	for _, dir := range linked.folders {
		if request.Root.Owns(dir) && !root.Under(e.python.prefix, dir) {
			e.Sources = append(e.Sources, dir)
		}
	}
	e.Sources = distinct(e.Sources)
	// The project's own source comes before a copy of it that was installed.
	e.imports = distinct(slices.Concat(e.Sources, e.pythonPath(), e.python.stdlib, e.python.sites, linked.folders))
	e.addDjango()
	return e, ctx.Err()
}

// Stale reports whether anything that Detect read has changed. It costs one stat
// for each such path. After true, call Detect again and compare Identity.
func (e *Environment) Stale() bool { return e.seen.changed() }

// Unread has a gap for each file that was needed so far, and was too large to read.
func (e *Environment) Unread() (gaps model.Gaps) {
	for _, path := range e.seen.oversized() {
		why := fmt.Sprintf("over %d MiB, so its settings and dependencies do not count; make it smaller",
			maxManifestBytes>>20)
		gaps.Add(model.GapAt(model.GapProject, []string{e.show(path)}, why))
	}
	return gaps
}

// Identity differs between two readings when a running checker would have to
// start again: another interpreter, other packages, paths or settings.
func (e *Environment) Identity() string {
	return digestOf(e.python, e.imports, e.renamed, e.packages.listing, e.settings.layers, e.ImportRoots())
}

func digestOf(parts ...any) string { return text.Digest(fmt.Appendln(nil, parts...)) }

// ImportRoots are the folders from which Pyright resolves some file's absolute imports,
// but for those of the standard library and of installed packages.
func (e *Environment) ImportRoots() []string {
	return distinct(slices.Concat(e.ownRoots(), e.settings.importRoots(), e.linkedRoots()))
}

// ownRoots hold the project's own code.
func (e *Environment) ownRoots() []string { return append([]string{e.request.Dir}, e.Sources...) }

// linkedRoots are those that any checker is given as part of sys.path.
func (e *Environment) linkedRoots() []string {
	return slices.Concat(e.Sources, e.pythonPath(), e.linked)
}

// allRoots adds the standard library and the installed packages to ImportRoots.
func (e *Environment) allRoots() []string { return distinct(append(e.ImportRoots(), e.imports...)) }

// pythonPath is the caller's PYTHONPATH, which the program would get too.
func (e *Environment) pythonPath() []string {
	var dirs []string
	for _, dir := range filepath.SplitList(e.request.Env.Get("PYTHONPATH")) {
		dirs = append(dirs, resolve(e.request.Root.String(), dir))
	}
	return dirs
}

func (e *Environment) note(format string, args ...any) {
	e.Notes = append(e.Notes, fmt.Sprintf(format, args...))
}

func (e *Environment) show(path string) string { return e.request.Root.Rel(path) }

// distinct drops repeats and keeps the order.
func distinct[T comparable](items []T) []T {
	var kept []T
	seen := map[T]bool{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// ancestors lists dir and the folders above it, as far as top.
func ancestors(dir, top string) []string {
	dirs := []string{dir}
	for dir != top && dir != "/" {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// resolve is path if it is absolute, and else path below dir.
func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
