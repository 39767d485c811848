package refactor

import (
	"context"
	"slices"

	"codeintel/core/analysis"
	"codeintel/internal/model"
	"codeintel/internal/names"
)

// addUnrenamed holds the drafted rename to the uses of its subject. Those that it leaves out join the call's gaps.
func (c *call) addUnrenamed(ctx context.Context, use names.Use) error {
	if c.w.Config.VerifyWaitMS == 0 {
		return nil
	}
	plan, err := c.draft.Plan()
	if err != nil {
		return err
	}
	edits := func(path string, at model.Offset) bool {
		file, _ := plan.Find(path)
		return slices.ContainsFunc(file.Edits, func(e model.TextEdit) bool { return e.Start <= at && at < e.End })
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	gaps, err := c.w.Analysis.Unrenamed(ctx, analysis.SubjectAt(c.Path, use.File.Text, use.Start), edits)
	c.gaps.Add(gaps...)
	if err != nil {
		c.gaps.Add(model.GapAt(model.GapUnseenUses, []string{c.w.Root.Rel(c.Path)},
			"the edit was not compared with the name's uses: "+model.AsProblem(err).Reason))
	}
	return nil
}
