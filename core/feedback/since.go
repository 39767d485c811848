package feedback

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"codeintel/core/analysis"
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
	start := position{w, seq}
	matters := w.Analysis.Matters()
	found, err := w.Analysis.ChangesSince(ctx, baseline, scope, func(path string) bool {
		return matters(path) || !w.View.Exists(filepath.Dir(path)) && w.View.Counts(path)
	})
	if err != nil {
		return Feedback{}, err
	}
	found.Gaps.Add(lostPackageGaps(ctx, w, found.Items)...)
	changes, err := w.Analysis.WithoutIdle(ctx, found.Items)
	if err != nil {
		return Feedback{}, err
	}
	edits, unknown := newBatch(w, changes)
	reach := w.Analysis.Dependants(ctx, edits.changes)
	edits.names = reach.Names
	comparison := analysis.Comparison{Changes: edits.changes, Applied: true}
	difference := w.Analysis.Introduced(ctx, comparison, slices.Concat(edits.written, reach.Items))

	d := newDraft(limit)
	d.gaps.Add(slices.Concat(found.Gaps, unknown, reach.Gaps, difference.Gaps)...)
	d.addDifference(difference, edits)
	for _, checked := range difference.Verdicts[len(edits.written):][:reach.Likely] {
		d.gaps.Add(leftOutGaps(checked)...)
	}
	for _, path := range edits.deleted {
		d.addDeleted(w.Root.Rel(path))
	}
	if start.isOvertaken(w.Life()) {
		const reason = "source files changed during the check; ask again"
		d.weaken(model.Outdated, model.Gap{Kind: model.GapChanged, Reason: reason})
	}
	f := d.conclude()
	if f.Complete && len(difference.Verdicts)+len(f.Deleted) == 0 {
		f.Notes = append(f.Notes, "no source file differs from "+revision)
	}
	return f, nil
}

func lostPackageGaps(ctx context.Context, w *session.Workspace, changes analysis.Changes) model.Gaps {
	var removed []string
	folders := map[string]bool{}
	for _, change := range changes {
		if change.After != nil {
			continue
		}
		removed = append(removed, change.Path)
		for dir := filepath.Dir(change.Path); !folders[dir] && !w.View.Exists(dir); dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	return w.Analysis.LostPackageGaps(ctx, slices.Sorted(maps.Keys(folders)), removed)
}

// addDifference takes the verdicts on the written files first, and then those on their dependants.
func (d *draft) addDifference(difference analysis.Difference, edits *batch) {
	var findings []finding
	for _, introduced := range difference.Items {
		findings = append(findings, finding{Diagnostic: introduced, cause: edits})
	}
	d.addFindings(findings, map[string]int{})
	for i, checked := range difference.Verdicts {
		if checked.Status == model.Pending {
			d.addPending(checked.File)
		} else {
			d.addVerdict(checked, i < len(edits.written))
		}
	}
	d.Resolved = difference.Resolved
}
