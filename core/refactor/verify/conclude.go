package verify

import (
	"cmp"
	"slices"

	"codeintel/internal/model"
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

func (r *run) conclude() {
	r.takeOwnHazards()
	r.orderRisks()
	r.Objection = r.objection()
	slices.SortFunc(r.Added, model.Location.Compare)
	var gaps model.Gaps
	for _, gap := range slices.Concat(r.EditGaps, r.Gaps) {
		repeated := slices.ContainsFunc(gaps, func(other model.Gap) bool { return other.Reason == gap.Reason })
		if !repeated && !r.listedAsRisks(gap) {
			gaps = append(gaps, gap)
		}
	}
	r.Gaps = gaps
	switch {
	case r.breaks():
		r.Verdict = Breaks
	case !model.Conclude(model.Current, r.Gaps).Complete:
		r.Verdict = Unchecked
	case len(r.Risks) > 0:
		r.Verdict = Review
	default:
		r.Verdict = Clean
	}
}

func (r *run) breaks() bool {
	return slices.ContainsFunc(r.Risks, func(risk Risk) bool { return risk.Kind.Breaks() })
}

// listedAsRisks reports whether a gap only names unread files whose very lines are among the risks.
func (r *run) listedAsRisks(gap model.Gap) bool {
	// A move's importer that cannot be read may have more imports than the search of its text finds.
	unread := gap.Kind == model.GapUnread || gap.Kind == model.GapUnreadable && r.Subject != nil
	if !unread || len(gap.Files) == 0 {
		return false
	}
	for _, name := range gap.Files {
		if !slices.ContainsFunc(r.Risks, func(risk Risk) bool { return risk.Path == name }) {
			return false
		}
	}
	return true
}

// orderRisks numbers them, worst first, and makes their paths relative. One place is one risk, of its worst kind.
func (r *run) orderRisks() {
	slices.SortStableFunc(r.Risks, func(a, b Risk) int {
		return cmp.Or(cmp.Compare(a.Kind.rank(), b.Kind.rank()), a.Compare(b.Location))
	})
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
	id := 0
	for _, list := range [][]Risk{r.Risks, r.Mentions} {
		for i := range list {
			id++
			list[i].ID = id
			list[i].Path = r.root.Rel(list[i].Path)
		}
	}
}
