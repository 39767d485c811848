package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/lang"
	"codeintel/lsp"
)

// Callees finds what the subject calls. Each call in its body that the server's list leaves out is settled by its
// definition, or else is possible.
func (a *Analyzer) Callees(ctx context.Context, subject Subject) (Accounted[lsp.Call], error) {
	var found Accounted[lsp.Call]
	var declared []model.Location
	var refusal error
	rules := lang.UseRulesOf(subject.Path)
	ask := func(session *lsp.Session, doc lsp.Document) error {
		err := subject.In(doc)
		if err != nil {
			return err
		}
		found.Items, refusal = session.Calls(ctx, lsp.Callees, doc, subject.Offset)
		if rules != nil {
			declared, err = session.Locations(ctx, lsp.Definition, doc, subject.Offset)
		}
		found.Gaps = session.Gaps()
		return err
	}
	route, err := a.Servers.Ask(ctx, subject.Path, lsp.CallHierarchy, ask)
	if err != nil {
		return found, err
	}
	if rules == nil || refusal != nil && !model.Is(refusal, model.NotFound) {
		return found, route.Explain(refusal)
	}
	q := newInquiry(a)
	q.fallback = route
	name, body, hasBody := q.bodyOf(ctx, append([]model.Location{subject.Location}, declared...))
	if !hasBody {
		return found, refusal
	}
	err = q.addCallees(ctx, &found, name.file, body, refusal == nil)
	return found, route.Explain(err)
}

// bodyOf finds the code that the first of some declarations runs: its function, or the one in its value.
func (q *inquiry) bodyOf(ctx context.Context, places []model.Location) (name spot, body lang.Span, found bool) {
	for _, place := range places {
		name, err := q.spotOf(place)
		if err != nil {
			continue
		}
		o := q.read(ctx, name)
		if o.Declares == 0 || o.Is(lang.Imports) || q.classDeclaredAt(ctx, name).Class != nil && o.Is(lang.Callable) {
			continue
		}
		functions := name.file.table.Functions
		i := slices.IndexFunc(functions, func(function lang.Span) bool { return function.Start >= o.End })
		if i >= 0 && name.file.text.Position(functions[i].Start).Line == place.Line {
			return name, functions[i], true
		}
	}
	return spot{}, lang.Span{}, false
}

// addCallees settles the calls in a body that found lacks. isListed: the server has given its own list for it.
func (q *inquiry) addCallees(
	ctx context.Context, found *Accounted[lsp.Call], f *sourceFile, body lang.Span, isListed bool,
) error {
	var open []spot
	for _, o := range f.table.In(body, lang.Called) {
		name, end := f.text.Slice(o.Start, o.End), f.text.Position(o.End)
		covers := func(call lsp.Call) bool { // a server's site ends with the name, or is the whole call
			return slices.ContainsFunc(call.Sites, func(site model.Location) bool {
				return site.End() == end || site.Contains(end) && model.BareName(call.Other.Name) == name
			})
		}
		if !slices.ContainsFunc(found.Items, covers) {
			open = append(open, spot{f, o.Start})
		}
	}
	if err := q.ask(ctx, lsp.Definition, open...); err != nil {
		return err
	}
	var possible []possibleUse
	for _, at := range open {
		o := at.occurrence()
		site := f.location(lang.Span{Start: o.Start, End: o.End})
		definitions := q.answers[question{at, lsp.Definition}]
		switch {
		case len(definitions) > 0 && isListed && !q.View.Owns(definitions[0].file.path):
			// The server leaves out what is built into the language.
		case len(definitions) > 0:
			callee := q.symbolAt(ctx, definitions[len(definitions)-1])
			found.Items = append(found.Items, lsp.Call{Other: callee, Sites: []model.Location{site}})
		case !lang.UseRulesOf(f.path).Typed || f.table.Broken:
			possible = append(possible, possibleUse{site, doubtAbout(o)})
		}
	}
	unnamed, doubted, err := q.calledBySyntax(ctx, f, body)
	if err != nil {
		return err
	}
	found.Items = append(found.Items, unnamed...)
	found.addPossible(q.Analyzer, append(possible, doubted...))
	return nil
}

// symbolAt describes a declaration. A library's outline would cost more than it tells.
func (q *inquiry) symbolAt(ctx context.Context, declared spot) model.Symbol {
	name := SubjectAt(declared.file.path, declared.file.text, declared.at)
	kind := "function"
	if q.View.Owns(name.Path) {
		outline, _ := q.OutlineOf(ctx, name.Path) // the call is right without it
		if symbol, found := outline.DeclaredAt(name.Start()); found && symbol.Line == symbol.EndLine {
			return asFunction(symbol)
		}
		kind = "variable"
	}
	return model.Symbol{
		Name: name.Name, Kind: kind, Location: name.Location,
		Extent: model.Extent{Start: name.Start(), End: name.End()},
	}
}
