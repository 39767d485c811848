package workspace

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"codeintel/core/access"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/text"
	"codeintel/lang/java/javaproject"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// javaEnvironment lets the server import a trusted project's build. Any other
// project it sees through a description of ours, which runs and writes nothing there.
func (w *Workspace) javaEnvironment(ctx context.Context, language catalog.Language, server catalog.Server, dir string) (*environment, error) {
	if server.Needs == nil { // the user's own command
		return &environment{}, nil
	}
	java, err := toolchain.FindProgram(ctx, server.Needs[0], w.Root, w.caller.Env)
	if err != nil {
		return nil, err
	}
	binary, err := filepath.EvalSymlinks(java.Path)
	if err != nil {
		return nil, err
	}
	manifests := slices.DeleteFunc(w.manifestsOf(language, dir), func(path string) bool { return !root.Under(dir, path) })
	imports := w.Context.Granted(access.Project) && len(manifests) > 0
	settings := map[string]any{"java": map[string]any{
		"import":    map[string]any{"maven": map[string]any{"enabled": imports}, "gradle": map[string]any{"enabled": imports}},
		"autobuild": map[string]any{"enabled": false},
	}}
	env := &environment{
		Settings: settings, Initialization: map[string]any{"settings": settings},
		Env: root.Env{"JAVA_HOME=" + filepath.Dir(filepath.Dir(binary))},
	}
	if imports {
		env.ID, env.Why = dir, []string{"the project is trusted, so its Maven or Gradle build is imported"}
		return env, nil
	}
	cache, err := w.cacheDir(server.Name, dir)
	if err != nil {
		return nil, err
	}
	return env, w.describeJava(env, language, dir, cache, javaproject.FindLibraries(manifests, w.caller.Env))
}

func (w *Workspace) describeJava(env *environment, language catalog.Language, dir, cache string, libraries javaproject.Libraries) error {
	var seen atomic.Int64
	_, now, _ := w.Watcher.Since(math.MaxInt64)
	seen.Store(now)
	inCheckout := w.InCheckout(dir)
	roots := javaproject.SourceRoots(w.Watcher.Files(dir, func(path string) bool { return language.ID(path) != "" && inCheckout(path) }))
	env.Dir = filepath.Join(cache, "project-"+text.Digest(fmt.Append(nil, roots, libraries.Jars))[:16])
	env.ID, env.Watch = env.Dir, libraries.Awaited
	env.Why = []string{fmt.Sprintf("the build is not run: %d source folders, and %d libraries from the Maven and Gradle caches", len(roots), len(libraries.Jars))}
	// A new file may begin a new source folder.
	env.Stale = func() bool {
		changes, end, known := w.Watcher.Since(seen.Load())
		if !known || slices.ContainsFunc(changes, func(c model.Change) bool { return c.Kind != model.Changed && language.ID(c.Path) != "" }) {
			return true
		}
		seen.Store(end)
		return false
	}
	env.Refine = func(_ lsp.Document, verdict lsp.Verdict) ([]model.Diagnostic, []string) {
		if len(libraries.Missing)+len(libraries.Jars) == 0 || !slices.ContainsFunc(verdict.Diagnostics, isUnresolved) {
			return verdict.Diagnostics, nil
		}
		note := "the build was not run, so what it generates is unknown"
		if missing := libraries.Missing; len(missing) > 0 {
			note += fmt.Sprintf(", and %d dependencies are not downloaded (%s)", len(missing), strings.Join(missing[:min(len(missing), 5)], ", "))
		}
		return verdict.Diagnostics, []string{note + "; build once, or import the build with `codeintel trust`"}
	}
	// With a fresh list of Gradle's versions at hand, the server does not go to fetch one.
	versions := filepath.Join(cache, "tooling", "gradle", "versions.json")
	env.Env = append(env.Env, "XDG_CACHE_HOME="+cache)
	if err := os.MkdirAll(filepath.Dir(versions), 0o700); err != nil {
		return err
	}
	if err := state.WriteFile(versions, []byte("[]")); err != nil {
		return err
	}
	return javaproject.Write(env.Dir, roots, libraries.Jars)
}

func isUnresolved(d model.Diagnostic) bool {
	return strings.Contains(d.Message, "cannot be resolved") || strings.Contains(d.Message, "is undefined")
}
