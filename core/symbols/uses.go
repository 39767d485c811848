package symbols

import (
	"slices"

	"codeintel/internal/catalog"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// usesLookedAt bounds the work on one file; with more occurrences the server is asked.
const usesLookedAt = 200

// mayDeclare is false only if a file's text shows that each occurrence of a word is a
// use, which spares the server the file's outline.
func mayDeclare(view *project.View, path, word string) bool {
	language, _ := catalog.ForFile(path)
	if len(language.Uses) == 0 {
		return true
	}
	content, err := view.Text(path)
	if err != nil {
		return true
	}
	seen := 0
	for at := range text.Occurrences(content.String(), word) {
		before, after := content.String()[:at], content.String()[at+len(word):]
		if seen++; seen > usesLookedAt || !slices.ContainsFunc(language.Uses, func(use catalog.Use) bool { return use.Surrounds(before, after) }) {
			return true
		}
	}
	return seen == 0 // a name such as "my-module" is mentioned word by word
}
