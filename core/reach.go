package core

import (
	"context"

	"codeintel/core/feedback"
	"codeintel/core/intel"
	"codeintel/core/workspace"
	"codeintel/internal/facts"
	"codeintel/internal/text"
)

// reachOf finds through the index what edits may affect in other files.
func reachOf(ctx context.Context, w *workspace.Workspace, edits []feedback.Edit) feedback.Reach {
	var reach feedback.Reach
	var outward []feedback.Edit
	var paths []string
	checkouts, allNamed := map[string]bool{}, true
	for _, edit := range edits {
		before, after := revision(ctx, w, edit.Path, edit.Before), revision(ctx, w, edit.Path, edit.After)
		if facts.SameSurface(before.Facts, after.Facts) {
			continue
		}
		outward, paths, checkouts[w.Root.Checkout(edit.Path)] = append(outward, edit), append(paths, edit.Path), true
		reach.Names = append(reach.Names, facts.Compare(before, after).Names...)
		allNamed = allNamed && !edit.Blind && (edit.Before == nil || before.Facts != nil) && (edit.After == nil || after.Facts != nil)
	}
	if len(outward) == 0 {
		return feedback.Reach{Contained: true}
	}
	names := reach.Names
	if !allNamed {
		names = nil
	}
	dependants, err := intel.Dependants(ctx, w, paths, names)
	if err != nil {
		return feedback.ByMention(ctx, w, outward, err)
	}
	isSource := w.IsSource()
	for _, dependant := range dependants {
		if isSource(dependant.Path) && checkouts[w.Root.Checkout(dependant.Path)] {
			reach.Files = append(reach.Files, dependant.Path)
		}
	}
	return reach
}

// revision has no facts if the file does not exist or cannot be parsed.
func revision(ctx context.Context, w *workspace.Workspace, path string, content *text.Text) facts.Revision {
	if content == nil {
		return facts.Revision{}
	}
	bytes := []byte(content.String())
	parsed, err := intel.Parsers(w.Context.Host).Parse(ctx, path, bytes)
	if err != nil {
		return facts.Revision{}
	}
	return facts.Revision{Content: bytes, Facts: parsed}
}
