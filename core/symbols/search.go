package symbols

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/workspace"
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
func Search(ctx context.Context, w *workspace.Workspace, subject Subject, feature lsp.Feature, query Query) (model.Gaps, error) {
	var origin Subject // where other projects are asked: at the declaration, which they can resolve
	home, err := w.Ask(ctx, subject.Path, feature, func(session *lsp.Session, doc lsp.Document) error {
		origin = subject
		if err := subject.In(doc); err != nil || !session.Supports(lsp.Definition) {
			return err
		}
		places, err := session.Locations(ctx, lsp.Definition, doc, subject.Offset)
		if err == nil && len(places) > 0 {
			origin, err = SubjectOf(places[0])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files, gaps, err := candidates(ctx, w, home, subject, origin)
	if err != nil {
		return nil, err
	}
	gaps.Add(subject.Gaps...)
	homeQuery := query
	if feature != lsp.Rename && hasOtherDoors(w, origin) {
		homeQuery = func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
			if err := query(ctx, session, doc, at); err != nil || !session.Supports(lsp.References) {
				return err
			}
			return throughOtherDoors(ctx, session, doc, subject, files, query)
		}
	}
	if feature == lsp.References {
		homeQuery = withDynamicImports(homeQuery, origin, files)
	}
	found, err := searchOn(ctx, home, subject, files, homeQuery)
	if err != nil {
		return nil, home.Explain(err)
	}
	gaps.Add(found...)

	others, found := otherProjects(ctx, w, home, files)
	gaps.Add(found...)
	for i, other := range others {
		found, err = nil, fmt.Errorf("one search covers at most %d other environments; ask from a file there", otherProjectLimit)
		if i < otherProjectLimit {
			found, err = searchOn(ctx, other.route, origin, other.files, query)
		}
		if err != nil {
			found = model.Gaps{{Kind: model.GapProject, Reason: w.Root.Rel(other.route.Dir) + " was not searched with its own environment: " + other.route.Explain(err).Error()}}
		}
		gaps.Add(found...)
	}
	return gaps, nil
}

// candidates lists the files that may use the subject: those that mention its name
// or, since a default export can be imported under any name, its module.
func candidates(ctx context.Context, w *workspace.Workspace, home *workspace.Route, subject, origin Subject) ([]string, model.Gaps, error) {
	if subject.Name == "" {
		return nil, nil, nil
	}
	checkout := Checkout(w, subject, home)
	words := []string{subject.Name}
	if origin.Name != "" {
		words = append(words, origin.Name)
	}
	if source := origin.Source.String(); strings.Contains(source, "export default") || strings.Contains(source, "module.exports") {
		words = append(words, ModuleName(origin.Path))
	}
	sources := w.SourcesWhere(checkout, home.Handles)
	files, gaps, err := w.Mentioning(ctx, sources, words...)
	for _, dir := range w.Watcher.Unreadable(checkout) {
		gaps = append(gaps, model.Gap{Kind: model.GapUnreadable, Reason: w.Root.Rel(dir) + " cannot be listed, so it was not searched"})
	}
	inCheckout := w.InCheckout(checkout)
	return slices.DeleteFunc(files, func(path string) bool { return !inCheckout(path) }), gaps, err
}

// Checkout is the checkout that a search from a subject covers.
func Checkout(w *workspace.Workspace, subject Subject, home *workspace.Route) string {
	if w.Root.Owns(subject.Path) {
		return w.Root.Checkout(subject.Path)
	}
	return w.Root.Checkout(home.Dir)
}

// ModuleName is the word by which imports name a file.
func ModuleName(path string) string {
	stem, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	if stem == "index" || stem == "__init__" || stem == "mod" {
		return filepath.Base(filepath.Dir(path))
	}
	return stem
}

func searchOn(ctx context.Context, route *workspace.Route, subject Subject, files []string, query Query) (model.Gaps, error) {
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
		gaps = append(session.Gaps(), route.SearchGaps()...)
		return err
	})
	return gaps, err
}

// Cover makes a session ready for a search that must not miss these files.
func Cover(ctx context.Context, route *workspace.Route, session *lsp.Session, files []string) error {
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
	route.AddUnsearched(session, files)
	return session.AwaitProject(ctx)
}

type project struct {
	route *workspace.Route
	files []string
}

// otherProjects groups the files that the home server may not resolve as their own server would.
func otherProjects(ctx context.Context, w *workspace.Workspace, home *workspace.Route, files []string) ([]project, model.Gaps) {
	var projects []project
	var gaps model.Gaps
	byFolder := map[string]*workspace.Route{}
	for _, path := range files {
		route, known := byFolder[filepath.Dir(path)]
		if !known {
			routes, err := w.Routes(ctx, path)
			if i := slices.IndexFunc(routes, func(r *workspace.Route) bool { return r.Name == home.Name }); i >= 0 {
				route = routes[i]
			} else if err != nil {
				gaps.Add(model.Gap{Kind: model.GapServer, Reason: "some files were not searched: " + err.Error()})
			}
			byFolder[filepath.Dir(path)] = route
		}
		if route == nil || route.Same(home) || home.Quirks().SearchesOpenFiles && route.SharesEnvironment(home) {
			continue
		}
		if i := slices.IndexFunc(projects, func(p project) bool { return p.route.Same(route) }); i >= 0 {
			projects[i].files = append(projects[i].files, path)
		} else {
			projects = append(projects, project{route, []string{path}})
		}
	}
	return projects, gaps
}

// Find runs References or Implementation through Search. Places in other checkouts are left out.
func Find(ctx context.Context, w *workspace.Workspace, subject Subject, feature lsp.Feature) ([]model.Location, model.Gaps, error) {
	var places []model.Location
	gaps, err := Search(ctx, w, subject, feature, func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		found, err := session.Locations(ctx, feature, doc, at)
		places = append(places, found...)
		return err
	})
	belongs := Belongs(w, subject)
	return lsp.SortLocations(slices.DeleteFunc(places, func(p model.Location) bool { return !belongs(p.Path) })), gaps, err
}

// Belongs returns a test for the files that an answer about a subject may name:
// those of its checkout, and dependencies.
func Belongs(w *workspace.Workspace, subject Subject) func(path string) bool {
	inCheckout := w.InCheckout(w.Root.Checkout(subject.Path))
	return func(path string) bool { return !w.Root.Owns(path) || !w.Root.Owns(subject.Path) || inCheckout(path) }
}
