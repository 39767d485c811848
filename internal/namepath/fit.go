package namepath

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/catalog"
)

// Fit is how well a path means a declaration. Only those with the best fit are meant.
type Fit int

// The fits, worst first.
const (
	NoFit Fit = iota
	// Nearby: it begins with the folder of the declaration's module, or with a file that is no module.
	Nearby
	// InModule: it begins with the declaration's module or package.
	InModule
	// Nested: it names only declarations.
	Nested
	// Whole: it names the file, and every declaration from the top level down.
	Whole
)

// Declaration is what a path is matched against.
type Declaration struct {
	File string
	// Parts are its name and those around it, from the top level down.
	Parts []string
	// Package, if set, gives the package or namespace that the file declares.
	Package func() string
}

// Fit judges one declaration.
func (p Path) Fit(d Declaration) Fit {
	outer := len(p.Parts) - len(d.Parts)
	switch {
	case !p.Admits(d.File):
		return NoFit
	case p.Matches(d.Parts) && p.File != "" && outer == 0:
		return Whole
	case p.Matches(d.Parts):
		return Nested
	case p.Anchored || outer <= 0 || !endsWith(p.Parts, d.Parts):
		return NoFit
	}
	fit := ModuleFit(p.Parts[:outer], d.File)
	if fit < InModule && d.Package != nil && endsWith(Split(d.Package()), p.Parts[:outer]) {
		return InModule
	}
	return fit
}

// Admits reports whether a file's path ends in the path's File, if it has one.
func (p Path) Admits(file string) bool {
	return p.File == "" || strings.HasSuffix("/"+file, path.Clean("/"+p.File))
}

// ModuleFit judges whether some names are the end of the name of a file's module.
func ModuleFit(names []string, file string) Fit {
	language, _ := catalog.ForFile(file)
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	wanted := moduleWords(strings.Join(names, "/"))
	namesFile := endsWith(moduleWords(path.Dir(file)+"/"+stem), wanted)
	namesFolder := endsWith(moduleWords(path.Dir(file)), wanted)
	folderIsModule := slices.Contains(language.FolderModules, "*")
	switch {
	case len(wanted) == 0:
		return NoFit
	case namesFile && !folderIsModule:
		return InModule
	case namesFolder && (folderIsModule || slices.Contains(language.FolderModules, stem)):
		return InModule
	case namesFile || namesFolder:
		return Nearby
	}
	return NoFit
}

// MayBegin reports whether the path's first part is a word of a file's path, which that file need not spell.
func (p Path) MayBegin(file string) bool {
	wanted := moduleWords(strings.Join(p.Parts[:len(p.Parts)-1], "/"))
	return len(wanted) > 0 && slices.Contains(moduleWords(file), wanted[0])
}

// moduleWords splits a path as imports see it: without src, and with underscores for hyphens.
func moduleWords(name string) []string {
	words := Split(strings.ReplaceAll(name, "-", "_"))
	return slices.DeleteFunc(words, func(word string) bool { return word == "src" || word == "" })
}

// Best keeps the items that fit best. It overwrites all.
func Best[T any](all []T, fitOf func(T) Fit) []T {
	best := Nearby
	for _, item := range all {
		best = max(best, fitOf(item))
	}
	return slices.DeleteFunc(all, func(item T) bool { return fitOf(item) < best })
}
