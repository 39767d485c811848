package feedback

import (
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
)

// A subagent has a context of its own, and hears of its own edits. The agent that started it
// hears nothing of those until it adopts them, and then answers for whatever they left broken.

const subagentMark = "#subagent:"

// SubagentOwner is the owner of a subagent's context, given that of the agent which started it.
func SubagentOwner(parent, id string) string { return parent + subagentMark + id }

// IsSubagentOf reports whether an owner is one that SubagentOwner gives for parent.
func IsSubagentOf(owner, parent string) bool { return strings.HasPrefix(owner, parent+subagentMark) }

// agent stands for a context in the ledger, which outlives contexts and must not keep their trackers.
type agent struct {
	owner string
	// parent is the owner of the agent that started it, if any.
	parent string
}

func agentOf(owner string) *agent {
	parent, _, isSubagent := strings.Cut(owner, subagentMark)
	if !isSubagent {
		parent = ""
	}
	return &agent{owner: owner, parent: parent}
}

func (a *agent) isSubagent() bool { return a.parent != "" }

// leads reports whether the other is one of its subagents.
func (a *agent) leads(other *agent) bool { return other.isSubagent() && other.parent == a.owner }

// Adopt makes the edits of the agent's subagents its own.
func (t *Tracker) Adopt(w *session.Workspace) error {
	if !t.Following() {
		return nil // starting now would hide from completion that the turn was not followed
	}
	return t.notice(w, account{adopting: true})
}

// namesAll reports whether the saved files are all that the caller has just written. Subagents
// write side by side, so one often sees another's file before that one has claimed it.
func (t *Tracker) namesAll(saved []string) bool { return t.agent.isSubagent() && len(saved) > 0 }

func workingCheckout(w *session.Workspace) string {
	if !w.Root.Contains(w.Caller.Cwd) {
		return w.Root.String()
	}
	return w.Root.Checkout(w.Caller.Cwd)
}

// isOutOfReach holds for a file in another checkout than the one where a subagent works.
func (l *look) isOutOfReach(path string) bool {
	return l.tracker.agent.isSubagent() && l.Root.Checkout(path) != workingCheckout(l.Workspace)
}

func (l *look) bySubagent(edit analysis.Change) bool {
	me := l.tracker.agent
	return me.leads(ledgerOf(l.Workspace).sight(me, edit))
}

func (l *look) firstSeenByAnother(edit analysis.Change) bool {
	me := l.tracker.agent
	return me.isSubagent() && ledgerOf(l.Workspace).sight(me, edit) != me
}

// delegate treats a subagent's edit as foreign for now, and keeps the earlier text for Adopt.
func (l *look) delegate(s suspect, edit analysis.Change) {
	delete(l.versions, s.path)
	l.history.delegated[s.path] = s
	l.found.foreign = append(l.found.foreign, edit)
}
