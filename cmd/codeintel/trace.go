package main

import (
	"errors"

	"github.com/spf13/cobra"

	"codeintel/core/trace"
	"codeintel/internal/root"
)

func init() { register(traceCommand) }

func traceCommand() *cobra.Command {
	var since string
	var seconds float64
	command := &cobra.Command{
		Use: "trace NAME… [--since REV] -- COMMAND…", GroupID: groupCode,
		Short: "Run a command, and show each call of some functions",
		Long: `Runs a command and shows the calls of the named functions: their arguments, the lines that
ran, the values that changed, and the result or exception. Repeats are folded. With --since
it shows the first place at which they differ from the calls at that revision.

The exit status is 0 for a whole trace or no difference, 1 for a difference, and 2 if it
could not tell. The command's own is in the reply.`,
		Example: `  codeintel trace Cart/total -- pytest tests/test_cart.py
  codeintel trace parse src/lex.ts:next --since HEAD -- npx vitest run
  codeintel trace Total --since main -- go test ./cart`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			dash := command.ArgsLenAtDash()
			if dash < 1 || dash == len(args) {
				return errors.New("name functions, and give a command after --; see `codeintel trace --help`")
			}
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			var functions []string
			for _, name := range args[:dash] {
				functions = append(functions, p.fromHere(name))
			}
			arguments := map[string]any{"action": "trace", "functions": functions, "command": args[dash:]}
			if since != "" {
				arguments["since"] = since
			}
			if seconds > 0 {
				arguments["timeout_seconds"] = seconds
			}
			if root.Under(p.Root, p.cwd) && p.cwd != p.Root {
				arguments["cwd"] = p.cwd
			}
			var result trace.Result
			reply, err := p.ask(command.Context(), "code_test", arguments, &result)
			if err != nil {
				return err
			}
			show(reply)
			switch {
			case result.Difference != nil:
				return exitFound
			case !result.Complete:
				return exitUnknown
			}
			return nil
		},
	}
	command.Flags().StringVar(&since, "since", "", "compare with the run at this `revision`")
	command.Flags().Float64Var(&seconds, "timeout", 0, "stop a run after so many `seconds` (default 45)")
	return command
}
