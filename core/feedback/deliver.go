package feedback

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// What one delivery lists at most, unless the request says otherwise.
const listLimit, reportLimit, reportFindings, noteLimit, examples = 100, 20, 20, 10, 3

// Feedback is what edits have caused. Its paths are root-relative.
type Feedback struct {
	// Status is the weakest of the verdicts on the files known to be affected.
	Status model.Status `json:"status"`
	Reason string       `json:"reason,omitempty"`
	model.Conclusion
	// Introduced lists the new findings, worst first; Errors and Warnings count those left out too.
	Introduced []model.Diagnostic `json:"introduced"`
	Errors     int                `json:"errors"`
	Warnings   int                `json:"warnings"`
	Omitted    int                `json:"omitted,omitempty"`
	// Causes groups the new findings that lie outside the edited files.
	Causes []Cause `json:"causes,omitempty"`
	// Resolved counts the errors that are gone, where the earlier ones were known.
	Resolved     int      `json:"resolved"`
	Checked      []string `json:"checked"`
	CheckedCount int      `json:"checked_count"`
	Deleted      []string `json:"deleted,omitempty"`
	// Skipped are saved paths that no server handles.
	Skipped      []string `json:"skipped,omitempty"`
	Pending      []string `json:"pending"`
	PendingCount int      `json:"pending_count"`
	// Reports are the verdicts on the edited files, and on any other that got no current one.
	Reports []model.Report `json:"reports"`
	Notes   []string       `json:"notes,omitempty" cut:"500"`
	// Resume: the agent should go on and fix these errors.
	Resume bool `json:"resume"`

	completing bool
	direct     map[int]bool // the indexes of Introduced that lie in edited files
}

// Cause is a set of findings that one change brought about.
type Cause struct {
	// Name is the declaration that changed, if it shows in the findings.
	Name  string `json:"name,omitempty" cut:"200"`
	Code  string `json:"code,omitempty"`
	Count int    `json:"count"`
	Files int    `json:"files"`
	// Examples is empty if the cause was told of earlier in the turn.
	Examples []model.Diagnostic `json:"examples"`
}

// outbox is what has happened since the last delivery.
type outbox struct {
	files    map[string]*task
	deleted  []string
	skipped  []string
	resolved int
	notes    []string
	gaps     model.Gaps
}

func (o *outbox) checked(work *task) {
	if o.files == nil {
		o.files = map[string]*task{}
	}
	if earlier := o.files[work.path]; earlier != nil && earlier.edited {
		work.edited = true
	}
	o.files[work.path] = work
}

func (o *outbox) removed(path string) {
	delete(o.files, path)
	o.deleted = append(o.deleted, path)
}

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

func (o *outbox) gap(gap model.Gap) { o.gaps.Add(gap) }

// None is the feedback when there is nothing to tell.
func None() Feedback {
	return Feedback{Status: model.Current, Conclusion: model.Conclusion{Gaps: model.Gaps{}}, Introduced: []model.Diagnostic{}, Checked: []string{}, Pending: []string{}, Reports: []model.Report{}}
}

// Off is the feedback when automatic diagnostics are switched off. Its text is empty.
func Off() Feedback {
	f := None()
	f.Status, f.Reason = model.Unavailable, "config automatic_diagnostics is false; ask for diagnostics"
	return f
}

// Failed is the feedback when nothing could be checked.
func Failed(err error) Feedback {
	f := None()
	f.Status, f.Gaps = model.Unavailable, model.Gaps{{Kind: model.GapUnchecked, Reason: "nothing was checked: " + model.AsProblem(err).Reason}}
	return f
}

