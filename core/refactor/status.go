package refactor

import (
	"fmt"
	"strings"

	"codeintel/core/session"
	"codeintel/edits"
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
	paths := strings.Join(page(j.Paths, 0, 5), ", ")
	return fmt.Sprintf("UNRESOLVED edit %s (%s) of %s: run `codeintel recover`", j.ID, j.State, paths)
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
