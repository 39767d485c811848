package feedback

import (
	"cmp"
	"maps"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
)

// urgentLimit is how many edited files go ahead of all other work.
const urgentLimit = 20

// beginLocked starts the checks of a batch, and of files that were saved unchanged.
func (t *Tracker) beginLocked(b *batch, unchanged []string) {
	defer t.announceLocked()
	var edited []string
	for _, edit := range b.edits {
		if _, known := t.epoch[edit.Path]; !known {
			t.epoch[edit.Path] = edit
		}
		if edit.After != nil {
			edited = append(edited, edit.Path)
			continue
		}
		if known := t.records[edit.Path]; known != nil {
			errors, _ := model.Count(known.diagnostics())
			t.outbox.resolved += errors
		}
		delete(t.records, edit.Path)
		delete(t.tasks, edit.Path)
		delete(t.failed, edit.Path)
		t.outbox.removed(edit.Path)
	}
	for i, path := range append(edited, unchanged...) {
		if earlier := t.tasks[path]; i >= len(edited) && earlier != nil {
			continue
		}
		work := &task{path: path, edited: true}
		if i < len(edited) {
			work.cause = b
		}
		if t.tasks[path] = work; i < urgentLimit {
			t.workers.Go(func() { t.check(work, servers.Urgent) })
		} else {
			t.queue = append(t.queue, work)
		}
	}
	if len(b.edits) > 0 {
		for _, work := range t.outbox.files {
			work.overtaken = true
		}
		t.latest = b
		t.retryLocked()
		t.turn.generation++
		t.planning++
		w := t.workspace
		t.workers.Go(func() { t.spread(w, b) })
	}
	t.drainLocked()
}

// retryLocked queues the files whose checks failed, so that their errors are not lost.
func (t *Tracker) retryLocked() {
	for _, path := range slices.Sorted(maps.Keys(t.failed)) {
		if old := t.failed[path]; t.tasks[path] == nil {
			t.tasks[path] = &task{path: path, cause: old.cause, edited: old.edited}
			t.queue = append(t.queue, t.tasks[path])
		}
	}
	t.drainLocked()
}

// restartLocked puts every unfinished task back in the queue, in its order, edited files first.
func (t *Tracker) restartLocked() {
	waiting := map[*task]bool{}
	for _, work := range t.queue {
		waiting[work] = true
	}
	var front []*task
	for _, path := range slices.Sorted(maps.Keys(t.tasks)) {
		if old := t.tasks[path]; !waiting[old] {
			t.tasks[path] = &task{path: path, cause: old.cause, edited: old.edited}
			front = append(front, t.tasks[path])
		}
	}
	t.queue, t.comparing = append(front, t.queue...), nil
}

// spread queues what a batch may have broken or fixed elsewhere.
func (t *Tracker) spread(w *session.Workspace, b *batch) {
	reach := t.plan(t.life, w, b.edits)
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.announceLocked()
	t.planning--
	b.names = reach.Names
	for _, gap := range reach.Gaps {
		t.outbox.gap(gap)
	}
	if !reach.Contained {
		isEdited := func(path string) bool {
			return slices.ContainsFunc(b.edits, func(e Edit) bool { return e.Path == path })
		}
		t.enqueueLocked(slices.DeleteFunc(t.owingLocked(), isEdited), nil)
		t.enqueueLocked(slices.DeleteFunc(reach.Items, isEdited), b)
	}
}

// enqueueLocked puts files ahead of the dependants of earlier edits.
func (t *Tracker) enqueueLocked(paths []string, cause *batch) {
	var added []*task
	for _, path := range paths {
		work := &task{path: path, cause: cause}
		if earlier := t.tasks[path]; earlier != nil {
			work.cause, work.edited = cmp.Or(cause, earlier.cause), earlier.edited
		}
		t.tasks[path], added = work, append(added, work)
	}
	t.queue = slices.DeleteFunc(append(added, t.queue...), func(work *task) bool { return t.tasks[work.path] != work })
	slices.SortStableFunc(t.queue, func(a, b *task) int { return rank(a) - rank(b) })
	t.drainLocked()
}

func rank(work *task) int {
	if work.edited {
		return 0
	}
	return 1
}

