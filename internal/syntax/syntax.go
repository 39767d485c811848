// Package syntax turns the bytes of one file into facts, or into a tree. Native parsers run only in worker
// processes, so a crash or a hang costs one file. What is particular to a language is data: its entry in the
// catalogue and its queries, both in lang/NAME. The package never looks at a second file.
package syntax

import "codeintel/internal/catalog"

// LanguageOf names the grammar that the catalogue gives a path, or returns "" if it has none. Manifests that the
// graph needs, such as go.mod, count as languages too.
func LanguageOf(file string) string {
	grammar, _ := catalog.GrammarFor(file)
	return grammar.Name
}
