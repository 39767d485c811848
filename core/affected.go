package core

import (
	"context"

	"codeintel/core/access"
	"codeintel/core/intel"
	"codeintel/core/session"
)

// AffectedTests finds the tests that the changes since a git revision can reach.
func AffectedTests(ctx context.Context, c *session.Context, since string) Reply {
	return Run(ctx, c, access.Semantic, func(ctx context.Context) (Result, error) {
		w, err := c.Workspace(ctx)
		if err != nil {
			return nil, err
		}
		return intel.ImpactSince(ctx, w, since)
	})
}
