package refactor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/present"
	"codeintel/core/refactor/verify"
	"codeintel/core/session"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/lsp"
)

// RisksNotAccepted is the code for a proposal that applies only with accept_risks.
const RisksNotAccepted model.Code = "risks_not_accepted"

// ApplyArgs are the arguments of code_apply.
type ApplyArgs struct {
	ProposalID  string `json:"proposal_id" required:"true" doc:"The proposal's id."`
	Undo        bool   `json:"undo,omitempty" doc:"Take back that applied proposal, within a day."`
	AcceptRisks bool   `json:"accept_risks,omitempty" doc:"Needed if the verdict is breaks, or a check did not finish."`
}

// Applied is the result of code_apply.
type Applied struct {
	Status     edits.Status `json:"status"`
	ProposalID string       `json:"proposal_id"`
	// Paths are absolute. A move names both of its paths.
	Paths []string `json:"paths"`
}

// UndoHint tells a model how to take an edit back.
const UndoHint = "undo: true takes it back"

// Text says what was done and how to take it back.
func (a Applied) Text() string {
	line := fmt.Sprintf("%s %s: %s", a.Status, a.ProposalID, present.Count(len(a.Paths), "file"))
	if a.Status == edits.Applied {
		line += " (" + UndoHint + ")"
	}
	return line
}

// JournalOf is the journal of a host's state folder.
func JournalOf(h *session.Host) *edits.Journal {
	if h.Faults.Files != nil {
		return edits.NewJournal(h.Faults.Files, h.Dirs.Home)
	}
	return edits.NewJournal(edits.Disk{}, h.Dirs.Home)
}

// Apply writes a proposal, or takes one back. When it returns, servers that are asked see the new text.
func Apply(ctx context.Context, c *session.Context, args ApplyArgs) (Applied, error) {
	w, err := c.Workspace(ctx)
	if err != nil {
		return Applied{}, err
	}
	result := Applied{Status: edits.Applied, ProposalID: args.ProposalID}
	label := edits.Label{ID: args.ProposalID, Root: c.Root, Owner: c.Owner}
	var changes []model.Change
	if args.Undo {
		result.Status = edits.Undone
		changes, err = JournalOf(c.Host).Undo(ctx, label)
		if err == nil {
			storeOf(c).proposals.Settle(label.ID, edits.Undone)
		}
	} else {
		changes, err = apply(ctx, w, label, args.AcceptRisks)
	}
	if err != nil {
		return Applied{}, err
	}
	for _, change := range changes {
		result.Paths = append(result.Paths, change.Path)
	}
	_, _ = w.View.Sync(w.Life(), result.Paths...) // the edit stands; if this fails, so will the next question
	return result, nil
}

func apply(
	ctx context.Context, w *session.Workspace, label edits.Label, acceptRisks bool,
) (changes []model.Change, err error) {
	proposals := storeOf(w.Context).proposals
	stored, err := proposals.Claim(label.ID)
	if err != nil {
		return nil, err
	}
	defer func() { proposals.Settle(label.ID, statusAfter(err)) }()
	p := stored.Value
	if err := p.checkFiles(w); err != nil {
		return nil, err
	}
	if err := p.checkOrigin(ctx, w); err != nil {
		return nil, err
	}
	if !acceptRisks && p.needsAcceptance() {
		return nil, model.Problemf(RisksNotAccepted,
			"%s, so nothing was written; change the edit, or pass accept_risks: true", p.objection())
	}
	label.Title = p.title
	return JournalOf(w.Context.Host).Apply(ctx, label, p.Plan)
}

func statusAfter(err error) edits.Status {
	switch {
	case err == nil:
		return edits.Applied
	case model.Is(err, model.Stale):
		return edits.Outdated
	case model.Is(err, edits.RolledBack):
		return edits.WasRolledBack
	case model.Is(err, edits.RecoveryRequired):
		return edits.NeedsRecovery
	}
	return edits.Proposed
}

func (p *proposal) needsAcceptance() bool { return p.Verdict == verify.Breaks || p.Interrupted }

func (p *proposal) objection() string {
	if p.Verdict == verify.Breaks {
		return fmt.Sprintf("this proposal breaks the program (%s: %s)", p.Risks[0].Place(), p.Risks[0].Why)
	}
	var checks []string
	for _, gap := range p.Gaps {
		checks = append(checks, string(gap.Kind))
	}
	return "the checks of this proposal did not finish (" + strings.Join(checks, ", ") + ")"
}

// checkFiles names a changed file early; the journal compares again at the last moment.
func (p *proposal) checkFiles(w *session.Workspace) error {
	for _, file := range p.Plan {
		if now, _ := w.View.Latest(file.Path); !now.Equal(file.Before) {
			return voided("%s changed after the preview", w.Root.Rel(file.Path))
		}
	}
	return nil
}

func voided(format string, args ...any) error {
	return model.Problemf(model.Stale, format+", so nothing was written; ask for the edit again", args...)
}

// checkOrigin refuses a proposal whose server has restarted or has seen other versions
// of its files, and one whose name has gained uses.
func (p *proposal) checkOrigin(ctx context.Context, w *session.Workspace) error {
	if p.route != nil && p.route.Status().Generation != p.generation {
		return voided("server %s has stopped or restarted since the preview", p.route.Name)
	}
	if _, err := w.View.Sync(ctx); err != nil {
		return err
	}
	changes, _, known := w.View.Since(p.seq)
	if !known {
		return voided("too much of the project has changed since the preview")
	}
	var saved []string
	for _, change := range changes {
		if p.versions[change.Path] != 0 {
			saved = append(saved, change.Path)
		}
		if p.gainedUse(w.View, change.Path) {
			return voided("%s has gained a use of %s since the preview", w.Root.Rel(change.Path), p.Subject.Old)
		}
	}
	if len(saved) == 0 {
		return nil
	}
	return p.route.Do(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		other := func(path string) bool {
			version := session.Version(path)
			return version != 0 && version != p.versions[path]
		}
		if i := slices.IndexFunc(saved, other); i >= 0 {
			return voided("%s has had other text since the preview", w.Root.Rel(saved[i]))
		}
		return nil
	})
}

// gainedUse reports whether a file of the subject's language spells the old name more often than at the preview.
func (p *proposal) gainedUse(view *project.View, path string) bool {
	if p.Occurrences == nil || project.LanguageOf(path).Name != project.LanguageOf(p.Subject.Path).Name {
		return false
	}
	now, err := view.Text(path)
	return err == nil && names.Count(now.String(), p.Subject.Old) > p.Occurrences[path]
}
