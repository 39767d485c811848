package symbols

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/lsp"
)

// Declarations lists the declarations of a name in a file or under a folder.
func Declarations(ctx context.Context, w *workspace.Workspace, scope, spelt string) ([]model.Symbol, model.Gaps, error) {
	return declarations(ctx, w, scope, parseName(spelt))
}

func declarations(ctx context.Context, w *workspace.Workspace, scope string, n name) ([]model.Symbol, model.Gaps, error) {
	files, gaps, err := w.Mentioning(ctx, w.Sources(scope), strings.Join(n.parts, " "))
	if err != nil {
		return nil, nil, err
	}
	if !w.Serves(scope) {
		files = slices.DeleteFunc(files, func(path string) bool { return !mayDeclare(path, n.last()) })
	} else if len(files) == 0 {
		files = []string{scope}
	}
	var found []match
	var failure error
	for _, path := range files {
		outline, err := OutlineOf(ctx, w, path)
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
	return distinct(ctx, w, found), gaps, nil
}

// distinct drops locals beside wider declarations, repeats such as overloads, and imports.
func distinct(ctx context.Context, w *workspace.Workspace, found []match) []model.Symbol {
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
		return (s.Kind == "variable" || isPrototype(s)) && leadsElsewhere(ctx, w, s, all)
	})
}

func lines(e model.Extent) int { return e.End.Line - e.Start.Line }

func leadsElsewhere(ctx context.Context, w *workspace.Workspace, s model.Symbol, others []model.Symbol) bool {
	subject, err := SubjectOf(s.Location)
	if err != nil {
		return false
	}
	places, _, _ := Locate(ctx, w, subject, lsp.Definition) // in doubt it stays a candidate
	return len(places) > 0 && !slices.ContainsFunc(places, func(p model.Location) bool {
		return p.Path == s.Path || !slices.ContainsFunc(others, func(o model.Symbol) bool { return o.Path == p.Path })
	})
}
