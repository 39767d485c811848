package debug

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/toolchain"
)

// inside resolves a path that exists under the root. Unlike source, it may lie among the dependencies.
func inside(r root.Root, what, name string) (string, os.FileInfo, error) {
	path, err := r.Identify(name)
	if err != nil {
		return "", nil, err
	}
	if !r.Contains(path) {
		return "", nil, model.Problemf(model.OutsideRoot, "the %s %s lies outside the root %s; name one inside it", what, name, r)
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", nil, text.OpenProblem("the "+what+" "+r.Rel(path), err)
	}
	return path, info, nil
}

func (s *debuggee) folder(name string) (string, error) {
	dir, info, err := inside(s.owner.Root, "folder", cmp.Or(name, "."))
	if err == nil && !info.IsDir() {
		err = model.Problemf(model.InvalidArgument, "cwd %s is not a folder; name one", name)
	}
	return dir, err
}

func (s *debuggee) spec(ctx context.Context, target config.Target, runtime string) (spec dap.Spec, err error) {
	c, args := s.owner, s.request
	spec = dap.Spec{
		Root: c.Root, Module: target.Module, RuntimeArgs: target.RuntimeArgs, Args: target.Args, Env: s.caller.Env,
		Secrets: c.Secrets.Spellings, StopOnEntry: target.StopOnEntry || args.StopOnEntry, Exceptions: args.Exceptions, Libraries: args.Libraries,
	}
	if spec.Variables, err = variablesOf(c, target); err != nil {
		return spec, err
	}
	if spec.Dir, err = s.folder(target.Cwd); err != nil {
		return spec, err
	}
	if target.Program != "" {
		if spec.Program, _, err = inside(c.Root, "program", target.Program); err != nil {
			return spec, err
		}
	}
	if spec.Adapter, err = s.adapter(ctx, cmp.Or(target.Type, typeOf(spec.Program, spec.Module))); err != nil {
		return spec, err
	}
	switch _, custom := c.Config().Adapters[spec.Adapter.Type]; {
	case spec.Module != "" && spec.Adapter.Runtime != "python" && !custom:
		return spec, model.Problemf(model.InvalidArgument, "only Python targets take a module; name a program")
	case len(spec.RuntimeArgs) > 0 && spec.Adapter.Quirks.RuntimeArgument == "":
		return spec, model.Problemf(model.InvalidArgument, "%s targets take no runtime_args; remove them", spec.Adapter.Type)
	case spec.Program == "" && spec.Module == "" && !spec.Adapter.Quirks.Inspector:
		return spec, model.Problemf(model.InvalidArgument, "there is nothing to run; name a program")
	}
	return spec, s.chooseRuntime(ctx, &spec, runtime)
}

// variablesOf looks secrets up, which happens at launch only.
func variablesOf(c *session.Context, target config.Target) (map[string]string, error) {
	variables := map[string]string{}
	for name, value := range target.Env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			return nil, model.Problemf(model.InvalidArgument, "env %q cannot be an environment variable; check its name and value", name)
		}
		variables[name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(target.EnvSecrets)) {
		value, found := c.Secrets.Lookup(target.EnvSecrets[name])
		if !found {
			return nil, model.Problemf(model.NotFound,
				"the secret %s, for the variable %s, is not set; ask the user to add it", strings.ToUpper(target.EnvSecrets[name]), name)
		}
		variables[name] = value
	}
	return variables, nil
}

func (s *debuggee) adapter(ctx context.Context, targetType string) (catalog.Adapter, error) {
	c := s.owner
	if custom, configured := c.Config().Adapters[targetType]; configured {
		return catalog.Adapter{Type: targetType, Title: filepath.Base(custom.Command[0]), Command: custom.Command, Launch: custom.LaunchArguments}, nil
	}
	if alternatives := catalog.AdaptersOf(targetType); alternatives != nil {
		return dap.Find(ctx, alternatives, c.Root, s.caller.Env, func(tool string) (string, error) { return c.Tool(ctx, tool) })
	}
	known := strings.Join(slices.Concat(catalog.AdapterTypes(), slices.Sorted(maps.Keys(c.Config().Adapters))), ", ")
	if targetType == "" {
		return catalog.Adapter{}, model.Problemf(model.InvalidArgument, "the program's kind is unclear; give type, one of: %s", known)
	}
	return catalog.Adapter{}, model.Problemf(model.Unsupported,
		"there is no debugger of type %q. Browsers and running processes cannot be attached to; launch a program of one of these types: %s", targetType, known)
}

// chooseRuntime gives the program the interpreter that its checker uses, unless a command line named one.
func (s *debuggee) chooseRuntime(ctx context.Context, spec *dap.Spec, named string) error {
	c := s.owner
	switch spec.Runtime = named; {
	case spec.Adapter.Runtime == "python" && named == "":
		w, err := c.Workspace(session.WithCaller(ctx, s.caller))
		if err != nil {
			return err
		}
		language, _ := catalog.Named(spec.Adapter.Runtime)
		spec.Runtime, err = w.Servers.Interpreter(ctx, language, cmp.Or(spec.Program, filepath.Join(spec.Dir, "__main__.py")))
		return err
	case spec.Adapter.Runtime == "node":
		node, err := toolchain.FindNode(ctx, c.Config().Node, c.Root, spec.Env)
		if err != nil && named == "" {
			return err
		}
		if spec.Runtime = cmp.Or(named, node.Path); err == nil {
			spec.Env = firstOnPath(spec.Env, node.Path)
		}
	}
	if spec.Adapter.Runtime == "python" {
		spec.Env = firstOnPath(spec.Env, spec.Runtime)
	}
	return nil
}

// firstOnPath lets the program's children, and scripts that it starts, find the same interpreter.
func firstOnPath(env root.Env, interpreter string) root.Env {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if found := filepath.Join(dir, filepath.Base(interpreter)); found == interpreter {
			return env
		} else if root.Executable(found) {
			break
		}
	}
	return env.With("PATH", strings.TrimSuffix(filepath.Dir(interpreter)+":"+env.Get("PATH"), ":"))
}
