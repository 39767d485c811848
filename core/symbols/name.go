package symbols

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// Ambiguous is the code for a name that means several things.
const Ambiguous model.Code = "ambiguous"

const (
	shownCandidates = 20
	// useLimit is how many uses of a name in one file are followed to their definitions.
	useLimit = 50
)

// AmbiguousError lists what a name may mean.
type AmbiguousError struct {
	Name       string
	Total      int
	Candidates []model.Symbol
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q matches %d symbols; give a name path, or add the path and line (and column) of one", e.Name, e.Total)
}

func (e *AmbiguousError) Unwrap() error { return &model.Problem{Code: Ambiguous, Reason: e.Error()} }

func inFolder(ctx context.Context, w *session.Workspace, dir string, n name) (analysis.Subject, error) {
	found, gaps, err := declarations(ctx, w, dir, n)
	if err != nil {
		return analysis.Subject{}, err
	}
	if len(found) == 0 {
		return analysis.Subject{}, notFound(w, n, dir, w.Servers.Sources(dir).Items, gaps)
	}
	subject, err := only(w, n, found)
	subject.Gaps = gaps
	return subject, err
}

func only(w *session.Workspace, n name, found []model.Symbol) (analysis.Subject, error) {
	if len(found) == 1 {
		return subjectOfSymbol(w, found[0])
	}
	shown := slices.Clone(found[:min(len(found), shownCandidates)])
	for i := range shown {
		shown[i].Children = nil
	}
	return analysis.Subject{}, &AmbiguousError{Name: n.spelt, Total: len(found), Candidates: shown}
}

// inFile prefers what is on the given line, then a declaration, then a use.
func inFile(ctx context.Context, w *session.Workspace, path string, n name, target Target) (analysis.Subject, error) {
	outline, err := w.Analysis.OutlineOf(ctx, path)
	if model.Is(err, model.Unsupported) && w.Servers.Serves(path) {
		outline.Text, err = w.View.Text(path)
	}
	if err != nil {
		return analysis.Subject{}, err
	}
	declared := n.in(outline)
	var uses []analysis.Subject
	for at := range text.Occurrences(outline.Text.String(), n.last()) {
		use := analysis.SubjectAt(path, outline.Text, model.Offset(at))
		if target.Line == 0 || use.Line == target.Line && (target.Column == 0 || use.Contains(model.Position{Line: use.Line, Column: target.Column})) {
			uses = append(uses, use)
		}
		if len(uses) == useLimit {
			break
		}
	}
	if target.Line > 0 {
		if len(uses) > 0 {
			return amongUses(ctx, w, n, outline, uses)
		}
		declared = slices.DeleteFunc(declared, func(m match) bool { return target.Line < m.Extent.Start.Line || m.Extent.End.Line < target.Line })
	}
	switch {
	case len(declared) > 0:
		return only(w, n, distinct(ctx, w, declared))
	case len(uses) > 0:
		return amongUses(ctx, w, n, outline, uses)
	case target.Line > 0:
		return analysis.Subject{}, model.Problemf(model.NotFound, "%q is not at line %d of %s; leave the line out, or correct it", n.spelt, target.Line, w.Root.Rel(path))
	}
	return analysis.Subject{}, notFound(w, n, path, []string{path}, nil)
}

// amongUses settles which of a word's occurrences is meant: any, if all lead to one definition.
func amongUses(ctx context.Context, w *session.Workspace, n name, outline analysis.Outline, uses []analysis.Subject) (analysis.Subject, error) {
	var meanings []model.Location
	var found []model.Symbol
	for _, use := range uses {
		places, _, err := w.Analysis.Locate(ctx, use, lsp.Definition)
		if err != nil {
			return analysis.Subject{}, err
		}
		symbol, declares := outline.DeclaredAt(use.Start())
		if declares = declares && symbol.Start() == use.Start(); declares && len(places) == 0 {
			places = []model.Location{use.Location}
		}
		if len(places) == 0 || slices.Contains(meanings, places[0]) || !n.names(ctx, w, places[0]) {
			continue // a comment, a repeat, or another class's member
		}
		if !declares {
			symbol = model.Symbol{Name: use.Name, Location: use.Location, Extent: model.Extent{Start: use.Start(), End: use.End()}}
		}
		meanings, found = append(meanings, places[0]), append(found, symbol)
	}
	if len(found) == 0 {
		return analysis.Subject{}, model.Problemf(model.NotFound, "%q stands in %s, but not as code that the server can resolve; check the name and the imports",
			n.spelt, w.Root.Rel(uses[0].Path))
	}
	return only(w, n, found)
}

// names reports whether the qualifiers of a name path fit the declaration at a place.
func (n name) names(ctx context.Context, w *session.Workspace, place model.Location) bool {
	if len(n.parts) == 1 {
		return true
	}
	outline, _ := w.Analysis.OutlineOf(ctx, place.Path) // without one, nothing shows that they fit
	qualifier := n.parts[len(n.parts)-2]
	return slices.ContainsFunc(n.in(outline), func(m match) bool { return m.Extent.Contains(place.Start()) }) ||
		outline.Enclosing(place.Start()) == "" && text.IndexWord(place.Path, qualifier) >= 0 // module.function
}

func notFound(w *session.Workspace, n name, scope string, files []string, gaps model.Gaps) error {
	reason := fmt.Sprintf("no symbol %q is declared in %s", n.spelt, w.Root.Rel(scope))
	if scope == w.Root.String() {
		reason = fmt.Sprintf("no symbol %q is declared in the project", n.spelt)
	}
	if len(gaps) > 0 {
		reason += " (but " + gaps[0].Reason + ")"
	}
	const sampled = 2000
	near := text.Nearest(n.last(), func(yield func(string) bool) {
		for _, path := range files[:min(len(files), sampled)] {
			content, _ := w.View.Bytes(path, text.MaxFileBytes) // suggestions only
			for word := range text.Words(string(content)) {
				if !yield(word) {
					return
				}
			}
		}
	}, 3)
	if len(near) > 0 {
		return model.Problemf(model.NotFound, "%s; similar names: %s", reason, strings.Join(near, ", "))
	}
	return model.Problemf(model.NotFound, "%s; check the name, or for a dependency's symbol add the path of a file that uses it", reason)
}
