package core

import (
	"context"

	"codeintel/core/access"
	"codeintel/core/intel"
	"codeintel/core/session"
)

// IntelTool is the name of the tool that an MCP server always offers.
const IntelTool = "code_intel"

func init() {
	declare(Tool{
		Name: IntelTool, Grant: access.Semantic, InputSchema: intel.Schema(), Description: intel.Description,
		ReadOnly: true,
		Summary:  "Search the code by meaning, and trace call paths and the impact of a change.",
	}, func(ctx context.Context, c *session.Context, a intel.Args) (Result, error) {
		return intel.Run(ctx, c, a)
	})
	statusParts = append(statusParts, func(c *session.Context, _ *session.Workspace, s *Status) {
		s.Index = intel.Describe(c.Life(), c)
	})
}
