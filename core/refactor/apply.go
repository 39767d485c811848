package refactor

import (
	"context"
	"fmt"

	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/edits"
	"codeintel/internal/model"
)

// RisksNotAccepted is the code for a proposal that applies only with accept_risks.
const RisksNotAccepted model.Code = "risks_not_accepted"

// ApplyArgs are the arguments of code_apply.
type ApplyArgs struct {
	ProposalID  string `json:"proposal_id" required:"true" doc:"The proposal's id."`
	Undo        bool   `json:"undo,omitempty" doc:"Take back that applied proposal, within a day."`
	AcceptRisks bool   `json:"accept_risks,omitempty" doc:"Needed if the proposal says so."`
	Include     []int  `json:"include,omitempty" doc:"The ids of risks or mentions to rename as well."`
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
		changes, err = apply(ctx, w, label, args)
	}
	if model.Is(err, model.Cancelled) { // once the journal has begun, nothing stops it
		err = model.Problemf(model.Cancelled, "the call was cancelled, so nothing was written; ask again")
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
	ctx context.Context, w *session.Workspace, label edits.Label, args ApplyArgs,
) (changes []model.Change, err error) {
	proposals := storeOf(w.Context).proposals
	stored, err := proposals.Claim(label.ID)
	if err != nil {
		return nil, err
	}
	defer func() { proposals.Settle(label.ID, statusAfter(err)) }()
	p, objection, err := toApply(ctx, w, stored, args.Include)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, err
	case objection != "" && !args.AcceptRisks:
		return nil, model.Problemf(RisksNotAccepted,
			"nothing was written; change the edit, or pass accept_risks: true, since %s", objection)
	}
	label.Title = p.title
	changes, err = JournalOf(w.Context.Host).Apply(ctx, label, p.Plan)
	if err == nil {
		proposals.Replace(label.ID, p)
	}
	return changes, err
}

// toApply is a stored proposal that still holds, with the edits of the included risks.
func toApply(
	ctx context.Context, w *session.Workspace, stored edits.Proposal[*proposal], include []int,
) (p *proposal, objection string, err error) {
	previewed := stored.Value
	if len(include) == 0 {
		return previewed, previewed.Objection, previewed.confirm(ctx, w, stored.ID)
	}
	c, err := newCall(ctx, w, ProposeArgs{})
	if err != nil {
		return nil, "", err
	}
	worked, err := c.extend(ctx, stored, include)
	if err != nil {
		return nil, "", err
	}
	p, err = c.check(ctx, worked)
	if err != nil {
		return nil, "", err
	}
	_, previews := previewed.changesSince(w, previewed.basis, stored.ID, false)
	if news := p.Beyond(previewed.Outcome, previews); news != "" && p.Objection == "" {
		return p, "what is included brings a risk that the preview did not show (" + news + ")", nil
	}
	return p, p.Objection, p.confirm(ctx, w, stored.ID)
}

// Unheard notes that an apply's caller had gone before the reply, so that its next answer tells of it.
func Unheard(c *session.Context, result Applied) {
	s := storeOf(c)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unheard = append(s.unheard, result)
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
