// Package symbols finds the place that a caller means by a name or a position.
// It never answers for a near match.
package symbols

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// Target is how a caller names a place: by position, or by symbol.
type Target struct {
	Path   string `json:"path,omitempty"   doc:"A file, relative to the root; alone, its module. With symbol it is optional, and may be a folder."`
	Cell   int    `json:"cell,omitempty" doc:"In a notebook, from 1. Lines count within it." min:"1"`
	Line   int    `json:"line,omitempty"   doc:"From 1. With symbol, it picks among several of that name."                                                                               min:"1"`
	Column int    `json:"column,omitempty" doc:"From 1, in UTF-16 units."                                                                                                                min:"1"`
	Symbol string `json:"symbol,omitempty" doc:"In place of a position: name, Class/method, pkg.module.name, PATH:NAME, a test id, an overload such as put(int), or a library's symbol."         max:"1024"`
}

// PositionIn is the target's place in the text of its file. A line or column that it does not give is 0.
func (t Target) PositionIn(view *project.View, path string) (model.Position, error) {
	if t.Cell == 0 && (t.Line == 0 || !text.HasCells(path)) {
		return model.Position{Line: t.Line, Column: t.Column}, nil
	}
	content, err := view.Text(path)
	if err != nil {
		return model.Position{}, err
	}
	at, err := content.PositionIn(t.Cell, model.Position{Line: max(t.Line, 1), Column: t.Column})
	if t.Line == 0 && t.Symbol != "" {
		at.Line = 0 // the cell alone picks among those of the name
	}
	return at, err
}

// OwnFile is the file of the project that the target names, or "" if that takes a search.
func (t Target) OwnFile(w *session.Workspace) string {
	t, _ = unpack(w, t)
	path, isFolder, err := w.IdentifyOwn(t.Path)
	if err != nil || isFolder {
		return ""
	}
	return path
}

// LineRule says what a line without a column means, where it declares nothing.
type LineRule int

// The rules.
const (
	// FirstWord takes the line's first word.
	FirstWord LineRule = iota
	// FirstNameOrEnclosing takes that word if it names something, and else the definition around the line.
	FirstNameOrEnclosing
	// Enclosing takes the definition around the line, as for a line of a traceback.
	Enclosing
)

// Resolve brings the workspace up to the disk and finds the one place that a target means.
// If there are several, the error is an *AmbiguousError, and for a whole module a *ModuleError.
func Resolve(ctx context.Context, w *session.Workspace, target Target) (analysis.Subject, error) {
	return ResolveBy(ctx, w, target, FirstWord)
}

// ResolveBy is Resolve under another rule for lines.
func ResolveBy(ctx context.Context, w *session.Workspace, target Target, rule LineRule) (analysis.Subject, error) {
	target, n := unpack(w, target)
	if target.Path == "" && target.Symbol == "" {
		return analysis.Subject{}, model.Problemf(model.InvalidArgument,
			"nothing is named; give symbol, or path with line and column")
	}
	if target.Path == "" && target.Line > 0 {
		return analysis.Subject{}, model.Problemf(model.InvalidArgument,
			"line needs a path; give it, or symbol alone")
	}
	path, isFolder, err := w.Scope(ctx, target.Path)
	if err == nil && !isFolder {
		var at model.Position
		at, err = target.PositionIn(w.View, path)
		target.Line, target.Column = at.Line, at.Column
	}
	switch {
	case err != nil:
		return analysis.Subject{}, err
	case target.Symbol == "" && target.Line == 0 && target.Column == 0:
		return analysis.Subject{}, moduleAt(ctx, w, path, isFolder)
	case isFolder && (target.Cell > 0 || target.Line > 0 || target.Column > 0):
		return analysis.Subject{}, model.Problemf(model.InvalidArgument,
			"a search of a folder does not use line or column; give a file as path, or leave them out")
	case target.Symbol == "":
		return atPosition(ctx, w, path, target, rule)
	case isFolder:
		return inFolder(ctx, w, path, n)
	}
	return inFile(ctx, w, path, n, target)
}

// Declared lists what a name may mean in a file or under a folder, or else in a library.
func Declared(ctx context.Context, w *session.Workspace, scope, spelt string) (model.Found[model.Symbol], error) {
	target, n := unpack(w, Target{Path: scope, Symbol: spelt})
	scope, _, err := w.Identify(target.Path)
	if err != nil {
		return model.Found[model.Symbol]{}, err
	}
	if target.Symbol != "" {
		found, err := meanings(ctx, w, scope, n)
		for i, symbol := range found.Items {
			found.Items[i] = withSource(ctx, w, symbol)
		}
		return found, err
	}
	subject, err := ResolveBy(ctx, w, target, Enclosing)
	if module := new(ModuleError); errors.As(err, &module) {
		outline, err := w.Analysis.OutlineOf(ctx, module.Path)
		return model.Found[model.Symbol]{Items: outline.Symbols, Gaps: outline.Gaps}, err
	}
	if err != nil {
		return model.Found[model.Symbol]{}, err
	}
	symbol, outline, err := w.Analysis.Declaration(ctx, subject)
	return model.Found[model.Symbol]{Items: []model.Symbol{symbol}, Gaps: outline.Gaps}, err
}

