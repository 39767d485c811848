package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"codeintel/internal/safe"
	"codeintel/mcp"
)

const (
	exitFailed      exitCode = 1
	exitInterrupted exitCode = 130

	// shutdownLimit stays inside the second after which OMP kills us. What we own ends with us regardless.
	shutdownLimit = 800 * time.Millisecond
)

func init() { register(serveCommand) }

// exitingOne gives a failure the exit status that users of lazy-intel's commands expect.
func exitingOne(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		err := run(command, args)
		_, isStatus := err.(exitCode) //nolint:errorlint // never wrapped
		if err != nil && !isStatus {
			reportFailure(err)
			return exitFailed
		}
		return err
	}
}

func serveCommand() *cobra.Command {
	var tools []string
	command := &cobra.Command{
		Use: "serve", Aliases: []string{"mcp"}, GroupID: groupServe, Args: operands(0, 0),
		Short: "Serve the code_intel tool to an MCP client on standard streams",
		Long: `Serve the code_intel tool to an MCP client on standard streams.

The project is --root, else LAZY_INTEL_ROOT, else the current folder. Naming a tool
with --tools also allows what it does: code_apply writes files, and code_test and
the debug tools run the project's programs.`,
		RunE: exitingOne(func(command *cobra.Command, _ []string) error {
			global.json = false
			options := mcp.Options{
				Env: os.Environ(), Tools: tools, Version: version, Backend: newBackend,
				In: os.Stdin, Out: os.Stdout, Logs: os.Stderr,
			}
			if global.root != "" {
				options.Env = options.Env.With("LAZY_INTEL_ROOT", global.root)
			}
			// No stray print may break the protocol, and a closed log must not end us.
			os.Stdout = os.Stderr
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			interrupts := make(chan os.Signal, 1)
			signal.Notify(interrupts, syscall.SIGINT)
			return serve(command.Context(), options, interrupts)
		}),
	}
	command.Flags().StringSliceVar(&tools, "tools", nil, "offer these `tools` too, or all")
	return command
}

func serve(ctx context.Context, options mcp.Options, interrupts chan os.Signal) (err error) {
	ended := make(chan error, 1)
	safe.Go(func() { ended <- safe.Do(func() error { return mcp.Serve(ctx, options) }) })
	select {
	case err = <-ended:
	case <-ctx.Done():
		select {
		case <-ended:
		case <-time.After(shutdownLimit):
		}
	}
	signal.Stop(interrupts) // returns once a signal under way has been delivered
	if len(interrupts) > 0 {
		return exitInterrupted
	}
	return err
}