// drainLocked checks the queue one file at a time, so that a verdict waits for at most one.
func (t *Tracker) drainLocked() {
	if t.draining || len(t.queue) == 0 {
		return
	}
	t.draining = true
	t.workers.Go(func() {
		for work := t.next(); work != nil; work = t.next() {
			t.check(work, servers.Background)
		}
	})
}

func (t *Tracker) next() *task {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.queue) > 0 && !t.paused && t.life.Err() == nil {
		work := t.queue[0]
		if t.queue = t.queue[1:]; t.tasks[work.path] == work {
			return work
		}
	}
	t.draining = false
	t.recallLocked()
	return nil
}

func (t *Tracker) check(work *task, lane servers.Lane) {
	t.mu.Lock()
	w := t.workspace
	t.mu.Unlock()
	after := w.Servers.Check(t.life, work.path, lane)
	_, err := w.View.Sync(t.life)

	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.announceLocked()
	if t.tasks[work.path] != work {
		return
	}
	// Whose the newer changes are is for the next call to find out.
	if t.paused = t.paused || err == nil && w.Servers.SourcesChanged(t.cursor) || w.Life().Err() != nil; t.paused {
		return
	}
	if work.after = after; work.cause == nil && len(t.epoch) > 0 {
		work.cause = t.latest // an edit whose reach is not known yet may have broken it
	}
	known := t.records[work.path]
	edit, isEdited := t.epoch[work.path]
	switch {
	case len(after.Diagnostics) == 0, work.cause == nil, known != nil && known.basis == after.Stamp:
		t.settleLocked(work, nil)
	case edit.Blind:
		t.outbox.note(after.File + " has no earlier text to compare with, so all its findings are given")
		t.settleLocked(work, &record{})
	case isEdited && edit.Before == nil && t.changesLocked().EarlierPath(work.path) == "":
		t.settleLocked(work, &record{})
	default:
		t.comparing = append(t.comparing, work)
		t.recallLocked()
	}
}

// settleLocked records a file's verdict. Its findings are compared with past, if
// that is given, and else with the record.
func (t *Tracker) settleLocked(work *task, past *record) {
	after := work.after
	delete(t.tasks, work.path)
	known := cmp.Or(t.records[work.path], &record{})
	if work.edited || work.cause != nil || t.outbox.files[work.path] != nil {
		t.outbox.checked(work)
	}
	if delete(t.failed, work.path); after.Diagnostics == nil {
		if work.cause != nil && after.Code != servers.NotChecked && after.Code != model.NotFound {
			t.failed[work.path] = work
		}
		known.basis, known.unconfirmed = "", true
		return
	}

	now := &record{text: after.Text, basis: after.Stamp}
	if after.Status != model.Current {
		now.basis = ""
	}
	continued := analysis.Match(analysis.Findings{Text: known.text, Diagnostics: known.diagnostics()}, analysis.Findings{Text: after.Text, Diagnostics: after.Diagnostics}, false)
	earlier := continued
	if past != nil {
		earlier = analysis.Match(analysis.Findings{Text: past.text, Diagnostics: past.diagnostics()}, analysis.Findings{Text: after.Text, Diagnostics: after.Diagnostics}, false)
	}
	fixed, _ := model.Count(cmp.Or(past, known).diagnostics())
	for i, d := range after.Diagnostics {
		f := finding{Diagnostic: d}
		switch {
		case continued[i] >= 0:
			f = known.findings[continued[i]]
			f.Diagnostic = d
		case earlier[i] < 0 && work.cause != nil:
			f.cause, f.untold, f.doubtful = work.cause, true, past != nil && past.unknown && !work.edited
		}
		if earlier[i] >= 0 && d.Severity == model.Error {
			fixed--
		}
		now.findings = append(now.findings, f)
	}
	if after.Status == model.Current && (work.cause != nil || past != nil) {
		t.outbox.resolved += fixed
	}
	if len(now.findings) == 0 {
		now.text = nil // nothing will be compared with it
	}
	t.records[work.path] = now
}

func (r *record) diagnostics() []model.Diagnostic {
	found := make([]model.Diagnostic, len(r.findings))
	for i, f := range r.findings {
		found[i] = f.Diagnostic
	}
	return found
}
