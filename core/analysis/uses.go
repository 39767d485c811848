package analysis

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lsp"
)

// Uses finds every use of the subject, and its declaration. What the servers are known
// to pass over, and what none of them reads, is a gap with its lines.
func (a *Analyzer) Uses(ctx context.Context, subject Subject) (model.Found[model.Location], error) {
	uses, err := a.Find(ctx, subject, lsp.References)
	if err != nil || len(uses.Items) == 0 {
		return uses, err
	}
	err = addUnseen(ctx, &uses.Gaps, subject, uses.Items, a.blindSpots, a.untypedUses, a.foreignUses)
	return uses, err
}

// Callers finds the calls of the subject.
func (a *Analyzer) Callers(ctx context.Context, subject Subject) (calls model.Found[lsp.Call], err error) {
	ask := func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		found, err := session.Calls(ctx, lsp.Callers, doc, at)
		calls.Items = append(calls.Items, found...)
		return err
	}
	if calls.Gaps, err = a.Search(ctx, subject, lsp.CallHierarchy, ask); err != nil {
		return calls, err
	}
	calls.Items = slices.DeleteFunc(calls.Items, func(call lsp.Call) bool { return !a.belongs(subject, call.Other.Path) })
	var sites []model.Location
	for _, call := range calls.Items {
		sites = append(sites, call.Sites...)
	}
	err = addUnseen(ctx, &calls.Gaps, subject, sites, a.untypedCalls, a.foreignUses)
	return calls, err
}

// unseenUses looks in the text for uses that a server leaves out of those found without saying so.
type unseenUses func(ctx context.Context, subject Subject, found []model.Location) (model.Gaps, error)

func addUnseen(
	ctx context.Context, gaps *model.Gaps, subject Subject, found []model.Location, searches ...unseenUses,
) error {
	for _, search := range searches {
		unseen, err := search(ctx, subject, found)
		if err != nil {
			return err
		}
		gaps.Add(unseen...)
	}
	return nil
}

// Find runs References or Implementation through Search. Places in other checkouts are left out.
func (a *Analyzer) Find(
	ctx context.Context, subject Subject, feature lsp.Feature,
) (places model.Found[model.Location], err error) {
	ask := func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		found, err := session.Locations(ctx, feature, doc, at)
		places.Items = append(places.Items, found...)
		return err
	}
	places.Gaps, err = a.Search(ctx, subject, feature, ask)
	elsewhere := func(place model.Location) bool { return !a.belongs(subject, place.Path) }
	places.Items = lsp.SortLocations(slices.DeleteFunc(places.Items, elsewhere))
	return places, err
}

// belongs holds for the files that an answer about a subject may name: those of its checkout, and dependencies.
func (a *Analyzer) belongs(subject Subject, path string) bool {
	return !a.View.Owns(path) || !a.View.Owns(subject.Path) || a.View.Checkout(path) == a.View.Checkout(subject.Path)
}

// candidatesFor lists the files that may use the subject: those that mention its name
// or, since a default export can be imported under any name, its module.
func (a *Analyzer) candidatesFor(
	ctx context.Context, home *servers.Route, subject, origin Subject,
) (model.Found[string], error) {
	if subject.Name == "" {
		return model.Found[string]{}, nil
	}
	names := []string{subject.Name}
	if origin.Name != "" {
		names = append(names, origin.Name)
	}
	if source := origin.Source.String(); strings.Contains(source, "export default") || strings.Contains(source, "module.exports") {
		names = append(names, project.ModuleName(origin.Path))
	}
	return a.Candidates(ctx, home, subject.Path, names...)
}

// Candidates lists the files that a search from a file must cover: those of its checkout that
// its server handles and that spell one of the names. Files of other languages that can use
// that one, and spell a name, are a gap.
func (a *Analyzer) Candidates(
	ctx context.Context, home *servers.Route, from string, names ...string,
) (model.Found[string], error) {
	checkout := a.Root.Checkout(home.Dir)
	if a.View.Owns(from) {
		checkout = a.View.Checkout(from)
	}
	users := newUsers([]string{from})
	files := a.View.Files(checkout, func(path string) bool {
		// Lines in the formats that the catalogue has patterns for are judged one by one, in foreignUses.
		foreign := project.ClassOf(path) == project.Source && users.includes(path) && !users.embeds(a.Root.Rel(path))
		return (home.Handles(path) || foreign) && a.View.Checkout(path) == checkout
	})
	found, err := a.View.Spelling(ctx, files, names...)
	var unsearched []string
	found.Items = slices.DeleteFunc(found.Items, func(path string) bool {
		if !home.Handles(path) {
			unsearched = append(unsearched, a.Root.Rel(path))
		}
		return !home.Handles(path)
	})
	if len(unsearched) > 0 {
		found.Gaps.Add(model.GapAt(model.GapUnread, unsearched,
			"the name stands here too, but server "+home.Name+" does not read such files; search their text"))
	}
	return found, err
}
