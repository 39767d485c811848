package feedback

import (
	"context"
	"slices"
	"time"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// job is work that the machine wants done. To the machine it is only data.
type job interface {
	// run does the work, and returns the event that ends it. It may send others on the way.
	run(ctx context.Context, at position, send func(event)) event
	// failure is the event that ends it if it has panicked.
	failure(bug *model.Problem) event
}

// perform runs a job, and sees to it that the machine hears of its end.
func perform(ctx context.Context, j job, at position, send func(event)) {
	bug := safe.Do(func() error {
		send(j.run(ctx, at, send))
		return nil
	})
	if bug != nil {
		send(j.failure(model.AsProblem(bug)))
	}
}

// checkJob gets a file's verdict.
type checkJob struct {
	ticket ticket
	path   string
	lane   servers.Lane
}

func (j checkJob) run(ctx context.Context, at position, _ func(event)) event {
	began := time.Now()
	checked := at.Servers.Check(ctx, j.path, j.lane)
	return verdictArrived{ticket: j.ticket, verdict: checked, overtaken: at.isOvertaken(ctx), took: time.Since(began)}
}

func (j checkJob) failure(bug *model.Problem) event {
	report := model.Report{Path: j.path, Status: model.Unavailable, Code: bug.Code, Reason: bug.Reason}
	return verdictArrived{ticket: j.ticket, verdict: servers.Checked{Report: report}}
}

// searchJob finds the dependants of some edits.
type searchJob struct {
	ticket ticket
	edits  *batch
	// sinceTurn are the changes to the same files, from the start of the turn.
	sinceTurn analysis.Changes
}

func (j searchJob) run(ctx context.Context, at position, _ func(event)) event {
	found := dependantsFound{ticket: j.ticket, edits: j.edits}
	var scouting analysis.Scouting
	var scout safe.Group
	found.reach.Contained = at.Analysis.IsContained(ctx, j.edits.changes)
	if !found.reach.Contained {
		scout.Go(func() { scouting = at.Analysis.Scout(ctx, j.sinceTurn) })
		found.reach = at.Analysis.Dependants(ctx, j.edits.changes)
	}
	found.reach.Gaps.Add(j.edits.blindGenerated(at, found.reach)...)
	found.uses = at.Analysis.CountUses(found.reach)
	scout.Wait()
	if len(scouting.Callers) > 0 && !at.isOvertaken(ctx) {
		found.scouting = scouting
	}
	// One file stands for all, since this decides only the order of the work.
	if files := slices.Concat(found.reach.Items, j.edits.written); len(files) > 1 {
		found.slowBaseline = at.Servers.NeedsShadow(ctx, j.edits.changes.Before(), files[0])
	}
	return found
}

func (j searchJob) failure(bug *model.Problem) event {
	found := dependantsFound{edits: j.edits, broken: true}
	reason := "the files that depend on the edit were not found: " + bug.Reason
	found.reach.Gaps.Add(model.Gap{Kind: model.GapDependants, Reason: reason})
	return found
}

// oversightJob finds what the turn's changes have broken that no checker reports.
type oversightJob struct {
	ticket  ticket
	cause   *batch
	changes analysis.Changes
}

func (j oversightJob) run(ctx context.Context, at position, _ func(event)) event {
	found := at.Analysis.Overlooked(ctx, analysis.Comparison{Changes: j.changes})
	return oversightEnded{ticket: j.ticket, cause: j.cause, found: found}
}

func (j oversightJob) failure(bug *model.Problem) event {
	return oversightEnded{ticket: j.ticket, found: analysis.NotOverseen(bug)}
}

// baselineJob gets the findings that some files had before the changes.
type baselineJob struct {
	ticket  ticket
	paths   []string
	changes analysis.Changes
}

func (j baselineJob) run(ctx context.Context, at position, send func(event)) event {
	comparison := analysis.Comparison{Changes: j.changes, Applied: true}
	at.Analysis.Earlier(ctx, comparison, j.paths, func(path string, found analysis.Earlier) {
		send(baselineArrived{ticket: j.ticket, path: path, earlier: found, overtaken: at.isOvertaken(ctx)})
	})
	return baselineEnded{ticket: j.ticket, reason: "the server gave none"}
}

func (j baselineJob) failure(bug *model.Problem) event {
	return baselineEnded{ticket: j.ticket, reason: bug.Reason}
}
