package feedback

import (
	"slices"
	"time"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
)

// These events bring the results of jobs.

// dependantsFound ends a searchJob.
type dependantsFound struct {
	ticket ticket
	edits  *batch
	reach  analysis.Reach
	// scouting is empty if the disk has changed since the last look.
	scouting analysis.Scouting
	// uses counts, for the likely dependants, the places that spell a changed name.
	uses map[string]int
	// slowBaseline: the findings from before these edits take a server of their own.
	slowBaseline bool
	// broken: the search failed, so the edits may have reached any file.
	broken bool
}

func (e dependantsFound) applyTo(m *machine) []job {
	delete(m.running.searches, e.edits)
	e.edits.names = e.reach.Names
	m.baseline.slow = m.baseline.slow || e.slowBaseline
	m.addGaps(e.reach.Gaps)
	switch {
	case e.broken:
		m.distrust()
	case !e.reach.Contained:
		m.enqueue(slices.DeleteFunc(m.unfixed(), e.edits.changed), nil)
		m.enqueue(e.reach.Items, e.edits)
		for path, uses := range e.uses {
			m.tasks[path].uses = uses
		}
		if e.ticket == m.running.scouting {
			m.takeScouting(e.scouting)
		}
	}
	if e.reach.Contained && len(m.overlooked) == 0 && m.running.oversight == 0 {
		return nil
	}
	return []job{m.startOversight(e.edits)}
}

func (m *machine) startOversight(cause *batch) job {
	m.running.oversight = m.running.newTicket()
	return oversightJob{ticket: m.running.oversight, cause: cause, changes: m.baseline.list()}
}

// oversightEnded ends an oversightJob, with all that the turn's edits have broken unseen by a checker.
type oversightEnded struct {
	ticket ticket
	cause  *batch
	found  model.Found[model.Diagnostic]
}

func (e oversightEnded) applyTo(m *machine) []job {
	if e.ticket != m.running.oversight {
		return nil
	}
	m.running.oversight = 0
	m.addGaps(e.found.Gaps)
	var now []finding
	for _, d := range e.found.Items {
		f := finding{cause: e.cause, untold: true}
		isSame := func(known finding) bool { return known.Path == d.Path && known.Message == d.Message }
		if i := slices.IndexFunc(m.overlooked, isSame); i >= 0 {
			f = m.overlooked[i]
		}
		f.Diagnostic = d
		now = append(now, f)
	}
	m.overlooked = now
	return nil
}

// verdictArrived ends a checkJob.
type verdictArrived struct {
	ticket  ticket
	verdict servers.Checked
	// overtaken: the disk has changed since the last look.
	overtaken bool
	took      time.Duration
}

func (e verdictArrived) applyTo(m *machine) []job {
	if m.running.background == e.ticket {
		m.running.background = 0
		m.pace.add(e.took)
	}
	t := m.accept(e.verdict.Path, e.ticket, e.overtaken)
	if t == nil {
		return nil
	}
	t.later = e.verdict
	t.later.File = m.root.Rel(t.path)
	if t.cause == nil {
		t.cause = m.baseline.latest // an edit whose reach is not known yet may have broken it
	}
	known := m.records[t.path]
	switch {
	case t.cause == nil:
		m.settle(t, nil)
	case m.baseline.hasNoPast(t.path) && !known.isExactFor(t.later):
		m.settle(t, &analysis.Earlier{})
	case len(t.later.Diagnostics) == 0, known.explains(t.later):
		m.settle(t, nil)
	case len(m.baseline.changes) == 0: // the edits have cancelled out
		m.settle(t, &analysis.Earlier{Findings: findingsOf(t.later)})
	default:
		t.stage, t.ticket = waiting, 0
	}
	return nil
}

// accept returns the task that a result is for, or nil if the result is void.
func (m *machine) accept(path string, of ticket, overtaken bool) *task {
	t := m.tasks[path]
	if t == nil || t.ticket != of {
		return nil
	}
	if overtaken {
		m.paused = true
		m.restart()
		return nil
	}
	return t
}

// baselineArrived brings one file's findings from before the edits.
type baselineArrived struct {
	ticket    ticket
	path      string
	earlier   analysis.Earlier
	overtaken bool
}

func (e baselineArrived) applyTo(m *machine) []job {
	if t := m.accept(e.path, e.ticket, e.overtaken); t != nil {
		m.settle(t, &e.earlier)
	}
	return nil
}

// baselineEnded ends a baselineJob. The reason is for the files that it has left out.
type baselineEnded struct {
	ticket ticket
	reason string
}

func (e baselineEnded) applyTo(m *machine) []job {
	if m.running.baseline == e.ticket {
		m.running.baseline = 0
	}
	for _, t := range m.tasksWhere(func(t *task) bool { return t.ticket == e.ticket }) {
		why := "some findings may be old, since the earlier ones could not be had: " + e.reason
		gap := model.GapAt(model.GapEarlier, []string{t.later.File}, why)
		m.settle(t, &analysis.Earlier{Gaps: model.Gaps{gap}})
	}
	return nil
}
