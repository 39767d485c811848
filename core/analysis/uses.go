package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
	"codeintel/lsp"
)

// Accounted is what was found, with the places that could be settled neither way. A gap names each of those too.
type Accounted[T any] struct {
	model.Found[T]
	Possible []model.Location
}

// Uses finds every use of the subject, and its declaration. It starts from each occurrence of the name, and
// of the other names that the subject gets. One that does not plainly name the subject says in Via how it gets there.
func (a *Analyzer) Uses(ctx context.Context, subject Subject) (Accounted[model.Location], error) {
	return newInquiry(a).uses(ctx, subject)
}

// References is Uses for a reader. A string that can only mean the subject is then a use, though no edit follows it.
func (a *Analyzer) References(ctx context.Context, subject Subject) (Accounted[model.Location], error) {
	q := newInquiry(a)
	q.readsStrings = true
	return q.uses(ctx, subject)
}

func (q *inquiry) uses(ctx context.Context, subject Subject) (Accounted[model.Location], error) {
	l, err := q.account(ctx, subject, forReferences)
	if err != nil {
		return Accounted[model.Location]{}, err
	}
	var places []model.Location
	for _, u := range l.uses {
		places = append(places, u.Location)
	}
	return conclude(l, lsp.SortLocations(places)), nil
}

// UsesInCode is Uses without the declarations and imports, and without the uses of other classes' overrides.
func (a *Analyzer) UsesInCode(ctx context.Context, subject Subject) (Accounted[model.Location], error) {
	l, err := a.account(ctx, subject, forCalls)
	if err != nil || l.rules == nil {
		return Accounted[model.Location]{}, err
	}
	var places []model.Location
	for _, u := range l.uses {
		o := l.read(ctx, u.spot)
		if !u.elsewhere && (u.calls || o.End > o.Start && o.Declares == 0 && !o.Is(lang.Imports)) {
			places = append(places, u.Location)
		}
	}
	return conclude(l, places), nil
}

// purpose says how much must be known of each use.
type purpose int

const (
	forReferences purpose = iota // its place
	forSyntax                    // and what the code there does with it
	forCalls                     // and which of several overrides it means
)

// account asks the server for its references, and then settles every occurrence that they leave out.
func (a *Analyzer) account(ctx context.Context, subject Subject, need purpose) (*ledger, error) {
	return newInquiry(a).account(ctx, subject, need)
}

func (q *inquiry) account(ctx context.Context, subject Subject, need purpose) (*ledger, error) {
	s, places, err := q.searchPlaces(ctx, subject, lsp.References)
	if err != nil {
		return nil, err
	}
	l := newLedger(q, s, need)
	if err := l.open(ctx, places); err != nil {
		return nil, err
	}
	steps := []func(context.Context) error{
		l.findFitted, l.settle, l.addImplicit, l.labelOverrides, l.addMarkup, l.addTemplates, l.addEmbedded,
	}
	if l.rules == nil {
		steps = []func(context.Context) error{l.settleSpellings, l.addTemplates, l.addEmbedded}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, s.home.Explain(err)
		}
	}
	return l, nil
}

// Implementations finds what implements or overrides the subject. If the server cannot, they are derived.
func (a *Analyzer) Implementations(ctx context.Context, subject Subject) (Accounted[model.Location], error) {
	s, found, err := a.searchPlaces(ctx, subject, lsp.Implementation)
	if model.Is(err, model.Unsupported) && lang.UseRulesOf(subject.Path) != nil {
		return a.deriveImplementations(ctx, subject)
	}
	if err != nil {
		return Accounted[model.Location]{}, err
	}
	l := newLedger(newInquiry(a), s, forSyntax)
	if subject.Name != "" {
		err = l.addUnseenImplementations(ctx, found)
	}
	return conclude(l, found), err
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
