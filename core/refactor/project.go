package refactor

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"codeintel/core/refactor/verify"
	"codeintel/core/symbols"
	"codeintel/core/workspace"
	"codeintel/edits"
	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
	"codeintel/internal/vcs/ignore"
	"codeintel/lsp"
)

// project is the workspace as the checks see it: the checkout of the edit, and the trial lane.
type project struct {
	w          *workspace.Workspace
	parsers    *syntax.Pool
	checkout   string
	dependants Dependants
}

func (c *call) project() project {
	return project{c.w, c.parsers(), c.w.Root.Checkout(c.Path), c.dependants}
}

func (p project) Root() root.Root { return p.w.Root }

func (p project) Tree(ctx context.Context, path, content string) (*syntax.Node, error) {
	return p.parsers.Tree(ctx, path, content)
}

func (p project) Files(context.Context) ([]string, error) {
	if unreadable := p.w.Watcher.Unreadable(p.checkout); len(unreadable) > 0 {
		return nil, model.Problemf(model.Unreadable, "the folder %s cannot be read, so it was not searched; check its permissions", p.w.Root.Rel(unreadable[0]))
	}
	rules := ignore.New(p.w.Root, p.w.Caller().Env)
	inCheckout := p.w.InCheckout(p.checkout)
	return p.w.Watcher.Files(p.checkout, func(path string) bool {
		return inCheckout(path) && p.w.Root.Owns(path) && !rules.Ignored(path, false)
	}), nil
}

const indexWait = 15 * time.Second

// Dependants lists the files that depend on one of paths, however indirectly, and spell one
// of the changed names; and the others that import one, re-exports included.
type Dependants func(ctx context.Context, w *workspace.Workspace, paths, names []string) (likely, others []string, err error)

func (p project) Dependants(ctx context.Context, plan edits.Plan) (likely, others []string, err error) {
	var paths, changed []string
	for _, file := range plan {
		before, after := p.revision(ctx, file.Path, file.Before), p.revision(ctx, file.NewPath, file.After)
		if file.Path != file.NewPath || !facts.SameSurface(before.Facts, after.Facts) {
			paths, changed = append(paths, file.Path), append(changed, facts.Compare(before, after).Names...)
		}
	}
	if len(paths) == 0 {
		return nil, nil, nil
	}
	indexing, cancel := context.WithTimeout(ctx, indexWait)
	defer cancel()
	if likely, others, err = p.dependants(indexing, p.w, paths, changed); err == nil {
		return likely, others, nil
	}
	// With the index off or not ready, take every file that spells a changed name or the module.
	var modules []string
	for _, path := range paths {
		modules = append(modules, symbols.ModuleName(path))
	}
	sources := slices.DeleteFunc(p.w.Sources(p.checkout), func(path string) bool { return !sameLanguage(path, paths[0]) })
	if likely, _, err = p.w.Mentioning(ctx, sources, changed...); err == nil {
		others, _, err = p.w.Mentioning(ctx, sources, modules...)
	}
	return likely, others, err
}

func sameLanguage(a, b string) bool {
	first, _ := catalog.ForFile(a)
	second, _ := catalog.ForFile(b)
	return first.Name == second.Name
}

// revision has no facts if the file is absent or cannot be parsed, which counts as a change.
func (p project) revision(ctx context.Context, path string, content *text.Text) (revision facts.Revision) {
	if content != nil {
		revision.Content = []byte(content.String())
		revision.Facts, _ = p.parsers.Parse(ctx, path, revision.Content)
	}
	return revision
}

// Visit takes one session for each server that the paths need.
func (p project) Visit(ctx context.Context, overlay verify.Overlay, paths []string, visit func(string, verify.Server) error) error {
	var routes []*workspace.Route
	var groups [][]string
	for _, path := range paths {
		found, err := p.w.Routes(ctx, path)
		if len(found) == 0 {
			if err := visit(path, noServer{err}); err != nil {
				return err
			}
			continue
		}
		i := slices.IndexFunc(routes, found[0].Same)
		if i < 0 {
			i, routes, groups = len(routes), append(routes, found[0]), append(groups, nil)
		}
		groups[i] = append(groups[i], path)
	}
	for i, route := range routes {
		work := func(session *lsp.Session, shadow workspace.Shadow) error {
			for _, path := range groups[i] {
				var server verify.Server
				if doc, err := session.Open(shadow.Inside(path)); err != nil {
					server = noServer{model.Problemf(model.Unsupported, "%v", err)}
				} else {
					server = trial{route, session, shadow, doc, overlay}
				}
				if err := visit(path, server); err != nil {
					return err
				}
			}
			return nil
		}
		if err := p.try(ctx, route, overlay, work); err != nil {
			return err
		}
	}
	return nil
}

// try lays the overlay over the trial lane, or where files come or go over a shadow tree.
func (p project) try(ctx context.Context, route *workspace.Route, overlay verify.Overlay, work func(*lsp.Session, workspace.Shadow) error) error {
	for path, content := range overlay {
		if exists, _ := (edits.Disk{}).Exists(path); content == nil || !exists {
			return p.w.InShadow(ctx, route, overlay, work)
		}
	}
	return route.Trial(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		for _, path := range slices.Sorted(maps.Keys(overlay)) {
			if route.Handles(path) {
				session.Overlay(path, overlay[path])
			}
		}
		return work(session, workspace.Shadow{})
	})
}

// trial answers about one document of a session.
type trial struct {
	route   *workspace.Route
	session *lsp.Session
	shadow  workspace.Shadow
	doc     lsp.Document
	overlay verify.Overlay
}

func (t trial) Definitions(ctx context.Context, at model.Offset) ([]verify.Site, error) {
	locations, err := t.session.Locations(ctx, lsp.Definition, t.doc, at)
	var sites []verify.Site
	for _, location := range locations {
		content, _ := t.session.Text(location.Path) // the session has just read it
		start, _ := content.Offset(location.Start())
		sites = append(sites, verify.Site{Path: t.shadow.Outside(location.Path), At: start})
	}
	return sites, err
}

func (t trial) Diagnostics(ctx context.Context) ([]model.Diagnostic, error) {
	verdict, err := t.session.Diagnose(ctx, t.doc)
	if err != nil {
		return nil, err
	}
	doc := t.doc
	doc.Path, verdict.Tried = t.shadow.Outside(doc.Path), t.overlay
	checked := t.route.Interpret(doc, verdict, nil)
	if checked.Status != model.Current {
		return nil, model.Problemf(model.Unsupported, "%s has no verdict that is tied to its text (%s: %s); check it after applying",
			filepath.Base(doc.Path), checked.Status, checked.Reason)
	}
	for i := range checked.Diagnostics {
		checked.Diagnostics[i].Path = doc.Path
	}
	return checked.Diagnostics, nil
}

// noServer stands in where no server can look at a file.
type noServer struct{ why error }

func (n noServer) Definitions(context.Context, model.Offset) ([]verify.Site, error) {
	return nil, n.why
}
func (n noServer) Diagnostics(context.Context) ([]model.Diagnostic, error) { return nil, n.why }
