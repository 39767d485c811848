package main

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/httpapi"
	"codeintel/internal/model"
)

func init() { register(impactCommand) }

func impactCommand() *cobra.Command {
	var since, within string
	var depth int
	command := &cobra.Command{
		Use: "impact NAME | --since REV", GroupID: groupCode, Args: operands(0, 1),
		Short: "Show what depends on a symbol, or which tests a change reaches",
		Long: `Show what depends on a symbol, by distance, and the tests among that.

With --since, compare the working tree with a git revision and print a shell
script that runs the tests which the changes can reach. It starts in the root.
Where the graph cannot see who runs some code, the script takes more tests and
says why. If it may still miss some, both it and this command exit with 2.`,
		Example: "  codeintel impact Cart/total --depth 3\n  codeintel impact --since main | sh -e",
		RunE: func(command *cobra.Command, args []string) error {
			if (len(args) == 1) == (since != "") {
				return model.Problemf(model.InvalidArgument, "give either a NAME or --since REV")
			}
			if since != "" {
				return affected(command.Context(), since)
			}
			arguments := map[string]any{"operation": "impact", "symbol": args[0], "depth": depth}
			return askGraph(command.Context(), within, arguments)
		},
	}
	command.Flags().StringVar(&since, "since", "", "list the tests that the changes since `REV` can reach")
	command.Flags().StringVar(&within, "in", "", "look for NAME in this file or folder `PATH`")
	command.Flags().IntVar(&depth, "depth", 2, "how many steps to follow, up to 10")
	return command
}

func affected(ctx context.Context, since string) error {
	p, err := openProject(ctx)
	if err != nil {
		return err
	}
	reply, err := p.Post(ctx, "affected", httpapi.AffectedRequest{Since: since})
	if err != nil {
		return err
	}
	if failure, failed := reply.Failure(); failed {
		return &toolFailure{failure}
	}
	var found struct{ Commands, Gaps []json.RawMessage }
	if json.Unmarshal(reply.Result, &found) == nil && len(found.Commands) > 0 && p.cwd != p.Root {
		reply.Text = "cd '" + strings.ReplaceAll(p.Root, "'", `'\''`) + "'\n" + reply.Text
	}
	show(reply)
	if len(found.Gaps) > 0 {
		return exitUnknown
	}
	return nil
}
