package debug

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/root"
)

// LaunchArgs are the arguments of debug_launch.
type LaunchArgs struct {
	Target      string   `json:"target,omitempty"       doc:"A key of config debug_targets."`
	Breakpoints []Places `json:"breakpoints,omitempty"  doc:"Where to stop. Uncaught exceptions and failing tests stop anyway."       max:"100"`
	WaitSeconds *float64 `json:"wait_seconds,omitempty" doc:"How long to wait for a stop or the exit. Default 10."                    max:"120" min:"0"`
	Args        []string `json:"args,omitempty"         doc:"The program's arguments. A target takes them only if it has extra_args."`

	Command     []string          `json:"command,omitempty"      doc:"In place of target, if config debug_any_program allows: a command line, such as [\"pytest\", \"-x\"]."`
	Type        string            `json:"type,omitempty"         doc:"With program or module: python, node, go, go-test, c, cpp, rust or a configured adapter. Default: from the program."`
	Program     string            `json:"program,omitempty"      doc:"In place of target, if allowed: a file of the project."`
	Module      string            `json:"module,omitempty"       doc:"In place of target, if allowed: a Python module."`
	RuntimeArgs []string          `json:"runtime_args,omitempty" doc:"Without target: options of the interpreter or the Go build."`
	Cwd         string            `json:"cwd,omitempty"          doc:"Without target: the folder to run in. Default: the root."`
	Env         map[string]string `json:"env,omitempty"          doc:"Without target: environment variables to add."`

	StopOnEntry bool           `json:"stop_on_entry,omitempty" doc:"Stop at the first line."`
	Exceptions  dap.Exceptions `json:"exceptions,omitempty"    doc:"Which exceptions stop the program. Default: uncaught, and failing tests." enum:"uncaught,raised,none"`
	Libraries   bool           `json:"libraries,omitempty"     doc:"Step into dependencies and show their frames."`
	Replace     bool           `json:"replace,omitempty"       doc:"End your live session in this checkout first."`
}

const launchWait = 10 * time.Second

// Launch starts a program and waits for its first stop or its end.
func Launch(ctx context.Context, c *session.Context, args LaunchArgs) (Summary, error) {
	s := &debuggee{id: newSessionID(), owner: c, request: args, caller: c.Caller(ctx)}
	s.caller.Progress = nil
	defer s.busy()()
	if err := s.launch(ctx, args.Breakpoints); err != nil {
		return Summary{}, err
	}
	sessionsOf(c).add(s)
	summary := s.settle(ctx, waitLimit(args.WaitSeconds, launchWait))
	if err := ctx.Err(); err != nil { // nobody will learn of the session
		s.current().Close("its launch was cancelled")
		return Summary{}, err
	}
	return summary, nil
}

// launch checks everything before it ends an earlier run or starts a new one.
func (s *debuggee) launch(ctx context.Context, places []Places) error {
	c := s.owner
	breakpoints, err := s.resolvePlaces(ctx, places)
	if err != nil {
		return err
	}
	target, runtime, err := s.target(ctx, slices.Sorted(maps.Keys(breakpoints)))
	if err != nil {
		return err
	}
	spec, err := s.spec(ctx, target, runtime)
	if err != nil {
		return err
	}
	spec.Breakpoints = breakpoints
	env := slices.Concat(spec.Env, root.EnvOf(target.Env))
	s.secrets().Find(session.WithCaller(ctx, s.caller), env, spec.Dir, filepath.Dir(spec.Program))
	spec.After = s.current()
	restartsLiveRun := spec.After != nil && !spec.After.State().Ended()
	began, checkout := time.Now(), c.Root.Checkout(cmp.Or(spec.Program, spec.Dir))
	run, err := occupy(s, checkout, s.request.Replace || restartsLiveRun, func() (*dap.Session, error) {
		return dap.Launch(ctx, spec)
	})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.run, s.began = run, began
	s.details = Details{SessionID: s.id, Target: s.request.Target, Debugger: spec.Adapter.Title, Runtime: spec.Runtime}
	return nil
}
