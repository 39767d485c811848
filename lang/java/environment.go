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
	manifests := p.View.Manifests(p.Entry, p.Dir)
	manifests = slices.DeleteFunc(manifests, func(path string) bool { return !root.Under(p.Dir, path) })
	imports := p.Trusted && len(manifests) > 0
	importer := map[string]any{"enabled": imports}
	settings := map[string]any{"java": map[string]any{
		"import":    map[string]any{"maven": importer, "gradle": importer},
		"autobuild": map[string]any{"enabled": false},
	}}
	env := &lang.Environment{
		Settings: settings, Initialization: map[string]any{"settings": settings},
		Env: root.Env{"JAVA_HOME=" + filepath.Dir(filepath.Dir(binary))},
	}
	if imports {
		env.ID, env.Why = p.Dir, []string{"the project is trusted, so its Maven or Gradle build is imported"}
		return env, nil
	}
	cache, err := p.CacheDir()
	if err != nil {
		return nil, err
	}
	return env, describe(p, env, cache, javaproject.FindLibraries(manifests, p.Env))
}

func describe(p lang.Project, env *lang.Environment, cache string, libraries javaproject.Libraries) error {
	env.Stale = sourcesCameOrWent(p) // a new file may begin a new source folder
	isOwn := func(path string) bool { return p.Entry.ID(path) != "" && p.View.Checkout(path) == p.Dir }
	roots := javaproject.SourceRoots(p.View.Present(p.Dir, isOwn))
	env.Dir = filepath.Join(cache, "project-"+text.Digest(fmt.Append(nil, roots, libraries.Jars))[:16])
	env.ID, env.Watch = env.Dir, libraries.Awaited
	env.Why = []string{fmt.Sprintf(
		"the build is not run: %d source folders, and %d libraries from the Maven and Gradle caches",
		len(roots), len(libraries.Jars))}
	env.Review = func(found lang.Findings) lang.Review { return review(libraries, found) }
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

// sourcesCameOrWent returns a test of whether a source file has been created or removed since this call.
func sourcesCameOrWent(p lang.Project) func() bool {
	var seen atomic.Int64
	seen.Store(p.View.Seq())
	cameOrWent := func(c model.Change) bool { return c.Kind != model.Changed && p.Entry.ID(c.Path) != "" }
	return func() bool {
		changes, end, known := p.View.Since(seen.Load())
		if !known || slices.ContainsFunc(changes, cameOrWent) {
			return true
		}
		seen.Store(end)
		return false
	}
}

func review(libraries javaproject.Libraries, found lang.Findings) lang.Review {
	if len(libraries.Missing)+len(libraries.Jars) == 0 || !slices.ContainsFunc(found.Diagnostics, isUnresolved) {
		return lang.Review{Kept: found.Diagnostics}
	}
	note := "the build was not run, so what it generates is unknown"
	if missing := libraries.Missing; len(missing) > 0 {
		note += fmt.Sprintf(", and %d dependencies are not downloaded (%s)", len(missing), model.Some(missing, 5))
	}
	note += "; build once, or import the build with `codeintel trust`"
	return lang.Review{Kept: found.Diagnostics, Notes: []string{note}}
}

func isUnresolved(d model.Diagnostic) bool {
	return strings.Contains(d.Message, "cannot be resolved") || strings.Contains(d.Message, "is undefined")
}
