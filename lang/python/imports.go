package python

import (
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// importResolver finds Python's modules among the graph's files.
type importResolver struct{ graph.Resolver }

func (family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	resolver := importResolver{r}
	stem, isRelative := importedStem(f, imported.Module)
	switch {
	case !isRelative:
		return resolver.absolute(f, stem)
	case strings.Trim(imported.Module, ".") == "":
		return r.Module(graph.Module{Folder: stem, Path: resolver.packageFile(stem)})
	}
	return resolver.moduleAt(stem).Or(graph.Unknown)
}

// importedStem spells a module as a path without an extension: from the root if it is relative, and else from a
// folder on the search path.
func importedStem(f *graph.File, module string) (stem string, isRelative bool) {
	name := strings.TrimLeft(module, ".")
	stem = strings.ReplaceAll(name, ".", "/")
	if dots := len(module) - len(name); dots > 0 {
		return path.Join(f.Folder, strings.Repeat("../", dots-1), stem), true
	}
	return stem, false
}

func (r importResolver) absolute(f *graph.File, stem string) graph.Values {
	// A script's own folder is on the path, and often so is one above it.
	roots := r.ImportRoots()
	for folder := range graph.Upward(f.Folder) {
		if folder == "." || !r.isPackage(folder) {
			roots = append(roots, folder, path.Join(folder, "src"))
		}
	}
	var bare graph.Values // a folder without __init__.py yields to any real module
	for _, root := range roots {
		found := r.moduleAt(path.Join(root, stem))
		if found != nil && found[0].Module.Path != "" {
			return found
		}
		bare = bare.Or(found)
	}

	head, rest, isDotted := strings.Cut(stem, "/")
	var elsewhere graph.Values
	for _, root := range r.packageRoots() {
		if r.isPackage(path.Join(root, head)) {
			elsewhere = elsewhere.With(r.moduleAt(path.Join(root, stem)))
		}
	}
	switch {
	case len(elsewhere) > 1:
		return elsewhere.Guess()
	case len(elsewhere) == 0 && bare == nil && isDotted && r.isPackage("."):
		// The project is itself the package, so its root has the first name.
		return r.moduleAt(rest).Guess().Or(graph.Foreign)
	}
	return elsewhere.Or(bare).Or(graph.Foreign)
}

func (r importResolver) packageFile(folder string) string {
	return r.FirstFile(folder, "/__init__.py", "/__init__.pyi")
}

func (r importResolver) isPackage(folder string) bool { return r.packageFile(folder) != "" }

func (r importResolver) moduleAt(stem string) graph.Values {
	if init := r.packageFile(stem); init != "" {
		return r.Module(graph.Module{Folder: stem, Path: init})
	}
	if name := r.FirstFile(stem, ".py", ".pyi"); name != "" {
		return r.Module(graph.Module{Path: name})
	}
	if r.IsFolder(stem) {
		return r.Module(graph.Module{Folder: stem})
	}
	return nil
}

// packageRoots lists the folders that hold an outermost package.
func (r importResolver) packageRoots() []string {
	type packageRoots struct{}
	return graph.Remember(r.Resolver, packageRoots{}, func() (roots []string) {
		for _, f := range r.Under(".") {
			if parent := path.Dir(f.Folder); isPackageFile(f.Path) && !r.isPackage(parent) {
				roots = append(roots, parent)
			}
		}
		slices.Sort(roots)
		return slices.Compact(roots)
	})
}

func isPackageFile(file string) bool {
	name := path.Base(file)
	return name == "__init__.py" || name == "__init__.pyi"
}

func (family) Submodule(r graph.Resolver, m graph.Module, name string) graph.Values {
	if m.Folder == "" {
		return nil
	}
	return importResolver{r}.moduleAt(path.Join(m.Folder, name))
}

func (p family) Export(r graph.Resolver, m graph.Module, name string) graph.Values {
	f := r.File(m.Path)
	if f == nil {
		return p.Submodule(r, m, name).Or(graph.Foreign)
	}
	if found := graph.Distinct(r.TopLevel(f, name)).With(r.BoundByImport(f, name)); len(found) > 0 {
		return found
	}
	if found := p.Submodule(r, m, name); found != nil {
		return found
	}
	return r.FromWildcards(f, name)
}

func (family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	return r.FromWildcards(f, name)
}

func (family) Reexports(r graph.Resolver, f, source *graph.File) bool {
	return isPackageFile(f.Path) || slices.ContainsFunc(f.Imports, func(imported facts.Import) bool {
		return imported.Name == facts.Wildcard && r.Reads(f, imported, source)
	})
}
