package refactor

import (
	"context"
	"slices"

	"codeintel/core/servers"
	"codeintel/lsp"
)

// request gets an edit from a server that has the call's file open.
type request func(context.Context, *lsp.Session, lsp.Document) ([]lsp.Step, error)

// askServer drafts the edit that a server gives for the call's file. With a name, each range must hold that name.
func (c *call) askServer(ctx context.Context, feature lsp.Feature, title, name string, ask request) (edit, error) {
	worked := edit{title: title}
	if err := c.require("path", c.Path); err != nil {
		return worked, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	draft := func(session *lsp.Session, doc lsp.Document) (origin, error) {
		steps, err := ask(ctx, session, doc)
		if err != nil {
			return origin{}, err
		}
		return c.adopt(session, steps, name)
	}
	aside := feature == lsp.Rename && c.routeAside(ctx, c.Path) != nil
	route, err := c.w.Servers.Ask(ctx, c.Path, feature, func(session *lsp.Session, doc lsp.Document) (err error) {
		if aside {
			worked.origin = origin{generation: session.Generation(), versions: session.Versions()}
		} else {
			worked.origin, err = draft(session, doc)
		}
		return err
	})
	worked.route = route
	if err != nil || !aside {
		return worked, err
	}
	return worked, route.Explain(route.Trial(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		doc, err := session.Open(c.Path)
		if err != nil {
			return err
		}
		tried, err := draft(session, doc)
		worked.keepVersionsOf(tried)
		return err
	}))
}

// askRoute is askServer for one particular server.
func (c *call) askRoute(ctx context.Context, route *servers.Route, title string, ask request) (edit, error) {
	ctx, cancel := context.WithTimeout(ctx, c.w.Config.RequestTimeout())
	defer cancel()
	worked := edit{title: title}
	err := route.Do(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		doc, err := session.Open(c.Path)
		if err != nil {
			return err
		}
		steps, err := ask(ctx, session, doc)
		if err == nil {
			worked.origin, err = c.adopt(session, steps, "")
		}
		return err
	})
	worked.route = route
	return worked, route.Explain(err)
}

// routeAside is the server, if any, in whose trial lane a rename searches the project. There that holds
// up no verdict, and loads what verifying needs next. A server that builds an index first is asked where it has one.
func (c *call) routeAside(ctx context.Context, path string) *servers.Route {
	routes, _ := c.w.Servers.Routes(ctx, path) // Ask reports any problem
	at := slices.IndexFunc(routes, func(r *servers.Route) bool { return r.Quirks().SearchesOpenFiles })
	if at < 0 || c.w.Config.VerifyWaitMS == 0 {
		return nil
	}
	return routes[at]
}

// keepVersionsOf forgets the documents that an edit does not change.
func (o origin) keepVersionsOf(edited origin) {
	for path := range o.versions {
		if _, changed := edited.versions[path]; !changed {
			delete(o.versions, path)
		}
	}
}
