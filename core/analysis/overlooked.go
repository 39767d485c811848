package analysis

import (
	"context"
	"maps"
	"slices"
	"sync"

	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
)

// Overlooked finds what some changes break that the checkers are known to miss, at its place
// in the later state. Either state may be the one on disk.
func (a *Analyzer) Overlooked(ctx context.Context, c Comparison) model.Found[model.Diagnostic] {
	changes := c.Changes
	changed := map[string][]string{} // by language
	for _, change := range changes {
		if !change.Blind {
			language := project.LanguageOf(change.Path).Code()
			changed[language] = append(changed[language], change.Path)
		}
	}
	for _, source := range a.includersOfDeleted(ctx, changes) {
		language := project.LanguageOf(source).Code()
		changed[language] = append(changed[language], source)
	}
	var found model.Found[model.Diagnostic]
	aftermath := a.aftermathOf(ctx, changes)
	aftermath.OnlyRenames = c.OnlyRenames
	for _, language := range slices.Sorted(maps.Keys(changed)) {
		aftermath.Changed = slices.Compact(slices.Sorted(slices.Values(changed[language])))
		entry := project.LanguageOf(aftermath.Changed[0])
		aftermath.ImportRoots = sync.OnceValue(func() []string { return a.Servers.ImportRoots(ctx, entry) })
		found.Items = append(found.Items, lang.Overlooked(ctx, language, aftermath)...)
	}
	return found
}

// aftermathOf has what is the same for all languages.
func (a *Analyzer) aftermathOf(ctx context.Context, changes Changes) lang.Aftermath {
	before, after := changes.Before(), changes.After()
	return lang.Aftermath{
		Before: a.stateOf(ctx, before, &a.store.parses.earlier),
		After:  a.stateOf(ctx, after, &a.store.parses.later),
		Affected: sync.OnceValue(func() []string {
			paths := slices.Concat(slices.Sorted(maps.Keys(after)), a.Dependants(ctx, changes).Items)
			return slices.DeleteFunc(paths, func(path string) bool {
				content, isChanged := after[path]
				return isChanged && content == nil
			})
		}),
	}
}

// includersOfDeleted lists the source that takes in a file which is gone, and so has changed with it.
func (a *Analyzer) includersOfDeleted(ctx context.Context, changes Changes) (sources []string) {
	var deleted []string
	for _, change := range changes {
		if change.After == nil {
			deleted = append(deleted, change.Path)
		}
	}
	inclusions, _ := a.inclusionsOf(ctx, deleted) // Dependants names that failure
	for _, found := range inclusions {
		sources = append(sources, found.source)
	}
	return sources
}

// NotOverseen stands for the result of Overlooked when that has panicked.
func NotOverseen(bug *model.Problem) (found model.Found[model.Diagnostic]) {
	reason := "what the edit breaks that no checker reports was not looked for: " + bug.Reason
	found.Gaps.Add(model.Gap{Kind: model.GapUnchecked, Reason: reason})
	return found
}

// stateOf is the project under an overlay. What is read from the overlay's texts goes into cache.
func (a *Analyzer) stateOf(ctx context.Context, overlay project.Overlay, cache *lang.ParseCache) lang.State {
	view := a.View.With(overlay)
	source := func(path string) (lang.SourceFile, bool) {
		content, err := view.Text(path)
		file := lang.SourceFile{Path: path, Text: content, Parsers: a.Parsers, Cache: &a.store.parses.later}
		if _, laid := overlay[path]; laid {
			file.Cache = cache
		}
		return file, err == nil
	}
	factsOf := func(path string) *facts.File {
		if file, found := source(path); found {
			return a.factsOf(ctx, path, file.Text)
		}
		return nil
	}
	existing := map[string]bool{} // every importer of a module looks for the same files
	exists := func(path string) bool {
		if _, known := existing[path]; !known {
			existing[path] = view.Exists(path)
		}
		return existing[path]
	}
	return lang.State{Name: a.Root.Rel, Exists: exists, Source: source, Facts: factsOf}
}
