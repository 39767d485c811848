package pyenv

import (
	"maps"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// doubtIndirect lowers the strict errors about unknown types in a file that imports a
// module of the project which in turn imports a dependency that is not installed.
func (e *Environment) doubtIndirect(file File, found []model.Diagnostic) {
	knockOn := func(d model.Diagnostic) bool { return d.Severity == model.Error && knockOnRule.MatchString(d.Code) }
	if !slices.ContainsFunc(found, knockOn) {
		return
	}
	distribution, through := e.missingThrough(file)
	for i, d := range found {
		if distribution != "" && knockOn(d) {
			found[i] = lowered(d, e.show(through)+" imports "+distribution+", which is not installed")
		}
	}
}

// missingThrough follows a file's imports one step. Further out, most files reach every dependency.
func (e *Environment) missingThrough(file File) (distribution, through string) {
	missing := e.dependenciesOf(file.Path).missing
	if len(missing) == 0 {
		return "", ""
	}
	finder := classFinder{roots: append([]string{e.request.Dir}, e.Sources...), read: func(path string) (djangoFacts, bool) {
		content, tried := file.Tried[path]
		if !tried {
			content, _ = text.Read(path)
		}
		if content == nil {
			return djangoFacts{}, false
		}
		return djangoFacts{scope: scopeOf(content)}, true
	}}
	seen := map[string]bool{}
	for _, name := range importedNames(scopeOf(file.Text)) {
		dots := len(name) - len(strings.TrimLeft(name, "."))
		for _, module := range []string{name, name[:max(strings.LastIndex(name, "."), dots)]} {
			if module == "" || seen[module] {
				continue
			}
			seen[module] = true
			path, facts, _ := finder.module(file.Path, module)
			for _, imported := range importedNames(facts.scope) {
				if distribution = e.providerOf(imported, false, missing); distribution != "" {
					return distribution, path
				}
			}
		}
	}
	return "", ""
}

func scopeOf(content *text.Text) (scope moduleScope) {
	for s := range statements(content.String()) {
		scope.scan(s)
	}
	return scope
}

func importedNames(scope moduleScope) []string { return slices.Sorted(maps.Values(scope.imported)) }
