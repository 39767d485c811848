package feedback

import (
	"maps"
	"slices"

	"codeintel/core/analysis"
)

// baseline is the project as it was when the turn began, as the edits that lead from there.
// Findings are compared with it, and not with the last edit, since one edit can hide an old
// error that the next brings back.
type baseline struct {
	changes map[string]analysis.Change
	// judged are the changed files that have no earlier text, and whose first checks are done.
	judged map[string]bool
	// latest is the newest edits, until their checks are done.
	latest *batch
	// slow: its findings take a server of their own, so they are best asked for all at once.
	slow bool
	// expired: the turn is over, and only unfinished checks still need this.
	expired bool
}

func (b *baseline) add(edits *batch) {
	if b.changes == nil {
		b.changes, b.judged = map[string]analysis.Change{}, map[string]bool{}
	}
	for _, edit := range edits.changes {
		first, known := b.changes[edit.Path]
		if known && (!first.Blind || !b.judged[edit.Path]) {
			edit.Before, edit.Blind = first.Before, first.Blind
		}
		b.changes[edit.Path] = edit
		delete(b.judged, edit.Path)
		if !edit.Blind && edit.Before.Equal(edit.After) {
			delete(b.changes, edit.Path)
		}
	}
	b.latest = edits
}

func (b *baseline) list() analysis.Changes { return slices.Collect(maps.Values(b.changes)) }

// to lists the changes that lead from the start of the turn to the files of some edits.
func (b *baseline) to(edits *batch) (changes analysis.Changes) {
	for _, edit := range edits.changes {
		if change, differs := b.changes[edit.Path]; differs {
			changes = append(changes, change)
		}
	}
	return changes
}

// toUndo is what a server must take back to find the earlier findings. A new file that has been
// judged may stay: nothing used it before, and removing a file takes a server of its own.
func (b *baseline) toUndo() analysis.Changes {
	all := b.list()
	return slices.DeleteFunc(slices.Clone(all), func(edit analysis.Change) bool {
		return b.judged[edit.Path] && (edit.Blind || all.EarlierPath(edit.Path) == "")
	})
}

// hasNoPast holds for a new file, and for one whose earlier text is unknown, which is a gap already.
func (b *baseline) hasNoPast(path string) bool {
	edit, edited := b.changes[path]
	if !edited || edit.Before != nil {
		return false
	}
	return edit.Blind || b.list().EarlierPath(path) == ""
}

// spareUndone drops the checks that have nothing to tell once the edits have cancelled out:
// no finding can be new, so only a file with findings to take back needs one.
func (m *machine) spareUndone() {
	if len(m.baseline.changes) > 0 {
		return
	}
	for _, t := range m.queue {
		known := m.records[t.path]
		switch {
		case t.edited || m.outbox.verdicts[t.path].needsRenewal():
			continue
		case known.isAsItBegan():
		case len(known.findings().Diagnostics) > 0:
			continue
		default:
			delete(m.records, t.path) // the edits may have hidden an old finding
		}
		delete(m.tasks, t.path)
		delete(m.outbox.verdicts, t.path)
	}
	m.reorder(nil)
}

// restBaseline notes that all checks are done. If the turn is over too, the present becomes the baseline.
func (m *machine) restBaseline() {
	if m.baseline.expired && !m.isJudging() {
		m.baseline = baseline{}
		for _, known := range m.records {
			known.origin = newOrigin(known.old())
		}
		return
	}
	if m.state() != resting || len(m.failed) > 0 {
		return
	}
	m.baseline.latest, m.baseline.slow = nil, false
	for path, edit := range m.baseline.changes {
		if edit.Before == nil {
			m.baseline.judged[path] = true
		}
	}
}

// isJudging reports whether an edit is still to be judged. Other checks only renew what is known.
func (m *machine) isJudging() bool {
	for _, t := range m.tasks {
		if t.cause != nil {
			return true
		}
	}
	return m.searching() || m.running.oversight != 0 || len(m.failed) > 0
}
