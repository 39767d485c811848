package core

import (
	"context"

	"codeintel/core/access"
	"codeintel/core/debug"
	"codeintel/core/session"
	"codeintel/internal/strict"
)

func init() {
	declareDebugTool(Tool{
		Name: "debug_launch", Grant: access.Debug,
		Summary: "Run a program or its tests under a debugger.",
		Description: "Use it in place of adding print statements. " +
			"With no breakpoints it stops at an uncaught exception or where a test fails. " +
			"The reply has the place, source, callers, locals and new output, so one call is often enough. " +
			"Give target, or command where the config allows any program. " +
			"Python, Node, TypeScript, Go, C, C++ and Rust; " +
			"attaching to running processes and browsers is not supported. Stop the session when you are done.",
	}, debug.Launch)
	declareDebugTool(Tool{
		Name: "debug_control", Grant: access.Debug,
		Summary: "Resume, step, pause, restart or stop a debugged program, or set its breakpoints.",
		Description: "Replies as debug_launch does, marking the locals that changed; " +
			"at exit it lists the breakpoints never hit. " +
			"Resuming needs the latest stop_generation, and kills every frame_id and variables_reference. " +
			"If the state is still running, use wait. After editing the code, use restart.",
		Actions: strict.Actions{
			{Names: "breakpoints", Takes: "path line lines symbol hit_count condition log_message add"},
			{Names: "run_to", Takes: "path line lines symbol"},
			{Names: "pause continue next step_in step_out", Takes: "thread_id"},
			{Names: "wait restart stop"},
		},
	}, debug.Control)
	declareDebugTool(Tool{
		Name: "debug_inspect", Grant: access.Debug, ReadOnly: true,
		Summary: "Read a debugged program's state, output, threads, stack and variables.",
		Description: "Use it for what a summary left out: " +
			"variables with a variables_reference opens a value, and with a frame_id lists a caller's locals. " +
			"Handles work only during the stop that gave them. Memory and disassembly are not supported.",
		Actions: strict.Actions{
			{Names: "status output"},
			{Names: "threads", Takes: "start"},
			{Names: "stack", Takes: "thread_id start"},
			{Names: "scopes", Takes: "frame_id"},
			{Names: "variables", Takes: "frame_id variables_reference start"},
		},
	}, debug.Inspect)
	declareDebugTool(Tool{
		Name: "debug_evaluate", Grant: access.Evaluate,
		Summary: "Evaluate an expression, or set a variable, in a stopped program.",
		Description: "The expression runs inside the program, with any effects that it has. " +
			"Give expression, or name and value.",
		Actions: strict.Actions{
			{Names: "evaluate", Takes: "expression"},
			{Names: "set", Takes: "name value variables_reference"},
			{With: "expression"},
		},
	}, debug.Evaluate)

	statusParts = append(statusParts, func(c *session.Context, _ *session.Workspace, s *Status) {
		if c.Granted(access.Debug) {
			for _, summary := range debug.Summaries(c.Life(), c) {
				s.Debuggers = append(s.Debuggers, summary)
			}
		}
	})
}

func declareDebugTool[A any, R Result](tool Tool, run func(context.Context, *session.Context, A) (R, error)) {
	tool.explain = debug.Unoffered
	declare(tool, func(ctx context.Context, c *session.Context, arguments A) (Result, error) {
		return run(ctx, c, arguments)
	})
}
