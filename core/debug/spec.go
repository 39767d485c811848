package debug

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lang"
)

// inside resolves a path that exists under the root. Unlike source, it may lie among the dependencies.
func inside(r root.Root, what, name string) (path string, isFolder bool, err error) {
	path, err = r.Identify(name)
	if err != nil {
		return "", false, err
	}
	if !r.Contains(path) {
		return "", false, model.Problemf(model.OutsideRoot,
			"the %s %s lies outside the root %s; name one inside it", what, name, r)
	}
	isFolder, err = project.Unfollowed(r).IsFolder(path)
	if err != nil {
		return "", false, text.OpenProblem("the "+what+" "+r.Rel(path), err)
	}
	return path, isFolder, nil
}

func (s *debuggee) folder(name string) (string, error) {
	dir, isFolder, err := inside(s.owner.Root, "folder", cmp.Or(name, "."))
	if err == nil && !isFolder {
		err = model.Problemf(model.InvalidArgument, "cwd %s is not a folder; name one", name)
	}
	return dir, err
}

// spec works out all that the debugger needs to start a target, apart from its breakpoints.
func (s *debuggee) spec(ctx context.Context, target config.Target, runtime string) (spec dap.Spec, err error) {
	c, args := s.owner, s.request
	spec = dap.Spec{
		Root: c.Root, Module: target.Module, RuntimeArgs: target.RuntimeArgs, Args: target.Args,
		Env: s.caller.Env, Secrets: s.spellings, Mask: s.mask,
		StopOnEntry: target.StopOnEntry || args.StopOnEntry, Exceptions: args.Exceptions, Libraries: args.Libraries,
	}
	spec.Variables, err = variablesOf(c, target)
	if err != nil {
		return spec, err
	}
	spec.Dir, err = s.folder(target.Cwd)
	if err != nil {
		return spec, err
	}
	if target.Program != "" {
		spec.Program, _, err = inside(c.Root, "program", target.Program)
		if err != nil {
			return spec, err
		}
	}
	spec.Adapter, err = s.adapter(ctx, cmp.Or(target.Type, lang.TargetType(spec.Program, spec.Module)))
	if err != nil {
		return spec, err
	}
	if err := suitsAdapter(spec); err != nil {
		return spec, err
	}
	err = s.chooseRuntime(ctx, &spec, runtime)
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

// variablesOf looks secrets up, which happens at launch only.
func variablesOf(c *session.Context, target config.Target) (map[string]string, error) {
	variables := map[string]string{}
	for name, value := range target.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, model.Problemf(model.InvalidArgument,
				"env %q cannot be an environment variable; check its name and value", name)
		}
		variables[name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(target.EnvSecrets)) {
		value, found := c.Secrets.Lookup(target.EnvSecrets[name])
		if !found {
			return nil, model.Problemf(model.NotFound,
				"the secret %s, for the variable %s, is not set; ask the user to add it",
				strings.ToUpper(target.EnvSecrets[name]), name)
		}
		variables[name] = value
	}
	return variables, nil
}

func (s *debuggee) adapter(ctx context.Context, targetType string) (catalog.Adapter, error) {
	c := s.owner
	configured := c.Config().Adapters
	if custom, found := configured[targetType]; found {
		return catalog.Adapter{
			Type: targetType, Title: filepath.Base(custom.Command[0]),
			Command: custom.Command, Launch: custom.LaunchArguments, RunsModules: true,
		}, nil
	}
	if alternatives := catalog.AdaptersOf(targetType); alternatives != nil {
		toolDir := func(tool string) (string, error) { return c.Tool(ctx, tool) }
		return dap.Find(ctx, alternatives, c.Root, s.caller.Env, toolDir)
	}
	known := strings.Join(slices.Concat(catalog.AdapterTypes(), slices.Sorted(maps.Keys(configured))), ", ")
	if targetType == "" {
		return catalog.Adapter{}, model.Problemf(model.InvalidArgument,
			"the program's kind is unclear; give type, one of: %s", known)
	}
	return catalog.Adapter{}, model.Problemf(model.Unsupported,
		"there is no debugger of type %q. Browsers and running processes cannot be attached to; "+
			"launch a program of one of these types: %s", targetType, known)
}

// chooseRuntime asks the adapter's language what runs the program. A command line may have named it.
func (s *debuggee) chooseRuntime(ctx context.Context, spec *dap.Spec, named string) error {
	c := s.owner
	checkersInterpreter := func() (string, error) {
		w, err := c.Workspace(session.WithCaller(ctx, s.caller))
		if err != nil {
			return "", err
		}
		language, _ := catalog.Named(spec.Adapter.Language)
		// Without a program, any file of the working folder stands for its project.
		return w.Servers.Interpreter(ctx, language, cmp.Or(spec.Program, filepath.Join(spec.Dir, "program")))
	}
	runtime, err := lang.DebugRuntime(ctx, spec.Adapter, lang.RuntimeRequest{
		Root: c.Root, Env: spec.Env, Runtimes: c.Config().Runtimes(), Named: named, Interpreter: checkersInterpreter,
	})
	if err != nil {
		return err
	}
	spec.Runtime = runtime.Program
	if runtime.Interpreter != "" {
		spec.Env = firstOnPath(spec.Env, runtime.Interpreter)
	}
	return nil
}

// firstOnPath lets the program's children, and scripts that it starts, find the same interpreter.
func firstOnPath(env root.Env, interpreter string) root.Env {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		candidate := filepath.Join(dir, filepath.Base(interpreter))
		if candidate == interpreter {
			return env
		}
		if root.Executable(candidate) {
			break
		}
	}
	return env.With("PATH", strings.TrimSuffix(filepath.Dir(interpreter)+":"+env.Get("PATH"), ":"))
}
