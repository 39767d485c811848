package servers

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lang"
)

// projectDir is the folder of the project that a file belongs to: that of its
// workspace, else of its nearest root marker, else its checkout.
func (rt *Router) projectDir(language catalog.Language, path string) string {
	checkout := rt.Root.Checkout(path)
	dir, marked := root.Nearest(filepath.Dir(path), checkout, language.RootMarkers...)
	if !marked {
		dir = checkout
	}
	for above := dir; rt.Root.Contains(above) && len(language.WorkspaceMarkers) > 0; above = filepath.Dir(above) {
		for name, word := range language.WorkspaceMarkers {
			content, err := rt.View.Bytes(filepath.Join(above, name), text.MaxFileBytes)
			if err == nil && bytes.Contains(content, []byte(word)) {
				return above
			}
		}
		if above == checkout {
			break
		}
	}
	return lang.ProjectDir(language.Name, rt.Root, dir, filepath.Dir(path))
}

// describe is a project as its language's code sees it. That code keeps the view, so it gets its own.
func (rt *Router) describe(language catalog.Language, server catalog.Server, dir string) lang.Project {
	machine := rt.set.machine
	return lang.Project{
		View: rt.set.project.View(), Dir: dir, Entry: language, Server: server,
		Env: rt.client.Env, Runtimes: rt.client.Config.Runtimes(),
		Trusted: rt.trusted(), MayInstall: rt.client.MayInstall, Tool: rt.client.Tool,
		Dirs: machine.Dirs, Tools: machine.Tools, Parsers: machine.Parsers, Scratch: machine.Scratch,
	}
}

// Interpreter is the program that runs a language's code in the project that holds a path,
// or "" if that language needs none of the project's.
func (rt *Router) Interpreter(ctx context.Context, language catalog.Language, path string) (string, error) {
	return lang.InterpreterOf(ctx, rt.describe(language, catalog.Server{}, rt.projectDir(language, path)))
}

// importRoots remembers the answer of ImportRoots until a manifest changes, or anything else that it came from.
type importRoots struct {
	mu    sync.Mutex
	known map[[2]string]knownRoots // by language and settings
}

type knownRoots struct {
	manifests string
	roots     []string
	paths     []lang.SearchPath
	stale     []func() bool
}

// ImportRoots lists the folders inside the root from which a language's checker resolves
// absolute imports, in any of the projects there. It starts and downloads nothing.
func (rt *Router) ImportRoots(ctx context.Context, language catalog.Language) []string {
	return rt.knownRoots(ctx, language).roots
}

// SearchPaths has the whole search path of each of those projects.
func (rt *Router) SearchPaths(ctx context.Context, language catalog.Language) []lang.SearchPath {
	return rt.knownRoots(ctx, language).paths
}

// Env is the caller's whole environment.
func (rt *Router) Env() root.Env { return rt.client.Env }

func (rt *Router) knownRoots(ctx context.Context, language catalog.Language) knownRoots {
	cache, key := &rt.set.importRoots, [2]string{language.Name, rt.settings}
	manifests := rt.set.manifests.digest(rt.View, language, rt.Root.String())
	cache.mu.Lock()
	known := cache.known[key]
	cache.mu.Unlock()
	if known.manifests == manifests && !slices.ContainsFunc(known.stale, func(stale func() bool) bool { return stale() }) {
		return known
	}
	known = rt.readImportRoots(ctx, language)
	known.manifests = manifests
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.known == nil {
		cache.known = map[[2]string]knownRoots{}
	}
	if ctx.Err() == nil {
		cache.known[key] = known
	}
	return known
}

func (rt *Router) readImportRoots(ctx context.Context, language catalog.Language) knownRoots {
	dirs := map[string]bool{rt.Root.String(): true}
	for _, manifest := range rt.View.Manifests(language, rt.Root.String()) {
		if slices.Contains(language.RootMarkers, filepath.Base(manifest)) {
			dirs[rt.projectDir(language, manifest)] = true
		}
	}
	var known knownRoots
	for dir := range maps.Keys(dirs) {
		if !rt.hasFilesOf(language, dir) {
			continue
		}
		for _, server := range language.Servers {
			if !rt.enabled(language, server) {
				continue
			}
			p := rt.describe(language, server, dir)
			p.MayInstall = false
			p.Tool = func(_ context.Context, name string) (string, error) { return p.Tools.Dir(name) }
			// A project without an environment has no checker either, and its verdicts say so.
			env, err := lang.EnvironmentOf(ctx, p)
			if err != nil {
				continue
			}
			known.roots = append(known.roots, env.ImportRoots...)
			if env.SearchPath != nil {
				known.paths = append(known.paths, *env.SearchPath)
			}
			if env.Stale != nil {
				known.stale = append(known.stale, env.Stale)
			}
		}
	}
	roots := slices.DeleteFunc(known.roots, func(dir string) bool { return !rt.Root.Owns(dir) })
	slices.Sort(roots)
	known.roots = slices.Compact(roots)
	return known
}

func (rt *Router) hasFilesOf(language catalog.Language, dir string) bool {
	return len(rt.View.Present(dir, func(path string) bool { return language.ID(path) != "" })) > 0
}

// SearchGaps lists what a search of these files by the route's server is known to miss.
func (r *Route) SearchGaps(files []string) model.Gaps {
	byReason := map[string][]string{}
	for _, path := range files {
		if reason := reasonOf(r.env.Unsearched, path); reason != "" {
			byReason[reason] = append(byReason[reason], r.root.Rel(path))
		}
	}
	gaps := r.env.SearchGaps
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		why := "the name stands here but may not have been searched, since " + reason
		gaps.Add(model.GapAt(model.GapExcluded, byReason[reason], why))
	}
	return gaps
}

// reasonOf asks one of an environment's optional questions about a file.
func reasonOf(question func(path string) string, path string) string {
	if question == nil {
		return ""
	}
	return question(path)
}
