// Package symbols finds the place that a caller means by a name or a position.
// It never answers for a near match.
package symbols

import (
	"cmp"
	"context"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// Target is how a caller names a place: by position, or by symbol.
type Target struct {
	Path   string `json:"path,omitempty" doc:"A file, relative to the root. With symbol it is optional, and may be a folder."`
	Line   int    `json:"line,omitempty" min:"1" doc:"From 1. With symbol, it picks among several of that name."`
	Column int    `json:"column,omitempty" min:"1" doc:"From 1, in UTF-16 units."`
	Symbol string `json:"symbol,omitempty" max:"1024" doc:"A name, or a name path such as Class/method, in place of a position."`
}

// Resolve brings the workspace up to the disk and finds the one place that a
// target means. If there are several, the error is an *AmbiguousError.
func Resolve(ctx context.Context, w *session.Workspace, target Target) (analysis.Subject, error) {
	target.Symbol = strings.TrimSpace(target.Symbol)
	if target.Path == "" && target.Symbol == "" {
		return analysis.Subject{}, model.Problemf(model.InvalidArgument,
			"nothing is named; give symbol, or path with line and column")
	}
	if target.Path == "" && target.Line > 0 {
		return analysis.Subject{}, model.Problemf(model.InvalidArgument,
			"line needs a path; give it, or symbol alone")
	}
	path, isFolder, err := w.Scope(ctx, target.Path)
	switch {
	case err != nil:
		return analysis.Subject{}, err
	case target.Symbol == "":
		content, err := w.View.Text(path)
		if err != nil {
			return analysis.Subject{}, err
		}
		line := cmp.Or(target.Line, 1)
		if target.Column == 0 {
			target.Column = leadingColumn(ctx, w, path, content, line)
		}
		at, err := content.Offset(model.Position{Line: line, Column: target.Column})
		return analysis.SubjectAt(path, content, at), err
	case isFolder:
		return inFolder(ctx, w, path, parseName(target.Symbol))
	}
	return inFile(ctx, w, path, parseName(target.Symbol), target)
}

// leadingColumn is where a line is meant if no column is given: at the name that it
// declares, else at its first word.
func leadingColumn(ctx context.Context, w *session.Workspace, path string, content *text.Text, line int) int {
	first := len(content.Line(line)) - len(strings.TrimLeft(content.Line(line), " \t")) + 1
	outline, _ := w.Analysis.OutlineOf(ctx, path) // the query itself reports a server's trouble
	for symbol := range outline.All() {
		onLine := symbol.Line == line && symbol.Text == content.Line(line)
		if onLine && text.IndexWord(symbol.Text, symbol.Name) >= 0 {
			return symbol.Column
		}
	}
	return first
}
