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
// use, which spares the server the file's outline. It runs on every file that spells
// the word, where a parse of each would take far longer than the rest of the look-up.
func mayDeclare(view *project.View, path, word string) bool {
	uses := project.LanguageOf(path).Uses
	if len(uses) == 0 {
		return true
	}
	content, err := view.Text(path)
	if err != nil {
		return true // asking for the outline makes it a gap
	}
	seen := 0
	for at := range text.Occurrences(content.String(), word) {
		before, after := content.String()[:at], content.String()[at+len(word):]
		fits := func(use catalog.Use) bool { return use.Surrounds(before, after) }
		seen++
		if seen > usesLookedAt || !slices.ContainsFunc(uses, fits) {
			return true
		}
	}
	return seen == 0 // a name such as "my-module" is mentioned word by word
}
