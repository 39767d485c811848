package graph

import (
	"slices"

	"codeintel/internal/facts"
)

// Importer is a line that imports a module.
type Importer struct {
	Path string
	Line uint32
}

// Importers lists the imports that resolve to a file, or to its package where that is a folder. The other
// files are those that may use it directly, by a way that the graph cannot follow or with no import.
func (v *View) Importers(path string) (lines []Importer, others []string) {
	module := v.files[path]
	if module == nil {
		return nil, nil
	}
	unit, listed := v.unit(module), map[string]bool{}
	for _, f := range v.sortedFiles() {
		if !v.importsFile(f, module) {
			continue
		}
		listed[f.Path] = true
		for _, imported := range f.Imports {
			if slices.Contains(v.filesOf(f, imported), unit) {
				lines = append(lines, Importer{f.Path, imported.Line})
			}
		}
	}
	for _, d := range v.Dependants([]string{path}, nil) {
		f := v.files[d.Path]
		isOwn := f.family == module.family && v.unit(f) == unit
		if d.Through == path && !listed[d.Path] && !isOwn {
			others = append(others, d.Path)
		}
	}
	return slices.Compact(lines), others
}

// outermost lists the definitions at the top level of a module's files.
func (v *View) outermost(files []*File) (nodes []Node) {
	for _, f := range files {
		for _, id := range f.childrenOf(facts.TopLevel) {
			nodes = append(nodes, Node{f, id})
		}
	}
	return nodes
}
