package symbols

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/session"
	"codeintel/internal/facts"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// The bounds on a search for suggestions.
const (
	sampledFiles, nearWords, filesPerWord = 2000, 12, 50
	shownSimilar                          = 3
)

func notFound(ctx context.Context, w *session.Workspace, n name, scope string, files []string, gaps model.Gaps) error {
	where := w.Root.Rel(scope)
	if scope == w.Root.String() {
		where = "the project"
	}
	reason := fmt.Sprintf("no symbol %q is declared in %s%s", n.spelt, where, caveat(gaps))
	if near := similar(ctx, w, n, files); len(near) > 0 {
		return model.Problemf(model.NotFound, "%s; similar names: %s", reason, strings.Join(near, ", "))
	}
	return model.Problemf(model.NotFound,
		"%s; check the name, or for a library's symbol begin with its module, as an import does", reason)
}

// similar lists declarations that have the name under another owner, and then those with a name like it.
func similar(ctx context.Context, w *session.Workspace, n name, files []string) []string {
	words := text.Nearest(n.Name(), func(yield func(string) bool) {
		for _, path := range files[:min(len(files), sampledFiles)] {
			content, _ := w.View.Bytes(path, text.MaxFileBytes) // suggestions only
			for word := range text.Words(string(content)) {
				if !yield(word) {
					return
				}
			}
		}
	}, nearWords)
	var found []string
	for _, word := range append([]string{n.Name()}, words...) {
		spelling, _ := w.View.Spelling(ctx, model.Found[string]{Items: files}, word)
		onlyUses := func(path string) bool { return !mayDeclare(w.View, path, word) }
		declaring := slices.DeleteFunc(spelling.Items, onlyUses)
		for _, path := range declaring[:min(len(declaring), filesPerWord)] {
			for _, declared := range namePathsIn(ctx, w, path) {
				isNamed := namepath.Parse(declared).Name() == word
				if isNamed && declared != n.spelt && !slices.Contains(found, declared) {
					found = append(found, declared)
				}
			}
			if len(found) >= shownSimilar {
				return found[:shownSimilar]
			}
		}
	}
	return found
}

// namePathsIn lists what a file declares: by the parser, which is quicker, or else by the server.
func namePathsIn(ctx context.Context, w *session.Workspace, path string) (declared []string) {
	if syntax.LanguageOf(path) == "" {
		outline, _ := w.Analysis.OutlineOf(ctx, path)
		for symbol := range outline.All() {
			declared = append(declared, symbol.NamePath())
		}
		return declared
	}
	content, err := w.View.Text(path)
	if err != nil {
		return nil
	}
	outline, _ := w.Analysis.SourceFile(path, content).Outline(ctx)
	for _, d := range outline.Definitions {
		if d.Flags&facts.Local == 0 && d.Kind != facts.Test && d.Kind != facts.Extension {
			declared = append(declared, d.NamePath)
		}
	}
	return declared
}
