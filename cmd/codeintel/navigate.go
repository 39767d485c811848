package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/analysis"
	"codeintel/core/navigate"
	"codeintel/core/present"
	"codeintel/core/symbols"
	"codeintel/httpapi"
	"codeintel/internal/model"
)

// question is a command that asks code_inspect about one place.
type question struct {
	name, action, short string
	// print shows the items of a list; without it, the compact text is shown.
	print func(items json.RawMessage)
}

func init() {
	for _, q := range []question{
		{"def", "definition", "Find where a symbol is declared", printPlaces},
		{"refs", "references", "Find every use of a symbol", printPlaces},
		{"impls", "implementations", "Find what implements or overrides a symbol", printPlaces},
		{"typedef", "type_definition", "Find where a symbol's type is declared", printPlaces},
		{"callers", "callers", "Find the functions that call a function", printCalls},
		{"callees", "callees", "Find the functions that a function calls", printCalls},
		{"hover", "hover", "Show a symbol's type and documentation", nil},
		{"source", "source", "Show the source of symbols", nil},
	} {
		register(q.command)
	}
	register(symbolsCommand, findCommand)
}

const aboutNames = `NAME is a name, Class/method, package.module.name, PATH:NAME, a test's id, an overload such as
put(int), a module, or a library's symbol such as strings.Builder. Lines and columns count from 1.`

func (q question) command() *cobra.Command {
	var within string
	command := &cobra.Command{
		Use: q.name + " NAME | PATH:LINE[:COLUMN]", Short: q.short, GroupID: groupCode, Args: operands(1, 1),
		Long: q.short + ".\n\n" + aboutNames,
		Example: "  codeintel " + q.name + " Cart/total\n  codeintel " + q.name + " total --in src/cart.py\n" +
			"  codeintel " + q.name + " src/cart.py:12:9",
		RunE: func(command *cobra.Command, args []string) error {
			return inspect(command, q, func(p *project) core.InspectArguments {
				if len(args) == 1 {
					return core.InspectArguments{Target: p.target(args[0], within)}
				}
				arguments := core.InspectArguments{Target: p.target("", within)}
				for _, name := range args {
					arguments.Symbols = append(arguments.Symbols, p.fromHere(name))
				}
				return arguments
			})
		},
	}
	if q.action == "source" {
		command.Use, command.Args = "source NAME | PATH:LINE[:COLUMN]...", operands(1, 20)
	}
	if q.action != q.name {
		command.Aliases = []string{q.action}
	}
	command.Flags().StringVar(&within, "in", "", "look for NAME in this folder or `PATH[:LINE]`")
	return command
}

func symbolsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "symbols PATH", Short: "Outline a file or a folder", GroupID: groupCode, Args: operands(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			return inspect(command, question{action: "symbols", print: printSymbols}, func(p *project) core.InspectArguments {
				return core.InspectArguments{Target: symbols.Target{Path: p.absolute(args[0])}}
			})
		},
	}
}

func findCommand() *cobra.Command {
	return &cobra.Command{
		Use: "find TEXT [FOLDER]", Aliases: []string{"workspace_symbols"}, GroupID: groupCode, Args: operands(1, 2),
		Short: "List the declarations whose names hold some text",
		RunE: func(command *cobra.Command, args []string) error {
			return inspect(
				command,
				question{action: "workspace_symbols", print: printSymbols},
				func(p *project) core.InspectArguments {
					arguments := core.InspectArguments{Query: args[0]}
					if len(args) > 1 {
						arguments.Path = p.absolute(args[1])
					}
					return arguments
				},
			)
		},
	}
}

func inspect(command *cobra.Command, q question, build func(*project) core.InspectArguments) error {
	p, err := openProject(command.Context())
	if err != nil {
		return err
	}
	arguments := build(p)
	arguments.Action = q.action
	if q.action != "hover" { // which has no pages
		arguments.Page = everything
	}
	var list struct {
		Items    json.RawMessage  `json:"items"`
		Possible []model.Location `json:"possible"`
		navigate.Extent
	}
	var reply httpapi.Both
	if reply, err = p.ask(command.Context(), "code_inspect", arguments, &list); err != nil {
		return err
	}
	if global.json || q.print == nil {
		show(reply)
	} else {
		q.print(list.Items)
		var notes present.Lines
		heading, _, _ := strings.Cut(reply.Text, "\n")
		if p.Config.ResultStyle == "lsp" {
			heading = present.Count(list.Total, "result")
		}
		notes.Add("%s", heading)
		if p.Config.ResultStyle != "lsp" {
			notes.Possible(list.Possible[:min(len(list.Possible), navigate.DefaultLimit)])
		}
		notes.Gaps(list.Gaps)
		warn("%s", notes.String())
	}
	if list.Total == 0 && len(list.Gaps) > 0 || list.Total < len(arguments.Symbols) {
		return exitUnknown
	}
	return nil
}

// itemsOf decodes a list that this same program encoded.
func itemsOf[T any](encoded json.RawMessage) (items []T) {
	_ = json.Unmarshal(encoded, &items)
	return items
}

func printPlaces(items json.RawMessage) {
	for _, l := range itemsOf[model.Location](items) {
		say("%s: %s", place(l), present.Source(l))
	}
}

func printCalls(items json.RawMessage) {
	for _, call := range itemsOf[navigate.Call](items) {
		say("%s: %s %s", place(call.Location), call.Kind, present.Name(call.NamePath()))
		for _, site := range call.Sites {
			say("  %s: %s", place(site), present.Source(site))
		}
	}
}

func printSymbols(items json.RawMessage) {
	for symbol := range (analysis.Outline{Symbols: itemsOf[model.Symbol](items)}).All() {
		say("%s: %s %s", place(symbol.Location), symbol.Kind, present.Name(symbol.NamePath()))
	}
}
