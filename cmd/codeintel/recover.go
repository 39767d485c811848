package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/present"
	"codeintel/core/refactor"
	"codeintel/edits"
	"codeintel/internal/state"
)

func init() { register(recoverCommand) }

// recovery is what `recover --json` prints.
type recovery struct {
	// Journals are still unresolved; Recovered were settled by this run.
	Journals  []edits.Finding `json:"journals"`
	Recovered []edits.Finding `json:"recovered"`
	// UndoID takes back a --restore.
	UndoID string `json:"undo_id,omitempty"`
}

func recoverCommand() *cobra.Command {
	var keep, restore string
	var listOnly bool
	command := &cobra.Command{
		Use: "recover", GroupID: groupEdit, Args: operands(0, 0),
		Short: "Finish or roll back interrupted edits, and resolve those in conflict",
		Long: `Finish or roll back the edits whose process died, in every project, and list the
journals that are left. One is left when a file holds neither the original nor our
output; resolve it with --restore or --keep. No background process is needed.

Exit status: 0 if no journal is left, 1 if some are, 2 if that could not be told.`,
		RunE: func(command *cobra.Command, _ []string) error {
			result, err := runRecovery(command.Context(), keep, restore, listOnly)
			if err != nil {
				return err
			}
			if global.json {
				emitLine(string(core.Encode(result)))
			} else {
				result.print()
			}
			if len(result.Journals) > 0 {
				return exitFound
			}
			return nil
		},
	}
	command.Flags().
		StringVar(&restore, "restore", "", "put back the originals of the journal with this `id`; what they replace can be undone")
	command.Flags().StringVar(&keep, "keep", "", "keep the files as they are, and discard the journal with this `id`")
	command.Flags().BoolVar(&listOnly, "list", false, "only list the journals")
	command.MarkFlagsMutuallyExclusive("restore", "keep", "list")
	return command
}

func userJournal() (*edits.Journal, error) {
	dirs, err := state.Locate(os.Environ())
	return edits.NewJournal(edits.Disk{}, dirs.Home), err
}

// unresolvedEdits lists the project's unresolved edits, for an answer that needs no sidecar.
func unresolvedEdits(ctx context.Context) (journals []core.Result) {
	_, r, err := located()
	if err != nil {
		return nil
	}
	found, _ := runRecovery(ctx, "", "", true) // doctor reports a state folder that cannot be read
	for _, finding := range found.Journals {
		if finding.State != edits.Active && finding.Under(r) {
			journals = append(journals, refactor.Journal{Finding: finding})
		}
	}
	return journals
}

func runRecovery(ctx context.Context, keep, restore string, listOnly bool) (result recovery, err error) {
	journal, err := userJournal()
	if err != nil {
		return result, err
	}
	survey := journal.List
	switch {
	case keep != "":
		err = journal.Keep(ctx, keep)
	case restore != "":
		result.UndoID, err = journal.Restore(ctx, restore, "user")
	case !listOnly:
		survey = journal.Recover
	}
	if err != nil {
		return result, err
	}
	findings, err := survey(ctx)
	result.Journals = slices.DeleteFunc(
		slices.Clone(findings),
		func(f edits.Finding) bool { return !f.State.Unresolved() },
	)
	result.Recovered = slices.DeleteFunc(findings, func(f edits.Finding) bool { return f.State.Unresolved() })
	return result, err
}

var advice = map[edits.State]string{
	edits.Active:      "another process is at work on it; wait for that",
	edits.Interrupted: "remove the cause and run `codeintel recover` again, or resolve it with --restore or --keep",
	edits.Conflict:    "these files were changed by someone else: --restore ID puts the originals back, --keep ID leaves them",
	edits.Damaged:     "salvage the originals from it by hand, or use the version of codeintel that wrote it; --keep ID discards it",
}

func (r recovery) print() {
	if r.UndoID != "" {
		say("restored; to take that back, run in the project: codeintel undo %s", r.UndoID)
	}
	for _, f := range slices.Concat(r.Recovered, r.Journals) {
		say("%s %s: %s", f.ID, f.State, present.Name(f.Title))
		for _, path := range f.Paths {
			say("  %s", present.Name(filepath.Join(f.Root, path)))
		}
		if f.Reason != "" {
			say("  %s", present.Line(f.Reason))
		}
		if f.State.Unresolved() {
			say("  originals: %s\n  %s", f.Journal, advice[f.State])
		}
	}
	if len(r.Journals) == 0 {
		say("no edit needs recovery")
	}
}
