package analysis

import (
	"context"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/lang"
	"codeintel/lsp"
)

// settleSpellings is settle for a language without rules for uses. Nothing tells its code from its strings, so each
// spelling that the server has not listed is a possible use, unless it leads to something else.
func (l *ledger) settleSpellings(ctx context.Context) error {
	s := l.search
	language, name := project.LanguageOf(s.subject.Path), s.origin.Name
	isCode := language.Name != "" && !language.NamedOnly
	if !isCode || name == "" || len(l.uses) == 0 || lang.UseRulesOf(s.subject.Path) != nil {
		return nil
	}
	var spots []spot
	for _, f := range l.sourcesOf(s.files) {
		spots = append(spots, l.unlistedSpellings(f, name)...)
	}
	if len(spots) == 0 || s.visibility(ctx) == localName {
		return nil
	}
	if err := l.ask(ctx, lsp.Definition, spots...); err != nil {
		return err
	}
	for _, at := range spots {
		span := lang.Span{Start: at.at, End: at.at + model.Offset(len(name))}
		switch definitions, asked := l.answers[question{at, lsp.Definition}]; {
		case !asked:
			l.suspect(at.file, span, notAsked)
		case slices.ContainsFunc(definitions, l.isOurs):
			l.list(at.file, span, "")
		case len(definitions) == 0:
			l.suspect(at.file, span, unresolvedName)
		}
	}
	return nil
}

// unlistedSpellings also leaves out what lies in a use: its range may take in a quote or a path.
func (l *ledger) unlistedSpellings(f *sourceFile, name string) (spots []spot) {
	for _, at := range l.unlisted(f, name) {
		position := f.text.Position(at)
		holds := func(u *use) bool { return u.Path == f.path && u.Contains(position) }
		if !slices.ContainsFunc(l.uses, holds) {
			spots = append(spots, spot{f, at})
		}
	}
	return spots
}
