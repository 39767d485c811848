package java

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lang/java/javaproject"
	"codeintel/toolchain"
)

// Environment lets the server import a trusted project's build. Any other
// project it sees through a description of ours, which runs and writes nothing there.
func (Language) Environment(ctx context.Context, p lang.Project) (*lang.Environment, error) {
	dir := p.Dir
	if p.Server.Needs == nil { // the user's own command
		return &lang.Environment{}, nil
	}
	java, err := toolchain.FindProgram(ctx, p.Server.Needs[0], p.View.Root, p.Env)
	if err != nil {
		return nil, err
	}
	binary, err := filepath.EvalSymlinks(java.Path)
	if err != nil {
		return nil, err
	}
	manifests := slices.DeleteFunc(p.View.Manifests(p.Entry, dir), func(path string) bool { return !root.Under(dir, path) })
	imports := p.Trusted && len(manifests) > 0
	settings := map[string]any{"java": map[string]any{
		"import":    map[string]any{"maven": map[string]any{"enabled": imports}, "gradle": map[string]any{"enabled": imports}},
		"autobuild": map[string]any{"enabled": false},
	}}
	env := &lang.Environment{
		Settings: settings, Initialization: map[string]any{"settings": settings},
		Env: root.Env{"JAVA_HOME=" + filepath.Dir(filepath.Dir(binary))},
	}
	if imports {
		env.ID, env.Why = dir, []string{"the project is trusted, so its Maven or Gradle build is imported"}
		return env, nil
	}
	cache, err := p.CacheDir()
	if err != nil {
		return nil, err
	}
	return env, describe(p, env, cache, javaproject.FindLibraries(manifests, p.Env))
}

func describe(p lang.Project, env *lang.Environment, cache string, libraries javaproject.Libraries) error {
	var seen atomic.Int64
	seen.Store(p.View.Seq())
	dir := p.Dir
	roots := javaproject.SourceRoots(p.View.Present(dir, func(path string) bool { return p.Entry.ID(path) != "" && p.View.Checkout(path) == dir }))
	env.Dir = filepath.Join(cache, "project-"+text.Digest(fmt.Append(nil, roots, libraries.Jars))[:16])
	env.ID, env.Watch = env.Dir, libraries.Awaited
	env.Why = []string{fmt.Sprintf("the build is not run: %d source folders, and %d libraries from the Maven and Gradle caches", len(roots), len(libraries.Jars))}
	// A new file may begin a new source folder.
	env.Stale = func() bool {
		changes, end, known := p.View.Since(seen.Load())
		if !known || slices.ContainsFunc(changes, func(c model.Change) bool { return c.Kind != model.Changed && p.Entry.ID(c.Path) != "" }) {
			return true
		}
		seen.Store(end)
		return false
	}
	env.Review = func(found lang.Findings) lang.Review {
		if len(libraries.Missing)+len(libraries.Jars) == 0 || !slices.ContainsFunc(found.Diagnostics, isUnresolved) {
			return lang.Review{Kept: found.Diagnostics}
		}
		note := "the build was not run, so what it generates is unknown"
		if missing := libraries.Missing; len(missing) > 0 {
			note += fmt.Sprintf(", and %d dependencies are not downloaded (%s)", len(missing), strings.Join(missing[:min(len(missing), 5)], ", "))
		}
		return lang.Review{Kept: found.Diagnostics, Notes: []string{note + "; build once, or import the build with `codeintel trust`"}}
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
