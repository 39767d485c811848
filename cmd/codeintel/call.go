package main

import (
	"encoding/json"
	"io"
	"os"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/httpapi"
	"codeintel/internal/model"
)

func init() { register(callCommand, schemaCommand) }

func callCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "call TOOL [JSON]",
		GroupID: groupServe,
		Args:    operands(1, 2),
		Short:   "Call any tool, as an agent would",
		Long:    "Call any tool, and print the text that a model would read. JSON is its arguments, or - to read them\nfrom standard input; paths in it are relative to the root. `codeintel schema` lists the tools.",
		Example: `  codeintel call code_inspect '{"action": "references", "symbol": "Cart/total"}'`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			var names []string
			for _, tool := range core.Tools() {
				if len(args) == 0 {
					names = append(names, tool.Name+"\t"+tool.Summary)
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			arguments, err := callArguments(args[1:])
			if err != nil {
				return err
			}
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			var reply httpapi.Both
			if args[0] == applyTool {
				reply, err = p.write(command.Context(), arguments)
			} else {
				reply, err = p.Call(command.Context(), args[0], arguments)
			}
			if err != nil {
				return err
			}
			show(reply)
			if _, failed := reply.Failure(); failed {
				return exitUnknown
			}
			return nil
		},
	}
}

func callArguments(given []string) (arguments json.RawMessage, err error) {
	switch {
	case len(given) == 0:
		arguments = json.RawMessage("{}")
	case given[0] == "-":
		arguments, err = io.ReadAll(io.LimitReader(os.Stdin, httpapi.MaxRequestBytes+1))
	default:
		arguments = json.RawMessage(given[0])
	}
	switch {
	case len(arguments) > httpapi.MaxRequestBytes:
		return nil, model.Problemf(
			model.TooLarge,
			"the arguments are over the limit of %d bytes; send less",
			httpapi.MaxRequestBytes,
		)
	case err == nil && !json.Valid(arguments):
		return nil, model.Problemf(
			model.InvalidArgument,
			"the arguments are not valid JSON; give one object, in single quotes",
		)
	}
	return arguments, err
}

func schemaCommand() *cobra.Command {
	var openAPI bool
	command := &cobra.Command{
		Use: "schema", Short: "Print the tools and their argument schemas", GroupID: groupServe, Args: operands(0, 0),
		RunE: func(*cobra.Command, []string) error {
			var document any = core.Tools()
			if openAPI {
				document = (&httpapi.Server{Version: version}).OpenAPI()
			}
			encoded, err := json.MarshalIndent(document, "", "  ")
			emitLine(string(encoded))
			return err
		},
	}
	command.Flags().BoolVar(&openAPI, "openapi", false, "print the HTTP API's OpenAPI document instead")
	return command
}
