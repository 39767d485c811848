package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func init() { register(mapCommand, routeCommand) }

func mapCommand() *cobra.Command {
	var within string
	command := &cobra.Command{
		Use: "map [QUESTION]", Aliases: []string{"architecture"}, GroupID: groupCode, Args: operands(0, 1000),
		Short:   "Map the project, or show the symbols that a question concerns and the calls between them",
		Example: "  codeintel map\n  codeintel map --in src/api\n  codeintel map how does checkout reach charge",
		RunE: func(command *cobra.Command, args []string) error {
			arguments := map[string]any{"operation": "architecture", "query": strings.Join(args, " ")}
			return askGraph(command.Context(), within, arguments)
		},
	}
	command.Flags().StringVar(&within, "in", "", "look only in this file or `folder`")
	return command
}

func routeCommand() *cobra.Command {
	var within string
	command := &cobra.Command{
		Use: "route [[METHOD] URL]", Aliases: []string{"routes"}, GroupID: groupCode, Args: operands(0, 2),
		Short:   "Find the handler of an HTTP request, or list every route",
		Example: "  codeintel route GET /api/items/7\n  codeintel route --in src/api",
		RunE: func(command *cobra.Command, args []string) error {
			arguments := map[string]any{"operation": "route", "query": strings.Join(args, " ")}
			return askGraph(command.Context(), within, arguments)
		},
	}
	command.Flags().StringVar(&within, "in", "", "only the routes that are declared in this file or `folder`")
	return command
}

// askGraph prints the graph's evidence, without the headings that are there for models.
func askGraph(ctx context.Context, within string, arguments map[string]any) error {
	reply, result, err := askIndex(ctx, within, arguments)
	if err != nil {
		return err
	}
	_, reply.Text, _ = strings.Cut(result.Report, "\n")
	if end := strings.LastIndex(reply.Text, "\n(codegraph, "); end >= 0 {
		reply.Text = reply.Text[:end]
	}
	show(reply)
	return nil
}
