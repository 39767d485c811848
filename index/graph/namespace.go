package graph

import (
	"strings"

	"codeintel/internal/facts"
)

// Namespaces is the base of a Family whose files declare a namespace, and import by it wherever they lie.
// Its Traits must have ImportsByName.
type Namespaces struct {
	Default
	// Nested: code sees the names of the namespaces around its own.
	Nested bool
}

// Locate follows a dotted name from the outermost namespace.
func (Namespaces) Locate(r Resolver, _ *File, imported facts.Import) Values {
	found := r.Module(Module{})
	for name := range strings.SplitSeq(imported.Module, ".") {
		if name != "" {
			found = r.Member(found, name)
		}
	}
	return found.Or(Foreign)
}

// Export finds a top-level definition of the namespace's files, or a namespace within it.
func (Namespaces) Export(r Resolver, m Module, name string) Values {
	if m.Path != "" {
		return Distinct(r.TopLevel(r.File(m.Path), name))
	}
	found := r.Defs(name, func(n Node) bool { return n.file.Package == m.Name && n.IsTopLevel() })
	if len(found) > 0 {
		return Distinct(found)
	}
	if m.Name != "" {
		name = m.Name + "." + name
	}
	if r.isNamespace(name) {
		return r.Module(Module{Name: name})
	}
	return Foreign
}

// Free looks in f's own namespace, in those that it imports whole, and in the outermost one.
func (n Namespaces) Free(r Resolver, f *File, name string) Values {
	for at := f.Package; at != ""; at = outerNamespace(at) {
		found := r.Export(Module{Name: at}, name)
		if found.has(definition) || found.Known() && n.Nested {
			return found
		}
		if !n.Nested {
			break
		}
	}
	if found := r.FromWildcards(f, name); found != nil {
		return found
	}
	return r.Export(Module{}, name)
}

// Users adds, where the changed names are not known, the files of the same namespace and those that import from it.
func (n Namespaces) Users(r Resolver, step Step) Users {
	users := n.Default.Users(r, step)
	if !step.NamesUnknown() || step.File.Package == "" {
		return users
	}
	for _, other := range r.Under(".") {
		if n.sees(r, other, step.File.Package) {
			users.Possible = append(users.Possible, other)
		}
	}
	return users
}

// sees reports whether f may have used a name that the namespace no longer has.
func (n Namespaces) sees(r Resolver, f *File, namespace string) bool {
	if f.Package == namespace || n.Nested && strings.HasPrefix(f.Package, namespace+".") {
		return true
	}
	for _, imported := range f.Imports {
		if imported.Module == namespace && (imported.Name == facts.Wildcard || !r.v.imported(f, imported).Known()) {
			return true
		}
	}
	return false
}

func (r Resolver) isNamespace(name string) bool {
	type namespaces struct{}
	return Remember(r, namespaces{}, func() map[string]bool {
		all := map[string]bool{}
		for _, f := range r.Under(".") {
			for at := f.Package; at != ""; at = outerNamespace(at) {
				all[at] = true
			}
		}
		return all
	})[name]
}

func outerNamespace(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }
