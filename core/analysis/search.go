package analysis

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"codeintel/core/servers"

	"codeintel/internal/model"
	"codeintel/lsp"
)

const (
	// includeLimit is how many files are opened so that a search covers them.
	includeLimit = 3000
	// otherProjectLimit is how many further environments one search starts servers for.
	otherProjectLimit = 4
)

// Query is one search on one server, once that is ready.
type Query func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error

// Search runs a query over the subject's whole checkout: on its own server first,
// then on the server of each other environment whose files mention the name. The
// result does not depend on which files were visited before. The gaps say what may
// have been missed.
func (a *Analyzer) Search(ctx context.Context, subject Subject, feature lsp.Feature, query Query) (model.Gaps, error) {
	var origin Subject // where other projects are asked: at the declaration, which they can resolve
	home, err := a.Servers.Ask(ctx, subject.Path, feature, func(session *lsp.Session, doc lsp.Document) error {
		origin = subject
		if err := subject.In(doc); err != nil || !session.Supports(lsp.Definition) {
			return err
		}
		places, err := session.Locations(ctx, lsp.Definition, doc, subject.Offset)
		if err == nil && len(places) > 0 {
			origin, err = a.SubjectOf(places[0])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	candidates, err := a.candidatesFor(ctx, home, subject, origin)
	if err != nil {
		return nil, err
	}
	files, gaps := candidates.Items, candidates.Gaps
	gaps.Add(subject.Gaps...)
	homeQuery := query
	if a.hasOtherDoors(origin) {
		homeQuery = func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
			if err := query(ctx, session, doc, at); err != nil || !session.Supports(lsp.References) {
				return err
			}
			return throughOtherDoors(ctx, session, doc, subject, files, query)
		}
	}
	if feature == lsp.References {
		homeQuery = a.withDynamicImports(homeQuery, origin, files)
	}
	found, err := searchOn(ctx, home, subject, files, homeQuery)
	if err != nil {
		return nil, home.Explain(err)
	}
	gaps.Add(found...)

	others, found := a.otherProjects(ctx, home, files)
	gaps.Add(found...)
	for i, other := range others {
		found, err = nil, fmt.Errorf("one search covers at most %d other environments; ask from a file there", otherProjectLimit)
		if i < otherProjectLimit {
			found, err = searchOn(ctx, other.route, origin, other.files, query)
		}
		if err != nil {
			found = model.Gaps{{Kind: model.GapProject, Reason: a.Root.Rel(other.route.Dir) + " was not searched with its own environment: " + other.route.Explain(err).Error()}}
		}
		gaps.Add(found...)
	}
	return gaps, nil
}

func searchOn(ctx context.Context, route *servers.Route, subject Subject, files []string, query Query) (model.Gaps, error) {
	var gaps model.Gaps
	err := route.Do(ctx, lsp.ClassQuery, func(session *lsp.Session) error {
		doc, err := session.Open(subject.Path)
		if err == nil {
			err = subject.In(doc)
		}
		if err == nil {
			err = Cover(ctx, route, session, files)
		}
		if err == nil {
			err = query(ctx, session, doc, subject.Offset)
		}
		gaps = session.Gaps()
		return err
	})
	return gaps, err
}

// Cover makes a session ready for a search that must not miss these files.
func Cover(ctx context.Context, route *servers.Route, session *lsp.Session, files []string) error {
	if route.Quirks().SearchesOpenFiles {
		if len(files) > includeLimit {
			session.AddGap(model.GapLimit, fmt.Sprintf("%d files mention the name; past the first %d, only those in the server's own project were searched", len(files), includeLimit))
		}
		for _, path := range files[:min(len(files), includeLimit)] {
			if err := session.Include(path); err != nil && !model.Is(err, model.NotFound) {
				session.AddGap(model.GapUnreadable, "not searched: "+err.Error())
			}
		}
	}
	for _, gap := range route.SearchGaps(files) {
		session.AddGap(gap.Kind, gap.Reason)
	}
	return session.AwaitProject(ctx)
}

type environment struct {
	route *servers.Route
	files []string
}

// otherProjects groups the files that the home server may not resolve as their own server would.
func (a *Analyzer) otherProjects(ctx context.Context, home *servers.Route, files []string) ([]environment, model.Gaps) {
	var projects []environment
	var gaps model.Gaps
	byFolder := map[string]*servers.Route{}
	for _, path := range files {
		route, known := byFolder[filepath.Dir(path)]
		if !known {
			routes, err := a.Servers.Routes(ctx, path)
			if i := slices.IndexFunc(routes, func(r *servers.Route) bool { return r.Name == home.Name }); i >= 0 {
				route = routes[i]
			} else if err != nil {
				gaps.Add(model.Gap{Kind: model.GapServer, Reason: "some files were not searched: " + err.Error()})
			}
			byFolder[filepath.Dir(path)] = route
		}
		if route == nil || route.Same(home) || home.Quirks().SearchesOpenFiles && route.SharesEnvironment(home) {
			continue
		}
		if i := slices.IndexFunc(projects, func(p environment) bool { return p.route.Same(route) }); i >= 0 {
			projects[i].files = append(projects[i].files, path)
		} else {
			projects = append(projects, environment{route, []string{path}})
		}
	}
	return projects, gaps
}
