package feedback

import (
	"slices"

	"codeintel/core/analysis"
	"codeintel/internal/model"
)

// origin is a file's findings from before the turn.
type origin struct {
	analysis.Findings
	// credited counts its errors that have been told as fixed.
	credited int
}

func newOrigin(found analysis.Findings) *origin {
	if len(found.Diagnostics) == 0 {
		found.Text = nil // without findings, nothing will be compared with it
	}
	return &origin{Findings: found}
}

// compare makes a verdict the file's record, and marks the findings that are new. Those that
// continue one of the record stay what they were. Any other is new unless the turn began with it.
func (m *machine) compare(t *task, earlier *analysis.Earlier) {
	known, later := m.records[t.path], findingsOf(t.later)
	from, isKnown := m.originOf(t, earlier)
	maybeOld := earlier != nil && len(earlier.Gaps) > 0 && !t.edited

	now := &record{list: make([]finding, len(later.Diagnostics))}
	inRecord := analysis.Match(known.findings(), later, false)
	// Unfollowed changes may have fixed an old finding, and these edits have brought it back.
	if earlier != nil && isKnown && !known.isExactFor(t.later) && !m.baseline.expired {
		for i, continued := range inRecord {
			if continued >= 0 && known.list[continued].cause == nil {
				inRecord[i] = -1
			}
		}
	}
	stillOld, unexplained := analysis.Findings{Text: later.Text}, analysis.Findings{Text: later.Text}
	var places []int // of the unexplained ones in the list
	for i, d := range later.Diagnostics {
		if inRecord[i] < 0 {
			unexplained.Diagnostics = append(unexplained.Diagnostics, d)
			places = append(places, i)
		} else {
			now.list[i] = known.list[inRecord[i]]
		}
		now.list[i].Diagnostic = d
		if inRecord[i] >= 0 && now.list[i].cause == nil {
			stillOld.Diagnostics = append(stillOld.Diagnostics, d)
		}
	}
	hidden := without(from.Findings, analysis.Match(from.Findings, stillOld, false))
	returned := analysis.Match(hidden, unexplained, false)
	for i, place := range places {
		if returned[i] < 0 && t.cause != nil {
			f := &now.list[place]
			f.cause, f.untold, f.maybeOld = t.cause, true, maybeOld
		}
	}

	if len(now.list) > 0 {
		now.text = later.Text
	}
	m.records[t.path] = now
	if t.later.Status != model.Current {
		return
	}
	now.stamp = t.later.Stamp
	switch {
	case t.cause == nil && len(m.baseline.changes) == 0:
		now.origin = newOrigin(now.old())
	case isKnown:
		now.origin = from
	}
	if t.cause != nil {
		m.outbox.resolved += known.countOwnFixes(inRecord) + from.credit(without(hidden, returned), now)
	}
}

// originOf gives the findings that a file began the turn with. If they are not known, its old ones stand in.
func (m *machine) originOf(t *task, earlier *analysis.Earlier) (from *origin, isKnown bool) {
	known := m.records[t.path]
	switch {
	case earlier != nil:
		m.addGaps(earlier.Gaps)
		return newOrigin(earlier.Findings), len(earlier.Gaps) == 0
	case known.isExactFor(t.later) && known.origin != nil:
		return known.origin, true
	}
	return newOrigin(known.old()), false
}

// without leaves out the findings that a Match has paired.
func without(found analysis.Findings, paired []int) analysis.Findings {
	isPaired := make([]bool, len(found.Diagnostics))
	for _, i := range paired {
		if i >= 0 {
			isPaired[i] = true
		}
	}
	rest := analysis.Findings{Text: found.Text}
	for i, d := range found.Diagnostics {
		if !isPaired[i] {
			rest.Diagnostics = append(rest.Diagnostics, d)
		}
	}
	return rest
}

// countOwnFixes counts the turn's own errors that a later verdict does not continue.
func (r *record) countOwnFixes(continued []int) (fixed int) {
	if r == nil {
		return 0
	}
	for i, f := range r.list {
		if f.cause != nil && f.Severity == model.Error && !slices.Contains(continued, i) {
			fixed++
		}
	}
	return fixed
}

// credit counts the old errors that are gone and have not been told as fixed yet.
// While the file has a new error they may only be hidden by it, and none counts.
func (o *origin) credit(gone analysis.Findings, now *record) (fixed int) {
	errors, _ := model.Count(gone.Diagnostics)
	o.credited = min(o.credited, errors)
	isNewError := func(f finding) bool { return f.cause != nil && f.Severity == model.Error }
	if slices.ContainsFunc(now.list, isNewError) {
		return 0
	}
	fixed, o.credited = errors-o.credited, errors
	return fixed
}
