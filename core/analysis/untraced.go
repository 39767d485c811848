package analysis

import (
	"context"
	"maps"
	"slices"

	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
)

// Untraced accounts for what an answer from the graph leaves out. It names the files that could
// use those in from, and that spell one of the names, but for which the graph cannot speak.
// With no from, any source file could.
func (a *Analyzer) Untraced(ctx context.Context, snapshot *index.Snapshot, from, names []string) (model.Gaps, error) {
	users := newUsers(from)
	files := a.View.Files(a.Root.String(), func(path string) bool {
		isSource := project.ClassOf(path) == project.Source
		return isSource && (len(from) == 0 || users.includes(path)) || users.embeds(a.Root.Rel(path)) ||
			a.isScript(path, from)
	})
	linked, err := a.throughLinks(ctx, files.Items, from)
	if err != nil {
		return nil, err
	}
	err = a.ReadGraph(ctx, snapshot, func(g *graph.View) {
		files.Items = slices.DeleteFunc(files.Items, func(path string) bool {
			return g.Speaks(a.Root.Rel(path)) && !slices.Contains(linked, path)
		})
	})
	if err != nil {
		return nil, err
	}
	spelling, err := a.View.Spelling(ctx, files, names...)
	byReason := map[string][]string{}
	for _, path := range spelling.Items {
		name := a.Root.Rel(path)
		reason := whyUntraced(snapshot, name)
		if slices.Contains(linked, path) {
			reason = "it may import through a link"
		}
		byReason[reason] = append(byReason[reason], name)
	}
	gaps := spelling.Gaps
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		why := "the name stands here too, but the graph lacks its uses (" + reason + "); ask for references, or read there"
		gaps.Add(model.GapAt(model.GapUnread, byReason[reason], why))
	}
	return gaps, err
}

// throughLinks picks the files that spell the name of a link to one of the targets. The graph knows no links.
func (a *Analyzer) throughLinks(ctx context.Context, files, targets []string) ([]string, error) {
	var names []string
	for link, behind := range a.View.Links(a.Root.String()) {
		if slices.ContainsFunc(targets, func(target string) bool { return root.Under(behind, target) }) {
			names = append(names, project.ModuleName(link))
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	spelling, err := a.View.Spelling(ctx, model.Found[string]{Items: files}, names...)
	return spelling.Items, err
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
