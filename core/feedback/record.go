package feedback

import (
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// record is what is known of one file's findings.
type record struct {
	text *text.Text
	list []finding
	// stamp is that of the servers which found them. It is "" once the record is not exact:
	// the project has changed in some way that was not followed.
	stamp string
	// unconfirmed: a later check failed, so the findings may be out of date.
	unconfirmed bool
}

type finding struct {
	model.Diagnostic
	cause  *batch // nil for one that was there before, or is from an earlier turn
	untold bool
	// maybeOld: its baseline could not be had.
	maybeOld bool
}

// findings is empty for a nil record.
func (r *record) findings() analysis.Findings {
	if r == nil {
		return analysis.Findings{}
	}
	found := analysis.Findings{Text: r.text}
	for _, f := range r.list {
		found.Diagnostics = append(found.Diagnostics, f.Diagnostic)
	}
	return found
}

// isUnfixed reports whether the file has findings that this turn's edits caused.
func (r *record) isUnfixed() bool {
	return r != nil && slices.ContainsFunc(r.list, func(f finding) bool { return f.cause != nil })
}

// unfixed lists the files with findings that this turn's edits caused.
func (m *machine) unfixed() []string {
	var paths []string
	for path, known := range m.records {
		if known.isUnfixed() {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// settle ends a task with its verdict. The findings are compared with earlier, if that is
// given, and else with the file's record.
func (m *machine) settle(t *task, earlier *analysis.Earlier) {
	if t.later.Diagnostics == nil {
		m.fail(t)
	} else {
		m.compare(t, earlier)
	}
	delete(m.tasks, t.path)
	undelivered := m.outbox.verdicts[t.path]
	if !t.edited && t.cause == nil && undelivered == nil {
		return
	}
	edited := t.edited || undelivered != nil && undelivered.edited
	m.outbox.verdicts[t.path] = &verdict{Checked: t.later, edited: edited}
	if len(t.later.ChecksOff) > 0 {
		m.turn.checksOff[t.path] = t.later.ChecksOff
	} else {
		delete(m.turn.checksOff, t.path)
	}
}

// fail keeps a task that got no verdict for another try, if an edit is still to be judged by it.
func (m *machine) fail(t *task) {
	known := m.records[t.path]
	if known != nil {
		known.stamp, known.unconfirmed = "", true
	}
	if !isLeftOut(t.later) && (t.cause != nil || known.isUnfixed()) {
		m.failed[t.path] = t
	}
}

// isLeftOut holds for a file that is gone, or that the project's own settings leave out.
func isLeftOut(checked servers.Checked) bool {
	return checked.Code == servers.NotChecked || checked.Code == model.NotFound
}

// compare makes a verdict the file's record, and marks the findings that are new.
func (m *machine) compare(t *task, earlier *analysis.Earlier) {
	known := m.records[t.path]
	later := analysis.Findings{Text: t.later.Text, Diagnostics: t.later.Diagnostics}
	before := known.findings()
	inRecord := analysis.Match(before, later, false)
	inBaseline, maybeOld := inRecord, false
	if earlier != nil {
		before = earlier.Findings
		inBaseline = analysis.Match(before, later, false)
		maybeOld = len(earlier.Gaps) > 0 && !t.edited
		m.addGaps(earlier.Gaps)
	}

	now := &record{}
	fixed, _ := model.Count(before.Diagnostics)
	for i, d := range later.Diagnostics {
		f := finding{}
		switch {
		case inRecord[i] >= 0:
			f = known.list[inRecord[i]]
		case inBaseline[i] < 0 && t.cause != nil:
			f = finding{cause: t.cause, untold: true, maybeOld: maybeOld}
		}
		f.Diagnostic = d
		now.list = append(now.list, f)
		if inBaseline[i] >= 0 && d.Severity == model.Error {
			fixed--
		}
	}
	if len(now.list) > 0 {
		now.text = later.Text // without findings, nothing will be compared with it
	}
	if t.later.Status == model.Current {
		now.stamp = t.later.Stamp
		if t.cause != nil {
			m.outbox.resolved += fixed
		}
	}
	m.records[t.path] = now
}
