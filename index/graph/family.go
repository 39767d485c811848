package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// A family is the languages that can import one another, and how they do it.
type family struct {
	// locate finds what the module of an import is.
	locate func(v *View, f *file, imported facts.Import) values
	// export finds a module's member, and free a name that a file does not bind.
	export func(v *View, m module, name string) values
	free   func(v *View, f *file, name string) values

	byPath    bool // locate depends on the layout of files alone
	closed    bool // what comes out of a library is not the project's
	overloads bool // functions of one name differ by their parameters
	reopens   bool // several files may declare one type or namespace
	// constructors are the names of the method that runs when a class is called.
	// The class's own name is always one.
	constructors []string
}

var (
	python     = &family{byPath: true, constructors: []string{"__init__", "__new__", "__post_init__"}}
	ecmascript = &family{byPath: true, constructors: []string{"constructor"}}
	golang     = &family{byPath: true, closed: true}
	rust       = &family{}
	jvm        = &family{overloads: true, constructors: []string{"constructor"}}
	dotnet     = &family{overloads: true, reopens: true}
	php        = &family{constructors: []string{"__construct"}}
	clike      = &family{byPath: true, overloads: true, reopens: true}
	ruby       = &family{byPath: true, reopens: true, constructors: []string{"initialize"}}
	swift      = &family{byPath: true, overloads: true, constructors: []string{"init"}}
	shell      = &family{byPath: true}
	manifest   = &family{byPath: true}

	families = map[string]*family{
		"python": python, "go": golang, "rust": rust, "java": jvm, "kotlin": jvm, "csharp": dotnet, "php": php,
		"typescript": ecmascript, "tsx": ecmascript, "javascript": ecmascript, "vue": ecmascript, "svelte": ecmascript,
		"c": clike, "cpp": clike, "ruby": ruby, "swift": swift, "bash": shell,
	}
)

// The functions refer to the families, so they cannot be part of their literals.
func init() {
	python.locate, python.export, python.free = (*View).locatePython, (*View).exportOfPython, (*View).fromWildcards
	ecmascript.locate, ecmascript.export, ecmascript.free = (*View).locateScript, (*View).exportOfScript, (*View).scriptGlobal
	golang.locate, golang.export, golang.free = (*View).locateGo, (*View).exportOfGo, (*View).freeInGo
	rust.locate, rust.export, rust.free = (*View).locateRust, (*View).exportOfRust, (*View).freeInRust
	for _, f := range []*family{jvm, dotnet, php} {
		f.locate, f.export, f.free = (*View).locateNamespace, (*View).exportOfNamespace, (*View).freeInNamespace
	}
	for _, f := range []*family{clike, ruby, swift, shell} {
		f.locate, f.export, f.free = (*View).locateIncluded, func(*View, module, string) values { return foreignValue }, (*View).global
	}
}

// layout remembers what follows from which files exist and what manifests say.
type layout struct {
	located   map[locateKey]values
	manifests map[string][]*file // by language; they go with the layout when they change
	folders   map[string]bool    // every folder with a source file somewhere below it
	roots     []string           // where Python packages start
	byBase    map[string][]string
}

type locateKey struct {
	family         *family
	folder, module string
}

func (v *View) locate(f *file, imported facts.Import) values {
	if !f.family.byPath {
		return f.family.locate(v, f, imported)
	}
	key := locateKey{f.family, f.folder, imported.Module}
	found, ok := v.layout.located[key]
	if !ok {
		if v.layout.located == nil {
			v.layout.located = map[locateKey]values{}
		}
		found = f.family.locate(v, f, imported)
		v.layout.located[key] = found
	}
	return found
}

func (v *View) imported(f *file, imported facts.Import) values {
	found := v.locate(f, imported)
	if imported.Name == "" || imported.Name == facts.Wildcard {
		return found
	}
	return found.each(func(m value) values {
		// "from . import sub" in a package's own file asks for the submodule.
		if m.module.family == python && m.module.path == f.path {
			if sub := v.submodule(m.module, imported.Name); sub != nil {
				return sub
			}
		}
		return v.member(m, imported.Name)
	}).or(unknownValue)
}

func (v *View) export(m module, name string) values {
	return v.exported.get(v.resolved, exportKey{m, name}, func() values { return m.family.export(v, m, name) })
}

func (v *View) free(f *file, name string) values {
	return v.frees.get(v.resolved, memberKey{Node{f, facts.TopLevel}, name}, func() values { return f.family.free(v, f, name) }).or(foreignValue)
}

// boundByImport is what the file's top-level imports bind to name.
func (v *View) boundByImport(f *file, name string) (found values) {
	for _, imported := range f.Imports {
		if imported.Alias == name && !imported.Local {
			found = found.with(v.imported(f, imported))
		}
	}
	return found
}

// fromWildcards looks for name in the modules of which f imports everything.
func (v *View) fromWildcards(f *file, name string) values {
	for _, imported := range slices.Backward(f.Imports) {
		if imported.Name != facts.Wildcard {
			continue
		}
		if found := v.locate(f, imported).each(func(m value) values { return v.member(m, name) }); found.known() {
			return found
		}
	}
	return nil
}

func (v *View) manifestsOf(language string) []*file {
	if v.layout.manifests == nil {
		v.layout.manifests = map[string][]*file{}
		for _, f := range v.sortedFiles() {
			if f.family == manifest {
				v.layout.manifests[f.Language] = append(v.layout.manifests[f.Language], f)
			}
		}
	}
	return v.layout.manifests[language]
}

func (f *file) setting(key string) string {
	for _, s := range f.Settings {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

func (v *View) isFolder(folder string) bool {
	if v.layout.folders == nil {
		v.layout.folders = map[string]bool{}
		for inner := range v.folders {
			for at := range upward(inner) {
				v.layout.folders[at] = true
			}
		}
	}
	return v.layout.folders[folder]
}

// firstFile returns the first of the paths stem+ending that exists, or "".
func (v *View) firstFile(stem string, endings ...string) string {
	for _, ending := range endings {
		name := stem + ending
		if stem == "." && len(ending) > 0 && ending[0] == '/' {
			name = ending[1:]
		}
		if f := v.files[name]; f != nil && f.family != manifest {
			return name
		}
	}
	return ""
}