// withSource replaces a stub by the code that it describes, if that can be had.
func withSource(ctx context.Context, w *session.Workspace, symbol model.Symbol) model.Symbol {
	if !lang.IsStub(symbol.Path) {
		return symbol
	}
	subject, err := subjectOf(w, symbol, nil)
	if err == nil {
		subject, err = Body(ctx, w, subject)
	}
	if err != nil {
		return symbol
	}
	symbol.Location = subject.Location
	return symbol
}

// unpack moves a file or a position that is spelt as the symbol to its own fields. A file
// that is not at the root stays in the name, where it stands for the end of a path.
func unpack(w *session.Workspace, target Target) (Target, name) {
	target.Symbol = strings.TrimSpace(target.Symbol)
	n := parseName(target.Symbol)
	existing := func(spelt string) (string, bool) {
		path, isFolder, err := w.Identify(spelt)
		return path, err == nil && !isFolder
	}
	switch {
	case n.Line > 0:
		return Target{Path: n.File, Cell: n.Cell, Line: n.Line, Column: n.Column}, n
	case n.File != "":
		if path, exists := existing(n.File); exists {
			target.Path, n.File = path, path
		}
	case project.ClassOf(target.Symbol) == project.Source:
		if path, exists := existing(target.Symbol); exists {
			return Target{Path: path}, n
		}
	}
	return target, n
}

func atPosition(
	ctx context.Context, w *session.Workspace, path string, target Target, rule LineRule,
) (analysis.Subject, error) {
	content, err := w.View.Text(path)
	if err != nil {
		return analysis.Subject{}, err
	}
	line := cmp.Or(target.Line, 1)
	subjectAt := func(column int) (analysis.Subject, error) {
		at, err := content.Offset(model.Position{Line: line, Column: column})
		return analysis.SubjectAt(path, content, at), err
	}
	if target.Column > 0 {
		subject, err := subjectAt(target.Column)
		if err != nil {
			return subject, err
		}
		return asScriptsSpellIt(ctx, w, subject)
	}
	outline, _ := w.Analysis.OutlineOf(ctx, path) // the query itself reports a server's trouble
	around, isInside := enclosing(outline, line)
	if isInside && rule == Enclosing {
		return subjectOf(w, around, nil)
	}
	for symbol := range outline.All() {
		onLine := symbol.Line == line && symbol.Text == content.Line(line)
		if onLine && text.IndexWord(symbol.Text, model.BareName(symbol.Name)) >= 0 {
			return subjectAt(symbol.Column)
		}
	}
	indent := len(content.Line(line)) - len(strings.TrimLeft(content.Line(line), " \t"))
	first, err := subjectAt(indent + 1)
	if err != nil || !isInside || rule == FirstWord {
		return first, err
	}
	defined, err := w.Analysis.Places(ctx, first, lsp.Definition)
	if err == nil && len(defined.Items) == 0 {
		return subjectOf(w, around, nil)
	}
	return first, nil
}

// enclosing finds the innermost named function that holds a line. Outside any, it is the innermost declaration.
func enclosing(outline analysis.Outline, line int) (around model.Symbol, found bool) {
	inFunction := false
	for symbol := range outline.All() {
		holds := symbol.Extent.Start.Line <= line && line <= symbol.Extent.End.Line
		isNamed := text.IndexWord(symbol.Text, model.BareName(symbol.Name)) >= 0
		isFunction := analysis.IsCallable(symbol)
		// Of two that are named on the line, the second is a parameter or a member of the first.
		follows := found && around.Line == line && symbol.Line == line
		if holds && !follows && (isFunction && (isNamed || !found) || !isFunction && !inFunction) {
			around, found, inFunction = symbol, true, isFunction
		}
	}
	return around, found
}

func subjectOf(w *session.Workspace, symbol model.Symbol, gaps model.Gaps) (analysis.Subject, error) {
	subject, err := w.Analysis.SubjectOf(symbol.Location)
	subject.Kind, subject.Within, subject.Gaps = symbol.Kind, symbol.Within, gaps
	return subject, err
}
