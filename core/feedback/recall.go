package feedback

import (
	"maps"
	"slices"

	"codeintel/core/analysis"
)

// recallLocked finds out what the waiting files' findings were before the edits.
// Where that takes a server of its own, it first lets the other checks end.
func (t *Tracker) recallLocked() {
	t.comparing = slices.DeleteFunc(t.comparing, func(work *task) bool { return t.tasks[work.path] != work })
	if t.recalling || len(t.comparing) == 0 || t.paused || t.life.Err() != nil {
		return
	}
	w, changes := t.workspace, t.changesLocked()
	reshaped := slices.ContainsFunc(changes, func(e Edit) bool { return !e.Blind && (e.Before == nil || e.After == nil) })
	if reshaped && t.draining {
		return
	}
	works := map[string]*task{}
	var paths []string
	for _, work := range t.comparing {
		works[work.path], paths = work, append(paths, work.path)
	}
	t.comparing, t.recalling = nil, true
	t.workers.Go(func() {
		comparison := analysis.Comparison{Changes: changes, Applied: true}
		w.Analysis.Earlier(t.life, comparison, paths, func(path string, found analysis.Earlier) { t.recalled(works[path], found) })
		t.mu.Lock()
		defer t.mu.Unlock()
		t.recalling = false
		t.recallLocked()
	})
}

func (t *Tracker) changesLocked() analysis.Changes { return slices.Collect(maps.Values(t.epoch)) }

// recalled settles a task with its earlier findings.
func (t *Tracker) recalled(work *task, found analysis.Earlier) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.announceLocked()
	if t.tasks[work.path] != work {
		return
	}
	t.outbox.gaps.Add(found.Gaps...)
	earlier := &record{text: found.Text, unknown: len(found.Gaps) > 0}
	for _, d := range found.Diagnostics {
		earlier.findings = append(earlier.findings, finding{Diagnostic: d})
	}
	t.settleLocked(work, earlier)
}
