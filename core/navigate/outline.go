package navigate

import (
	"context"
	"fmt"

	"codeintel/core/analysis"
	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/lang"
)

// Symbols is a list of declarations.
type Symbols struct {
	List[model.Symbol]
	// File is set if they are one file's outline.
	File string `json:"file,omitempty"`
}

// Text draws an outline as a tree, and other lists one to a line.
func (s Symbols) Text() string {
	lines := s.heading()
	if s.File != "" {
		drawTree(lines, s.Items, "")
	} else {
		for _, symbol := range s.Items {
			lines.Add("%s", present.Symbol(symbol))
		}
	}
	lines.Gaps(s.Gaps)
	return lines.String()
}

func drawTree(lines *present.Lines, level []model.Symbol, indent string) {
	for _, symbol := range level {
		span := fmt.Sprint(symbol.Extent.Start.Line)
		if symbol.Extent.End.Line > symbol.Extent.Start.Line {
			span += fmt.Sprintf("-%d", symbol.Extent.End.Line)
		}
		lines.Add("%s%s %s %s", indent, span, symbol.Kind, present.Name(symbol.Name))
		drawTree(lines, symbol.Children, indent+" ")
	}
}

// Outline lists a file's symbols as a tree, without the local variables of functions.
func Outline(ctx context.Context, w *session.Workspace, name string, page Page) (Symbols, error) {
	if name == "" {
		return Symbols{}, errNoPath
	}
	path, _, err := w.Scope(ctx, name)
	if err != nil {
		return Symbols{}, err
	}
	outline, err := w.Analysis.OutlineOf(ctx, path)
	found := model.Found[model.Symbol]{Items: withoutLocals(outline.Symbols, false), Gaps: outline.Gaps}
	return Symbols{newList("top-level symbol", nil, found, page), w.Root.Rel(path)}, err
}

var errNoPath = model.Problemf(model.InvalidArgument, "this action needs path; name a file")

func withoutLocals(level []model.Symbol, inFunction bool) []model.Symbol {
	var kept []model.Symbol
	for _, symbol := range level {
		if !inFunction || !analysis.IsValue(symbol) && !lang.IsAnonymous(symbol) {
			symbol.Children = withoutLocals(symbol.Children, analysis.IsCallable(symbol))
			kept = append(kept, symbol)
		}
	}
	return kept
}
