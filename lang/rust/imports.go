package rust

import (
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

// importResolver finds Rust's modules among the graph's files.
type importResolver struct{ graph.Resolver }

func (r importResolver) moduleIn(file string) graph.Values {
	if file == "" {
		return nil
	}
	return r.Module(graph.Module{Path: file})
}

// isCrateRoot reports whether Cargo would start a crate at the file.
func isCrateRoot(f *graph.File) bool {
	name := path.Base(f.Path)
	if name == "lib.rs" || name == "main.rs" || name == "build.rs" {
		return true
	}
	return name != "mod.rs" && slices.Contains([]string{"tests", "examples", "benches", "bin"}, path.Base(f.Folder))
}

// childModule finds the file of a module that f declares.
func (r importResolver) childModule(f *graph.File, name string) graph.Values {
	folder := strings.TrimSuffix(f.Path, ".rs")
	if isCrateRoot(f) || path.Base(f.Path) == "mod.rs" {
		folder = f.Folder
	}
	if child := r.FirstFile(path.Join(folder, name), ".rs", "/mod.rs"); child != f.Path {
		return r.moduleIn(child)
	}
	return nil
}

func (family) Locate(r graph.Resolver, f *graph.File, imported facts.Import) graph.Values {
	segments := strings.Split(imported.Module, ".")
	found := importResolver{r}.firstSegment(f, imported, segments[0])
	for _, name := range segments[1:] {
		found = r.Member(found, name)
	}
	return found.Or(graph.Foreign)
}

func (r importResolver) firstSegment(f *graph.File, imported facts.Import, first string) graph.Values {
	holdsImport := func(d facts.Def) bool {
		return d.Kind == facts.Module && d.Line <= imported.Line && imported.Line <= d.EndLine
	}
	switch {
	case first == "super" && slices.ContainsFunc(f.Defs, holdsImport):
		return r.moduleIn(f.Path)
	case first == imported.Alias && imported.Name == "":
		return r.childModule(f, first).Or(r.crate(first))
	}
	found := graph.Distinct(r.TopLevel(f, first)).Or(r.childModule(f, first)).Or(r.pathStart(f, first))
	if len(found) == 0 && first != imported.Alias {
		return r.Export(graph.Module{Path: f.Path}, first)
	}
	return found
}

// pathStart is the module that a path keyword or a crate's name means in f.
func (r importResolver) pathStart(f *graph.File, name string) graph.Values {
	switch name {
	case "self":
		return r.moduleIn(f.Path)
	case "super":
		folder := f.Folder
		if path.Base(f.Path) == "mod.rs" {
			folder = path.Dir(folder)
		}
		return r.moduleIn(r.FirstFile(folder, "/mod.rs", ".rs", "/lib.rs", "/main.rs"))
	case "crate":
		if isCrateRoot(f) {
			return r.moduleIn(f.Path)
		}
		for folder := range graph.Upward(f.Folder) {
			if root := r.FirstFile(folder, "/lib.rs", "/main.rs"); root != "" {
				return r.moduleIn(root)
			}
		}
	}
	return r.crate(name)
}

func (r importResolver) crate(name string) graph.Values {
	for _, manifest := range r.Manifests("Cargo.toml") {
		if strings.ReplaceAll(cargoSettingsOf(manifest).name, "-", "_") == name {
			return r.moduleIn(r.FirstFile(manifest.Folder, "/src/lib.rs"))
		}
	}
	return nil
}

func (family) Export(r graph.Resolver, m graph.Module, name string) graph.Values {
	resolver, f := importResolver{r}, r.File(m.Path)
	if name == "super" {
		return resolver.pathStart(f, name)
	}
	if own := graph.Distinct(r.TopLevel(f, name)); len(own) > 0 {
		return own.With(resolver.childModule(f, name))
	}
	if found := r.BoundByImport(f, name).Or(resolver.childModule(f, name)); len(found) > 0 {
		return found
	}
	return r.FromWildcards(f, name)
}

func (family) Free(r graph.Resolver, f *graph.File, name string) graph.Values {
	if found := (importResolver{r}).pathStart(f, name); found != nil {
		return found
	}
	// A macro is in scope by where it is declared, not by a path.
	macros := r.Defs(name, func(n graph.Node) bool { return n.Kind() == facts.Macro })
	return r.FromWildcards(f, name).Or(graph.Distinct(macros).Guess())
}

func (family) Reexports(_ graph.Resolver, f, _ *graph.File) bool {
	name := path.Base(f.Path)
	return name == "mod.rs" || name == "lib.rs"
}
