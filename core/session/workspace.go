package session

import (
	"cmp"
	"context"

	"codeintel/core/access"
	"codeintel/core/analysis"
	"codeintel/core/config"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// Workspace is a root as one call sees it: what its contexts share, under the caller's settings.
type Workspace struct {
	Root      root.Root
	Config    config.Config
	Context   *Context
	Caller    Caller
	Variables config.Variables

	View     *project.View
	Servers  *servers.Router
	Analysis *analysis.Analyzer

	shared *sharedRoot
}

// Workspace starts to follow the root if need be. The workspace does not give way
// to another until ctx ends. The caller has checked a grant.
func (c *Context) Workspace(ctx context.Context) (*Workspace, error) {
	settings := c.Config()
	shared, err := c.Host.enter(ctx, c, settings)
	if err != nil {
		return nil, err
	}
	return c.workspaceOn(ctx, shared, settings), nil
}

// Peek is the workspace if the root is being followed, else nil. It is not activity.
func (c *Context) Peek() *Workspace {
	settings := c.Config()
	c.Host.mu.Lock()
	shared := c.Host.roots[keyOf(c, settings)]
	c.Host.mu.Unlock()
	if shared == nil {
		return nil
	}
	return c.workspaceOn(context.Background(), shared, settings)
}

func (c *Context) workspaceOn(ctx context.Context, shared *sharedRoot, settings config.Config) *Workspace {
	caller, variables := c.Caller(ctx), c.Variables(ctx)
	view := shared.project.View()
	router := shared.servers.Router(servers.Client{
		ID: c.ID, Config: settings, Env: caller.Env, Life: c.Life, MayInstall: c.MayInstall(),
		Trust: func() error { return c.Require(access.Project) },
		Tool:  func(ctx context.Context, name string) (string, error) { return c.Tool(WithCaller(ctx, caller), name) },
	}, view)
	client := analysis.Client{Variables: variables, MayInstall: c.MayInstall(), Env: caller.Env}
	return &Workspace{
		Root: c.Root, Config: settings, Context: c, Caller: caller, Variables: variables, shared: shared,
		View: view, Servers: router, Analysis: shared.analysis.Analyzer(router, settings, client),
	}
}

// Life ends when the root is no longer followed.
func (w *Workspace) Life() context.Context { return w.shared.life }

// Authors holds feedback's record of who saved what, for all the contexts on the root. MCP clients
// have one of their own: such a client is also an agent with hooks, which must hold it to its edits.
func (w *Workspace) Authors() *Owned {
	if w.Context.spec.Roams {
		return &w.shared.clientAuthors
	}
	return &w.shared.authors
}

// Identify resolves a path that must exist and may be a folder. No path means the caller's checkout.
func (w *Workspace) Identify(name string) (path string, isFolder bool, err error) {
	if name == "" {
		path = w.checkout()
	} else {
		path, err = w.Context.Readable(name)
	}
	if err != nil {
		return "", false, err
	}
	isFolder, err = w.View.IsFolder(path)
	if err != nil {
		return "", false, text.OpenProblem(cmp.Or(name, path), err)
	}
	return path, isFolder, nil
}

func (w *Workspace) checkout() string {
	cwd, err := w.Root.Resolve(w.Caller.Cwd)
	if err != nil {
		return w.Root.String()
	}
	return w.Root.Checkout(cwd)
}

// IdentifyOwn is Identify for a file or folder to check, which a dependency never is.
func (w *Workspace) IdentifyOwn(name string) (path string, isFolder bool, err error) {
	path, isFolder, err = w.Identify(name)
	if err == nil && !w.Root.Owns(path) {
		err = model.Problemf(servers.NotChecked,
			"not checked: %s is a dependency; name one of the project's own files", name)
	}
	return path, isFolder, err
}

// Scope is Identify, and moves the view to the present.
func (w *Workspace) Scope(ctx context.Context, name string) (path string, isFolder bool, err error) {
	path, isFolder, err = w.Identify(name)
	switch {
	case err != nil:
	case isFolder:
		_, err = w.View.Sync(ctx)
	default:
		_, err = w.View.Sync(ctx, path)
	}
	return path, isFolder, err
}
