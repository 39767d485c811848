package workspace

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/lsp"
	"codeintel/toolchain"
)

// environment is how one project finds its runtime and dependencies, worked out
// without running any of it. Every field is optional.
type environment struct {
	// ID is equal for projects that resolve third-party imports alike.
	ID string
	// Why says what was chosen and why, for status.
	Why []string
	// Settings and Initialization are laid over the server's; Env is added to its environment.
	Settings, Initialization map[string]any
	Env                      root.Env
	// Shown holds JSON files that the server is to see with other text than the disk's, by path.
	Shown map[string]string
	// Watch lists unwatched files and folders whose change makes all this stale.
	Watch []string
	// Stale also says when to work all this out again. The server then restarts only if Stamp differs.
	Stale func() bool
	Stamp string
	// Unchecked says why the project's own settings leave a file unchecked, or "".
	Unchecked func(path string) string
	// Configured reports whether settings above a file would decide if it belongs to a project.
	Configured func(path string) bool
	// Refine may fold findings into notes, such as that dependencies are not installed.
	Refine func(doc lsp.Document, verdict lsp.Verdict) (kept []model.Diagnostic, notes []string)
	// Gaps are what searches are known to miss.
	Gaps model.Gaps
	// Outside says why the project's settings leave a file out of work on the whole project, or "".
	Outside func(path string) string
	// Unsearched says why searches leave out one file, or "".
	Unsearched func(path string) string
	// CannotCheck is why the server, although it runs, has no verdicts.
	CannotCheck error
	// Confirm may add a second opinion to the verdict on a file as it is on disk.
	Confirm func(ctx context.Context, checked *Checked)
	// Dir is the folder to show the server in place of the project's.
	Dir string
}

func (w *Workspace) environment(ctx context.Context, language catalog.Language, server catalog.Server, dir string) (*environment, error) {
	switch language.Environment {
	case "python":
		return w.pythonEnvironment(ctx, server, dir)
	case "node":
		return w.nodeEnvironment(language, server, dir)
	case "go":
		return w.goEnvironment(dir), nil
	case "clang":
		return w.clangEnvironment(dir), nil
	case "rust":
		return w.rustEnvironment(ctx, server, dir)
	case "java":
		return w.javaEnvironment(ctx, language, server, dir)
	}
	return &environment{}, nil
}

func (w *Workspace) newRoute(ctx context.Context, c choice, server catalog.Server, dir, manifests string) (*Route, error) {
	scratch, err := w.Context.Host.Scratch()
	if err != nil {
		return nil, err
	}
	if err := w.admit(server, dir); err != nil {
		return nil, err
	}
	fill := &placeholders{ctx: WithCaller(ctx, w.caller), workspace: w, server: server, dir: dir}
	argv, settings, initialization := server.Command, fill.object(server.Settings), fill.object(server.Initialization)
	if c.override.Command == nil {
		argv = fill.command(server.Command)
	}
	if fill.err != nil {
		return nil, fill.err
	}
	env, err := w.environment(fill.ctx, c.language, server, dir)
	if err == nil {
		err = fill.equip(server, env)
	}
	if err != nil {
		return nil, err
	}
	env.Why = append(env.Why, fill.why...)
	env.Watch = append(env.Watch, fill.used...)
	route := &Route{Name: c.name, Title: server.Title, Dir: dir, Untested: !server.Tested() && c.override.Command == nil, env: env, manifests: manifests, stamp: state.Stamp(env.Watch...)}
	route.launch = &lsp.Launch{
		Name: c.name, Argv: argv, Dir: cmp.Or(env.Dir, dir), Env: append(w.Root.SafeEnv(w.caller.Env), env.Env...),
		Settings: merged(settings, env.Settings), Initialization: merged(initialization, env.Initialization),
		Quirks: server.Quirks, Stamp: manifests + route.stamp + env.Stamp, LanguageID: c.languageID, Scratch: scratch, Shown: env.Shown,
		Anchor: func() string { return w.anchor(route) },
		Limits: lsp.Limits{
			Idle:    cmp.Or(w.Context.Host.Faults.Idle, time.Duration(w.Config.IdleSeconds)*time.Second),
			Hang:    time.Duration(w.Config.HangSeconds) * time.Second,
			Servers: w.Config.MaxServers, Documents: w.Config.MaxOpenDocuments,
		},
	}
	return route, nil
}

// anchor finds a file that a route's server certainly tracks.
func (w *Workspace) anchor(r *Route) string {
	files := w.Watcher.Files(r.Dir, r.Handles)
	i := slices.IndexFunc(files, func(path string) bool {
		return !strings.Contains(path[len(r.Dir):], "/.") && w.Root.Owns(path) && r.unchecked(path) == ""
	})
	if i < 0 {
		return ""
	}
	return files[i]
}

func (r *Route) unchecked(path string) string {
	if r.env.Unchecked == nil {
		return ""
	}
	return r.env.Unchecked(path)
}

var placeholder = regexp.MustCompile(`\{(node|cache|tool:[^{}]+)\}`)

// placeholders fills in {node} and {tool:NAME}, and keeps the first failure.
type placeholders struct {
	ctx       context.Context
	workspace *Workspace
	server    catalog.Server
	dir       string
	used, why []string
	err       error
}

func (p *placeholders) text(value string) string {
	return placeholder.ReplaceAllStringFunc(value, func(match string) string {
		if p.err != nil {
			return match
		}
		w, path := p.workspace, ""
		if match == "{cache}" {
			path, p.err = w.cacheDir(p.server.Name, p.dir)
			return path
		}
		if tool, isTool := strings.CutPrefix(match[1:len(match)-1], "tool:"); isTool {
			path, p.err = w.Context.Tool(p.ctx, tool)
		} else {
			var node toolchain.Runtime
			node, p.err = toolchain.FindNode(p.ctx, w.Config.Node, w.Root, w.caller.Env)
			if model.Is(p.err, model.RuntimeMissing) && p.server.Find.Install != "" {
				p.err = fmt.Errorf("%w, %s", p.err, p.server.Find.Install)
			}
			path, p.why = node.Path, append(p.why, "Node "+node.Version+" at "+node.Path+": "+node.Why)
		}
		p.used = append(p.used, path)
		return path
	})
}

// command also finds a bare program on the user's PATH, outside the project.
func (p *placeholders) command(words []string) []string {
	argv := make([]string, len(words))
	for i, word := range words {
		argv[i] = p.text(word)
	}
	if program, own := p.server.Program(); own && p.err == nil {
		var found toolchain.Runtime
		found, p.err = toolchain.FindProgram(p.ctx, program, p.workspace.Root, p.workspace.caller.Env)
		argv[0] = found.Path
		p.found(program, found)
	}
	return argv
}

func (p *placeholders) object(values map[string]any) map[string]any {
	filled := map[string]any{}
	for key, value := range values {
		filled[key] = p.value(value)
	}
	return filled
}

func (p *placeholders) value(value any) any {
	switch value := value.(type) {
	case string:
		return p.text(value)
	case map[string]any:
		return p.object(value)
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i] = p.value(item)
		}
		return filled
	}
	return value
}
