package feedback

import (
	"cmp"
	"slices"

	"codeintel/core/analysis"
	"codeintel/internal/model"
)

// scouted is what the graph and the syntax say of a file whose verdict is still to come.
// The checker stays the authority: its verdict replaces this, and only that sends an agent back.
type scouted struct {
	// isCaller: it surely calls a function whose parameters have changed.
	isCaller bool
	misfits  []model.Diagnostic
	isTold   bool
}

// isUndecided holds for a caller whose calls still fit by their number, so that only its checker can tell more.
func (s scouted) isUndecided() bool { return s.isCaller && len(s.misfits) == 0 }

// takeScouting puts the callers ahead of other dependants, and first those of which nothing is known yet.
func (m *machine) takeScouting(found analysis.Scouting) {
	for _, path := range found.Callers {
		if t := m.tasks[path]; t != nil {
			t.scouted = scouted{isCaller: true}
		}
	}
	for _, misfit := range found.Misfits {
		if t := m.tasks[misfit.Path]; t != nil {
			t.scouted.misfits = append(t.scouted.misfits, misfit)
		}
	}
	undecided := m.tasksWhere(func(t *task) bool { return t.scouted.isUndecided() })
	callers := m.tasksWhere(func(t *task) bool { return t.scouted.isCaller })
	m.reorder(slices.Concat(undecided, callers))
}

// forgetMisfits follows a change on disk, which may have moved or mended them.
func (m *machine) forgetMisfits() {
	m.running.scouting = 0
	for _, t := range m.tasks {
		t.scouted = scouted{}
	}
}

func (m *machine) hasUntoldMisfit() bool {
	return m.hasTask(func(t *task) bool { return len(t.scouted.misfits) > 0 && !t.scouted.isTold })
}

// tellMisfits lists those of the pending files, once and again at completion.
func (m *machine) tellMisfits(d *draft, claims claims) {
	var found []model.Diagnostic
	for _, t := range m.tasksWhere(func(t *task) bool { return len(t.scouted.misfits) > 0 }) {
		isDue := !t.scouted.isTold || d.completing
		t.scouted.isTold = true
		if isDue && t.cause != nil && t.cause.author(claims) != others {
			found = append(found, t.scouted.misfits...)
		}
	}
	slices.SortStableFunc(found, func(a, b model.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line)
	})
	room := max(d.limit-len(d.Introduced), examples) // the two lists share one reply
	d.AtStake.Misfits, d.AtStake.MisfitCount = first(found, room), len(found)
}
