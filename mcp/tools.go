package mcp

import (
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/internal/model"
)

// offered lists code_intel and the named tools.
func offered(names []string) ([]core.Tool, error) {
	var known []string
	var tools []core.Tool
	for _, tool := range core.Tools() {
		known = append(known, tool.Name)
		if tool.Name == core.IntelTool || slices.Contains(names, tool.Name) || slices.Contains(names, "all") {
			tools = append(tools, tool)
		}
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, model.Problemf(core.UnknownTool,
				"there is no tool %q; name all, or some of %s", name, strings.Join(known, ", "))
		}
	}
	return tools, nil
}

func offers(tools []core.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool core.Tool) bool { return tool.Name == name })
}

func isReadOnly(tools []core.Tool, name string) bool {
	return slices.ContainsFunc(tools, func(tool core.Tool) bool { return tool.Name == name && tool.ReadOnly })
}

// grantsOf lists what naming the tools allows.
func grantsOf(tools []core.Tool) (grants []access.Kind) {
	for _, tool := range tools {
		if !slices.Contains(grants, tool.Grant) {
			grants = append(grants, tool.Grant)
		}
	}
	return grants
}

func describe(tool core.Tool) *sdk.Tool {
	runsProgram := !tool.ReadOnly && tool.Grant != access.Semantic
	described := &sdk.Tool{
		Name: tool.Name, Description: tool.Summary + "\n" + tool.Description, InputSchema: tool.InputSchema,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: tool.ReadOnly, IdempotentHint: tool.ReadOnly,
			DestructiveHint: new(!tool.ReadOnly), OpenWorldHint: new(runsProgram),
		},
	}
	if tool.Name == core.IntelTool {
		described.Description = tool.Description // which opens with a summary of its own
		// Claude Code would hide it behind a search for tools.
		described.Meta = sdk.Meta{"anthropic/alwaysLoad": true}
	}
	return described
}

const intelInstructions = "Use code_intel before grepping or reading many files. " +
	"Give a query to find code by what it does; a symbol for its definition; " +
	"operation references, with symbol, for its uses; impact before changing it; " +
	"architecture for call paths; diagnostics, with relativePath, after an edit. " +
	"Indexes build and refresh by themselves. " +
	"Trust source, compiler and tests first, then the language server, then the graph, then search."

// instructions tells a model of the tools that are on, and of no other.
func instructions(tools []core.Tool) string {
	parts := []string{intelInstructions}
	for _, tool := range tools {
		if tool.Name != core.IntelTool {
			parts = append(parts, tool.Name+": "+tool.Summary)
		}
	}
	return strings.Join(parts, "\n")
}
