package graph

import (
	"path"
	"slices"
)

// Speaks reports whether the graph has the file, parsed without errors, so that its list of imports can be believed.
func (v *View) Speaks(path string) bool {
	f := v.files[path]
	return f != nil && !f.unparsed && !f.Broken
}

// SetImportRoots gives the root-relative folders from which a language's checker resolves absolute imports, in its
// order. The language is named as in the catalogue. The folders last until they are set again.
func (v *View) SetImportRoots(language string, roots []string) {
	var cleaned []string
	for _, root := range roots {
		cleaned = append(cleaned, path.Clean(root))
	}
	if slices.Equal(v.importRoots[language], cleaned) {
		return
	}
	if v.importRoots == nil {
		v.importRoots = map[string][]string{}
	}
	v.importRoots[language] = cleaned
	v.changes++
	v.resolved = &resolved{}
	v.layout, v.laidOut = &layout{}, v.changes
}
