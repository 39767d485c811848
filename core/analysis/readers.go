package analysis

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/servers"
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
	if err != nil || len(readers.Items) > 0 || len(readers.Gaps) > 0 {
		return true
	}
	inclusions, err := a.inclusionsOf(ctx, []string{data})
	return err != nil || len(inclusions) > 0
}

// addEmbedders adds the source that embeds source or settings which come or go, and returns it.
func (s *dependantSearch) addEmbedders(ctx context.Context, changes Changes) (added []string, err error) {
	for _, change := range changes {
		isData := s.roleOf(change.Path) == servers.Aside && !project.Configures(change.Path)
		if isData || !change.comesOrGoes() {
			continue
		}
		embedders, err := s.embeddersOf(ctx, change.Path)
		if err != nil {
			return nil, err
		}
		added = append(added, embedders...)
	}
	s.add(added...)
	return added, nil
}

// embeddersOf lists the source whose patterns may take in a file of any kind.
func (a *Analyzer) embeddersOf(ctx context.Context, file string) (embedders []string, err error) {
	for _, language := range catalog.Languages() {
		if language.ReadsData.Directive == "" || language.ID(file) != "" {
			continue
		}
		readers, err := a.readersIn(ctx, language, file)
		if err != nil {
			return nil, err
		}
		embedders = append(embedders, readers.Items...)
	}
	return embedders, nil
}

// readersIn lists the files of one language that name a data file.
func (a *Analyzer) readersIn(ctx context.Context, language catalog.Language, data string) (model.Found[string], error) {
	readers, err := a.possibleReaders(ctx, language, data)
	readers.Items = slices.DeleteFunc(readers.Items, func(reader string) bool {
		content, err := a.View.Latest(reader)
		return err == nil && !namesData(reader, content.String(), language.ReadsData.Directive, data)
	})
	return readers, err
}

// readersOf lists the source files that may import or embed a data file, under any of its paths.
func (a *Analyzer) readersOf(ctx context.Context, data string) (readers model.Found[string], err error) {
	for _, name := range a.pathsTo(data) {
		found, err := a.readersByPath(ctx, name)
		if err != nil {
			return readers, err
		}
		readers.Gaps.Add(found.Gaps...)
		readers.Items = append(readers.Items, found.Items...)
	}
	return readers, nil
}

func (a *Analyzer) readersByPath(ctx context.Context, data string) (model.Found[string], error) {
	var readers model.Found[string]
	for _, language := range catalog.Languages() {
		if !language.ReadsData.Match(data) {
			continue
		}
		naming, err := a.readersIn(ctx, language, data)
		if err != nil {
			return readers, err
		}
		readers.Gaps.Add(naming.Gaps...)
		readers.Items = append(readers.Items, naming.Items...)
		if language.ReadsData.Directive == "" && !language.ReadsData.Nests {
			readers.Items = append(readers.Items, a.governedThrough(language, data)...)
		}
	}
	return readers, nil
}

// governedThrough lists a language's files if one of its manifests names the data, as settings that it extends.
func (a *Analyzer) governedThrough(language catalog.Language, data string) []string {
	checkout, name := a.View.Checkout(data), "/"+filepath.Base(data)
	extends := func(manifest string) bool {
		content, err := a.View.Latest(manifest)
		if err != nil || manifest == data {
			return false
		}
		return strings.Contains(content.String(), name+`"`) ||
			strings.Contains(content.String(), strings.TrimSuffix(name, filepath.Ext(name))+`"`)
	}
	if !slices.ContainsFunc(a.View.Manifests(language, checkout), extends) {
		return nil
	}
	return a.View.Files(checkout, func(path string) bool { return project.LanguageOf(path).Name == language.Name }).Items
}

// IsReadAsText reports whether a checker reads a file's content, and does not just ask that it exists.
func (a *Analyzer) IsReadAsText(path string) bool {
	return a.Servers.Roles()(path) == servers.Read || project.Configures(path) ||
		slices.ContainsFunc(catalog.Languages(), func(l catalog.Language) bool {
			return l.ReadsData.Directive == "" && l.ReadsData.Match(path)
		})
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
