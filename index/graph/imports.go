package graph

import (
	"cmp"
	"path"
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
)

// Speaks reports whether the graph has the file, parsed without errors, so that its list of imports can be believed.
func (v *View) Speaks(path string) bool {
	f := v.files[path]
	return f != nil && !f.Unparsed && !f.Broken && !f.malformed
}

// WrittenImports lists a file's imports as they are written. Callers must not change them.
func (v *View) WrittenImports(path string) []facts.Import {
	if f := v.files[path]; f != nil {
		return f.Imports
	}
	return nil
}

// SetImportRoots gives the root-relative folders from which a language's checker resolves absolute imports, in its
// order. The language is named as in the catalogue. The folders last until they are set again.
func (v *View) SetImportRoots(language string, roots []string) {
	entry, _ := catalog.Named(language)
	if len(entry.Grammars) == 0 {
		return
	}
	var cleaned []string
	for _, root := range roots {
		cleaned = append(cleaned, path.Clean(root))
	}
	family := v.familyNamed(cmp.Or(entry.Grammars[0].Family, language))
	if !slices.Equal(family.importRoots, cleaned) {
		family.importRoots = cleaned
		v.forget(true)
	}
}

// layout remembers what follows from which files exist and what manifests say.
type layout struct {
	located    map[locateKey]Values
	manifests  map[string][]*File // by grammar
	folders    map[string]bool    // every folder with a file somewhere below it
	remembered map[rememberedKey]any
}

func newLayout() *layout {
	return &layout{located: map[locateKey]Values{}, remembered: map[rememberedKey]any{}}
}

type locateKey struct {
	family         *family
	folder, module string
}

type rememberedKey struct {
	family *family
	key    any
}

func (v *View) locate(f *File, imported facts.Import) Values {
	if f.family.ImportsByName {
		return f.family.rules.Locate(v.resolver(f), f, imported)
	}
	key := locateKey{f.family, f.Folder, imported.Module}
	found, ok := v.layout.located[key]
	if !ok {
		found = f.family.rules.Locate(v.resolver(f), f, imported)
		v.layout.located[key] = found
	}
	return found
}

// imported is what an import binds: a module, or a member of one.
func (v *View) imported(f *File, imported facts.Import) Values {
	found := v.locate(f, imported)
	if imported.Name == "" || imported.Name == facts.Wildcard {
		return found
	}
	return found.Each(func(m Value) Values {
		// A package that imports a name from itself asks for its submodule.
		if m.Module.Path == f.Path {
			if inner := f.family.rules.Submodule(v.resolver(f), m.Module, imported.Name); inner != nil {
				return inner
			}
		}
		return v.member(m, imported.Name)
	}).Or(Unknown)
}

func (v *View) export(m Module, name string) Values {
	return v.exported.get(v.resolved, exportKey{m, name}, func() Values {
		return m.family.rules.Export(Resolver{v, m.family}, m, name)
	})
}

func (v *View) free(f *File, name string) Values {
	return v.frees.get(v.resolved, memberKey{f.Node(), name}, func() Values {
		return f.family.rules.Free(v.resolver(f), f, name)
	}).Or(Foreign)
}

// importedFiles is a sorted list of files, with the change at which it was found.
type importedFiles struct {
	files []*File
	at    int
}

func (v *View) refresh(f *File, list *importedFiles, find func() []*File) []*File {
	state := v.laidOut
	if f.family.ImportsByName {
		state = v.changes
	}
	// A file that was only edited is another value, though the layout stays.
	if list.at != state || slices.ContainsFunc(list.files, func(other *File) bool { return other.replaced }) {
		files := find()
		slices.SortFunc(files, compareFiles)
		*list = importedFiles{slices.Compact(files), state}
	}
	return list.files
}

// needs lists the files that f imports.
func (v *View) needs(f *File) []*File {
	return v.refresh(f, &f.needs, func() (files []*File) {
		for _, imported := range f.Imports {
			files = append(files, v.filesOf(f, imported)...)
		}
		return files
	})
}

// mayNeed lists the other files that f may import, by ways that the graph cannot follow.
func (v *View) mayNeed(f *File) []*File {
	return v.refresh(f, &f.mayNeeds, func() (files []*File) {
		for _, name := range f.family.rules.MayImport(v.resolver(f), f) {
			other := v.resolver(f).File(name)
			if other != nil && other != f && !other.IsManifest && !v.importsFile(f, other) {
				files = append(files, v.unit(other))
			}
		}
		return files
	})
}

// unit is what needs lists for f. Where packages are folders, the first file of each stands for it.
func (v *View) unit(f *File) *File {
	if f.family.FolderPackages && !f.IsManifest {
		return v.firstIn(f.family, f.Folder)
	}
	return f
}

func (v *View) firstIn(family *family, folder string) *File {
	files := v.folders[folder]
	return files[slices.IndexFunc(files, Resolver{v, family}.isSource)]
}

func (v *View) importsFile(f, other *File) bool {
	_, found := slices.BinarySearchFunc(v.needs(f), v.unit(other), compareFiles)
	return found
}

// filesOf lists the files that one import of f reads.
func (v *View) filesOf(f *File, imported facts.Import) (files []*File) {
	found := v.locate(f, imported)
	switch {
	case f.family.ImportsByName:
		found = found.With(v.imported(f, imported))
	case imported.Name != "":
		found = found.With(found.Each(func(m Value) Values {
			return f.family.rules.Submodule(v.resolver(f), m.Module, imported.Name)
		}))
	}
	for _, x := range found {
		switch {
		case x.shape == definition:
			files = append(files, x.node.file)
		case x.Module.Path != "":
			files = append(files, v.files[x.Module.Path])
		case x.shape == namespace && f.family.FolderPackages:
			files = append(files, v.firstIn(f.family, x.Module.Folder))
		}
	}
	return Filter(files, func(other *File) bool { return other != f })
}

const maxIncluded = 500

// includedBy is f and the nearest of the files that it imports, directly or not.
func (v *View) includedBy(f *File) map[*File]bool {
	if seen := v.included[f]; seen != nil {
		return seen
	}
	seen := map[*File]bool{f: true}
	for queue := []*File{f}; len(queue) > 0 && len(seen) < maxIncluded; queue = queue[1:] {
		for _, next := range v.needs(queue[0]) {
			if !seen[next] {
				seen[next] = true
				queue = append(queue, next)
			}
		}
	}
	if v.included == nil {
		v.included = map[*File]map[*File]bool{}
	}
	v.included[f] = seen
	return seen
}
