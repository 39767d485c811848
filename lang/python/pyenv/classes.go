package pyenv

import (
	"slices"
	"strings"
)

// maxImportSteps ends an import cycle that makes ever longer names.
const maxImportSteps = 200

// classFinder follows imports from a name to its class, in the project or a library.
type classFinder struct {
	resolver resolver
	module   func(path string) *module
}

// class is the class behind a dotted name as the file at path writes it, or nil.
func (f classFinder) class(path, written string) *pythonClass {
	path, name := f.definer(path, written, map[[2]string]bool{})
	if path == "" {
		return nil
	}
	return f.module(path).class(name)
}

// definer is the file that defines a dotted name, and the name there. The path is "" if none is found.
func (f classFinder) definer(path, written string, visited map[[2]string]bool) (inside, name string) {
	step := [2]string{path, written}
	if visited[step] || len(visited) > maxImportSteps {
		return "", ""
	}
	visited[step] = true
	m := f.module(path)
	if m.class(written) != nil {
		return path, written
	}
	var targets []string
	head, _, _ := strings.Cut(written, ".")
	if imported := m.imported[head]; imported != "" {
		targets = append(targets, imported+written[len(head):])
	}
	for _, prefix := range m.starred {
		targets = append(targets, prefix+written)
	}
	for _, target := range targets {
		if holder, rest := f.resolver.locate(path, target); holder != "" {
			inside, name = f.definer(holder, rest, visited)
		}
		if inside != "" {
			return inside, name
		}
	}
	if slices.Contains(m.defined, written) || m.conditions[written] != "" && m.imported[written] == "" {
		return path, written
	}
	return "", ""
}

// Bases that add no attribute that a mixin would use.
var plainBases = []string{"object", "Generic", "Protocol", "ABC"}

// lineage is a class and all its bases, depth first. It is not whole if one could not be read.
func (f classFinder) lineage(class *pythonClass) (classes []*pythonClass, whole bool) {
	whole = true
	var add func(class *pythonClass)
	add = func(class *pythonClass) {
		if slices.ContainsFunc(classes, class.same) {
			return
		}
		classes = append(classes, class)
		for i, written := range class.written {
			if slices.Contains(plainBases, class.bases[i]) {
				continue
			}
			base := f.class(class.path, written)
			if base == nil || base.same(class) {
				whole = false
				continue
			}
			add(base)
		}
	}
	add(class)
	return classes, whole
}
