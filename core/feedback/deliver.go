package feedback

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"codeintel/core/servers"
	"codeintel/internal/model"
)

// verdict is one that waits to be delivered.
type verdict struct {
	servers.Checked
	edited bool
	// overtaken: the agent has edited since, so it stands only if that edit does not reach the file.
	overtaken bool
}

// needsRenewal holds for a verdict that the agent is owed.
func (v *verdict) needsRenewal() bool { return v != nil && v.edited }

// outbox is what has happened since the last delivery.
type outbox struct {
	verdicts                map[string]*verdict
	deleted, skipped, notes []string
	resolved                int
	gaps                    model.Gaps
	// toldGaps are told again when the work is done, so that its last delivery does not pass for complete.
	toldGaps model.Gaps
	// declined are told once.
	declined model.Gaps
}

func newOutbox() outbox { return outbox{verdicts: map[string]*verdict{}} }

func (o *outbox) skip(files []string) { o.skipped = first(append(o.skipped, files...), listLimit) }

func (o *outbox) note(notes ...string) {
	for _, note := range notes {
		if len(o.notes) >= noteLimit {
			note = "further notes are not listed"
		}
		if !slices.Contains(o.notes, note) {
			o.notes = append(o.notes, note)
		}
	}
}

// turn is the agent's work since it was last given a task.
type turn struct {
	// mayResume: the agent has edited since it was last sent back.
	mayResume bool
	// toldCauses counts the examples that it has been given of each cause.
	toldCauses map[string]int
	// What was not checked, which completion says again.
	gaps      model.Gaps
	checksOff map[string][]string // the reasons, by path
}

func newTurn() turn { return turn{toldCauses: map[string]int{}, checksOff: map[string][]string{}} }

func (m *machine) addGaps(gaps model.Gaps) {
	m.outbox.gaps.Add(gaps...)
	m.turn.gaps.Add(gaps...)
}

func (m *machine) endTurn() {
	mayResume := m.turn.mayResume // for findings that are still untold
	m.turn = newTurn()
	m.turn.mayResume = mayResume
	clear(m.failed)
	for _, known := range m.records {
		for i, f := range known.list {
			if !f.untold {
				known.list[i].cause = nil
			}
		}
	}
	m.overlooked = slices.DeleteFunc(m.overlooked, func(f finding) bool { return !f.untold })
	m.baseline.expired = true
	m.restBaseline()
}

// deliver tells all that is known and has not been told. It starts no job.
// A completion that does not send the agent back ends the turn.
func (m *machine) deliver(request Request, claims claims) Feedback {
	d := newDraft(request.Limit)
	d.completing, d.listing = request.Completing, request.Cause
	found, blocking := m.takeFindings(request, claims)
	d.addFindings(found, m.turn.toldCauses)
	m.emptyOutbox(d)
	m.addUnfinished(d)
	m.tellMisfits(d, claims)
	switch {
	case !request.Completing:
	case blocking && m.turn.mayResume:
		d.Resume = true
		m.turn.mayResume = false
	default:
		m.endTurn()
	}
	return d.conclude()
}

// isHeld reports whether what is known of a file may be about to change.
// While dependants are being found, that is so for any file not checked since the last edit.
func (m *machine) isHeld(path string) bool {
	v := m.outbox.verdicts[path]
	justChecked := v != nil && !v.overtaken
	return m.tasks[path] != nil || m.searching() && !justChecked
}

// takeFindings returns the findings to tell, and whether one of them should send the agent back.
func (m *machine) takeFindings(request Request, claims claims) (found []finding, blocking bool) {
	authors := map[*batch]author{}
	for f := range m.settledFindings {
		isError := f.Severity == model.Error
		isDue := f.untold || request.Completing && isError
		if f.cause == nil || !isDue && !f.isOf(request.Cause) {
			continue
		}
		f.untold = false
		if _, asked := authors[f.cause]; !asked {
			authors[f.cause] = f.cause.author(claims)
		}
		if authors[f.cause] != others {
			found = append(found, *f)
		}
		if isError && authors[f.cause] == self && !f.maybeOld {
			blocking = true
		}
	}
	slices.SortFunc(found, func(a, b finding) int { return a.CompareUrgency(b.Diagnostic) })
	return found, blocking
}

// settledFindings yields the findings that no work under way can alter.
func (m *machine) settledFindings(yield func(*finding) bool) {
	for path, known := range m.records {
		if known.unconfirmed || m.isHeld(path) {
			continue
		}
		for i := range known.list {
			if !yield(&known.list[i]) {
				return
			}
		}
	}
	if m.searching() || m.running.oversight != 0 {
		return
	}
	for i, f := range m.overlooked {
		isWithheld := m.tasks[f.Path] != nil || m.records[f.Path].reportsLine(f.Line)
		if !isWithheld && !yield(&m.overlooked[i]) {
			return
		}
	}
}

func (m *machine) emptyOutbox(d *draft) {
	box, kept := m.outbox, newOutbox()
	d.Resolved, d.Skipped, d.Notes = box.resolved, box.skipped, box.notes
	d.gaps.Add(box.gaps...)
	verdicts := slices.SortedFunc(maps.Values(box.verdicts), func(a, b *verdict) int {
		return cmp.Or(editedFirst(a.edited, b.edited), cmp.Compare(a.Path, b.Path))
	})
	for _, v := range verdicts {
		if m.isHeld(v.Path) {
			kept.verdicts[v.Path] = v
		} else {
			d.addVerdict(v.Checked, v.edited)
		}
	}
	for _, path := range box.deleted {
		d.addDeleted(m.root.Rel(path))
	}
	if m.state() == resting {
		d.gaps.Add(box.toldGaps...)
	} else {
		kept.toldGaps = box.toldGaps
		kept.toldGaps.Add(d.allGaps()...)
	}
	m.outbox = kept

	if len(box.declined) > 0 {
		d.weaken(model.Unavailable, box.declined...)
	}
	if d.completing {
		d.gaps.Add(m.turn.gaps...)
		for path, reasons := range m.turn.checksOff {
			d.addChecksOff(m.root.Rel(path), reasons)
		}
	}
}

// addUnfinished accounts for the work that is under way or has failed.
func (m *machine) addUnfinished(d *draft) {
	for _, t := range m.tasksWhere(func(*task) bool { return true }) {
		d.addPending(m.root.Rel(t.path))
		if t.uses > 0 {
			d.AtStake.Uses += t.uses
			d.AtStake.Files++
		}
		if t.edited && t.later.Errors > 0 && len(d.Notes) < noteLimit {
			const note = "%s has errors (%d); which of them are new is still being worked out"
			d.Notes = append(d.Notes, fmt.Sprintf(note, t.later.File, t.later.Errors))
			d.addUndated(t.later.Report)
		}
	}
	if m.running.oversight != 0 && len(m.tasks) == 0 && !m.searching() {
		const reason = "what the edit breaks that no checker reports is still being looked for"
		d.weaken(model.Pending, model.Gap{Kind: model.GapTime, Reason: reason})
	}
	if m.searching() {
		const reason = "the files that depend on the edit are still being found"
		d.weaken(model.Pending, model.Gap{Kind: model.GapDependants, Reason: reason})
	}
	if len(m.failed) > 0 && m.state() == resting {
		var files []string
		for _, path := range slices.Sorted(maps.Keys(m.failed)) {
			files = append(files, m.root.Rel(path))
		}
		// Not a gap, which would be told after every command for as long as a server is down.
		d.Reason = model.Some(files, namedFiles) + ": still no verdict; the next edit tries again"
		d.weaken(model.Unavailable)
	}
}
