package feedback

import (
	"time"

	"codeintel/internal/model"
)

// pace is how long a dependant's check has lately taken.
type pace time.Duration

func (p *pace) add(took time.Duration) {
	const memory = 4 // checks
	*p += (pace(took) - *p) / memory
}

// heldBackShare: a reply holds back an error for at most about one part in so many of its time.
// The agent has something to mend by then, and hears of the rest with its next edit.
const heldBackShare = 5

// isWorthWaiting reports whether a reply should wait for the work that is left. It should not hold
// back an error for files that spell no changed name, unless those are soon done.
func (m *machine) isWorthWaiting(left time.Duration, completing bool) bool {
	if !m.isWorking() {
		return false
	}
	needed := time.Duration(len(m.tasks)) * time.Duration(m.pace)
	isDue := func(f *finding) bool { return f.untold || completing && m.turn.mayResume }
	switch {
	case needed <= left/heldBackShare, needed <= left && completing:
		return true
	case needed > left && m.hasUntoldMisfit() && !completing:
		return m.searching() || m.hasTask(func(t *task) bool { return t.edited || t.scouted.isUndecided() })
	}
	return m.isAtStake() || !m.hasOwnError(isDue)
}

// mayYetBlock reports whether waiting can decide if the agent is sent back. Once an error of its
// own is known, waiting would only risk the time that a host allows for the answer.
func (m *machine) mayYetBlock() bool {
	return m.turn.mayResume && m.isAtStake() && !m.hasOwnError(func(*finding) bool { return true })
}

// hasOwnError reports whether the agent has surely caused an error that counts.
func (m *machine) hasOwnError(counts func(*finding) bool) bool {
	for f := range m.settledFindings {
		isOwn := f.cause != nil && (f.cause.claimed || f.cause.alone)
		if isOwn && f.Severity == model.Error && !f.maybeOld && counts(f) {
			return true
		}
	}
	return false
}

// isAtStake reports whether a file that is likely to be broken may still be unchecked.
func (m *machine) isAtStake() bool {
	isOpen := func(t *task) bool { return t.isLikelyBroken() || t.stage >= waiting }
	return m.hasTask(isOpen) || m.searching() || m.running.oversight != 0
}

func (t *task) isLikelyBroken() bool { return t.edited || t.uses > 0 || t.scouted.isCaller }

// defersBaseline reports whether the files that need their earlier findings should wait for others that may.
// Each visit to the earlier texts costs a server what it has worked out, or a server of its own.
func (m *machine) defersBaseline() bool {
	if m.running.background == 0 {
		return false
	}
	if m.baseline.slow {
		return true
	}
	isUnchecked := func(t *task) bool { return t.isLikelyBroken() && t.stage <= checking }
	// The first error does not wait.
	return m.hasTask(isUnchecked) && m.hasOwnError(func(*finding) bool { return true })
}

// yieldsToBaseline reports whether a file should wait until likelier ones have been compared.
// Both kinds of work mostly share one server, which cannot be interrupted.
func (m *machine) yieldsToBaseline(next *task) bool {
	if m.baseline.slow || next.isLikelyBroken() {
		return false
	}
	return m.hasTask(func(t *task) bool { return t.isLikelyBroken() && t.stage >= waiting })
}
