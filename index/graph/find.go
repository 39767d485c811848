package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/namepath"
)

// Find lists the definitions that a name means, in the file or folder under ("" for anywhere), the likeliest
// meant first. It takes every spelling of package namepath.
func (v *View) Find(name, under string) []Node {
	under = cmp.Or(under, ".")
	found := Filter(v.defs[name], func(n Node) bool { return Within(n.Path(), under) })
	if len(found) == 0 {
		found = v.FindPath(namepath.Parse(name), under)
	}
	slices.SortStableFunc(found, func(a, b Node) int { return obscurity(a) - obscurity(b) })
	return found
}

// FindPath is Find for a name that has been parsed, in the order of the files.
func (v *View) FindPath(wanted namepath.Path, under string) []Node {
	under = cmp.Or(under, ".")
	if file := path.Clean(wanted.File); v.files[file] != nil {
		under = file
	}
	if wanted.Line > 0 {
		return v.atLine(under, wanted.Line)
	}
	candidates := Filter(v.defs[wanted.Name()], func(n Node) bool { return Within(n.Path(), under) })
	found := namepath.Best(candidates, func(n Node) namepath.Fit {
		declared := func() string { return n.file.Package }
		return wanted.Fit(namepath.Declaration{File: n.Path(), Parts: namepath.Split(n.NamePath()), Package: declared})
	})
	if len(found) == 0 && len(wanted.Parts) > 1 {
		return v.inheritedNamed(wanted.Parts[len(wanted.Parts)-2], wanted.Name(), under)
	}
	return found
}

// atLine finds the innermost function that holds a line, or else the innermost definition.
func (v *View) atLine(path string, line int) []Node {
	around := v.InLines(path, line, line)
	if functions := Filter(around, func(n Node) bool { return n.Kind().IsCallable() }); len(functions) > 0 {
		around = functions
	}
	return around[max(len(around)-1, 0):]
}

// FindModule lists the outermost definitions of the modules that have a name or a path.
func (v *View) FindModule(name, under string) []Node {
	if f := v.files[path.Clean(name)]; f != nil {
		return v.outermost([]*File{f})
	}
	parts := namepath.Split(name)
	return v.outermost(Filter(v.sortedFiles(), func(f *File) bool {
		isNamed := namepath.Path{File: name}.Admits(f.Path) || namepath.ModuleFit(parts, f.Path) == namepath.InModule
		return isNamed && !f.IsManifest && Within(f.Path, cmp.Or(under, "."))
	}))
}

// inheritedNamed finds a member that the types called owner get from their bases.
func (v *View) inheritedNamed(owner, name, under string) (found []Node) {
	for _, t := range v.defs[owner] {
		if t.Kind().IsType() && Within(t.Path(), under) {
			for _, m := range v.memberOf(t, name) {
				if m.shape == definition && !slices.Contains(found, m.node) {
					found = append(found, m.node)
				}
			}
		}
	}
	return found
}

// InCopy reports whether n's file looks like a bundle, or another project's code.
func (n Node) InCopy() bool { return n.file.copied }

// obscurity grows as a definition is less likely to be what a bare name means.
func obscurity(n Node) (score int) {
	signs := []bool{n.Is(facts.Bodiless), n.Kind().IsValue(), n.Is(facts.Local), n.InTestFile(), n.file.copied}
	for i, obscure := range signs {
		if obscure {
			score += 1 << i
		}
	}
	return score
}

// Similar lists up to limit defined names that contain name, in any case.
func (v *View) Similar(name string, limit int) (names []string) {
	name = strings.ToLower(namepath.Parse(name).Name())
	for other := range v.defs {
		if len(other) >= len(name) && strings.Contains(strings.ToLower(other), name) {
			names = append(names, other)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return names[:min(limit, len(names))]
}

// Node is a file's definition by its id. It reports false if there is none.
func (v *View) Node(path string, id facts.DefID) (Node, bool) {
	f := v.files[path]
	return Node{f, id}, f != nil && id >= facts.TopLevel && int(id) < len(f.Defs)
}

// Around is the innermost definition that holds a byte of a file, or else its top level.
func (v *View) Around(site Site) (Node, bool) {
	n, ok := v.Node(site.Path, facts.TopLevel)
	for i := 0; ok && i < len(n.file.Defs); i++ {
		if d := &n.file.Defs[i]; d.Start <= site.At && site.At < d.End && d.Flags&facts.Implicit == 0 {
			n.id = facts.DefID(i)
		}
	}
	return n, ok
}

// Named is the definition whose name starts at a site.
func (v *View) Named(site Site) (Node, bool) {
	f := v.files[site.Path]
	if f == nil {
		return Node{}, false
	}
	n := Node{f, facts.DefID(slices.IndexFunc(f.Defs, func(d facts.Def) bool { return d.NameAt == site.At }))}
	return n, !n.IsFile()
}

// InLines lists the definitions of a file that overlap the lines, outermost first.
func (v *View) InLines(path string, first, last int) (nodes []Node) {
	if f := v.files[path]; f != nil {
		for i := range f.Defs {
			if d := &f.Defs[i]; int(d.Line) <= last && first <= int(d.EndLine) && d.Flags&facts.Implicit == 0 {
				nodes = append(nodes, Node{f, facts.DefID(i)})
			}
		}
	}
	return nodes
}

// Unparsed lists the files that spell name but have syntax errors, and those
// that could not be parsed at all: the graph may lack edges from them.
func (v *View) Unparsed(names ...string) (paths []string) {
	for _, name := range names {
		for _, f := range v.mentions[name] {
			if f.Broken {
				paths = append(paths, f.Path)
			}
		}
	}
	for _, f := range v.files {
		if f.Unparsed {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Class is the type that a constructor builds, or else n itself.
func (v *View) Class(n Node) Node {
	if owners := v.ownersOf(n); len(owners) > 0 && v.isConstructor(n) {
		return owners[0]
	}
	return n
}
