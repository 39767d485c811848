package refactor

import (
	"cmp"
	"context"
	"fmt"

	"codeintel/core/session"
	"codeintel/edits"
	"codeintel/internal/model"
)

// Listed is a proposal as status shows it: without diffs, and as one line of text.
type Listed struct{ Proposal }

// Text names the proposal and where it stands.
func (l Listed) Text() string {
	if l.Status == edits.Proposed {
		return fmt.Sprintf("proposal %s (%s, %d s left): %s", l.ID, l.Verdict, l.ExpiresInSeconds, l.Title)
	}
	return fmt.Sprintf("proposal %s (%s): %s", l.ID, l.Status, l.Title)
}

// Proposals lists a context's proposals, newest first, settled ones included.
func Proposals(c *session.Context) []Listed {
	held, exists := session.Peek[*store](&c.Proposals)
	if !exists {
		return nil
	}
	var listed []Listed
	for _, stored := range held.proposals.All() {
		listed = append(listed, Listed{describe(c.Root, stored, 0, inPassing)})
	}
	return listed
}

// Journal is an edit that failed and is not yet resolved.
type Journal struct{ edits.Finding }

// Text says what to do about the journal.
func (j Journal) Text() string {
	return fmt.Sprintf("UNRESOLVED edit %s (%s) was interrupted, and may be half applied in %s: run `codeintel recover`",
		j.ID, j.State, cmp.Or(model.Some(j.Paths, 5), "this project"))
}

// Notices tells of the edits that are half applied in a context's root, and once of each
// that was written after its caller had gone.
func Notices(ctx context.Context, c *session.Context) []string {
	var notices []string
	if s, exists := session.Peek[*store](&c.Proposals); exists && ctx.Err() == nil {
		s.mu.Lock()
		for _, result := range s.unheard {
			const told = "edit %s was %s, although its call was cancelled"
			notices = append(notices, fmt.Sprintf(told, result.ProposalID, result.Status))
		}
		s.unheard = nil
		s.mu.Unlock()
	}
	journals, _ := Unresolved(c) // status reports a folder that cannot be listed
	for _, journal := range page(journals, 0, 5) {
		notices = append(notices, journal.Text())
	}
	return notices
}

// Unresolved lists the journals of a context's root that no living process is working on.
func Unresolved(c *session.Context) ([]Journal, error) {
	findings, err := JournalOf(c.Host).List(c.Life())
	var journals []Journal
	for _, finding := range findings {
		if finding.State != edits.Active && finding.Under(c.Root) {
			journals = append(journals, Journal{finding})
		}
	}
	return journals, err
}
