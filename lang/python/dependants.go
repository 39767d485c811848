package python

import (
	"path"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
)

func (family) Users(r graph.Resolver, step graph.Step) graph.Users {
	switch path.Base(step.File.Path) {
	case "conftest.py":
		return graph.Users{Sure: r.Under(step.File.Folder)}
	case "builtins.pyi", "__builtins__.pyi":
		return graph.Users{Possible: r.Under(".")}
	}
	return graph.Users{}
}

// MayImport takes the files that f's imports name from any folder that may be on the search path, stubs included.
func (family) MayImport(r graph.Resolver, f *graph.File) []string {
	s := moduleSearch{importResolver: importResolver{r}, importer: f, editsPath: editsSearchPath(f)}
	s.modules = s.moduleIndex()
	for _, module := range f.Hinted(facts.MayImport) {
		s.add(importedStem(f, module))
	}
	for _, imported := range f.Imports {
		stem, isRelative := importedStem(f, imported.Module)
		switch imported.Name {
		case "", facts.Wildcard:
			s.addWithSubmodules(stem, isRelative)
		default:
			s.add(stem, isRelative)
			s.addWithSubmodules(path.Join(stem, imported.Name), isRelative)
		}
	}
	return s.paths
}

// editsSearchPath reports whether f touches sys.path, after which any folder may be on it.
func editsSearchPath(f *graph.File) bool {
	for _, imported := range f.Imports {
		if imported.Module == "sys" && imported.Name == "path" || imported.Module == "site" {
			return true
		}
	}
	return slices.ContainsFunc(f.Exprs, func(x facts.Expr) bool {
		if x.Op != facts.Member || f.Names[x.N] != "path" {
			return false
		}
		owner := f.Exprs[x.X]
		return owner.Op == facts.Imported && f.Imports[owner.N].Module == "sys"
	})
}

// A moduleFile is a file, with its path as imports spell it.
type moduleFile struct{ stem, path string }

// moduleIndex holds the project's modules by their own last name, and by that of their package.
type moduleIndex struct{ byName, byPackage map[string][]moduleFile }

func (r importResolver) moduleIndex() moduleIndex {
	type key struct{}
	return graph.Remember(r.Resolver, key{}, func() moduleIndex {
		index := moduleIndex{map[string][]moduleFile{}, map[string][]moduleFile{}}
		for _, f := range r.Under(".") {
			stem := strings.TrimSuffix(f.Path, path.Ext(f.Path))
			stem = strings.ReplaceAll(stem, "-stubs/", "/")
			if isPackageFile(f.Path) {
				stem = path.Dir(stem)
			}
			name, parent := path.Base(stem), path.Base(path.Dir(stem))
			index.byName[name] = append(index.byName[name], moduleFile{stem, f.Path})
			index.byPackage[parent] = append(index.byPackage[parent], moduleFile{stem, f.Path})
		}
		return index
	})
}

// A moduleSearch gathers the files that one file may import.
type moduleSearch struct {
	importResolver
	modules   moduleIndex
	importer  *graph.File
	editsPath bool
	paths     []string
}

// addWithSubmodules also takes what the importer may reach as an attribute, once anything has imported it.
func (s *moduleSearch) addWithSubmodules(stem string, isRelative bool) {
	s.add(stem, isRelative)
	var names []string
	for _, m := range s.modules.byPackage[path.Base(stem)] {
		name := path.Base(m.stem)
		_, isInside := rootOfStem(path.Dir(m.stem), stem)
		if isInside && m.stem != "." && s.Mentions(s.importer, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		s.addWithSubmodules(path.Join(stem, name), isRelative)
	}
}

func (s *moduleSearch) add(stem string, isRelative bool) {
	head, _, _ := strings.Cut(stem, "/")
	var elsewhere []string
	onKnownPath := false
	for _, m := range s.modules.byName[path.Base(stem)] {
		root, fits := rootOfStem(m.stem, stem)
		switch {
		case !fits:
		case root == "." || !isRelative && slices.Contains(s.ImportRoots(), root):
			s.paths = append(s.paths, m.path)
			onKnownPath = true
		case isRelative || standardModules[head]:
		case s.editsPath || graph.Within(s.importer.Folder, root):
			s.paths = append(s.paths, m.path)
		case s.isPackage(root):
		case strings.HasSuffix(m.path, ".pyi"): // a folder of stubs comes before the search path
			s.paths = append(s.paths, m.path)
		default:
			elsewhere = append(elsewhere, m.path)
		}
	}
	if !onKnownPath {
		s.paths = append(s.paths, elsewhere...)
	}
}

// rootOfStem finds the folder from which an import of stem leads to the path full.
func rootOfStem(full, stem string) (root string, fits bool) {
	before, fits := strings.CutSuffix(full, stem)
	if before == "" {
		return ".", fits
	}
	root, atFolder := strings.CutSuffix(before, "/")
	return root, fits && atFolder
}
