package graph

import (
	"maps"
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// Default is the Family of a language that has only a grammar and queries. An import is the path of a file, and all
// files share one space of names, in which a name is confirmed only if the file includes a declaration of it.
type Default struct{}

// Traits are all unset.
func (Default) Traits() Traits { return Traits{} }

// Locate looks in f's folder and above it, and then takes the only file whose path ends so.
func (Default) Locate(r Resolver, f *File, imported facts.Import) Values {
	name := strings.TrimPrefix(imported.Module, "/")
	for folder := range Upward(f.Folder) {
		for _, under := range []string{"", "include", "lib", "src"} {
			if found := r.FirstFile(path.Join(folder, under, name), ""); found != "" {
				return r.Module(Module{Path: found})
			}
		}
	}
	ends := Filter(r.withBase(path.Base(name)), func(p string) bool { return strings.HasSuffix(p, "/"+name) })
	if len(ends) == 1 {
		return r.Module(Module{Path: ends[0]})
	}
	return Foreign
}

// Export finds nothing: an included file has no names of its own.
func (Default) Export(Resolver, Module, string) Values { return Foreign }

// Submodule finds nothing.
func (Default) Submodule(Resolver, Module, string) Values { return nil }

// Free takes the top-level definitions of any file.
func (Default) Free(r Resolver, f *File, name string) Values {
	return r.Global(f, name, Node.IsTopLevel)
}

// Injected finds nothing.
func (Default) Injected(Resolver, *File, string) Values { return Unknown }

// MayImport takes every file whose path ends as an import or a hint does, since a search path may lead to any.
func (Default) MayImport(r Resolver, f *File) (paths []string) {
	for _, name := range Specifiers(f) {
		paths = append(paths, r.EndingIn(name)...)
	}
	return paths
}

// Users takes the files that spell one of the file's names. Names that were removed are found by no spelling, so
// where the changed ones are not known, the files beside it count too.
func (Default) Users(r Resolver, step Step) (users Users) {
	f := step.File
	if f.IsManifest {
		return users
	}
	users.Sure = r.Mentioning(slices.Concat(step.Names, f.TopLevelNames())...)
	users.Possible = r.Mentioning(f.Hinted(facts.Offers)...)
	if step.Changed && f.HasHint(facts.Global) {
		users.Possible = r.Under(".")
	}
	if step.NamesUnknown() {
		stem, _, _ := strings.Cut(path.Base(f.Path), ".")
		users.Possible = slices.Concat(users.Possible, r.In(f.Folder), r.Mentioning(stem))
	}
	return users
}

// Reexports holds for no file.
func (Default) Reexports(Resolver, *File, *File) bool { return false }

// ReadManifest reads nothing.
func (Default) ReadManifest(string, []byte) (any, error) { return nil, nil }

// Entries takes the functions called main.
func (Default) Entries(r Resolver, f *File) []Entry { return r.FunctionEntries(f, "main") }

var copyFolders = WordSet("dist vendor _vendor vendored third_party node_modules")

// IsCopy goes by the usual names of folders.
func (Default) IsCopy(file string) bool {
	return strings.Contains(file, ".min.") || inFolderNamed(file, copyFolders)
}

func inFolderNamed(file string, names map[string]bool) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if names[folder] {
			return true
		}
	}
	return false
}

// Specifiers lists, once each, the modules that f imports and those that its hints name.
func Specifiers(f *File) []string {
	names := f.Hinted(facts.MayImport)
	for _, imported := range f.Imports {
		names = append(names, imported.Module)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// EndingIn lists the source files whose paths end in name, less its leading dots and any variable.
func (r Resolver) EndingIn(name string) []string {
	if variable := strings.LastIndexByte(name, '$'); variable >= 0 {
		_, name, _ = strings.Cut(name[variable:], "/")
	}
	ending := path.Clean("/" + name)
	return Filter(r.withBase(path.Base(ending)), func(p string) bool { return strings.HasSuffix("/"+p, ending) })
}

func (r Resolver) withBase(base string) []string {
	type byBase struct{}
	return Remember(r, byBase{}, func() map[string][]string {
		paths := map[string][]string{}
		for _, f := range r.Under(".") {
			name := path.Base(f.Path)
			paths[name] = append(paths[name], f.Path)
		}
		return paths
	})[base]
}

// Global finds a name among the definitions that a bare name can reach from any file. It is a guess unless f
// includes a declaration of it.
func (r Resolver) Global(f *File, name string, isGlobal func(Node) bool) Values {
	all := r.Defs(name, isGlobal)
	included := r.v.includedBy(f)
	seen := Filter(all, func(n Node) bool { return included[n.file] })
	if len(seen) == 0 {
		return Distinct(all).Guess()
	}
	hasBody := func(n Node) bool { return !n.Is(facts.Bodiless) }
	if !slices.ContainsFunc(seen, hasBody) {
		// Only prototypes are in sight, and their bodies are in other files.
		bodies := Filter(all, func(n Node) bool { return !included[n.file] && hasBody(n) && n.Kind().IsCallable() })
		seen = append(seen, bodies...)
	}
	found := Distinct(seen)
	for _, x := range found {
		if x.node.NamePath() != found[0].node.NamePath() || x.node.file != found[0].node.file {
			return found.Guess()
		}
	}
	return found
}

// FunctionEntries lists f's functions of one name as entries.
func (r Resolver) FunctionEntries(f *File, name string) (entries []Entry) {
	for _, n := range r.v.defsIn(f, name) {
		if n.Kind().IsCallable() {
			entries = append(entries, Entry{f.Path, n.Def().NameLine, n.NamePath()})
		}
	}
	return entries
}

// CommandEntries lists, as entries, a manifest's table of commands and where each starts.
func (f *File) CommandEntries(commands map[string]any) (entries []Entry) {
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		if target, _ := commands[name].(string); target != "" {
			entries = append(entries, Entry{f.Path, 0, "command " + name + " = " + target})
		}
	}
	return entries
}
