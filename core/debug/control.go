package debug

import (
	"context"
	"time"

	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/model"
)

// ControlArgs are the arguments of debug_control.
type ControlArgs struct {
	Action         string   `json:"action"                    required:"true" enum:"breakpoints,pause,continue,next,step_in,step_out,run_to,wait,restart,stop" doc:"breakpoints replaces those of one file. run_to takes path and line, or symbol. restart keeps the breakpoints."`
	SessionID      string   `json:"session_id"                required:"true"                                                                                  doc:"From debug_launch."`
	StopGeneration *int     `json:"stop_generation,omitempty"                                                                                                  doc:"The current one; needed to continue, step or run_to."`
	ThreadID       int      `json:"thread_id,omitempty"                                                                                                        doc:"Default: the thread that stopped."`
	WaitSeconds    *float64 `json:"wait_seconds,omitempty"                                                                                                     doc:"How long to wait for a stop or the exit. Default 1; 10 for wait, run_to and restart."                          min:"0" max:"120"`
	Places
	Line int  `json:"line,omitempty"                                                                                                             doc:"For run_to: the line to reach."`
	Add  bool `json:"add,omitempty"                                                                                                              doc:"For breakpoints: keep the file's others. A symbol always does."`
}

const controlWait = time.Second

var motions = map[string]dap.Motion{
	"continue": dap.Continue, "next": dap.Next, "step_in": dap.StepIn, "step_out": dap.StepOut,
}

// Control acts on a session, and waits for what comes of it.
func Control(ctx context.Context, c *session.Context, args ControlArgs) (Summary, error) {
	usual := controlWait
	if args.Action == "wait" || args.Action == "run_to" || args.Action == "restart" {
		usual = launchWait
	}
	limit := waitLimit(args.WaitSeconds, usual)
	s, err := sessionsOf(c).find(args.SessionID)
	if err != nil {
		return Summary{}, err
	}
	defer s.busy()()
	if args.Line != 0 {
		args.Lines = append(args.Lines, args.Line)
	}
	run := s.current()
	switch args.Action {
	case "wait":
	case "stop":
		run.Close("it was stopped on request")
	case "pause":
		err = run.Pause(ctx, args.ThreadID)
	case "restart":
		err = s.restart(ctx)
	case "breakpoints":
		err = s.setBreakpoints(ctx, args)
	case "run_to":
		err = s.runTo(ctx, args)
	default:
		err = resume(ctx, run, args)
	}
	if err != nil {
		return Summary{}, err
	}
	summary := s.settle(ctx, limit)
	summary.listBreakpoints = args.Action == "breakpoints"
	return summary, nil
}

func waitLimit(seconds *float64, usual time.Duration) time.Duration {
	if seconds == nil {
		return usual
	}
	return time.Duration(*seconds * float64(time.Second))
}

func (s *debuggee) settle(ctx context.Context, limit time.Duration) Summary {
	s.current().Wait(ctx, limit)
	return s.summary(ctx, true)
}

func generationOf(given *int) (int, error) {
	if given == nil {
		return 0, model.Problemf(model.InvalidArgument,
			"stop_generation is missing; give the one in the latest summary")
	}
	return *given, nil
}

func resume(ctx context.Context, run *dap.Session, args ControlArgs) error {
	motion, known := motions[args.Action]
	if !known {
		return model.Problemf(model.InvalidArgument, "action is missing; give one, such as continue")
	}
	generation, err := generationOf(args.StopGeneration)
	if err != nil {
		return err
	}
	return run.Resume(ctx, motion, generation, args.ThreadID)
}

func (s *debuggee) restart(ctx context.Context) error {
	s.relaunching.Lock()
	defer s.relaunching.Unlock()
	return s.launch(ctx, placesOf(s.current().Breakpoints()))
}

func (s *debuggee) setBreakpoints(ctx context.Context, args ControlArgs) error {
	path, breakpoints, err := s.resolve(ctx, args.Places)
	if err != nil {
		return err
	}
	s.relaunching.Lock()
	defer s.relaunching.Unlock()
	run := s.current()
	if args.Add || args.Symbol != "" {
		breakpoints = merge(run.Breakpoints()[path], breakpoints)
	}
	return run.SetBreakpoints(ctx, path, breakpoints)
}

func (s *debuggee) runTo(ctx context.Context, args ControlArgs) error {
	generation, err := generationOf(args.StopGeneration)
	if err != nil {
		return err
	}
	run := s.current()
	if args.Path == "" && args.Symbol == "" {
		if frames := run.Snapshot(ctx).Frames; len(frames) > 0 {
			args.Path = frames[0].Path
		}
	}
	path, goals, err := s.resolve(ctx, args.Places)
	if err != nil {
		return err
	}
	if len(goals) != 1 || args.Condition != "" || args.LogMessage != "" || args.HitCount != 0 {
		return model.Problemf(model.InvalidArgument,
			"run_to takes one line or one symbol, and no condition, count or message")
	}
	return run.RunTo(ctx, generation, path, goals[0].Line)
}
