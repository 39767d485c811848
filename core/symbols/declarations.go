package symbols

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// Declarations lists the declarations of a name in a file or under a folder.
func Declarations(ctx context.Context, w *session.Workspace, scope, spelt string) ([]model.Symbol, model.Gaps, error) {
	return declarations(ctx, w, scope, parseName(spelt))
}

func declarations(ctx context.Context, w *session.Workspace, scope string, n name) ([]model.Symbol, model.Gaps, error) {
	sources := w.Servers.Sources(scope)
	spelling, err := w.View.Spelling(ctx, sources.Found, strings.Join(n.parts, " "))
	if err != nil {
		return nil, nil, err
	}
	files, gaps := spelling.Items, spelling.Gaps
	if !w.Servers.Serves(scope) {
		files = slices.DeleteFunc(files, func(path string) bool { return !mayDeclare(w.View, path, n.last()) })
	} else if len(files) == 0 {
		files = []string{scope}
	}
	var found []match
	var failure error
	for _, path := range files {
		outline, err := w.Analysis.OutlineOf(ctx, path)
		switch {
		case ctx.Err() != nil, model.Is(err, model.Timeout):
			return nil, nil, cmp.Or(err, ctx.Err())
		case err != nil:
			failure = err
			gaps.Add(model.Gap{Kind: model.GapServer, Reason: "some files were not searched: " + err.Error()})
		}
		found = append(found, n.in(outline)...)
	}
	if len(found) == 0 && failure != nil {
		return nil, nil, failure
	}
	if len(found) == 0 { // it may be declared where no server reads
		unread, err := w.View.Spelling(ctx, model.Found[string]{Items: sources.Unread}, n.last())
		gaps.Add(w.Servers.UnreadGaps(unread.Items)...)
		return nil, gaps, err
	}
	return distinct(ctx, w, found), gaps, nil
}

// distinct drops locals beside wider declarations, repeats such as overloads, and imports.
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
	return slices.DeleteFunc(symbols, func(s model.Symbol) bool {
		return (s.Kind == "variable" || isPrototype(w, s)) && leadsElsewhere(ctx, w, s, all)
	})
}

func lines(e model.Extent) int { return e.End.Line - e.Start.Line }

func leadsElsewhere(ctx context.Context, w *session.Workspace, s model.Symbol, others []model.Symbol) bool {
	subject, err := w.Analysis.SubjectOf(s.Location)
	if err != nil {
		return false
	}
	places, _, _ := w.Analysis.Locate(ctx, subject, lsp.Definition) // in doubt it stays a candidate
	return len(places) > 0 && !slices.ContainsFunc(places, func(p model.Location) bool {
		return p.Path == s.Path || !slices.ContainsFunc(others, func(o model.Symbol) bool { return o.Path == p.Path })
	})
}
