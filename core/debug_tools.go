package core

import (
	"context"

	"codeintel/core/access"
	"codeintel/core/debug"
	"codeintel/core/session"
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
	}, debug.Control)
	declareDebugTool(Tool{
		Name: "debug_inspect", Grant: access.Debug, ReadOnly: true,
		Summary: "Read a debugged program's state, output, threads, stack and variables.",
		Description: "Use it for what a summary left out: " +
			"variables with a variables_reference opens a value, and with a frame_id lists a caller's locals. " +
			"Handles work only during the stop that gave them. Memory and disassembly are not supported.",
	}, debug.Inspect)
	declareDebugTool(Tool{
		Name: "debug_evaluate", Grant: access.Evaluate,
		Summary: "Evaluate an expression, or set a variable, in a stopped program.",
		Description: "The expression runs inside the program, with any effects that it has. " +
			"Give expression, or name and value.",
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
