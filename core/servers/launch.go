package servers

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"codeintel/core/config"
	"codeintel/internal/catalog"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/stamp"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
	"codeintel/toolchain"
)

func (rt *Router) newRoute(
	ctx context.Context, c choice, server catalog.Server, guests map[string]guest, dir, manifests string,
) (*Route, error) {
	described := rt.describe(c.language, server, dir)
	if err := rt.admit(server, dir); err != nil {
		return nil, err
	}
	fill := &placeholders{ctx: ctx, router: rt, project: described}
	described.Guests = map[string]string{}
	for language, g := range guests {
		described.Guests[language], fill.tools = g.dir, append(fill.tools, g.tool)
	}
	argv := server.Command
	settings := fill.object(server.Settings)
	initialization := fill.object(server.Initialization)
	if c.override.Command == nil {
		argv = fill.command(server.Command)
	}
	if fill.err != nil {
		return nil, fill.err
	}
	env, err := lang.EnvironmentOf(ctx, described)
	if err == nil {
		err = fill.equip(server, env)
	}
	if err != nil {
		return nil, err
	}
	env.Why = append(env.Why, fill.why...)
	env.Watch = append(env.Watch, fill.used...)
	route := &Route{
		Name: c.name, Title: server.Title, Dir: dir, Untested: !server.Tested() && c.override.Command == nil,
		root: rt.Root, language: c.language, env: env, manifests: manifests, stamp: stamp.OfAll(env.Watch...),
	}
	route.launch = &lsp.Launch{
		Name: c.name, Argv: argv, Dir: cmp.Or(env.Dir, dir), Root: rt.Root.String(),
		Env:      append(rt.Root.SafeEnv(rt.client.Env), env.Env...),
		Settings: merged(settings, env.Settings), Initialization: merged(initialization, env.Initialization),
		Quirks: server.Quirks, Stamp: manifests + route.stamp + env.Stamp, Shown: env.Shown, Commands: env.Commands,
		LanguageID: withGuests(c.languageID, guests), Configures: c.language.Configures,
		FoldersArePackages: c.language.FoldersArePackages, Scratch: described.Scratch,
		Private: []string{described.Scratch, rt.set.machine.Dirs.Home, rt.set.machine.Dirs.Tools},
		Scan:    rt.client.Config.Watch == config.WatchScan,
		Anchor:  func() string { return rt.anchor(route) },
		Verify:  func() error { return rt.set.machine.Tools.Verify(fill.tools...) },
		Limits: lsp.Limits{
			Idle:    cmp.Or(rt.set.machine.Idle, time.Duration(rt.client.Config.IdleSeconds)*time.Second),
			Hang:    time.Duration(rt.client.Config.HangSeconds) * time.Second,
			Servers: rt.client.Config.MaxServers, Documents: rt.client.Config.MaxOpenDocuments,
		},
	}
	route.sweeping = new(*route.launch)
	route.sweeping.Argv = withNodeFlags(argv, server.SweepFlagsFor(fill.nodeMajor))
	return route, nil
}

// withNodeFlags puts flags after those of a command's own, which they override, and before its script.
func withNodeFlags(argv, flags []string) []string {
	script := 1
	for script < len(argv) && strings.HasPrefix(argv[script], "-") {
		script++
	}
	return slices.Concat(argv[:script], flags, argv[script:])
}

// anchor finds a file that a route's server certainly tracks.
func (rt *Router) anchor(r *Route) string {
	files := rt.View.Present(r.Dir, r.Handles)
	i := slices.IndexFunc(files, func(path string) bool {
		hidden := strings.Contains(path[len(r.Dir):], "/.")
		return !hidden && !text.HasCells(path) && rt.View.Owns(path) &&
			reasonOf(r.env.NeverChecked, path) == "" && reasonOf(r.env.OnlyWhenNamed, path) == ""
	})
	if i < 0 {
		return ""
	}
	return files[i]
}

var placeholder = lazy.MustCompile(`\{(node|cache|tool:[^{}]+)\}`)

// placeholders fills in {node} and {tool:NAME}, and keeps the first failure.
type placeholders struct {
	ctx       context.Context
	router    *Router
	project   lang.Project
	used, why []string
	tools     []string // the pinned ones among those used
	nodeMajor int
	err       error
}

func (p *placeholders) text(value string) string {
	return placeholder.ReplaceAllStringFunc(value, func(match string) string {
		if p.err != nil {
			return match
		}
		rt, path := p.router, ""
		if match == "{cache}" {
			path, p.err = p.project.CacheDir()
			return path
		}
		if tool, isTool := strings.CutPrefix(match[1:len(match)-1], "tool:"); isTool {
			path, p.err = rt.client.Tool(p.ctx, tool)
			if !slices.Contains(p.tools, tool) {
				p.tools = append(p.tools, tool)
			}
		} else {
			var node toolchain.Runtime
			node, p.err = toolchain.FindNode(p.ctx, p.project.Runtimes["node"], rt.Root, rt.client.Env)
			if model.Is(p.err, model.RuntimeMissing) && p.project.Server.Find.Install != "" {
				p.err = fmt.Errorf("%w, %s", p.err, p.project.Server.Find.Install)
			}
			p.nodeMajor = node.Major()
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
	if program, own := p.project.Server.Program(); own && p.err == nil {
		var found toolchain.Runtime
		found, p.err = toolchain.FindProgram(p.ctx, program, p.router.Root, p.router.client.Env)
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
