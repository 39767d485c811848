package main

import (
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"codeintel/core/refactor"
	"codeintel/internal/model"
)

func init() { register(patchCommand) }

func patchCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use: "patch FILE|-", GroupID: groupEdit, Args: operands(1, 1),
		Short:   "Give a unified diff a verdict before it is written",
		Example: "  codeintel patch fix.diff\n  git diff main topic | codeintel patch - --apply",
		RunE: func(command *cobra.Command, args []string) error {
			diff, err := readDiff(args[0])
			if err != nil {
				return err
			}
			return propose(command.Context(), flags, func(*project) refactor.ProposeArgs {
				return refactor.ProposeArgs{Action: "patch", Text: diff}
			})
		},
	}
	flags.addTo(command)
	return command
}

func readDiff(name string) (string, error) {
	read := func() ([]byte, error) { return os.ReadFile(name) }
	if name == "-" {
		read = func() ([]byte, error) { return io.ReadAll(os.Stdin) }
	}
	diff, err := read()
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the diff: %w; name a file, or - for the standard input", err)
	case len(diff) == 0:
		return "", model.Problemf(model.InvalidArgument, "the diff is empty, so there is nothing to apply")
	case !utf8.Valid(diff): // JSON would put other bytes in their place
		return "", model.Problemf(model.NotUTF8, "the diff is not UTF-8; convert it, or use git apply")
	}
	return string(diff), nil
}
