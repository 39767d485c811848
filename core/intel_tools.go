package core

import (
	"context"

	"codeintel/core/access"
	"codeintel/core/intel"
	"codeintel/core/workspace"
)

// IntelTool is the name of the tool that an MCP server always offers.
const IntelTool = "code_intel"

func init() {
	declare(Tool{
		Name: IntelTool, Grant: access.Semantic, InputSchema: intel.Schema(), Description: intel.Description,
		Summary: "Search the code by meaning, and trace call paths and the impact of a change.",
	}, func(ctx context.Context, c *workspace.Context, a intel.Args) (Result, error) {
		return intel.Run(ctx, c, a, askServers)
	})
	statusParts = append(statusParts, func(c *workspace.Context, _ *workspace.Workspace, s *Status) {
		s.Index = intel.Describe(c.Life(), c)
	})
}
