package rust

import (
	"path"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// MayImport takes the files that #[path] or include! may name.
func (family) MayImport(r graph.Resolver, f *graph.File) (paths []string) {
	for _, name := range f.Hinted(facts.MayImport) {
		paths = append(paths, r.EndingIn(name)...)
	}
	return paths
}

// Users takes the file's whole package, and the packages that depend on it: an impl, a macro and a full path all
// work without an import.
func (p family) Users(r graph.Resolver, step graph.Step) graph.Users {
	type everythingIn string
	type modulesIn string
	f, manifest := step.File, r.Nearest(step.File, "Cargo.toml")
	folder, isLeaf := ".", false
	if manifest != nil {
		folder, isLeaf = packageOrLeaf(f, manifest)
	}
	if isLeaf && isCrateRoot(f) {
		// Nothing depends on a test or an example but its own modules.
		isModule := func(other *graph.File) bool { return !isCrateRoot(other) }
		if !step.First(modulesIn(f.Folder)) {
			return graph.Users{}
		}
		return graph.Users{Possible: graph.Filter(r.Under(f.Folder), isModule)}
	}
	if !step.First(everythingIn(folder)) {
		return graph.Users{}
	}
	files := graph.Filter(r.Under(folder), func(other *graph.File) bool {
		return r.Nearest(other, "Cargo.toml") == manifest || manifest == nil
	})
	// A module that is named by its path belongs to the package, wherever it lies.
	for _, member := range files {
		for _, name := range p.MayImport(r, member) {
			files = append(files, r.File(name))
		}
	}
	if manifest != nil && !isLeaf {
		for _, dependant := range dependantPackages(r, cargoSettingsOf(manifest).name) {
			files = append(files, r.Under(dependant.Folder)...)
		}
	}
	return graph.Users{Possible: files}
}

// packageOrLeaf is the folder of f's tests, examples or benchmarks, if it is among them, and else its package's.
func packageOrLeaf(f, manifest *graph.File) (folder string, isLeaf bool) {
	for _, name := range []string{"tests", "examples", "benches"} {
		if leaf := path.Join(manifest.Folder, name); graph.Within(f.Path, leaf) {
			return leaf, true
		}
	}
	return manifest.Folder, false
}

// dependantPackages lists the manifests that have a package among their dependencies.
func dependantPackages(r graph.Resolver, name string) []*graph.File {
	names := map[string]bool{name: true}
	for _, manifest := range r.Manifests("Cargo.toml") {
		for alias, target := range cargoSettingsOf(manifest).inheritable {
			if target == name {
				names[alias] = true
			}
		}
	}
	return graph.Filter(r.Manifests("Cargo.toml"), func(manifest *graph.File) bool {
		for _, target := range cargoSettingsOf(manifest).dependencies {
			if names[target] {
				return true
			}
		}
		return false
	})
}
