package navigate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/lang"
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
	sources, err := sourcesIn(ctx, w, scope, isFolder)
	if err != nil {
		return Symbols{}, err
	}
	query = strings.TrimSpace(query)
	lower := strings.ToLower(query)
	holdsQuery := func(name string) bool { return strings.Contains(strings.ToLower(name), lower) }
	words := slices.Collect(text.Words(lower))
	lacksQuery := func(path string) bool { return lacksAny(w.View, path, words) }

	found := model.Found[model.Symbol]{Gaps: sources.Gaps}
	collect := func(outline analysis.Outline) {
		outline.Symbols = withoutLocals(outline.Symbols, false)
		for symbol := range outline.All() {
			if holdsQuery(symbol.Name) && !lang.IsAnonymous(symbol) {
				symbol.Children = nil
				found.Items = append(found.Items, symbol)
			}
		}
	}
	files := slices.DeleteFunc(sources.Items, lacksQuery)
	missed, _ := w.Analysis.Outlines(ctx, files, collect) // each failure is a gap
	found.Gaps.Add(missed...)
	unread := slices.DeleteFunc(sources.Unread, lacksQuery)
	found.Gaps.Add(w.Analysis.UnreadDeclarations(ctx, unread, func(parts []string) bool {
		return holdsQuery(parts[len(parts)-1])
	})...)

	slices.SortStableFunc(found.Items, func(a, b model.Symbol) int {
		return cmp.Or(closeness(a.Name, query)-closeness(b.Name, query), far(scope, a)-far(scope, b))
	})
	return Symbols{List: newList("symbol", nil, found, page)}, nil
}

// sourcesIn lists the source files of a folder, or for a file all those that its server reads.
func sourcesIn(ctx context.Context, w *session.Workspace, scope string, isFolder bool) (servers.Sources, error) {
	if isFolder {
		return w.Servers.Sources(scope), nil
	}
	route, err := w.Servers.Ask(ctx, scope, lsp.Outline, func(*lsp.Session, lsp.Document) error { return nil })
	if err != nil {
		return servers.Sources{}, err
	}
	return servers.Sources{Found: w.View.Files(w.Root.Checkout(scope), route.Handles)}, nil
}

// lacksAny reports whether a file certainly lacks one of some lower-case words, in any case.
// They are taken one by one, since a server's name for a symbol need not stand in the text as a whole.
func lacksAny(view *project.View, path string, words []string) bool {
	scanned, err := view.Scan(path)
	if err != nil {
		return false
	}
	content := strings.ToLower(scanned.Text.String())
	return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(content, word) })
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
