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
	return f.follow(path, written, map[[2]string]bool{})
}

func (f classFinder) follow(path, written string, visited map[[2]string]bool) *pythonClass {
	step := [2]string{path, written}
	if visited[step] || len(visited) > maxImportSteps {
		return nil
	}
	visited[step] = true
	m := f.module(path)
	if class := m.class(written); class != nil {
		return class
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
		inside, rest := f.resolver.locate(path, target)
		if inside == "" {
			continue
		}
		if class := f.follow(inside, rest, visited); class != nil {
			return class
		}
	}
	return nil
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
