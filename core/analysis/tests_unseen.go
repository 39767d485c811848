package analysis

import (
	"context"
	"maps"
	"slices"

	"codeintel/index"
	"codeintel/index/graph"
	"codeintel/internal/project"
	"codeintel/internal/text"
)

// namedUnseen finds the files that spell a name where the graph sees none: a changed name in source that
// it could not read, or that of an uncalled function in a string, a template or settings.
func (a *Analyzer) namedUnseen(
	ctx context.Context, snapshot *index.Snapshot, alterations []graph.Alteration, uncalled map[string]string,
) (unseen []graph.Alteration, err error) {
	var traced, names []string
	for _, changed := range alterations {
		if changed.Untraced == "" {
			traced = append(traced, a.absolute(changed.Path))
			names = append(append(names, changed.Names...), project.ModuleName(changed.Path))
		}
	}
	if len(traced) == 0 {
		return nil, nil
	}
	gaps, err := a.Untraced(ctx, snapshot, traced, slices.Compact(slices.Sorted(slices.Values(names))))
	for _, gap := range gaps {
		for _, path := range gap.Files {
			why := path + " may use the change, and cannot be traced"
			unseen = append(unseen, graph.Alteration{Path: path, Untraced: why})
		}
	}
	if err != nil || len(uncalled) == 0 {
		return unseen, err
	}
	spelt, err := a.spellings(ctx, slices.Sorted(maps.Keys(uncalled)))
	if err != nil {
		return nil, err
	}
	err = a.ReadGraph(ctx, snapshot, func(g *graph.View) {
		for _, at := range spelt {
			if !g.Accounts(at.path, at.name) {
				why := at.path + " names " + at.name + " outside code"
				unseen = append(unseen, graph.Alteration{Path: uncalled[at.name], Untraced: why})
			}
		}
	})
	return unseen, err
}

type nameInFile struct{ path, name string }

// spellings finds names in all the files that a test may read.
func (a *Analyzer) spellings(ctx context.Context, names []string) (spelt []nameInFile, err error) {
	files := a.View.Files(a.Root.String(), func(path string) bool {
		return !isInert(a.Root.Rel(path)) && project.ClassOf(path) != project.Generated
	})
	spelling, err := a.View.Spelling(ctx, files, names...)
	for _, path := range spelling.Items {
		scanned, unreadable := a.View.Scan(path)
		for _, name := range names {
			if unreadable != nil || text.IndexWord(scanned.Text.String(), name) >= 0 {
				spelt = append(spelt, nameInFile{a.Root.Rel(path), name})
			}
		}
	}
	return spelt, err
}
