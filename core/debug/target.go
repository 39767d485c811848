package debug

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/core/launch"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
)

// target is what the request names. Runtime is set if a command line chose the interpreter.
// Stops are the files that have breakpoints.
func (s *debuggee) target(ctx context.Context, stops []string) (target config.Target, runtime string, err error) {
	args, settings := s.request, s.owner.Config()
	switch {
	case args.Target != "":
		target, err = namedTarget(args, settings)
	case !settings.DebugAnyProgram:
		err = model.Problemf(model.NotGranted, "only named targets may be debugged (config debug_targets has: %s); "+
			"give target, or ask the user to set debug_any_program", targetNames(settings))
	case args.describesProgram() == (len(args.Command) > 0), args.Program != "" && args.Module != "":
		err = model.Problemf(model.InvalidArgument, "give one of target, command, program and module")
	case len(args.Command) > 0:
		target, runtime, err = s.commandTarget(ctx, stops)
	default:
		target = config.Target{
			Type: args.Type, Program: args.Program, Module: args.Module,
			RuntimeArgs: args.RuntimeArgs, Cwd: args.Cwd, Env: args.Env,
		}
	}
	target.Args = slices.Concat(target.Args, args.Args)
	return target, runtime, err
}

func (args LaunchArgs) describesProgram() bool {
	return args.Program != "" || args.Module != "" || len(args.RuntimeArgs) > 0
}

func targetNames(settings config.Config) string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(settings.DebugTargets)), ", "), "none")
}

func namedTarget(args LaunchArgs, settings config.Config) (config.Target, error) {
	target, known := settings.DebugTargets[args.Target]
	switch {
	case !known:
		return target, model.Problemf(model.NotFound,
			"there is no debug target %q; config debug_targets has: %s", args.Target, targetNames(settings))
	case args.describesProgram() || len(args.Command) > 0 || args.Type != "" || args.Cwd != "" || len(args.Env) > 0:
		return target, model.Problemf(model.InvalidArgument,
			"a target sets its own program, folder and environment; give either target or those")
	case len(args.Args) > 0 && !target.ExtraArgs:
		return target, model.Problemf(model.InvalidArgument,
			"target %s takes no args; ask the user to set its extra_args to true", args.Target)
	}
	return target, nil
}

// commandTarget has the languages read the request's command line.
func (s *debuggee) commandTarget(
	ctx context.Context, stops []string,
) (target config.Target, runtime string, err error) {
	args := s.request
	dir, err := launch.Folder(s.owner.Root, args.Cwd)
	if err != nil {
		return target, "", err
	}
	read, err := lang.ReadCommand(ctx, lang.Command{
		Words: args.Command, View: project.Unfollowed(s.owner.Root), Dir: dir, Env: s.caller.Env, Added: args.Env,
		Stops: stops,
	})
	if err != nil && args.Command[0] == "attach" {
		err = errAttach
	}
	if err != nil {
		return target, "", err
	}
	if read.Note != "" {
		s.note(model.Gaps{{Kind: model.GapLimit, Reason: read.Note}})
	}
	env := map[string]string{}
	maps.Copy(env, args.Env)
	maps.Copy(env, read.Env)
	target = config.Target{
		Type: cmp.Or(args.Type, read.Type), Program: read.Program, Module: read.Module,
		RuntimeArgs: read.RuntimeArgs, Args: read.Args, Cwd: cmp.Or(read.Dir, args.Cwd), Env: env,
	}
	return target, read.Runtime, nil
}
