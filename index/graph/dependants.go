package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/syntax"
)

// Dependant is a file that a change to others may affect.
type Dependant struct {
	Path string
	// Distance counts imports, from 1. Passing through a re-export is free.
	Distance int
	// Through is the file by way of which it depends on the change.
	Through string
	// Mentions counts the changed names that the file spells.
	Mentions int
}

// Dependants lists every file that imports one of paths, directly or not, or
// shares a package with one and uses its names; likeliest to be affected first.
// A path need not exist, so the importers of a deleted file are found. names are
// those that changed, if known: they must include any that were removed.
func (v *View) Dependants(paths, names []string) []Dependant {
	var changed []*file
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		f := v.files[name]
		if f == nil && syntax.LanguageOf(name) != "" {
			f = newFile(name, "", nil)
			v.replace(nil, f)
			defer v.replace(f, nil)
		}
		if f != nil {
			changed = append(changed, f)
		}
	}
	found := v.reach(changed, names)
	if names == nil {
		for _, f := range changed {
			names = append(names, offeredNames(f)...)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, f := range v.mentions[name] {
			if d := found[f]; d != nil {
				d.Mentions++
			}
		}
	}
	var list []Dependant
	for _, d := range found {
		if d.Distance > 0 {
			list = append(list, *d)
		}
	}
	slices.SortFunc(list, func(a, b Dependant) int {
		return cmp.Or(min(b.Mentions, 1)-min(a.Mentions, 1), a.Distance-b.Distance, b.Mentions-a.Mentions, strings.Compare(a.Path, b.Path))
	})
	return list
}

// reach walks the imports backwards from the changed files.
func (v *View) reach(changed []*file, names []string) map[*file]*Dependant {
	importers := map[*file][]*file{}
	byName := map[string][]*file{}
	for _, f := range v.sortedFiles() {
		name := path.Base(stemOf(f))
		byName[name] = append(byName[name], f)
	}
	for _, f := range v.sortedFiles() {
		if slices.ContainsFunc(changed, func(c *file) bool { return c.family == f.family || governs[c.Language] == f.family }) {
			for _, needed := range slices.Concat(v.needs(f), v.mayNeed(f, byName)) {
				importers[needed] = append(importers[needed], f)
			}
		}
	}
	found, visited := map[*file]*Dependant{}, map[*file]bool{}
	for _, f := range changed {
		found[f] = &Dependant{Path: f.path}
	}
	for distance, level := 1, changed; len(level) > 0; distance++ {
		var next []*file
		for i := 0; i < len(level); i++ {
			f := level[i]
			var users []*file
			if f.family == golang && f.forTests {
				users = filter(v.folders[f.folder], func(other *file) bool { return found[f].Distance == 0 && other.forTests })
			} else if unit := v.unit(f); f.family == manifest || !visited[unit] {
				users = v.neighbours(f, names, found[f].Distance == 0)
				if f.family != manifest {
					visited[unit], users = true, append(users, importers[unit]...)
				}
			}
			for _, user := range users {
				if found[user] != nil {
					continue
				}
				found[user] = &Dependant{Path: user.path, Distance: distance, Through: f.path}
				if v.reexports(user, f) {
					level = append(level, user)
				} else {
					next = append(next, user)
				}
			}
		}
		level = next
	}
	return found
}

// offeredNames lists what other files can name of f's.
func offeredNames(f *file) (names []string) {
	for i := range f.Defs {
		if d := &f.Defs[i]; d.Flags&facts.Local == 0 && d.Kind != facts.Test {
			names = append(names, d.Name)
		}
	}
	for _, e := range f.Exports {
		names = append(names, e.Name)
	}
	return names
}

// neighbours lists the files that can use f's names without importing f.
func (v *View) neighbours(f *file, changedNames []string, changed bool) (users []*file) {
	switch {
	case f.family == manifest:
		return filter(v.sortedFiles(), func(other *file) bool { return within(other.path, f.folder) && governs[f.Language] == other.family })
	case f.family == golang:
		return filter(v.folders[f.folder], func(other *file) bool { return other.family == golang })
	case f.family == python && path.Base(f.path) == "conftest.py":
		return filter(v.sortedFiles(), func(other *file) bool { return other.family == python && within(other.path, f.folder) })
	case f.family == python || f.family == rust || f.family == ecmascript && (!changed || !isScript(f)):
		return nil
	}
	var names []string
	if changed {
		names = slices.Clone(changedNames)
	}
	for _, id := range f.childrenOf(facts.TopLevel) {
		names = append(names, f.Defs[id].Name)
	}
	for _, name := range names {
		users = append(users, filter(v.mentions[name], func(other *file) bool {
			return other.family == f.family
		})...)
	}
	return users
}

// governs says whose imports each kind of manifest directs.
var governs = map[string]*family{"go.mod": golang, "go.work": golang, "package.json": ecmascript, "tsconfig.json": ecmascript, "pyproject.toml": python, "Cargo.toml": rust}

// reexports reports whether f offers names of source as its own.
func (v *View) reexports(f, source *file) bool {
	from := func(imported facts.Import) bool { return slices.Contains(v.filesOf(f, imported), source) }
	switch base := path.Base(f.path); {
	case base == "__init__.py" || base == "__init__.pyi" || base == "mod.rs" || base == "lib.rs":
		return true
	case f.family == golang:
		return false
	case f.family == python:
		return slices.ContainsFunc(f.Imports, func(i facts.Import) bool { return i.Name == facts.Wildcard && from(i) })
	}
	return slices.ContainsFunc(f.Exports, func(e facts.Export) bool {
		x := f.Exprs[e.Value]
		return x.Op == facts.Imported && from(f.Imports[x.N])
	})
}

// needs lists the files that f imports, sorted.
func (v *View) needs(f *file) []*file {
	state := v.changes
	if f.family.byPath {
		state = v.laidOut
	}
	// A file that was only edited is another value, though the layout stays.
	if f.needsAt != state || slices.ContainsFunc(f.needs, func(needed *file) bool { return needed.replaced }) {
		var needed []*file
		for _, imported := range f.Imports {
			needed = append(needed, v.filesOf(f, imported)...)
		}
		slices.SortFunc(needed, compareFiles)
		f.needs, f.needsAt = slices.Compact(needed), state
	}
	return f.needs
}

// unit is what needs lists for f. The first file in its folder stands for a Go package.
func (v *View) unit(f *file) *file {
	if f.family == golang {
		return v.folders[f.folder][0]
	}
	return f
}

func (v *View) importsFile(f, other *file) bool {
	_, found := slices.BinarySearchFunc(v.needs(f), v.unit(other), compareFiles)
	return found
}

// filesOf lists the files that one import of f reads.
func (v *View) filesOf(f *file, imported facts.Import) (files []*file) {
	found := v.locate(f, imported)
	switch {
	case !f.family.byPath:
		found = found.with(v.imported(f, imported))
	case f.family == python && imported.Name != "":
		found = found.with(found.each(func(m value) values { return v.submodule(m.module, imported.Name) }))
	}
	for _, x := range found {
		switch {
		case x.shape == definition:
			files = append(files, x.node.file)
		case x.module.path != "":
			files = append(files, v.files[x.module.path])
		case x.module.family == golang:
			files = append(files, v.folders[x.module.folder][0])
		}
	}
	return filter(files, func(other *file) bool { return other != f })
}
