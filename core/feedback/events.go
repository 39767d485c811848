package feedback

import (
	"maps"
	"slices"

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
