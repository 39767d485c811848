package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/intel"
	"codeintel/core/workspace"
	"codeintel/internal/catalog"
	"codeintel/toolchain"
)

// check is one row of a check-up.
type check struct {
	OK         bool   `json:"ok"`
	Item       string `json:"item"`
	Detail     string `json:"detail"`
	aboutIndex bool
}

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor [ROOT]", GroupID: groupSetup, Args: operands(0, 1),
		Short: "Check the tools against their pins, and the index; build nothing",
		RunE:  inProcess(func(ctx context.Context, c *workspace.Context) error { return printChecks(checkUp(ctx, c)) }),
	}
}

func checkUp(ctx context.Context, c *workspace.Context) []check {
	checks := []check{{OK: true, Item: "codeintel", Detail: version}}
	if node, err := toolchain.FindNode(ctx, c.Config().Node, c.Root, c.Host.Env); err != nil {
		checks = append(checks, check{Item: "node", Detail: err.Error()})
	} else {
		checks = append(checks, check{OK: true, Item: "node", Detail: node.Version + " at " + node.Path})
	}
	for _, tool := range c.Host.Tools.Status() {
		switch drift := c.Host.Tools.Drift(tool.Name); {
		case drift != "":
			checks = append(checks, check{Item: tool.Name, Detail: "differs from its pin, " + tool.Version + " (" + drift + "); run `codeintel tools repair`"})
		case tool.Installed:
			checks = append(checks, check{OK: true, Item: tool.Name, Detail: tool.Version + ", as pinned"})
		case tool.Default:
			checks = append(checks, check{OK: true, Item: tool.Name, Detail: tool.Version + " is not installed; first use downloads it"})
		}
	}
	for _, language := range catalog.Languages() {
		for _, server := range language.Servers {
			if len(server.Command) == 0 || strings.Contains(server.Command[0], "{") ||
				slices.ContainsFunc(checks, func(row check) bool { return row.Item == server.Command[0] }) {
				continue
			}
			if path, found := c.Root.LookPath(server.Command[0], c.Host.Env); found {
				checks = append(checks, check{OK: true, Item: server.Command[0], Detail: "your own, at " + path})
			}
		}
	}
	health := intel.Describe(ctx, c)
	if file := c.Host.Tools.EmbeddingDrift(health.Embedding); file != "" {
		checks = append(checks, check{Item: "embedding", Detail: file + " differs from its pin; run `codeintel tools repair`"})
	} else {
		checks = append(checks, check{OK: true, Item: "embedding", Detail: health.Ranking})
	}
	for _, name := range []string{"zvec index", "codegraph index"} {
		row := check{OK: health.Ready || health.Building, Item: name, Detail: health.Detail, aboutIndex: true}
		if !health.Enabled {
			row.OK, row.Detail = true, "switched off by config `index`"
		}
		checks = append(checks, row)
	}
	return checks
}

func printChecks(checks []check) error {
	if global.json {
		fmt.Println(string(core.Encode(checks)))
	} else {
		for _, row := range checks {
			say("%s  %-16s %s", map[bool]string{true: "OK ", false: "ERR"}[row.OK], row.Item, row.Detail)
		}
	}
	if slices.ContainsFunc(checks, func(row check) bool { return !row.OK }) {
		return exitFailed
	}
	return nil
}
