package golang

import (
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// importResolver finds Go's packages among the graph's files.
type importResolver struct{ graph.Resolver }

func (family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	resolver := importResolver{r}
	provider, folder := resolver.provider(f, imported.Module)
	own := r.Nearest(f, "go.mod")
	switch {
	case provider != nil && resolver.buildsFrom(f, own, provider):
		return resolver.packageAt(folder)
	case provider != nil:
		return resolver.packageAt(folder).Guess()
	case own != nil:
		return graph.Foreign
	}
	// The root lies inside a module, so only the end of the path can be compared.
	for _, rest, more := strings.Cut(imported.Module, "/"); more; _, rest, more = strings.Cut(rest, "/") {
		if resolver.packageName(rest) != "" {
			return resolver.packageAt(rest).Guess()
		}
	}
	return graph.Foreign
}

// provider finds the go.mod and the folder of an imported package. The longest module path wins, and among equals
// the importer's own. A vendored copy comes last.
func (r importResolver) provider(f *graph.File, imported string) (provider *graph.File, folder string) {
	best := -1
	for _, mod := range r.Manifests("go.mod") {
		name := moduleSettingsOf(mod).path
		rest, fits := strings.CutPrefix(imported+"/", name+"/")
		if name == "std" {
			rest, fits, name = imported, true, ""
		}
		score := 2 * len(name)
		if graph.Within(f.Folder, mod.Folder) {
			score++
			if !fits {
				rest, fits, score = "vendor/"+imported, true, 0
			}
		}
		if !fits || score <= best {
			continue
		}
		if candidate := path.Join(mod.Folder, rest); r.packageName(candidate) != "" {
			provider, folder, best = mod, candidate, score
		}
	}
	return provider, folder
}

// buildsFrom reports whether f's module takes the provider from the project. Another module is built from there only
// by arrangement, and else from a published version.
func (r importResolver) buildsFrom(f, own, provider *graph.File) bool {
	name := moduleSettingsOf(provider).path
	if own == nil || own == provider || name == "std" {
		return true
	}
	return r.Nearest(f, "go.work") != nil || moduleSettingsOf(own).replaced[name] != ""
}

func (r importResolver) packageAt(folder string) graph.Values {
	return r.Module(graph.Module{Folder: folder, Name: r.packageName(folder)})
}

// packageName names the package that importing a folder gives, or returns "".
func (r importResolver) packageName(folder string) string {
	type packageIn string
	return graph.Remember(r.Resolver, packageIn(folder), func() (name string) {
		for _, f := range r.In(folder) {
			switch {
			case strings.HasSuffix(f.Package, "_test"):
			case f.Package != "main" && f.Package != "":
				return f.Package
			default:
				name = "main"
			}
		}
		return name
	})
}

func (family) Export(r graph.Resolver, m graph.Module, name string) graph.Values {
	return graph.Distinct(r.Defs(name, func(n graph.Node) bool {
		return n.File().Folder == m.Folder && n.File().Package == m.Name && n.IsTopLevel()
	}))
}

func (family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	if found := r.Export(graph.Module{Folder: f.Folder, Name: f.Package}, name); len(found) > 0 {
		return found
	}
	// A package need not be named as its folder is.
	for _, imported := range f.Imports {
		if found := r.Locate(f, imported); found[0].Module.Name == name {
			return found
		}
	}
	return r.FromWildcards(f, name)
}

// MayImport takes the package from every module of a fitting path, and from every folder that replaces one.
func (family) MayImport(r graph.Resolver, f *graph.File) (paths []string) {
	type providersOf string
	for _, imported := range f.Imports {
		paths = append(paths, graph.Remember(r, providersOf(imported.Module), func() []string {
			return importResolver{r}.everyProvider(imported.Module)
		})...)
	}
	return paths
}

// everyProvider lists one file of each folder that may be the imported package.
func (r importResolver) everyProvider(imported string) (paths []string) {
	add := func(module, folder string) {
		rest, fits := strings.CutPrefix(imported+"/", module+"/")
		if !fits {
			return
		}
		if files := r.In(path.Join(folder, rest)); len(files) > 0 {
			paths = append(paths, files[0].Path)
		}
	}
	for _, manifest := range slices.Concat(r.Manifests("go.mod"), r.Manifests("go.work")) {
		settings := moduleSettingsOf(manifest)
		add(settings.path, manifest.Folder)
		for module, folder := range settings.replaced {
			add(module, path.Join(manifest.Folder, folder))
		}
	}
	return paths
}

// Users takes the rest of the package. Only other tests can use what a test file declares.
func (family) Users(r graph.Resolver, step graph.Step) graph.Users {
	type packageIn string
	f := step.File
	switch {
	case f.IsManifest:
	case f.ForTests:
		isTestBeside := func(other *graph.File) bool { return other.ForTests && other.Folder == f.Folder }
		if step.Changed {
			return graph.Users{Sure: graph.Filter(r.In(f.Folder), isTestBeside)}
		}
		return graph.Users{Possible: graph.Filter(r.Mentioning(f.TopLevelNames()...), isTestBeside)}
	case step.First(packageIn(f.Folder)):
		return graph.Users{Sure: r.In(f.Folder)}
	}
	return graph.Users{}
}
