package project

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

func (v *View) folder(dir string) *folder { return v.moment.Load().rules().folder(dir) }

// Owns reports whether a file is the project's own, and no dependency. It may be one that git ignores.
func (v *View) Owns(path string) bool {
	return v.Root.Contains(path) && !v.folder(parentOf(path)).dependencies
}

// Checkout is the checkout or worktree that holds a file; else the root. A submodule is part of its parent.
func (v *View) Checkout(path string) string { return v.folder(parentOf(path)).checkout }

// Ignored reports whether git ignores a file or folder.
func (v *View) Ignored(path string, isFolder bool) bool {
	return v.moment.Load().rules().ignores(path, isFolder)
}

// Counts reports whether a file, present or not, is one that work on the whole project takes in:
// the project's own, and neither ignored by git nor the output of a build.
func (v *View) Counts(path string) bool {
	return v.Root.Contains(path) && v.moment.Load().rules().LeftOut(path, false) == ""
}

// Files lists, sorted, the files under dir that count and that keep accepts. It stays within
// dir's checkout, if there is one. Naming an ignored folder, or a build's, lists what is in it.
// A link to a source file stands for its target. If that is not the project's own, it is a gap.
func (v *View) Files(dir string, keep func(path string) bool) model.Found[string] {
	checkout := v.Root.Checkout(dir)
	bounded := root.IsCheckout(checkout)
	inScope := func(holder string) bool { return !bounded || holder == checkout }
	all, counts := v.listingFor(dir)

	candidates := all.under(dir)
	found := model.Found[string]{Items: make([]string, 0, len(candidates))}
	for _, file := range candidates {
		if inScope(file.folder.checkout) && keep(file.path) && !v.isLaid(file.path) {
			found.Items = append(found.Items, file.path)
		}
	}
	wanted := func(path string) bool { return root.Under(dir, path) && inScope(v.Checkout(path)) }
	var added []string
	for path, content := range v.overlay {
		if content != nil && wanted(path) && counts(path) && keep(path) {
			added = append(added, path)
		}
	}
	irregular := slices.DeleteFunc(slices.Clone(all.irregular), func(entry watch.Entry) bool {
		return !wanted(entry.Path) || v.isLaid(entry.Path)
	})
	linked := v.accountFor(irregular, keep, func(target string) bool {
		return v.Owns(target) && inScope(v.Checkout(target))
	})
	found.Gaps = linked.Gaps
	for _, path := range append(added, linked.Items...) {
		if at, listed := slices.BinarySearch(found.Items, path); !listed {
			found.Items = slices.Insert(found.Items, at, path)
		}
	}
	return found
}

// listingFor returns a listing that covers dir, and the test by which its files were chosen.
func (v *View) listingFor(dir string) (*listing, func(path string) bool) {
	rules := v.moment.Load().rules()
	if rules.LeftOut(dir, true) == "" {
		return v.listing.current(v.Project), v.Counts
	}
	owned := func(path string, _ bool) bool { return v.Owns(path) }
	return list(v.Watcher, rules, dir, owned), v.Owns
}

func (v *View) isLaid(path string) bool {
	_, laid := v.overlay[path]
	return laid
}

// Present lists, sorted, every followed file under dir that keep accepts: also those that
// git ignores, and those of other checkouts. It serves to find what servers read, not what to report on.
func (v *View) Present(dir string, keep func(path string) bool) []string {
	paths := v.Watcher.Files(dir, func(path string) bool { return !v.isLaid(path) && keep(path) })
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
// It leaves out those in the folders that git ignores or builds write.
func (v *View) Manifests(language catalog.Language, checkout string) []string {
	return v.Present(v.Root.String(), func(path string) bool {
		if !language.Configures(path) {
			return false
		}
		dir := filepath.Dir(path)
		holder := v.folder(dir)
		return root.Under(dir, checkout) || holder.checkout == checkout && !holder.ignored && holder.written == ""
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
