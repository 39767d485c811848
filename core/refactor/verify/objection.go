package verify

import (
	"fmt"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/secret"
	"codeintel/lang"
)

// objection says why the edit applies only once its risks are accepted, or is empty. The
// rule is the same for every kind of edit. Its risks are in order, and its gaps not yet thinned out.
func (r *run) objection() string {
	if r.breaks() {
		return "this proposal breaks the program (" + r.Risks[0].describe() + ")"
	}
	if i := slices.IndexFunc(r.Risks, func(risk Risk) bool { return risk.leftBehind }); i >= 0 {
		return "this proposal leaves an import or a use that it cannot update (" + r.Risks[i].describe() + ")"
	}
	gaps := slices.Concat(r.EditGaps, r.Gaps)
	if i := slices.IndexFunc(gaps, r.mayHideUse); i >= 0 {
		return "this proposal may leave imports or uses behind (" + gaps[i].Reason + ")"
	}
	if r.interruption != "" {
		return "the checks of this proposal did not finish (" + r.interruption + ")"
	}
	return ""
}

// describe is for a refusal, whose text is not known to quote a line, and so is not scrubbed as one.
func (risk Risk) describe() string {
	why := risk.Why
	if kind := secret.KindOfLine(risk.Path, risk.Text); kind != secret.None {
		why = kind.Remarks(risk.Text)(why)
	}
	return risk.Place() + ": " + why
}

// mayHideUse reports whether a gap is about source that was not read, or imports that were not updated.
func (r *run) mayHideUse(gap model.Gap) bool {
	switch gap.Kind {
	case model.GapUnreadable:
		return len(gap.Files) != 1 || !r.holdsNoCode[gap.Files[0]]
	case model.GapUnresolved:
		return r.movesFiles()
	case model.GapEdit, model.GapUnread, model.GapRefused, model.GapMore: // the last may stand for any of them
		return true
	}
	return false
}

// isBeyondReach reports whether a place that keeps the old name is an import, or lies in source
// that the server of the file at home does not read.
func isBeyondReach(home string, use names.Use) bool {
	homeFile := lang.NewFile(home, nil)
	holdsCode := homeFile.Language != "" && use.File.HoldsCode(homeFile.Language, homeFile.Traits())
	unreadable := use.File.Lossy && project.ClassOf(use.File.Path) == project.Source
	return use.ImportPath || unreadable || holdsCode && !use.File.IsParsed()
}

// Beyond names the first risk or gap that an earlier outcome did not have, or is empty. Lines may
// have moved between the two, so a risk goes by its text. What is in the ignored files does not count.
func (o Outcome) Beyond(earlier Outcome, ignored []string) string {
	known := map[string]int{}
	for _, risk := range earlier.Risks {
		known[risk.identity()]++
	}
	for _, risk := range o.Risks {
		known[risk.identity()]--
		if known[risk.identity()] < 0 && !slices.Contains(ignored, risk.Path) {
			return risk.describe()
		}
	}
	for _, gap := range o.Gaps {
		if !isAmong(gap, earlier.Gaps) {
			return gap.Reason
		}
	}
	if earlier.Objection == "" {
		return o.Objection
	}
	return ""
}

func (risk Risk) identity() string {
	const kept = 1000 // a minified file has all its risks on one line
	identity := fmt.Sprintf("%s %q %d %.*q", risk.Kind, risk.Path, len(risk.Text), kept, risk.Text)
	if risk.Kind == NewError || risk.Kind == NewWarning {
		identity += risk.Why // other reasons may quote line numbers
	}
	return identity
}

func isAmong(gap model.Gap, others model.Gaps) bool {
	var files []string
	for _, other := range others {
		if other.Kind != gap.Kind {
			continue
		}
		if other.Reason == gap.Reason && len(gap.Files) == 0 {
			return true
		}
		files = append(files, other.Files...)
	}
	isNew := func(name string) bool { return !slices.Contains(files, name) }
	return len(gap.Files) > 0 && !slices.ContainsFunc(gap.Files, isNew)
}
