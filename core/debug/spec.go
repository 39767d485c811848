package debug

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/core/launch"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/lang"
)

// secrets are masked in this session alone.
func (s *debuggee) secrets() launch.Secrets { return launch.Secrets{Owner: s.owner, Found: &s.found} }

// spec works out all that the debugger needs to start a target, apart from its breakpoints.
func (s *debuggee) spec(ctx context.Context, target config.Target, runtime string) (spec dap.Spec, err error) {
	c, args := s.owner, s.request
	spec = dap.Spec{
		Root: c.Root, Module: target.Module, RuntimeArgs: target.RuntimeArgs, Args: target.Args,
		Env: s.caller.Env, Secrets: s.secrets().Spellings, Mask: s.secrets().Mask,
		StopOnEntry: target.StopOnEntry || args.StopOnEntry, Exceptions: args.Exceptions, Libraries: args.Libraries,
	}
	spec.Variables, err = launch.Variables(c, target)
	if err != nil {
		return spec, err
	}
	spec.Dir, err = launch.Folder(c.Root, target.Cwd)
	if err != nil {
		return spec, err
	}
	if target.Program != "" {
		spec.Program, _, err = launch.Inside(c.Root, "program", target.Program)
		if err != nil {
			return spec, err
		}
	}
	alternatives, err := s.adapters(cmp.Or(target.Type, lang.TargetType(spec.Program, spec.Module)))
	if err != nil {
		return spec, err
	}
	spec.Adapter = alternatives[0]
	if err := suitsAdapter(spec); err != nil {
		return spec, err
	}
	if err := s.chooseRuntime(ctx, &spec, runtime); err != nil {
		return spec, err
	}
	if _, configured := c.Config().Adapters[spec.Adapter.Type]; configured {
		return spec, nil
	}
	alternatives, err = lang.AdaptersFor(ctx, alternatives, spec.Runtime, spec.Dir, spec.Env)
	if err != nil {
		return spec, err
	}
	toolDir := func(tool string) (string, error) { return c.Tool(ctx, tool) }
	spec.Adapter, err = dap.Find(ctx, alternatives, c.Root, s.caller.Env, toolDir)
	return spec, err
}

func suitsAdapter(spec dap.Spec) error {
	adapter := spec.Adapter
	switch {
	case spec.Module != "" && !adapter.RunsModules:
		return model.Problemf(model.InvalidArgument, "%s targets take no module; name a program", adapter.Type)
	case len(spec.RuntimeArgs) > 0 && adapter.Quirks.RuntimeArgument == "":
		return model.Problemf(model.InvalidArgument, "%s targets take no runtime_args; remove them", adapter.Type)
	case spec.Program == "" && spec.Module == "" && !adapter.ProgramOptional:
		return model.Problemf(model.InvalidArgument, "there is nothing to run; name a program")
	}
	return nil
}

// adapters lists those that could debug a type of target, best first.
func (s *debuggee) adapters(targetType string) ([]catalog.Adapter, error) {
	configured := s.owner.Config().Adapters
	if custom, found := configured[targetType]; found {
		return []catalog.Adapter{{
			Type: targetType, Title: filepath.Base(custom.Command[0]),
			Command: custom.Command, Launch: custom.LaunchArguments, RunsModules: true,
		}}, nil
	}
	if alternatives := catalog.AdaptersOf(targetType); alternatives != nil {
		return alternatives, nil
	}
	known := strings.Join(slices.Concat(catalog.AdapterTypes(), slices.Sorted(maps.Keys(configured))), ", ")
	if targetType == "" {
		return nil, model.Problemf(model.InvalidArgument,
			"the program's kind is unclear; give type, one of: %s", known)
	}
	return nil, model.Problemf(model.Unsupported,
		"there is no debugger of type %q. Browsers and running processes cannot be attached to; "+
			"launch a program of one of these types: %s", targetType, known)
}

// chooseRuntime asks the adapter's language what runs the program. A command line may have named it.
func (s *debuggee) chooseRuntime(ctx context.Context, spec *dap.Spec, named string) error {
	// Without a program, any file of the working folder stands for its project.
	file := cmp.Or(spec.Program, filepath.Join(spec.Dir, "program"))
	runtime, err := launch.Runtime(session.WithCaller(ctx, s.caller), s.owner, spec.Adapter, file, named)
	if err != nil {
		return err
	}
	spec.Runtime = runtime.Program
	if runtime.Interpreter != "" {
		spec.Env = spec.Env.WithFirstOnPath(runtime.Interpreter)
	}
	return nil
}
