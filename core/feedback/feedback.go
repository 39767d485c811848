package feedback

import "codeintel/internal/model"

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
	// AtStake counts the places in pending files that spell a name which has changed.
	AtStake Stake `json:"at_stake,omitzero"`
	// Reports are the verdicts on the edited files, and on any other that got no current one.
	Reports []model.Report `json:"reports"`
	Notes   []string       `json:"notes,omitempty" cut:"500"`
	// Resume: the agent should go on and fix these errors.
	Resume bool `json:"resume"`

	completing bool
	listing    string       // the cause whose findings were asked for
	direct     map[int]bool // the indexes of Introduced that lie in edited files
}

// Stake is how much an edit is likely to have broken.
type Stake struct {
	Uses  int `json:"uses"`
	Files int `json:"files"`
	// Misfits are calls there that no longer fit their function, as read from the code. The checker's own
	// findings follow in a later delivery. MisfitCount counts those left out too.
	Misfits     []model.Diagnostic `json:"misfits,omitempty"`
	MisfitCount int                `json:"misfit_count,omitempty"`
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

// None is the reply of a call that delivers nothing, and so concludes nothing.
func None() Feedback {
	return Feedback{
		Status: model.Current, Conclusion: model.Conclusion{Gaps: model.Gaps{}},
		Introduced: []model.Diagnostic{}, Checked: []string{}, Pending: []string{}, Reports: []model.Report{},
	}
}

// Off is the feedback when automatic diagnostics are switched off. Its text is empty.
func Off() Feedback {
	d := newDraft(0)
	d.Reason = "config automatic_diagnostics is false; ask for diagnostics"
	d.weaken(model.Unavailable)
	return d.conclude()
}

// Failed is the feedback when nothing could be checked.
func Failed(err error) Feedback {
	d := newDraft(0)
	reason := "nothing was checked: " + model.AsProblem(err).Reason
	d.weaken(model.Unavailable, model.Gap{Kind: model.GapUnchecked, Reason: reason})
	return d.conclude()
}
