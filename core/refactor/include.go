package refactor

import (
	"context"
	"slices"

	"codeintel/core/refactor/verify"
	"codeintel/edits"
	"codeintel/internal/model"
)

// include serves the action of that name.
func (c *call) include(ctx context.Context) (edit, error) {
	if err := c.require("proposal_id", c.ProposalID); err != nil {
		return edit{}, err
	}
	stored, err := c.store.proposals.Get(c.ProposalID)
	if err != nil {
		return edit{}, err
	}
	if stored.Status != edits.Proposed {
		return edit{}, model.Problemf(model.Stale,
			"proposal %s has status %s; ask for the edit again", stored.ID, stored.Status)
	}
	if len(c.Risks) == 0 {
		return edit{}, model.Problemf(model.InvalidArgument,
			"include needs risks; give the ids of the places to rename as well")
	}
	return c.extend(ctx, stored, c.Risks)
}

// extend drafts an earlier proposal, together with the edits of some of its risks.
func (c *call) extend(ctx context.Context, stored edits.Proposal[*proposal], risks []int) (edit, error) {
	earlier := stored.Value
	worked := earlier.edit
	places := slices.Concat(earlier.Risks, earlier.Mentions)
	c.Path, c.draft = earlier.Plan[0].Path, earlier.Plan.Draft(c.w.Root, c.w.Config.MaxEditFiles)
	for _, id := range risks {
		i := slices.IndexFunc(places, func(risk verify.Risk) bool { return risk.ID == id && risk.Includable })
		if i < 0 {
			return edit{}, model.Problemf(model.InvalidArgument,
				"proposal %s has no risk %d that can be included; choose among those marked includable", stored.ID, id)
		}
		if err := c.draft.Edit(places[i].Edit); err != nil {
			return edit{}, err
		}
		worked.included = append(slices.Clip(worked.included), places[i].Edit)
	}
	return worked, earlier.confirm(ctx, c.w, stored.ID)
}
