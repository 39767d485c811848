package pyenv

import (
	"slices"

	"codeintel/internal/model"
)

// lowerIndirect lowers the strict errors about unknown types in a file that imports a
// module of the project which in turn imports a dependency that is not installed.
func (e *Environment) lowerIndirect(file *snapshot, found []model.Diagnostic) {
	knockOn := func(d model.Diagnostic) bool { return d.Severity == model.Error && knockOnRule.MatchString(d.Code) }
	if !slices.ContainsFunc(found, knockOn) {
		return
	}
	distribution, through := e.missingThrough(file)
	if distribution == "" {
		return
	}
	for i, d := range found {
		if knockOn(d) {
			found[i] = lowered(d, e.show(through)+" imports "+distribution+", which is not installed")
		}
	}
}

// missingThrough follows a file's imports one step. Further out, most files reach every dependency.
func (e *Environment) missingThrough(file *snapshot) (distribution, through string) {
	missing := e.dependenciesOf(file.File).missing
	if len(missing) == 0 {
		return "", ""
	}
	own := resolver{roots: e.ownRoots(), exists: file.exists}
	var paths []string
	for _, name := range file.module(file.Path).importedNames() {
		holder, _ := own.locate(file.Path, name)
		paths = append(paths, own.find(file.Path, name), holder)
	}
	for _, path := range distinct(paths) {
		for _, imported := range file.module(path).importedNames() {
			if distribution := e.providerOf(imported, false, missing); distribution != "" {
				return distribution, path
			}
		}
	}
	return "", ""
}
