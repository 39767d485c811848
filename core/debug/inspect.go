package debug

import (
	"context"
	"strings"

	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/model"
)

// InspectArgs are the arguments of debug_inspect.
type InspectArgs struct {
	Action             string `json:"action"                        required:"true" enum:"status,output,threads,stack,scopes,variables" doc:"variables lists the parts of a variables_reference, or else a frame's locals."`
	SessionID          string `json:"session_id"                    required:"true"                                                     doc:"From debug_launch."`
	StopGeneration     *int   `json:"stop_generation,omitempty"                                                                         doc:"The current one; needed for stack, scopes and variables."`
	ThreadID           int    `json:"thread_id,omitempty"                                                                               doc:"For stack. Default: the thread that stopped."`
	FrameID            int    `json:"frame_id,omitempty"                                                                                doc:"A frame of this stop. Default: the one that the summary shows."`
	VariablesReference *int   `json:"variables_reference,omitempty"                                                                     doc:"A scope or a value of this stop."`
	Start              int    `json:"start,omitempty"                                                                                   doc:"Page offset for stack and variables."                                          min:"0"`
}

// Inspection is the result of debug_inspect: a summary, or the fields of one other action.
type Inspection interface{ Text() string }

// Output is the end of what a program printed.
type Output struct {
	Output    string `json:"output"`
	Truncated bool   `json:"truncated"`
}

// Threads lists those of all the program's processes.
type Threads struct {
	Threads   []dap.Thread `json:"threads"`
	Truncated bool         `json:"truncated"`
	NextStart int          `json:"next_start,omitempty"`
}

// Stack is a page of frames.
type Stack struct {
	Frames     []dap.Frame `json:"stackFrames"`
	Total      int         `json:"totalFrames,omitempty"`
	NextStart  int         `json:"next_start,omitempty"`
	Generation int         `json:"stop_generation"`
}

// Scopes lists a frame's groups of variables.
type Scopes struct {
	Scopes     []dap.Scope `json:"scopes"`
	Generation int         `json:"stop_generation"`
}

// Variables is a page of a scope's or a value's parts.
type Variables struct {
	Variables  []dap.Variable `json:"variables"`
	Truncated  bool           `json:"truncated"`
	NextStart  int            `json:"next_start,omitempty"`
	Generation int            `json:"stop_generation"`
}

const threadsPerPage = 100

// Inspect reads a session. Status and output, which a panel polls, are not activity.
func Inspect(ctx context.Context, c *session.Context, args InspectArgs) (Inspection, error) {
	s, err := sessionsOf(c).find(args.SessionID)
	if err != nil {
		return nil, err
	}
	run := s.current()
	switch args.Action {
	case "", "status":
		summary := s.summary(ctx, false)
		summary.listBreakpoints = true
		return summary, nil
	case "output":
		output, truncated := run.Output()
		return Output{output, truncated}, nil
	case "threads":
		defer s.busy()()
		threads, err := run.Threads(ctx)
		threads = threads[min(args.Start, len(threads)):]
		if len(threads) > threadsPerPage {
			return Threads{threads[:threadsPerPage], true, args.Start + threadsPerPage}, err
		}
		return Threads{Threads: threads}, err
	}
	defer s.busy()()
	return s.inspectStop(ctx, run, args)
}

func (s *debuggee) inspectStop(ctx context.Context, run *dap.Session, args InspectArgs) (Inspection, error) {
	generation, err := generationOf(args.StopGeneration)
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "stack":
		stack := Stack{Generation: generation}
		stack.Frames, stack.Total, err = run.Stack(ctx, generation, args.ThreadID, args.Start)
		next := args.Start + len(stack.Frames)
		if len(stack.Frames) == dap.FramesPerPage && next != stack.Total {
			stack.NextStart = next
		}
		s.pointAt(stack.Frames)
		return stack, err
	case "scopes":
		scopes, err := run.Scopes(ctx, generation, args.FrameID)
		return Scopes{scopes, generation}, err
	}
	page := Variables{Generation: generation}
	if args.VariablesReference != nil {
		page.Variables, page.Truncated, err = run.Variables(ctx, generation, *args.VariablesReference, args.Start)
	} else {
		page.Variables, page.Truncated, err = run.Locals(ctx, generation, args.FrameID, args.Start)
	}
	if page.Truncated {
		page.NextStart = args.Start + dap.VariablesPerPage
	}
	return page, err
}

// pointAt lets the caller read, and set breakpoints in, the files of these frames.
func (s *debuggee) pointAt(frames []dap.Frame) {
	for _, frame := range frames {
		if frame.Library && strings.HasPrefix(frame.SourcePath(), "/") {
			s.owner.PointAt(frame.SourcePath())
		}
	}
}

// EvaluateArgs are the arguments of debug_evaluate.
type EvaluateArgs struct {
	Action             string `json:"action,omitempty"              enum:"evaluate,set" doc:"Default: set if name is given, else evaluate."`
	SessionID          string `json:"session_id"                                        doc:"From debug_launch."                                                      required:"true"`
	StopGeneration     *int   `json:"stop_generation"                                   doc:"The current one."                                                        required:"true"`
	FrameID            int    `json:"frame_id,omitempty"                                doc:"A frame of this stop. Default: the one that the summary shows."`
	Expression         string `json:"expression,omitempty"                              doc:"What to evaluate. It runs in the program, with any effects that it has."`
	Name               string `json:"name,omitempty"                                    doc:"The variable to set."`
	Value              string `json:"value,omitempty"                                   doc:"An expression for its new value."`
	VariablesReference int    `json:"variables_reference,omitempty"                     doc:"The scope or value that holds name. Default: the frame."`
}

// Evaluation is the value of an expression, or of a variable that was set.
type Evaluation struct {
	Result     string `json:"result"             cut:"4000"`
	Type       string `json:"type,omitempty"     cut:"200"`
	Reference  int    `json:"variablesReference"`
	Generation int    `json:"stop_generation"`
	// Output is what the program printed meanwhile.
	Output string `json:"output,omitempty"`
}

// Evaluate runs an expression in a stopped program, or sets a variable.
func Evaluate(ctx context.Context, c *session.Context, args EvaluateArgs) (Evaluation, error) {
	if err := c.Require(access.Debug); err != nil {
		return Evaluation{}, err
	}
	s, err := sessionsOf(c).find(args.SessionID)
	if err != nil {
		return Evaluation{}, err
	}
	generation, err := generationOf(args.StopGeneration)
	if err != nil {
		return Evaluation{}, err
	}
	defer s.busy()()
	run := s.current()
	var value dap.Variable
	switch {
	case args.Action != "evaluate" && args.Name != "" && args.Value != "" && args.Expression == "":
		value, err = run.SetVariable(ctx, generation, args.FrameID, args.VariablesReference, args.Name, args.Value)
	case args.Action != "set" && strings.TrimSpace(args.Expression) != "" && args.Name+args.Value == "":
		value, err = run.Evaluate(ctx, generation, args.FrameID, args.Expression)
	default:
		err = model.Problemf(model.InvalidArgument,
			"give either expression, to evaluate, or name and value, to set a variable")
	}
	if err != nil {
		return Evaluation{}, err
	}
	output, _ := run.NewOutput(newOutputLimit, true)
	return Evaluation{
		Result: value.Value, Type: value.Type, Reference: value.Reference, Generation: generation, Output: output,
	}, nil
}
