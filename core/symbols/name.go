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
	// Gaps say where there may be more.
	Gaps model.Gaps
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q matches %d symbols%s; give a name path, or add the path and line (and column) of one",
		e.Name, e.Total, caveat(e.Gaps))
}

func (e *AmbiguousError) Unwrap() error { return &model.Problem{Code: Ambiguous, Reason: e.Error()} }

func inFolder(ctx context.Context, w *session.Workspace, dir string, n name) (analysis.Subject, error) {
	found, err := declarations(ctx, w, dir, n)
	if err != nil {
		return analysis.Subject{}, err
	}
	if len(found.Items) == 0 {
		return analysis.Subject{}, notFound(w, n, dir, w.Servers.Sources(dir).Items, found.Gaps)
	}
	return only(w, n, found)
}

// only is the subject that a name means, if that is one. The gaps of the search go with it.
func only(w *session.Workspace, n name, found model.Found[model.Symbol]) (analysis.Subject, error) {
	if len(found.Items) == 1 {
		symbol := found.Items[0]
		subject, err := w.Analysis.SubjectOf(symbol.Location)
		subject.Kind, subject.Within, subject.Gaps = symbol.Kind, symbol.Within, found.Gaps
		return subject, err
	}
	shown := slices.Clone(found.Items[:min(len(found.Items), shownCandidates)])
	for i := range shown {
		shown[i].Children = nil
	}
	return analysis.Subject{}, &AmbiguousError{
		Name: n.spelt, Total: len(found.Items), Candidates: shown, Gaps: found.Gaps,
	}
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
	uses := occurrences(path, outline.Text, n, target)
	if target.Line > 0 {
		if len(uses) > 0 {
			return amongUses(ctx, w, n, outline, uses)
		}
		declared = slices.DeleteFunc(declared, func(m match) bool {
			return target.Line < m.Extent.Start.Line || m.Extent.End.Line < target.Line
		})
	}
	switch {
	case len(declared) > 0:
		return only(w, n, model.Found[model.Symbol]{Items: distinct(ctx, w, declared), Gaps: outline.Gaps})
	case len(uses) > 0:
		return amongUses(ctx, w, n, outline, uses)
	case target.Line > 0:
		return analysis.Subject{}, model.Problemf(model.NotFound,
			"%q is not at line %d of %s; leave the line out, or correct it", n.spelt, target.Line, w.Root.Rel(path))
	}
	return analysis.Subject{}, notFound(w, n, path, []string{path}, outline.Gaps)
}

// occurrences lists the first places where a file spells the name, at the target's line and column if it has them.
func occurrences(path string, content *text.Text, n name, target Target) []analysis.Subject {
	var uses []analysis.Subject
	for at := range text.Occurrences(content.String(), n.Name()) {
		use := analysis.SubjectAt(path, content, model.Offset(at))
		atColumn := target.Column == 0 || use.Contains(model.Position{Line: use.Line, Column: target.Column})
		if target.Line == 0 || use.Line == target.Line && atColumn {
			uses = append(uses, use)
		}
		if len(uses) == useLimit {
			break
		}
	}
	return uses
}

// amongUses settles which of a word's occurrences is meant: any, if all lead to one definition.
func amongUses(
	ctx context.Context, w *session.Workspace, n name, outline analysis.Outline, uses []analysis.Subject,
) (analysis.Subject, error) {
	var meanings []model.Location
	found := model.Found[model.Symbol]{Gaps: outline.Gaps}
	for _, use := range uses {
		defined, err := w.Analysis.Places(ctx, use, lsp.Definition)
		if err != nil {
			return analysis.Subject{}, err
		}
		found.Gaps.Add(defined.Gaps...)
		places := defined.Items
		symbol, declares := outline.DeclaredAt(use.Start())
		declares = declares && symbol.Start() == use.Start()
		if declares && len(places) == 0 {
			places = []model.Location{use.Location}
		}
		if len(places) == 0 || slices.Contains(meanings, places[0]) || !n.fits(ctx, w, places[0]) {
			continue // a comment, a repeat, or another class's member
		}
		if !declares {
			extent := model.Extent{Start: use.Start(), End: use.End()}
			symbol = model.Symbol{Name: use.Name, Location: use.Location, Extent: extent}
		}
		meanings = append(meanings, places[0])
		found.Items = append(found.Items, symbol)
	}
	if len(found.Items) == 0 {
		return analysis.Subject{}, model.Problemf(model.NotFound,
			"%q stands in %s, but not as code that the server can resolve%s; check the name and the imports",
			n.spelt, w.Root.Rel(uses[0].Path), caveat(found.Gaps))
	}
	return only(w, n, found)
}

// fits reports whether the qualifiers of a name path fit the declaration at a place.
func (n name) fits(ctx context.Context, w *session.Workspace, place model.Location) bool {
	if len(n.Parts) == 1 {
		return true
	}
	outline, _ := w.Analysis.OutlineOf(ctx, place.Path) // without one, only the module's name can fit
	if slices.ContainsFunc(n.in(outline), func(m match) bool { return m.Extent.Contains(place.Start()) }) {
		return true
	}
	module := n.Parts[len(n.Parts)-2]
	return outline.Enclosing(place.Start()) == "" && text.IndexWord(place.Path, module) >= 0
}

// caveat puts gaps into an error's reason.
func caveat(gaps model.Gaps) string {
	if len(gaps) == 0 {
		return ""
	}
	var reasons []string
	for _, gap := range gaps {
		reasons = append(reasons, gap.Reason)
	}
	const shown = 3
	return " (but " + model.Some(reasons, shown) + ")"
}

func notFound(w *session.Workspace, n name, scope string, files []string, gaps model.Gaps) error {
	where := w.Root.Rel(scope)
	if scope == w.Root.String() {
		where = "the project"
	}
	reason := fmt.Sprintf("no symbol %q is declared in %s%s", n.spelt, where, caveat(gaps))
	const sampled = 2000
	near := text.Nearest(n.Name(), func(yield func(string) bool) {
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
	return model.Problemf(model.NotFound,
		"%s; check the name, or for a dependency's symbol add the path of a file that uses it", reason)
}
