package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// folder is what the view has found out about one folder.
type folder struct {
	checkout string
	// dependencies: it is, or lies in, a tool's folder, an environment or a cache.
	dependencies bool
}

func (v *View) folder(dir string) folder {
	if dir == v.Root.String() || !v.Root.Contains(dir) {
		return folder{checkout: v.Root.String()}
	}
	m := v.moment.Load()
	m.mu.Lock()
	known, found := m.folders[dir]
	m.mu.Unlock()
	if found {
		return known
	}
	known = v.folder(filepath.Dir(dir))
	known.dependencies = known.dependencies || root.HoldsDependencies(dir)
	if root.IsCheckout(dir) {
		known.checkout = v.Root.Checkout(dir)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.folders[dir] = known
	return known
}

// Owns reports whether a file is the project's own, and no dependency. It may be one that git ignores.
func (v *View) Owns(path string) bool {
	return v.Root.Contains(path) && !v.folder(filepath.Dir(path)).dependencies
}

// Checkout is the checkout or worktree that holds a file; else the root. A submodule is part of its parent.
func (v *View) Checkout(path string) string { return v.folder(filepath.Dir(path)).checkout }

// Ignored reports whether git ignores a file or folder.
func (v *View) Ignored(path string, isFolder bool) bool {
	return v.moment.Load().ignored.Ignored(path, isFolder)
}

// Counts reports whether a file, present or not, is one that work on the whole project takes in:
// the project's own, and neither ignored by git nor the output of a build.
func (v *View) Counts(path string) bool { return v.Owns(path) && !v.Ignored(path, false) }

// Files lists, sorted, the files under dir that count and that keep accepts. It stays within
// dir's checkout, if there is one. Naming an ignored folder lists what is in it.
func (v *View) Files(dir string, keep func(path string) bool) model.Found[string] {
	checkout := v.Root.Checkout(dir)
	bounded := root.IsCheckout(checkout)
	counts := v.Counts
	if v.Ignored(dir, true) {
		counts = v.Owns
	}
	inScope := func(path string) bool { return counts(path) && (!bounded || v.Checkout(path) == checkout) }
	found := model.Found[string]{Items: v.Present(dir, func(path string) bool { return keep(path) && inScope(path) })}
	for _, unlisted := range v.Watcher.Unreadable(dir) {
		if inScope(unlisted) && !v.Ignored(unlisted, true) {
			name := []string{v.Root.Rel(unlisted)}
			found.Gaps.Add(model.GapAt(model.GapUnreadable, name, "this folder cannot be listed; check its permissions"))
		}
	}
	return found
}

// Present lists, sorted, every followed file under dir that keep accepts: also those that
// git ignores, and those of other checkouts. It serves to find what servers read, not what to report on.
func (v *View) Present(dir string, keep func(path string) bool) []string {
	paths := v.Watcher.Files(dir, func(path string) bool {
		_, laid := v.overlay[path]
		return !laid && keep(path)
	})
	if len(v.overlay) == 0 {
		return paths
	}
	for path := range maps.Keys(v.overlay) {
		if v.Exists(path) && root.Under(dir, path) && keep(path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Manifests lists the files that configure a language in a checkout, or from above it.
// It leaves out those in ignored folders, which builds write.
func (v *View) Manifests(language catalog.Language, checkout string) []string {
	return v.Present(v.Root.String(), func(path string) bool {
		if !language.Configures(path) {
			return false
		}
		dir := filepath.Dir(path)
		return root.Under(dir, checkout) || v.Checkout(path) == checkout && !v.Ignored(dir, true)
	})
}

// DependencyFolders lists the entries of a folder that hold installed dependencies.
func (v *View) DependencyFolders(dir string) []string {
	entries, _ := os.ReadDir(dir) // Files reports a folder that cannot be listed
	var found []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !entry.Type().IsRegular() && entry.Name() != ".git" && root.HoldsDependencies(path) {
			found = append(found, path)
		}
	}
	return found
}
