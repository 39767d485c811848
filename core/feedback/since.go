package feedback

import (
	"cmp"
	"context"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/vcs"
)

// Since finds what the working tree under scope has introduced since a revision,
// in any file. It keeps no state, and leaves the context's own feedback alone.
func Since(ctx context.Context, w *session.Workspace, scope, revision string, limit int) (Feedback, error) {
	baseline, err := vcs.Since(ctx, w.Root, scope, w.Caller.Env, revision)
	if err != nil {
		return Feedback{}, err
	}
	seq, err := w.View.Sync(ctx)
	if err != nil {
		return Feedback{}, err
	}
	found, err := w.Analysis.ChangesSince(ctx, baseline, scope, w.Analysis.Matters())
	if err != nil {
		return Feedback{}, err
	}
	changes := analysis.Changes(found.Items)
	reach := w.Analysis.Dependants(ctx, changes)
	edited := w.Analysis.Edited(changes)
	comparison := analysis.Comparison{Changes: changes, Applied: true}
	difference := w.Analysis.Introduced(ctx, comparison, slices.Concat(edited.Items, reach.Items))

	f, box, limit := None(), outbox{}, cmp.Or(limit, listLimit)
	cause := &batch{edits: changes, names: reach.Names}
	var findings []finding
	for _, d := range difference.Items {
		findings = append(findings, finding{Diagnostic: d, cause: cause})
	}
	f.list(&Tracker{}, findings, limit, false)
	for i, verdict := range difference.Verdicts {
		if verdict.Status != model.Pending {
			f.addVerdict(&task{after: verdict, edited: i < len(edited.Items)}, &box, limit)
			continue
		}
		f.Status = model.Weakest(f.Status, model.Pending)
		f.PendingCount++
		if len(f.Pending) < limit {
			f.Pending = append(f.Pending, verdict.File)
		}
	}
	roleOf := w.Servers.Roles()
	for _, change := range changes {
		if change.After == nil && roleOf(change.Path) == servers.Read && len(f.Deleted) < limit {
			f.Deleted = append(f.Deleted, w.Root.Rel(change.Path))
		}
	}
	gaps := box.gaps
	gaps.Add(slices.Concat(found.Gaps, edited.Gaps, reach.Gaps, difference.Gaps)...)
	if _, err := w.View.Sync(w.Life()); err != nil || w.Servers.SourcesChanged(seq) {
		f.Status = model.Weakest(f.Status, model.Outdated)
		gaps.Add(model.Gap{Kind: model.GapChanged, Reason: "source files changed during the check; ask again"})
	}
	f.Resolved, f.Conclusion = difference.Resolved, model.Conclude(f.Status, gaps)
	if f.Complete && len(difference.Verdicts)+len(f.Deleted) == 0 {
		f.Notes = append(f.Notes, "no source file differs from "+revision)
	}
	return f, nil
}
