package analysis

import (
	"context"

	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs"
)

// ChangesSince compares the files under scope that keep accepts with a baseline in git.
func (a *Analyzer) ChangesSince(
	ctx context.Context, baseline *vcs.Baseline, scope string, keep func(path string) bool,
) (model.Found[Change], error) {
	checkout := a.Root.Checkout(scope)
	differing, err := baseline.Changes(ctx, func(path string) bool {
		return root.Under(scope, path) && a.View.Checkout(path) == checkout && keep(path)
	})
	found := model.Found[Change]{Gaps: differing.Gaps}
	for _, file := range differing.Items {
		change := Change{Path: file.Path, After: a.TextOrEmpty(file.Path)}
		var unknown error
		change.Before, unknown = baseline.Text(ctx, file.Path)
		if unknown != nil {
			change.Blind, change.WhyBlind = true, unknown.Error()
		}
		found.Items = append(found.Items, change)
	}
	return found, err
}

// TextOrEmpty is a file's text for a Change: nil if it is gone. One that cannot be read as source
// counts as emptied, so that it is checked, and its verdict gives the reason.
func (a *Analyzer) TextOrEmpty(path string) *text.Text {
	content, err := a.View.Text(path)
	if err != nil && !model.Is(err, model.NotFound) && !model.Is(err, model.NotRegularFile) {
		return text.New("")
	}
	return content
}

// Edited lists the changed files that exist afterwards and that a server reads. Those with
// code that none reads are a gap.
func (a *Analyzer) Edited(changes Changes) model.Found[string] {
	var edited model.Found[string]
	var remaining []string
	roleOf := a.Servers.Roles()
	for _, change := range changes {
		if change.After == nil {
			continue
		}
		remaining = append(remaining, change.Path)
		if roleOf(change.Path) == servers.Read {
			edited.Items = append(edited.Items, change.Path)
		}
	}
	edited.Gaps = a.Servers.UnreadGaps(a.Unread(remaining))
	return edited
}
