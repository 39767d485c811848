// Package verify tries an edit before anyone applies it. It writes nothing: servers
// see the edit only as overlays in the trial lane. A verdict is clean only if every
// check that the edit calls for ran to its end and found nothing.
package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"codeintel/core/analysis"
	"codeintel/core/refactor/names"
	"codeintel/core/servers"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Verdict sums up the checks of a proposal.
type Verdict string

// The verdicts.
const (
	Clean     Verdict = "clean"
	Review    Verdict = "review"
	Breaks    Verdict = "breaks"
	Unchecked Verdict = "unchecked"
)

// The checks.
const (
	checkDiagnostics = "diagnostics"
	checkMeaning     = "meaning"
	checkUnseen      = "unseen_uses"
)

// Site is the start of a name in a file.
type Site = servers.Place

// Subject is the name that a plan renames, or with no New name deletes.
type Subject struct {
	Site
	Old, New string
}

// Request is an edit to verify.
type Request struct {
	// Draft gains the edits that are certainly missing.
	Draft   *edits.Draft
	Subject *Subject
	// Contained: the edit cannot affect any file but those that it touches.
	Contained bool
	// Unfinished says what the edit is known to leave undone, or is "".
	Unfinished string
}

// Outcome is what the checks found.
type Outcome struct {
	Plan    edits.Plan
	Verdict Verdict
	// Risks are ordered worst first. Mentions are in prose, and never affect the verdict.
	Risks, Mentions []Risk
	// Added are the places whose edits the checks supplied.
	Added   []model.Location
	Checked []string
	// Notes are facts about the checks that do not weaken the verdict.
	Notes []string
	// Occurrences counts the old name in each file that was searched for it. It is nil
	// if other files cannot have the name.
	Occurrences map[string]int
	// Gaps say why the verdict cannot be clean. Interrupted: a check began but did not finish.
	Gaps        model.Gaps
	Interrupted bool
}

// run is the state of one verification.
type run struct {
	Request
	Outcome
	analyzer *analysis.Analyzer
	checkout string
	root     root.Root
	files    map[string]*names.File // as they are now; nil for one that is not text
}

// Verify checks an edit. It fails only if the edit itself is not valid; a check that
// fails or runs out of time becomes a gap.
func Verify(ctx context.Context, analyzer *analysis.Analyzer, checkout string, request Request) (Outcome, error) {
	r := &run{Request: request, analyzer: analyzer, checkout: checkout, root: analyzer.Root, files: map[string]*names.File{}}
	var err error
	if r.Plan, err = request.Draft.Plan(); err != nil {
		return Outcome{}, err
	}
	if r.Unfinished != "" {
		r.Gaps = append(r.Gaps, model.Gap{Kind: model.GapEdit, Reason: r.Unfinished})
	}
	var related []string
	exposed := r.Plan
	if r.Contained {
		exposed = nil
	}
	if r.Subject != nil {
		related, exposed = r.checkName(ctx)
	} else if r.movesFiles() {
		related, err = r.checkMove(ctx)
		r.record(checkUnseen, err)
	}
	r.record(checkDiagnostics, r.checkDiagnostics(ctx, related, exposed))
	r.conclude()
	return r.Outcome, nil
}

// record notes how a check ended.
func (r *run) record(check string, err error) {
	if err == nil {
		r.Checked = append(r.Checked, check)
		return
	}
	problem := model.AsProblem(err)
	switch problem.Code {
	case model.Unsupported:
	case model.Timeout:
		problem.Reason = "it ran out of time; ask again now that the server is warm, or raise verify_wait_ms"
		fallthrough
	default:
		r.Interrupted = true
	}
	r.Gaps = append(r.Gaps, model.Gap{Kind: model.GapKind(check), Reason: problem.Reason})
}

func (r *run) conclude() {
	slices.SortStableFunc(r.Risks, func(a, b Risk) int {
		return cmp.Or(cmp.Compare(a.Kind.rank(), b.Kind.rank()), a.Compare(b.Location))
	})
	slices.SortFunc(r.Added, model.Location.Compare)
	// One place is one risk, under its worst kind.
	seen := map[string]bool{}
	r.Risks = slices.DeleteFunc(r.Risks, func(risk Risk) bool {
		key := risk.Place()
		if risk.Kind == NewError {
			key += risk.Why
		}
		repeated := seen[key]
		seen[key], seen[risk.Place()] = true, true
		return repeated
	})
	for _, list := range [][]Risk{r.Risks, r.Mentions} {
		for i := range list {
			list[i].Path = r.root.Rel(list[i].Path)
		}
	}
	for i := range r.Risks {
		r.Risks[i].ID = i + 1
	}
	for i := range r.Mentions {
		r.Mentions[i].ID = len(r.Risks) + i + 1
	}
	switch {
	case len(r.Risks) > 0 && r.Risks[0].Kind.Breaks():
		r.Verdict = Breaks
	case !model.Conclude(model.Current, r.Gaps).Complete:
		r.Verdict = Unchecked
	case len(r.Risks) > 0:
		r.Verdict = Review
	default:
		r.Verdict = Clean
	}
}

func (r *run) movesFiles() bool {
	return slices.ContainsFunc(r.Plan, func(f edits.File) bool { return f.Path != f.NewPath })
}

// editAt is the planned edit that replaces the byte at a site.
func (r *run) editAt(site Site) (model.TextEdit, bool) {
	file, _ := r.Plan.Find(site.Path)
	for _, edit := range file.Edits {
		if edit.Start <= site.At && site.At < edit.End {
			return edit, true
		}
	}
	return model.TextEdit{}, false
}

func (r *run) touched(site Site) bool {
	_, found := r.editAt(site)
	return found
}

// place names a site for a reader.
func (r *run) place(site Site) string {
	content, err := r.analyzer.View.Text(site.Path)
	if err != nil {
		return r.root.Rel(site.Path)
	}
	return fmt.Sprintf("%s:%d", shorten(r.root, site.Path), content.Position(site.At).Line)
}