func (t *Tracker) deliverLocked(request Request) Feedback {
	limit := cmp.Or(request.Limit, listLimit)
	f := None()
	found, blocking := t.gatherLocked(request.Completing)
	f.list(t, found, limit, request.Completing)
	if f.completing = request.Completing; f.completing && blocking && t.turn.resumedAt != t.turn.generation {
		f.Resume, t.turn.resumedAt = true, t.turn.generation
	}

	box := t.outbox
	t.outbox = outbox{}
	works := slices.SortedFunc(maps.Values(box.files), func(a, b *task) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.path, b.path)) })
	for _, work := range works {
		if t.tasks[work.path] != nil || t.planning > 0 && work.overtaken {
			t.outbox.checked(work) // until it is replaced, or known to stand
		} else {
			f.addVerdict(work, &box, limit)
		}
	}
	for _, path := range box.deleted[:min(len(box.deleted), limit)] {
		f.Deleted = append(f.Deleted, t.workspace.Root.Rel(path))
	}
	f.Resolved, f.Skipped, f.Notes, f.Gaps = box.resolved, box.skipped, box.notes, box.gaps

	pending := t.pendingLocked()
	f.PendingCount, f.Pending = len(pending), append(f.Pending, pending[:min(len(pending), limit)]...)
	if t.planning > 0 {
		f.Gaps = append(f.Gaps, model.Gap{Kind: model.GapDependants, Reason: "the files that depend on the edit are still being found"})
	}
	if !t.idleLocked() {
		f.Status = model.Weakest(f.Status, model.Pending)
	}
	if len(t.failed) > 0 && t.idleLocked() || slices.ContainsFunc(f.Gaps, func(g model.Gap) bool { return g.Kind == model.GapRefused || g.Kind == model.GapUnfollowed }) {
		f.Status = model.Unavailable
	}
	f.Conclusion = model.Conclude(f.Status, f.Gaps)
	for _, work := range t.tasks {
		if work.edited && work.after.Errors > 0 && len(f.Notes) < noteLimit {
			f.Notes = append(f.Notes, fmt.Sprintf("%s has errors (%d); which of them are new is still being worked out", work.after.File, work.after.Errors))
		}
	}
	return f
}

func (f *Feedback) addVerdict(work *task, box *outbox, limit int) {
	report := work.after.Report
	switch {
	case report.Status == model.Current:
		if f.CheckedCount++; len(f.Checked) < limit {
			f.Checked = append(f.Checked, report.File)
		}
	case !work.edited && (report.Code == servers.NotChecked || report.Code == model.NotFound):
		return
	default:
		f.Status = model.Weakest(f.Status, report.Status)
	}
	if !work.edited && report.Status == model.Current {
		return
	}
	if len(f.Reports) >= reportLimit {
		if report.Status != model.Current {
			box.gap(model.Gap{Kind: model.GapUnchecked, Reason: "more files have no verdict: " + report.Reason})
		}
		return
	}
	report.Omitted = max(len(report.Diagnostics)-reportFindings, 0)
	report.Diagnostics, report.Old = report.Diagnostics[:len(report.Diagnostics)-report.Omitted], report.Old[:min(len(report.Old), reportFindings)]
	f.Reports = append(f.Reports, report)
}

// list fills in the findings, and groups by cause those outside the edited files.
func (f *Feedback) list(t *Tracker, found []finding, limit int, completing bool) {
	f.direct = map[int]bool{}
	causes, files := map[string]*Cause{}, map[[2]string]bool{}
	var order []string
	var all []model.Diagnostic
	for i, one := range found {
		all = append(all, one.Diagnostic)
		if slices.ContainsFunc(one.cause.edits, func(e Edit) bool { return e.Path == one.Path }) {
			f.direct[i] = true
			continue
		}
		name := one.changedName()
		key := one.Code + "\x00" + cmp.Or(name, analysis.Wording(one.Message))
		if causes[key] == nil {
			causes[key], order = &Cause{Name: name, Code: one.Code, Examples: []model.Diagnostic{}}, append(order, key)
		}
		cause := causes[key]
		if cause.Count++; !files[[2]string{key, one.Path}] {
			files[[2]string{key, one.Path}] = true
			cause.Files++
		}
		if len(cause.Examples) < examples && (completing || !t.turn.told[key]) {
			cause.Examples = append(cause.Examples, one.Diagnostic)
		}
	}
	if t.turn.told == nil {
		t.turn.told = map[string]bool{}
	}
	for _, key := range order[:min(len(order), reportLimit)] {
		f.Causes, t.turn.told[key] = append(f.Causes, *causes[key]), true
	}
	f.Errors, f.Warnings = model.Count(all)
	f.Introduced, f.Omitted = append(f.Introduced, all[:min(len(all), limit)]...), max(len(all)-limit, 0)
}

// changedName is the changed declaration that a finding's line or message names, or "".
func (f finding) changedName() string {
	for _, where := range []string{f.Text, f.Message} {
		for _, name := range f.cause.names {
			if text.IndexWord(where, name) >= 0 {
				return name
			}
		}
	}
	return ""
}
