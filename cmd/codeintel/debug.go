package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core/debug"
	"codeintel/dap"
	"codeintel/httpapi"
	"codeintel/internal/root"
)

func init() { register(debugCommand) }

// debugWait is how long a command waits for a stop, in seconds.
var debugWait float64

func debugCommand() *cobra.Command {
	var launch debug.LaunchArgs
	var breaks, logs, variables []string
	command := &cobra.Command{
		Use: "debug [--break PLACE]... -- COMMAND...", GroupID: groupCode,
		Short: "Run a program or its tests, and show where it stops",
		Long: `Runs a command under a debugger until a breakpoint, an uncaught exception or a failing
test, and shows the source, the locals and the callers there. The program then stays
stopped for the subcommands, until it is idle for five minutes or the next launch replaces it.

A PLACE is PATH:LINE, a function's NAME, or PATH:NAME. It may end in " if CONDITION"
or " from N", to stop from the Nth hit on.`,
		Example: `  codeintel debug -- python -m pytest tests/test_cart.py
  codeintel debug --break 'src/cart.ts:12 if total < 0' -- npx vitest run
  codeintel debug --break Cart/total -- go test ./cart -run TestTotal
  codeintel debug next
  codeintel debug eval 'items[0]'`,
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 && launch.Target == "" {
				return errors.New("give a command after --, or --target; see `codeintel debug --help`")
			}
			p, err := openProject(command.Context())
			if err != nil {
				return err
			}
			launch.WaitSeconds, launch.Replace = &debugWait, true
			if launch.Args = args; launch.Target == "" {
				launch.Command, launch.Args = args, nil
				if root.Under(p.Root, p.cwd) {
					launch.Cwd = p.cwd
				}
			}
			if err := p.describeLaunch(&launch, breaks, logs, variables); err != nil {
				return err
			}
			return showSession(p.ask(command.Context(), "debug_launch", launch, nil))
		},
	}
	flags := command.Flags()
	flags.SetInterspersed(false) // the program's own flags follow its name
	flags.StringArrayVarP(&breaks, "break", "b", nil, "stop at this `PLACE`")
	flags.StringArrayVar(&logs, "log", nil, "print a message there and go on: `'PLACE text {expression}'`")
	flags.StringArrayVar(&variables, "env", nil, "add `NAME=VALUE` to the program's environment")
	flags.StringVar(&launch.Target, "target", "", "run this `name` from config debug_targets")
	flags.StringVar(&launch.Type, "type", "", "the debugger's `type`, where the command does not tell")
	flags.StringVar(
		(*string)(&launch.Exceptions),
		"exceptions",
		"",
		"`which` stop the program: uncaught (the default), raised or none",
	)
	flags.BoolVar(&launch.StopOnEntry, "entry", false, "stop at the first line")
	flags.BoolVar(&launch.Libraries, "libraries", false, "step into dependencies and show their frames")
	command.PersistentFlags().Float64Var(&debugWait, "wait", 120, "`seconds` to wait for a stop or the exit")
	command.AddCommand(debugSubcommands()...)
	return command
}

func (p *project) describeLaunch(launch *debug.LaunchArgs, breaks, logs, variables []string) error {
	for _, spelt := range breaks {
		launch.Breakpoints = append(launch.Breakpoints, p.places(spelt))
	}
	for _, spelt := range logs {
		place, message, complete := strings.Cut(spelt, " ")
		if !complete {
			return fmt.Errorf("--log %s has no message; write 'PLACE text {expression}'", spelt)
		}
		places := p.places(place)
		places.LogMessage = message
		launch.Breakpoints = append(launch.Breakpoints, places)
	}
	for _, spelt := range variables {
		name, value, complete := strings.Cut(spelt, "=")
		if !complete {
			return fmt.Errorf("--env %s has no value; write NAME=VALUE", spelt)
		}
		if launch.Env == nil {
			launch.Env = map[string]string{}
		}
		launch.Env[name] = value
	}
	return nil
}

// places reads a PLACE.
func (p *project) places(spelt string) debug.Places {
	var places debug.Places
	if at := strings.LastIndex(spelt, " from "); at >= 0 {
		if count, err := strconv.Atoi(spelt[at+len(" from "):]); err == nil {
			spelt, places.HitCount = spelt[:at], count
		}
	}
	spelt, places.Condition, _ = strings.Cut(spelt, " if ")
	var within string
	if path, name, named := strings.Cut(
		spelt,
		":",
	); named && !positionSuffix.MatchString(spelt) &&
		!strings.HasPrefix(name, ":") {
		spelt, within = name, path
	}
	target := p.target(spelt, within)
	if places.Path, places.Symbol = target.Path, target.Symbol; target.Symbol == "" {
		places.Lines = []int{target.Line}
	}
	return places
}

// showSession prints a reply. Only a debugger that failed is a failure: the program's exit code is in the reply.
func showSession(reply httpapi.Both, err error) error {
	if err != nil {
		return err
	}
	show(reply)
	var session struct{ State dap.State }
	if json.Unmarshal(reply.Result, &session) == nil && session.State == dap.Failed {
		return exitUnknown
	}
	return nil
}
