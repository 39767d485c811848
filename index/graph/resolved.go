package graph

import "codeintel/internal/facts"

// Resolved is an import, with the project's files that it reads. Where packages are folders, one file stands for each.
type Resolved struct {
	facts.Import
	Paths []string
}

// Imports resolves those of a file. The other paths are of the files that it may load in other ways.
func (v *View) Imports(path string) (imports []Resolved, others []string) {
	f := v.files[path]
	if f == nil {
		return nil, nil
	}
	for _, imported := range f.Imports {
		resolved := Resolved{Import: imported}
		for _, file := range v.filesOf(f, imported) {
			resolved.Paths = append(resolved.Paths, file.Path)
		}
		imports = append(imports, resolved)
	}
	for _, file := range v.mayNeed(f) {
		others = append(others, file.Path)
	}
	return imports, others
}
