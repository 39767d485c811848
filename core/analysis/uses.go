package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lsp"
)

// Uses finds every use of the subject, and its declaration. What the servers are known
// to pass over, and what none of them reads, is a gap with its lines.
func (a *Analyzer) Uses(ctx context.Context, subject Subject) (model.Found[model.Location], error) {
	s, uses, err := a.searchPlaces(ctx, subject, lsp.References)
	if err == nil && len(uses) > 0 {
		err = s.addUnseen(ctx, uses, s.blindSpots, s.untypedUses, s.embeddedUses)
	}
	if err != nil {
		return model.Found[model.Location]{}, err
	}
	return model.Found[model.Location]{Items: uses, Gaps: s.gaps}, nil
}

// Callers finds the calls of the subject.
func (a *Analyzer) Callers(ctx context.Context, subject Subject) (model.Found[lsp.Call], error) {
	var calls []lsp.Call
	ask := func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		found, err := session.Calls(ctx, lsp.Callers, doc, at)
		calls = append(calls, found...)
		return err
	}
	s, err := a.searchWith(ctx, subject, lsp.CallHierarchy, ask)
	if err != nil {
		return model.Found[lsp.Call]{}, err
	}
	calls = slices.DeleteFunc(calls, func(call lsp.Call) bool { return !s.mayName(call.Other.Path) })
	known := []model.Location{s.origin.Location}
	for _, call := range calls {
		known = append(known, call.Sites...)
	}
	err = s.addUnseen(ctx, known, s.blindCode, s.untypedUses, s.embeddedUses)
	return model.Found[lsp.Call]{Items: calls, Gaps: s.gaps}, err
}

// Implementations finds what implements or overrides the subject. If the server cannot, they are derived.
func (a *Analyzer) Implementations(ctx context.Context, subject Subject) (model.Found[model.Location], error) {
	s, found, err := a.searchPlaces(ctx, subject, lsp.Implementation)
	if model.Is(err, model.Unsupported) {
		return a.deriveImplementations(ctx, subject)
	}
	if err == nil {
		err = s.addUnseen(ctx, found, s.blindCode, s.unreadImplementations)
	}
	if err != nil {
		return model.Found[model.Location]{}, err
	}
	return model.Found[model.Location]{Items: found, Gaps: s.gaps}, nil
}

// Find asks the servers for References or Implementation, and looks no further in the text.
func (a *Analyzer) Find(
	ctx context.Context, subject Subject, feature lsp.Feature,
) (model.Found[model.Location], error) {
	s, places, err := a.searchPlaces(ctx, subject, feature)
	if err != nil {
		return model.Found[model.Location]{}, err
	}
	return model.Found[model.Location]{Items: places, Gaps: s.gaps}, nil
}

// searchPlaces is searchWith for a feature that answers with places. Those in other checkouts are left out.
func (a *Analyzer) searchPlaces(
	ctx context.Context, subject Subject, feature lsp.Feature,
) (*useSearch, []model.Location, error) {
	var places []model.Location
	ask := func(ctx context.Context, session *lsp.Session, doc lsp.Document, at model.Offset) error {
		found, err := session.Locations(ctx, feature, doc, at)
		places = append(places, found...)
		return err
	}
	s, err := a.searchWith(ctx, subject, feature, ask)
	if err != nil {
		return nil, nil, err
	}
	places = slices.DeleteFunc(places, func(place model.Location) bool { return !s.mayName(place.Path) })
	return s, lsp.SortLocations(places), nil
}

// mayName holds for the files that an answer may name: those of the subject's checkout, and dependencies.
func (s *useSearch) mayName(path string) bool {
	return !s.View.Owns(path) || !s.View.Owns(s.subject.Path) || s.View.Checkout(path) == s.checkout
}

// unseenUses looks in the text for what a server leaves out of the places that it found, without saying so.
type unseenUses func(ctx context.Context, found []model.Location) (model.Gaps, error)

func (s *useSearch) addUnseen(ctx context.Context, found []model.Location, searches ...unseenUses) error {
	if s.subject.Name == "" {
		return nil
	}
	for _, look := range searches {
		gaps, err := look(ctx, found)
		if err != nil {
			return err
		}
		s.gaps.Add(gaps...)
	}
	return nil
}
