package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/core/symbols"
)

func init() { register(renameCommand, moveCommand, diffCommand, applyCommand, undoCommand) }

// editFlags say what to do with a proposal once it is made.
type editFlags struct {
	apply, acceptRisks bool
	include            []int
}

func (f *editFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.apply, "apply", false, "write the edit at once if it is clean; else exit with 1")
	command.Flags().BoolVar(&f.acceptRisks, "accept-risks", false, "with --apply: write it whatever the verdict")
}

const includeHelp = "rename the risks or mentions with these `numbers` as well"

func renameCommand() *cobra.Command {
	var flags editFlags
	var within string
	command := &cobra.Command{
		Use: "rename NAME|PATH:LINE[:COLUMN] NEW", GroupID: groupEdit, Args: operands(2, 2),
		Short: "Preview the rename of a symbol, and check that it is safe",
		Example: "  codeintel rename Cart/total grand_total\n  codeintel rename src/cart.py:12:9 subtotal --apply\n" +
			"  codeintel rename Cart/total grand_total --include 1,3",
		RunE: func(command *cobra.Command, args []string) error {
			return propose(command.Context(), flags, func(p *project) refactor.ProposeArgs {
				return refactor.ProposeArgs{Action: "rename", Target: p.target(args[0], within), NewName: args[1]}
			})
		},
	}
	flags.addTo(command)
	command.Flags().StringVar(&within, "in", "", "look for NAME in this folder or `PATH[:LINE]`")
	command.Flags().IntSliceVar(&flags.include, "include", nil, includeHelp)
	return command
}

func moveCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use: "move PATH[:NAME[,NAME…]] NEW_PATH", GroupID: groupEdit, Args: operands(2, 2),
		Short: "Preview moving a file, a folder or declarations, with the imports that name them",
		Example: "  codeintel move src/util.py src/text/util.py --apply\n" +
			"  codeintel move src/util.py:slug,wrap src/text.py",
		RunE: func(command *cobra.Command, args []string) error {
			return propose(command.Context(), flags, func(p *project) refactor.ProposeArgs {
				if moving, isSymbol := p.symbolMove(args[0], args[1]); isSymbol {
					return moving
				}
				return refactor.ProposeArgs{
					Action:  "move_file",
					Target:  symbols.Target{Path: p.absolute(args[0])},
					NewPath: p.absolute(args[1]),
				}
			})
		},
	}
	flags.addTo(command)
	return command
}

func propose(ctx context.Context, flags editFlags, build func(*project) refactor.ProposeArgs) error {
	p, err := openProject(ctx)
	if err != nil {
		return err
	}
	shown, err := p.preview(ctx, build(p), flags.include)
	switch {
	case ctx.Err() != nil && flags.apply:
		return errUnwritten
	case err != nil:
		return err
	case !flags.apply:
		shown.printUnwritten()
		return nil
	case shown.Verdict != verify.Clean && !flags.acceptRisks:
		surviveClosedPipes()
		shown.printUnwritten()
		warn("codeintel: nothing was written, since --apply writes only what is clean and this is %s; "+
			"to go ahead, add --accept-risks or run: %s", shown.Verdict, shown.applyCommand())
		return exitFound
	}
	// Nothing is printed until it is true, so a reader that leaves early changes nothing.
	reply, err := p.apply(ctx, refactor.ApplyArgs{ProposalID: shown.ID, AcceptRisks: flags.acceptRisks})
	if err != nil {
		return err
	}
	if global.json {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(reply.Result, &fields) // this same program encoded it
		fields["proposal"] = shown.reply.Result
		reply.Result = core.Encode(fields)
	} else {
		shown.print("; applied as " + shown.ID)
	}
	show(reply)
	return nil
}

// idCommand makes a command that takes the id of a proposal.
func idCommand(name, short string, run func(ctx context.Context, p *project, id string) error) *cobra.Command {
	return &cobra.Command{
		Use: name + " ID", Short: short, GroupID: groupEdit, Args: operands(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			return run(command.Context(), p, args[0])
		},
	}
}

func diffCommand() *cobra.Command {
	const short = "Print a proposal's diff; into a pipe or file, byte for byte"
	return idCommand("diff", short, func(ctx context.Context, p *project, id string) error {
		diff, err := p.wholeDiff(ctx, id)
		switch {
		case err != nil:
		case global.json:
			emitLine(string(core.Encode(refactor.Diff{ID: id, Diff: diff})))
		case toTerminal():
			printDiff(diff)
		default:
			emit(diff)
		}
		return err
	})
}

func applyCommand() *cobra.Command {
	var arguments refactor.ApplyArgs
	command := applyingCommand("apply", "Write a previewed edit, all of it or nothing", &arguments)
	command.Flags().BoolVar(&arguments.AcceptRisks, "accept-risks", false,
		"apply even if it breaks, leaves imports or unread uses behind, or a check did not finish")
	command.Flags().IntSliceVar(&arguments.Include, "include", nil, includeHelp)
	return command
}

func undoCommand() *cobra.Command {
	return applyingCommand("undo", "Take back an edit that was applied in the last day", &refactor.ApplyArgs{Undo: true})
}

func applyingCommand(name, short string, arguments *refactor.ApplyArgs) *cobra.Command {
	return idCommand(name, short, func(ctx context.Context, p *project, id string) error {
		arguments.ProposalID = id
		reply, err := p.apply(ctx, *arguments)
		if err == nil {
			show(reply)
		}
		return err
	})
}
