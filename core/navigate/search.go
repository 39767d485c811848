package navigate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// SearchSymbols lists the declarations whose names hold query, in any case, closest
// first. A file as path picks the language, and a folder the place. Each file that
// may hold one is read by its server, so the list does not depend on what was visited.
func SearchSymbols(ctx context.Context, w *session.Workspace, name, query string, page Page) (Symbols, error) {
	scope, isFolder, err := w.Scope(ctx, name)
	if err != nil {
		return Symbols{}, err
	}
	var files model.Found[string]
	var unread []string
	if isFolder {
		sources := w.Servers.Sources(scope)
		files, unread = sources.Found, sources.Unread
	} else {
		route, err := w.Servers.Ask(ctx, scope, lsp.Outline, func(*lsp.Session, lsp.Document) error { return nil })
		if err != nil {
			return Symbols{}, err
		}
		files = w.View.Files(w.Root.Checkout(scope), route.Handles)
	}

	query = strings.TrimSpace(query)
	lower := strings.ToLower(query)
	var found []model.Symbol
	mayHold := func(path string) bool {
		content, err := w.View.Text(path)
		// A server's name for a symbol, such as (*Cart).Total, need not stand in the text as a whole.
		return err != nil || !slices.ContainsFunc(slices.Collect(text.Words(lower)), func(word string) bool {
			return !strings.Contains(strings.ToLower(content.String()), word)
		})
	}
	gaps := files.Gaps
	gaps.Add(w.Servers.UnreadGaps(slices.DeleteFunc(unread, func(path string) bool { return !mayHold(path) }))...)
	for _, path := range files.Items {
		if !mayHold(path) {
			continue
		}
		outline, err := w.Analysis.OutlineOf(ctx, path)
		if err != nil {
			gaps.Add(model.Gap{Kind: model.GapServer, Reason: "some files were not searched: " + model.AsProblem(err).Reason})
		}
		if ctx.Err() != nil {
			gaps.Add(model.Gap{Kind: model.GapTime, Reason: "time ran out before every file was searched; ask again to go on"})
			break
		}
		for symbol := range (analysis.Outline{Symbols: withoutLocals(outline.Symbols, false)}).All() {
			if strings.Contains(strings.ToLower(symbol.Name), lower) && !strings.HasSuffix(symbol.Name, " callback") {
				symbol.Children = nil
				found = append(found, symbol)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b model.Symbol) int {
		return cmp.Or(cmp.Compare(closeness(a.Name, query), closeness(b.Name, query)), cmp.Compare(far(scope, a), far(scope, b)))
	})
	return Symbols{List: newList("symbol", nil, found, gaps, page)}, nil
}

func closeness(name, query string) int {
	switch {
	case name == query:
		return 0
	case strings.EqualFold(name, query):
		return 1
	case strings.HasPrefix(strings.ToLower(name), strings.ToLower(query)):
		return 2
	}
	return 3
}

func far(scope string, symbol model.Symbol) int {
	if root.Under(scope, symbol.Path) {
		return 0
	}
	return 1
}
