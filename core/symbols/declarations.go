package symbols

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// Declared lists the declarations of a name in a file or under a folder.
func Declared(ctx context.Context, w *session.Workspace, scope, spelt string) (model.Found[model.Symbol], error) {
	return declarations(ctx, w, scope, parseName(spelt))
}

func declarations(
	ctx context.Context, w *session.Workspace, scope string, n name,
) (found model.Found[model.Symbol], err error) {
	sources := w.Servers.Sources(scope)
	files, err := w.View.Spelling(ctx, sources.Found, strings.Join(n.Parts, " "))
	if err != nil {
		return found, err
	}
	isFolder, err := w.View.IsFolder(scope)
	if err != nil {
		return found, text.OpenProblem(w.Root.Rel(scope), err)
	}
	if !isFolder {
		files.Items, sources.Unread = []string{scope}, nil
	} else {
		files.Items = slices.DeleteFunc(files.Items, func(path string) bool {
			return !mayDeclare(w.View, path, n.Name())
		})
	}
	var matches []match
	missed, err := w.Analysis.Outlines(ctx, files.Items, func(outline analysis.Outline) {
		matches = append(matches, n.in(outline)...)
	})
	if err != nil && (len(matches) == 0 || missed.Has(model.GapTime)) {
		return found, err
	}
	unread, err := w.View.Spelling(ctx, model.Found[string]{Items: sources.Unread}, strings.Join(n.Parts, " "))
	if err != nil {
		return found, err
	}
	found.Items = distinct(ctx, w, matches)
	found.Gaps.Add(slices.Concat(files.Gaps, missed, unread.Gaps)...)
	found.Gaps.Add(w.Analysis.UnreadDeclarations(ctx, unread.Items, n.Matches)...)
	return found, nil
}

// distinct drops locals beside wider declarations, repeats such as overloads, imports and prototypes.
func distinct(ctx context.Context, w *session.Workspace, found []match) []model.Symbol {
	anyWide := slices.ContainsFunc(found, func(m match) bool { return !m.local })
	var symbols []model.Symbol
	for _, m := range found {
		last := len(symbols) - 1
		switch {
		case m.local && anyWide:
		case !m.local && last >= 0 && symbols[last].Path == m.Path && symbols[last].NamePath() == m.NamePath():
			if lines(m.Extent) > lines(symbols[last].Extent) {
				symbols[last] = m.Symbol // the one with a body
			}
		default:
			symbols = append(symbols, m.Symbol)
		}
	}
	if len(symbols) == 1 {
		return symbols
	}
	all := slices.Clone(symbols)
	return slices.DeleteFunc(symbols, func(s model.Symbol) bool { return standsForAnother(ctx, w, s, all) })
}

func lines(e model.Extent) int { return e.End.Line - e.Start.Line }

// standsForAnother reports whether a symbol is an import or a prototype whose definition
// is in the file of another. In doubt it is not, and so stays a candidate.
func standsForAnother(ctx context.Context, w *session.Workspace, s model.Symbol, all []model.Symbol) bool {
	if s.Kind != "variable" && !analysis.IsCallable(s) {
		return false
	}
	subject, err := w.Analysis.SubjectOf(s.Location)
	if err != nil {
		return false
	}
	if analysis.IsCallable(s) && !lang.IsPrototype(ctx, w.Analysis.SourceFile(s.Path, subject.Source), s.Line) {
		return false
	}
	defined, err := w.Analysis.Places(ctx, subject, lsp.Definition)
	if err != nil || len(defined.Items) == 0 {
		return false
	}
	for _, place := range defined.Items {
		inAnother := slices.ContainsFunc(all, func(other model.Symbol) bool { return other.Path == place.Path })
		if place.Path == s.Path || !inAnother {
			return false
		}
	}
	return true
}
