package analysis

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
)

// HasReaders reports whether some source file may import or embed a data file, present or not.
// It needs no index, so it can tell a log or a README from data that matters before Dependants
// is asked. Where it cannot tell, it says yes.
func (a *Analyzer) HasReaders(ctx context.Context, data string) bool {
	readers, err := a.readersOf(ctx, data)
	return err != nil || len(readers.Items) > 0 || len(readers.Gaps) > 0
}

// readersOf lists the source files that may import or embed a data file.
func (a *Analyzer) readersOf(ctx context.Context, data string) (model.Found[string], error) {
	var readers model.Found[string]
	for _, language := range catalog.Languages() {
		if !language.ReadsData.Match(data) {
			continue
		}
		spelling, err := a.possibleReaders(ctx, language, data)
		if err != nil {
			return readers, err
		}
		readers.Gaps.Add(spelling.Gaps...)
		for _, reader := range spelling.Items {
			content, err := a.View.Latest(reader)
			if err != nil || namesData(reader, content.String(), language.ReadsData.Directive, data) {
				readers.Items = append(readers.Items, reader)
			}
		}
	}
	return readers, nil
}

// possibleReaders lists a language's files that spell the data's name or, from above it, the directive.
func (a *Analyzer) possibleReaders(
	ctx context.Context, language catalog.Language, data string,
) (model.Found[string], error) {
	directive := language.ReadsData.Directive
	files := a.View.Files(a.View.Checkout(data), func(file string) bool {
		inReach := directive == "" || root.Under(filepath.Dir(file), data)
		return inReach && project.LanguageOf(file).Name == language.Name
	})
	files.Gaps = nil // a folder that cannot be listed would make every log matter
	if directive == "" {
		return a.View.Spelling(ctx, files, filepath.Base(data))
	}
	return a.View.Spelling(ctx, files, directive)
}

// namesData looks for the data's name or, with a directive, for a pattern that leads towards it.
func namesData(reader, content, directive, data string) bool {
	if directive == "" {
		return strings.Contains(content, filepath.Base(data))
	}
	below := strings.TrimPrefix(data, filepath.Dir(reader)+"/")
	firstStep, _, _ := strings.Cut(below, "/")
	leadsThere := func(pattern string) bool {
		start, _, _ := strings.Cut(pattern, "/")
		matches, _ := path.Match(start, firstStep) // a pattern that is not valid embeds nothing
		return matches
	}
	for line := range strings.Lines(content) {
		_, patterns, found := strings.Cut(line, directive)
		if !found {
			continue
		}
		words := strings.FieldsFunc(patterns, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"`:", r) })
		if strings.Contains(patterns, firstStep) || slices.ContainsFunc(words, leadsThere) {
			return true
		}
	}
	return false
}
