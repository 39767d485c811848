package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/core/symbols"
	"codeintel/httpapi"
)

func init() { register(renameCommand, moveCommand, diffCommand, applyCommand, undoCommand) }

// editFlags say what to do with a proposal once it is made.
type editFlags struct {
	apply, acceptRisks bool
	include            []int
}

func (f *editFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.apply, "apply", false, "write the edit at once")
	command.Flags().BoolVar(&f.acceptRisks, "accept-risks", false, acceptRisksHelp)
}

const acceptRisksHelp = "apply even if the verdict is breaks, or a check did not finish"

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
	command.Flags().IntSliceVar(&flags.include, "include", nil, "rename the risks or mentions with these `numbers` as well")
	return command
}

func moveCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use: "move OLD NEW", GroupID: groupEdit, Args: operands(2, 2),
		Short:   "Preview moving a file, with the imports that name it",
		Example: "  codeintel move src/util.py src/text/util.py --apply",
		RunE: func(command *cobra.Command, args []string) error {
			return propose(command.Context(), flags, func(p *project) refactor.ProposeArgs {
				return refactor.ProposeArgs{Action: "move_file", Target: symbols.Target{Path: p.absolute(args[0])}, NewPath: p.absolute(args[1])}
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
	var proposal refactor.Proposal
	reply, err := p.ask(ctx, "code_propose", build(p), nil)
	if err == nil && len(flags.include) > 0 {
		_ = json.Unmarshal(reply.Result, &proposal) // this same program encoded it
		reply, err = p.ask(ctx, "code_propose", refactor.ProposeArgs{Action: "include", ProposalID: proposal.ID, Risks: flags.include}, nil)
	}
	if err == nil {
		proposal = refactor.Proposal{}
		err = json.Unmarshal(reply.Result, &proposal)
	}
	switch {
	case err != nil:
		return err
	case global.json && !flags.apply:
		show(reply)
	case !global.json:
		if err := p.printProposal(ctx, proposal); err != nil {
			return err
		}
	}
	if flags.apply {
		return p.apply(ctx, refactor.ApplyArgs{ProposalID: proposal.ID, AcceptRisks: flags.acceptRisks}, &reply)
	}
	if !global.json {
		next := "codeintel apply " + proposal.ID
		if proposal.NeedsAcceptance {
			next += " --accept-risks"
		}
		say("Nothing is written yet. To write it: %s", next)
	}
	return nil
}

// apply prints the result; as JSON it holds the proposal too, if that was made by the same command.
func (p *project) apply(ctx context.Context, arguments refactor.ApplyArgs, proposal *httpapi.Both) error {
	var fields map[string]json.RawMessage
	reply, err := p.ask(ctx, "code_apply", arguments, &fields)
	if failure := new(toolFailure); errors.As(err, &failure) {
		failure.Reason = strings.Replace(failure.Reason, "accept_risks: true", "--accept-risks", 1)
	}
	if err != nil {
		return err
	}
	if proposal != nil {
		fields["proposal"] = proposal.Result
		reply.Result = core.Encode(fields)
	}
	reply.Text = strings.Replace(reply.Text, refactor.UndoHint, "to take it back: codeintel undo "+arguments.ProposalID, 1)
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
	return idCommand("diff", "Print a proposal's diff; into a pipe or file, byte for byte", func(ctx context.Context, p *project, id string) error {
		return p.printDiff(ctx, id, !toTerminal())
	})
}

func applyCommand() *cobra.Command {
	var acceptRisks bool
	command := idCommand("apply", "Write a previewed edit, all of it or nothing", func(ctx context.Context, p *project, id string) error {
		return p.apply(ctx, refactor.ApplyArgs{ProposalID: id, AcceptRisks: acceptRisks}, nil)
	})
	command.Flags().BoolVar(&acceptRisks, "accept-risks", false, acceptRisksHelp)
	return command
}

func undoCommand() *cobra.Command {
	return idCommand("undo", "Take back an edit that was applied in the last day", func(ctx context.Context, p *project, id string) error {
		return p.apply(ctx, refactor.ApplyArgs{ProposalID: id, Undo: true}, nil)
	})
}
