package main

import (
	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/analysis/unused"
	"codeintel/core/navigate"
	"codeintel/core/present"
)

func init() { register(unusedCommand) }

func unusedCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unused [PATH...]", GroupID: groupCode,
		Short:   "List the declarations, exports and files that nothing uses",
		Example: "  codeintel unused\n  codeintel unused src/billing",
		RunE: func(command *cobra.Command, args []string) error {
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			arguments := core.InspectArguments{Action: "unused", Paths: p.allAbsolute(args), Page: everything}
			var list navigate.UnusedList
			reply, err := p.ask(command.Context(), "code_inspect", arguments, &list)
			switch {
			case err != nil:
				return err
			case global.json:
				show(reply)
			default:
				printUnused(list)
			}
			if list.Total == 0 && !list.Complete {
				return exitUnknown
			}
			return nil
		},
	}
}

func printUnused(list navigate.UnusedList) {
	var confidence unused.Confidence
	for _, item := range list.Items {
		if item.Confidence != confidence {
			confidence = item.Confidence
			sayIn(bold, navigate.UnusedHeadings[confidence]+":")
		}
		say("%s: %s", place(item.Location), navigate.DescribeUnused(item))
	}
	var notes present.Lines
	notes.Add("%s", list.Headline())
	notes.Gaps(list.Gaps)
	warn("%s", notes.String())
}
