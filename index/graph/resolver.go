package graph

import (
	"path"
	"slices"
	"sort"

	"codeintel/internal/facts"
)

// Resolver is what a Family may ask of the graph. Its lists hold that family's files only, sorted by path.
type Resolver struct {
	v      *View
	family *family
}

func (v *View) resolver(f *File) Resolver { return Resolver{v, f.family} }

func (r Resolver) isSource(f *File) bool { return f.family == r.family && !f.IsManifest }

// File finds a source file or manifest of the family, or returns nil.
func (r Resolver) File(path string) *File {
	if f := r.v.files[path]; f != nil && f.family == r.family {
		return f
	}
	return nil
}

// FirstFile returns the first of the paths stem+ending that is a source file, or "".
func (r Resolver) FirstFile(stem string, endings ...string) string {
	for _, ending := range endings {
		name := stem + ending
		if stem == "." && len(ending) > 0 && ending[0] == '/' {
			name = ending[1:]
		}
		if f := r.v.files[name]; f != nil && r.isSource(f) {
			return name
		}
	}
	return ""
}

// In lists the source files directly in a folder.
func (r Resolver) In(folder string) []*File { return Filter(r.v.folders[folder], r.isSource) }

// Under lists the source files in a folder and below it.
func (r Resolver) Under(folder string) []*File {
	files := r.v.sortedFiles()
	if folder != "." {
		from := func(path string) int {
			return sort.Search(len(files), func(i int) bool { return files[i].Path >= path })
		}
		files = files[from(folder+"/"):from(folder+"0")] // "0" follows "/"
	}
	return Filter(files, r.isSource)
}

// IsFolder reports whether the graph has a file, of any family, somewhere below a folder.
func (r Resolver) IsFolder(folder string) bool {
	layout := r.v.layout
	if layout.folders == nil {
		layout.folders = map[string]bool{}
		for inner := range r.v.folders {
			for at := range Upward(inner) {
				layout.folders[at] = true
			}
		}
	}
	return layout.folders[folder]
}

// Manifests lists those that the catalogue gives this grammar's name.
func (r Resolver) Manifests(grammar string) []*File {
	layout := r.v.layout
	if layout.manifests == nil {
		layout.manifests = map[string][]*File{}
		for _, f := range r.v.sortedFiles() {
			if f.IsManifest {
				layout.manifests[f.Language] = append(layout.manifests[f.Language], f)
			}
		}
	}
	return layout.manifests[grammar]
}

// Nearest finds the manifest of this name in f's folder or above it, or returns nil.
func (r Resolver) Nearest(f *File, name string) *File {
	for folder := range Upward(f.Folder) {
		if found := r.File(path.Join(folder, name)); found != nil {
			return found
		}
	}
	return nil
}

// ImportRoots are the folders given to View.SetImportRoots.
func (r Resolver) ImportRoots() []string { return slices.Clip(r.family.importRoots) }

// Remember computes the value for a key once, until files come or go or a manifest changes. The value must hold
// paths rather than source files, which an edit replaces. Give each use a key of its own type.
func Remember[T any](r Resolver, key any, compute func() T) T {
	owned := rememberedKey{r.family, key}
	if value, found := r.v.layout.remembered[owned]; found {
		return value.(T)
	}
	value := compute()
	r.v.layout.remembered[owned] = value
	return value
}

// Mentioning lists the files that define, import or use any of the names. One may be listed twice.
func (r Resolver) Mentioning(names ...string) (files []*File) {
	for _, name := range names {
		files = append(files, Filter(r.v.mentions[name], r.isSource)...)
	}
	return files
}

// Mentions reports whether f defines, imports or uses a name.
func (r Resolver) Mentions(f *File, name string) bool {
	_, found := slices.BinarySearchFunc(r.v.mentions[name], f, compareFiles)
	return found
}

// Defs lists the definitions of a name that pass a test.
func (r Resolver) Defs(name string, keep func(Node) bool) []Node {
	return Filter(r.v.defs[name], func(n Node) bool { return n.file.family == r.family && keep(n) })
}

// TopLevel lists f's own definitions of a name, outside any type or function.
func (r Resolver) TopLevel(f *File, name string) []Node { return r.v.topLevel(f, name) }

// Module is the value of one of the family's modules.
func (r Resolver) Module(m Module) Values {
	m.family = r.family
	return Values{{shape: namespace, Module: m}}
}

// Locate is the family's Locate, remembered.
func (r Resolver) Locate(f *File, imported facts.Import) Values { return r.v.locate(f, imported) }

// Export is the family's Export, remembered and safe against cycles.
func (r Resolver) Export(m Module, name string) Values {
	m.family = r.family
	return r.v.export(m, name)
}

// Member looks a name up in each of the owners.
func (r Resolver) Member(owners Values, name string) Values {
	return owners.Each(func(owner Value) Values { return r.v.member(owner, name) })
}

// Meaning finds what an expression of f names.
func (r Resolver) Meaning(f *File, id facts.ExprID) Values { return r.v.meaning(f, id) }

// Content replaces each variable by what it holds.
func (r Resolver) Content(of Values) Values { return r.v.read(of) }

// BoundByImport is what f's top-level imports bind to a name.
func (r Resolver) BoundByImport(f *File, name string) (found Values) {
	for _, imported := range f.Imports {
		if imported.Alias == name && !imported.Local {
			found = found.With(r.v.imported(f, imported))
		}
	}
	return found
}

// FromWildcards looks for a name in the modules of which f imports everything.
func (r Resolver) FromWildcards(f *File, name string) Values {
	for _, imported := range slices.Backward(f.Imports) {
		if imported.Name != facts.Wildcard {
			continue
		}
		if found := r.Member(r.Locate(f, imported), name); found.Known() {
			return found
		}
	}
	return nil
}

// Reads reports whether one of f's imports leads to source.
func (r Resolver) Reads(f *File, imported facts.Import, source *File) bool {
	return slices.Contains(r.v.filesOf(f, imported), source)
}
