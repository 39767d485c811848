package analysis

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/project"
)

// maxConduits bounds the files that are read only to follow a change through them.
const maxConduits = 2000

// listConduits finds the files that are not checked, and through which a change can reach those
// that are: source that git ignores, and included fragments. Files without an extension are among
// them, since they may be scripts.
func (s *dependantSearch) listConduits(checkout string, users users, candidates []string) []string {
	var included []catalog.DataFiles
	for _, language := range catalog.Languages() {
		if users.languages[language.Name] && language.ReadsData.Nests {
			included = append(included, language.ReadsData)
		}
	}
	var ignored []string
	conduits := s.View.Present(checkout, func(path string) bool {
		_, isCandidate := slices.BinarySearch(candidates, path)
		if isCandidate {
			return false
		}
		isSource := project.ClassOf(path) == project.Source && users.includes(path)
		isFragment := slices.ContainsFunc(included, func(data catalog.DataFiles) bool { return data.Match(path) })
		isBare := filepath.Ext(path) == "" && s.View.Counts(path)
		if !isSource && !isFragment && !isBare || !s.View.Owns(path) || s.View.Checkout(path) != checkout {
			return false
		}
		if isSource {
			ignored = append(ignored, path)
		}
		return !isSource
	})
	if len(ignored) > maxConduits { // that is a build's output, which no source imports
		return conduits
	}
	return append(conduits, ignored...)
}

// isScript reports whether a file without an extension is run by the interpreter of one of some others.
func (a *Analyzer) isScript(path string, others []string) bool {
	if filepath.Ext(path) != "" {
		return false
	}
	content, err := a.View.Latest(path)
	if err != nil || !strings.HasPrefix(content.String(), "#!") {
		return false
	}
	return slices.ContainsFunc(others, func(other string) bool {
		interpreter := project.LanguageOf(other).Shebang
		return interpreter != "" && interpreter.MatchString(content.Line(1))
	})
}
