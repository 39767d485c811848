package main

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"codeintel/core/debug"
)

// debugArguments are those of a debugging tool, less the session and its generation.
type debugArguments = map[string]any

// debugSubcommands act on the newest session, at its present stop.
func debugSubcommands() []*cobra.Command {
	control := func(use, action, short string, aliases ...string) *cobra.Command {
		command := onSession(use, short, 0, 0, "debug_control", plainAction(action))
		command.Aliases = aliases
		return command
	}
	inspect := func(action, short string) *cobra.Command {
		return onSession(action, short, 0, 0, "debug_inspect", plainAction(action))
	}
	return []*cobra.Command{
		control("continue", "continue", "Run on to the next stop", "c"),
		control("next", "next", "Step to the next line", "n"),
		control("step", "step_in", "Step into a call", "s", "step-in"),
		control("out", "step_out", "Step out of this function", "step-out"),
		control("pause", "pause", "Interrupt a running program"),
		control("wait", "wait", "Wait for a stop or the exit"),
		control("restart", "restart", "Launch again, with the same breakpoints"),
		control("stop", "stop", "End the program"),
		onSession("to PLACE|LINE", "Run on to a place", 1, 1, "debug_control", placeAction("run_to")),
		onSession("break PLACE", "Add a breakpoint", 1, anyNumber, "debug_control", placeAction("breakpoints")),
		onSession(
			"clear PATH",
			"Remove a file's breakpoints",
			1,
			1,
			"debug_control",
			func(p *project, args []string) (debugArguments, error) {
				return debugArguments{"action": "breakpoints", "path": p.absolute(args[0])}, nil
			},
		),
		inspect("status", "Show the present stop again"),
		inspect("output", "Show the program's output"),
		withNumbers(inspect("threads", "List the threads"), "start"),
		withNumbers(inspect("stack", "List the frames"), "thread", "start"),
		withNumbers(inspect("scopes", "List a frame's scopes"), "frame"),
		withNumbers(
			onSession(
				"vars [REFERENCE]",
				"List a frame's locals, or the parts of a value",
				0,
				1,
				"debug_inspect",
				variablesAction,
			),
			"frame",
			"start",
		),
		withNumbers(
			onSession(
				"eval EXPRESSION",
				"Evaluate an expression",
				1,
				anyNumber,
				"debug_evaluate",
				func(_ *project, args []string) (debugArguments, error) {
					return debugArguments{"expression": strings.Join(args, " ")}, nil
				},
			),
			"frame",
		),
		withNumbers(
			onSession(
				"set NAME VALUE",
				"Set a variable",
				2,
				anyNumber,
				"debug_evaluate",
				func(_ *project, args []string) (debugArguments, error) {
					return debugArguments{"name": args[0], "value": strings.Join(args[1:], " ")}, nil
				},
			),
			"frame",
		),
	}
}

const anyNumber = 1 << 20

type debugAction func(p *project, args []string) (debugArguments, error)

func plainAction(action string) debugAction {
	return func(*project, []string) (debugArguments, error) { return debugArguments{"action": action}, nil }
}

func placeAction(action string) debugAction {
	return func(p *project, args []string) (debugArguments, error) {
		if line, err := strconv.Atoi(args[0]); err == nil && action == "run_to" {
			return debugArguments{"action": action, "line": line}, nil
		}
		at := p.places(strings.Join(args, " "))
		return debugArguments{
			"action": action, "add": action == "breakpoints", "path": at.Path, "lines": at.Lines, "symbol": at.Symbol,
			"condition": at.Condition, "hit_count": at.HitCount,
		}, nil
	}
}

func variablesAction(_ *project, args []string) (debugArguments, error) {
	arguments := debugArguments{"action": "variables"}
	if len(args) > 0 {
		reference, err := strconv.Atoi(strings.Trim(args[0], "[]"))
		if err != nil {
			return nil, fmt.Errorf("%s is not a reference; give the number shown in brackets, or use eval", args[0])
		}
		arguments["variables_reference"] = reference
	}
	return arguments, nil
}

// numberFlags maps each numeric flag to its argument and its help.
var numberFlags = map[string][2]string{
	"frame":  {"frame_id", "the frame's `number`, as shown in brackets"},
	"thread": {"thread_id", "the thread's `number`"},
	"start":  {"start", "skip this `number` of items"},
}

func withNumbers(command *cobra.Command, flags ...string) *cobra.Command {
	for _, flag := range flags {
		command.Flags().Int(flag, 0, numberFlags[flag][1])
	}
	return command
}

func onSession(use, short string, least, most int, tool string, action debugAction) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: operands(least, most),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			p, err := openProject(ctx)
			if err != nil {
				return err
			}
			own, err := action(p, args)
			if err != nil {
				return err
			}
			var now debug.Summary
			if _, err := p.ask(
				ctx,
				"debug_inspect",
				debugArguments{"action": "status", "session_id": debug.Latest},
				&now,
			); err != nil {
				return err
			}
			arguments := debugArguments{"session_id": now.SessionID, "stop_generation": now.Generation}
			maps.Copy(arguments, own)
			if tool == "debug_control" && own["action"] != "breakpoints" || command.Flags().Changed("wait") {
				arguments["wait_seconds"] = debugWait
			}
			for flag, meaning := range numberFlags {
				if value, err := command.Flags().GetInt(flag); err == nil {
					arguments[meaning[0]] = value
				}
			}
			return showSession(p.ask(ctx, tool, arguments, nil))
		},
	}
}
