package graph

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// C, C++, Ruby, Swift and shell scripts share one space of names. There a name
// is confirmed only if the file includes a declaration of it.

func (v *View) locateIncluded(f *file, imported facts.Import) values {
	name := strings.TrimPrefix(imported.Module, "/")
	if f.family == ruby {
		name = strings.TrimSuffix(name, ".rb") + ".rb"
	}
	for folder := range upward(f.folder) {
		for _, under := range []string{"", "include", "lib", "src"} {
			if found := v.firstFile(path.Join(folder, under, name), ""); found != "" {
				return moduleValue(module{family: f.family, path: found})
			}
		}
	}
	if v.layout.byBase == nil {
		v.layout.byBase = map[string][]string{}
		for _, other := range v.sortedFiles() {
			v.layout.byBase[path.Base(other.path)] = append(v.layout.byBase[path.Base(other.path)], other.path)
		}
	}
	if ends := filter(v.layout.byBase[path.Base(name)], func(p string) bool { return strings.HasSuffix(p, "/"+name) }); len(ends) == 1 {
		return moduleValue(module{family: f.family, path: ends[0]})
	}
	return foreignValue
}

const maxIncluded = 500

// includedBy is f and the nearest of the files that it imports, directly or not.
func (v *View) includedBy(f *file) map[*file]bool {
	if v.included == nil {
		v.included = map[*file]map[*file]bool{}
	}
	if v.included[f] == nil {
		seen := map[*file]bool{f: true}
		for queue := []*file{f}; len(queue) > 0 && len(seen) < maxIncluded; queue = queue[1:] {
			for _, next := range v.needs(queue[0]) {
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		v.included[f] = seen
	}
	return v.included[f]
}

// isGlobal reports whether a bare name can reach n from some other file.
func isGlobal(n Node) bool {
	if isTopLevel(n) {
		return true
	}
	switch parent := n.Parent().kind(); {
	case n.is(facts.Local) || n.kind() == facts.Method:
		return false
	case n.file.family == clike:
		return parent == facts.Module || parent == facts.Enum || parent == facts.Alias && n.kind().IsType()
	}
	return n.file.family == ruby && (n.kind().IsType() || n.kind() == facts.Module)
}

func (v *View) global(f *file, name string) values {
	all := filter(v.defs[name], func(n Node) bool { return n.file.family == f.family && isGlobal(n) })
	included := v.includedBy(f)
	seen := filter(all, func(n Node) bool { return included[n.file] })
	if len(seen) == 0 {
		return distinct(all).guess()
	}
	if !slices.ContainsFunc(seen, func(n Node) bool { return !n.is(facts.Bodiless) }) {
		// Only prototypes are in sight, and their bodies are in other files.
		seen = append(seen, filter(all, func(n Node) bool { return !included[n.file] && !n.is(facts.Bodiless) && n.kind().IsCallable() })...)
	}
	found := distinct(seen)
	if slices.ContainsFunc(found, func(x value) bool {
		return x.node.NamePath() != found[0].node.NamePath() || x.node.file != found[0].node.file
	}) {
		return found.guess()
	}
	return found
}
