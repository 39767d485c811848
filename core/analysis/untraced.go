package analysis

import (
	"context"
	"maps"
	"slices"

	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
)

// Untraced accounts for what an answer from the graph leaves out. It names the files that could
// use those in from, and that spell one of the names, but for which the graph cannot speak.
// With no from, any source file could.
func (a *Analyzer) Untraced(ctx context.Context, snapshot *index.Snapshot, from, names []string) (model.Gaps, error) {
	users := newUsers(from)
	files := a.View.Files(a.Root.String(), func(path string) bool {
		isSource := project.ClassOf(path) == project.Source
		return isSource && (len(from) == 0 || users.includes(path)) || users.embeds(a.Root.Rel(path))
	})
	err := a.ReadGraph(ctx, snapshot, func(g *graph.View) {
		files.Items = slices.DeleteFunc(files.Items, func(path string) bool { return g.Speaks(a.Root.Rel(path)) })
	})
	if err != nil {
		return nil, err
	}
	spelling, err := a.View.Spelling(ctx, files, names...)
	byReason := map[string][]string{}
	for _, path := range spelling.Items {
		name := a.Root.Rel(path)
		reason := whyUntraced(snapshot, name)
		byReason[reason] = append(byReason[reason], name)
	}
	gaps := spelling.Gaps
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		why := "the name stands here too, but the graph lacks its uses (" + reason + "); ask for references, or read there"
		gaps.Add(model.GapAt(model.GapUnread, byReason[reason], why))
	}
	return gaps, err
}

func whyUntraced(snapshot *index.Snapshot, name string) string {
	if _, indexed := snapshot.Sources()[name]; indexed {
		return "it did not parse cleanly"
	}
	if syntax.LanguageOf(name) == "" {
		return "there is no parser for it"
	}
	return "the index leaves it out"
}
