package feedback

import (
	"maps"
	"slices"
	"time"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
)

// event is something that has happened. It returns the jobs that cannot wait in the queue.
type event interface{ applyTo(m *machine) []job }

// noticed is what a look at the project found since the last one.
type noticed struct {
	// own are this agent's edits, or nil.
	own *batch
	// resaved are source files that it saved without changing them.
	resaved []string
	// foreign are the edits of another context, of git, or from before the turn.
	foreign analysis.Changes
	// unfollowed: something else that can alter findings has changed, such as the settings.
	unfollowed bool
	// moved: a file that a server reads was written, even if it holds the same text again.
	moved bool

	skipped, notes []string
	gaps           model.Gaps
}

func (e noticed) applyTo(m *machine) []job {
	m.paused = false
	m.outbox.skip(e.skipped)
	m.outbox.note(e.notes...)
	m.addGaps(e.gaps)
	byOthers := len(e.foreign) > 0 || e.unfollowed
	if e.moved || byOthers || e.own != nil {
		m.restart()
	}
	for _, edit := range e.foreign {
		delete(m.baseline.changes, edit.Path)
		if edit.After == nil {
			m.forget(edit.Path)
		}
	}
	if byOthers {
		m.distrust()
	}
	var saved []*task
	if e.own != nil {
		saved = m.takeEdits(e.own)
	}
	for _, path := range e.resaved {
		saved = append(saved, m.require(path, nil))
	}
	jobs := m.startSaved(saved)
	if e.own != nil {
		m.running.searches[e.own] = true
		m.running.scouting = m.running.newTicket()
		jobs = append(jobs, searchJob{ticket: m.running.scouting, edits: e.own, sinceTurn: m.baseline.to(e.own)})
	} else if byOthers && len(m.overlooked) > 0 {
		jobs = append(jobs, m.startOversight(m.overlooked[0].cause))
	}
	return jobs
}

// takeEdits returns the tasks of the edited source files.
func (m *machine) takeEdits(edits *batch) []*task {
	m.baseline.add(edits)
	m.turn.mayResume = true
	for _, v := range m.outbox.verdicts {
		v.overtaken = true
	}
	for _, path := range edits.deleted {
		errors, _ := model.Count(m.records[path].findings().Diagnostics)
		m.outbox.resolved += errors
		m.outbox.deleted = append(m.outbox.deleted, path)
		m.forget(path)
	}
	m.retry()
	var tasks []*task
	for _, path := range edits.written {
		tasks = append(tasks, m.require(path, edits))
	}
	return tasks
}

// startSaved checks the first saved files at once, and queues the others.
func (m *machine) startSaved(tasks []*task) []job {
	if len(tasks) == 0 {
		return nil
	}
	var jobs []job
	for _, t := range tasks {
		t.edited = true
		if t.stage == queued && len(jobs) < urgentLimit {
			jobs = append(jobs, m.startCheck(t, servers.Urgent))
		}
	}
	m.reorder(tasks)
	return jobs
}

// distrust follows a change whose reach is not known. No record is exact any more, what the
// agent still has to fix may be fixed, and no undelivered verdict stands.
func (m *machine) distrust() {
	for _, known := range m.records {
		known.stamp, known.origin = "", nil
	}
	m.enqueue(slices.Concat(m.unfixed(), slices.Sorted(maps.Keys(m.outbox.verdicts))), nil)
}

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

// observed is a current verdict that another call asked for, on the disk of the last look.
// Keeping it spares the file's next edit a baseline.
type observed struct{ verdict servers.Checked }

func (e observed) applyTo(m *machine) []job {
	known := m.records[e.verdict.Path]
	isNews := known == nil || known.stamp != e.verdict.Stamp
	if isNews && m.state() == resting && len(m.failed) == 0 {
		m.settle(&task{path: e.verdict.Path, later: e.verdict}, nil)
		// A file with no record is one that the turn's edits have not reached.
		if now := m.records[e.verdict.Path]; known == nil && now != nil {
			now.origin = newOrigin(now.old())
		}
	}
	return nil
}

// declined is something that a caller asked for and that cannot be checked at all.
type declined struct{ gaps model.Gaps }

func (e declined) applyTo(m *machine) []job {
	m.outbox.declined.Add(e.gaps...)
	return nil
}

// completionAsked says that the agent wants to end its turn.
type completionAsked struct{}

func (completionAsked) applyTo(m *machine) []job {
	m.retry()
	return nil
}

// turnBegan says that the agent has a new task. What is wrong by now is not its to fix.
type turnBegan struct{}

func (turnBegan) applyTo(m *machine) []job {
	m.endTurn()
	return nil
}
