package graph

import (
	"strings"

	"codeintel/internal/facts"
)

// Java, Kotlin, C# and PHP import by declared namespace, wherever the files lie.

type namespaceKey struct {
	family *family
	name   string
}

func (v *View) locateNamespace(f *file, imported facts.Import) values {
	if f.family == php && strings.HasSuffix(imported.Module, ".php") {
		return v.locateIncluded(f, imported)
	}
	found := moduleValue(module{family: f.family})
	for name := range strings.SplitSeq(imported.Module, ".") {
		if name != "" {
			found = found.each(func(m value) values { return v.member(m, name) })
		}
	}
	if !found.known() && f.family == php && f.Package != "" && !strings.HasPrefix(imported.Module, f.Package) {
		imported.Module = f.Package + "." + imported.Module
		return v.locateNamespace(f, imported)
	}
	return found.or(foreignValue)
}

func (v *View) exportOfNamespace(m module, name string) values {
	if m.path != "" {
		return distinct(v.topLevel(v.files[m.path], name))
	}
	found := filter(v.defs[name], func(n Node) bool {
		return n.file.family == m.family && n.file.Package == m.name && isTopLevel(n)
	})
	if len(found) > 0 {
		return distinct(found)
	}
	if m.name != "" {
		name = m.name + "." + name
	}
	if v.isNamespace(m.family, name) {
		return moduleValue(module{family: m.family, name: name})
	}
	return foreignValue
}

func (v *View) isNamespace(in *family, name string) bool {
	if v.namespaces == nil {
		v.namespaces = map[namespaceKey]bool{}
		for _, f := range v.files {
			for at := f.Package; at != ""; at = outerNamespace(at) {
				v.namespaces[namespaceKey{f.family, at}] = true
			}
		}
	}
	return v.namespaces[namespaceKey{in, name}]
}

func outerNamespace(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

func (v *View) freeInNamespace(f *file, name string) values {
	for at := f.Package; at != ""; at = outerNamespace(at) {
		found := v.export(module{family: f.family, name: at}, name)
		if found.has(definition) || found.known() && f.family == dotnet {
			return found
		}
		if f.family != dotnet {
			break
		}
	}
	if found := v.fromWildcards(f, name); found != nil {
		return found
	}
	found := v.export(module{family: f.family}, name)
	if !found.known() && f.family == dotnet {
		// A global using, or a second namespace in some file, may bring it in.
		return distinct(filter(v.defs[name], func(n Node) bool { return n.file.family == dotnet && isTopLevel(n) })).guess()
	}
	return found
}
