package symbols

import (
	"cmp"
	"context"
	"os"
	"strings"

	"codeintel/core/workspace"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// Target is how a caller names a place: by position, or by symbol.
type Target struct {
	Path   string `json:"path,omitempty" doc:"A file, relative to the root. With symbol it is optional, and may be a folder."`
	Line   int    `json:"line,omitempty" min:"1" doc:"From 1. With symbol, it picks among several of that name."`
	Column int    `json:"column,omitempty" min:"1" doc:"From 1, in UTF-16 units."`
	Symbol string `json:"symbol,omitempty" max:"1024" doc:"A name, or a name path such as Class/method, in place of a position."`
}

// Subject is the place that a target turned out to mean.
type Subject struct {
	// Location covers the word there, which is Name; both are empty between words.
	model.Location
	Name string `json:"name" cut:"200"`
	// Kind is set if the place is known to be a declaration.
	Kind   string       `json:"kind,omitempty"`
	Source *text.Text   `json:"-"`
	Offset model.Offset `json:"-"`
	// Gaps lists the files in which the name could not be looked for.
	Gaps model.Gaps `json:"-"`
}

// NamePath is the subject's name under its enclosing symbols.
func (s Subject) NamePath() string {
	return model.Symbol{Name: s.Name, Location: s.Location}.NamePath()
}

// In confirms that the server holds the text in which the subject was found.
func (s Subject) In(doc lsp.Document) error {
	if doc.Text.Equal(s.Source) {
		return nil
	}
	return model.Problemf(model.Stale, "%s changed during the call; ask again", s.Path)
}

// Resolve brings the workspace up to the disk and finds the one place that a
// target means. If there are several, the error is an *AmbiguousError.
func Resolve(ctx context.Context, w *workspace.Workspace, target Target) (Subject, error) {
	target.Symbol = strings.TrimSpace(target.Symbol)
	if target.Path == "" && target.Symbol == "" {
		return Subject{}, model.Problemf(model.InvalidArgument, "nothing is named; give symbol, or path with line and column")
	}
	if target.Path == "" && target.Line > 0 {
		return Subject{}, model.Problemf(model.InvalidArgument, "line needs a path; give it, or symbol alone")
	}
	path, isFolder, err := Scope(ctx, w, target.Path)
	switch {
	case err != nil:
		return Subject{}, err
	case target.Symbol == "":
		content, err := text.Read(path)
		if err != nil {
			return Subject{}, err
		}
		line := cmp.Or(target.Line, 1)
		if target.Column == 0 {
			target.Column = leadingColumn(ctx, w, path, content, line)
		}
		at, err := content.Offset(model.Position{Line: line, Column: target.Column})
		return subjectAt(path, content, at), err
	case isFolder:
		return inFolder(ctx, w, path, parseName(target.Symbol))
	}
	return inFile(ctx, w, path, parseName(target.Symbol), target)
}

// leadingColumn is where a line is meant if no column is given: at the name that it
// declares, else at its first word.
func leadingColumn(ctx context.Context, w *workspace.Workspace, path string, content *text.Text, line int) int {
	first := len(content.Line(line)) - len(strings.TrimLeft(content.Line(line), " \t")) + 1
	outline, _ := OutlineOf(ctx, w, path) // the query itself reports a server's trouble
	for symbol := range outline.All() {
		if symbol.Line == line && symbol.Text == content.Line(line) && text.IndexWord(symbol.Text, symbol.Name) >= 0 {
			return symbol.Column
		}
	}
	return first
}

// Identify resolves a path that must exist and may be a folder. No path means the caller's checkout.
func Identify(w *workspace.Workspace, name string) (path string, isFolder bool, err error) {
	if name == "" {
		path = w.Root.String()
		if cwd, err := w.Root.Resolve(w.Caller().Cwd); err == nil {
			path = w.Root.Checkout(cwd)
		}
	} else if path, err = w.Context.Readable(name); err != nil {
		return "", false, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return "", false, text.OpenProblem(cmp.Or(name, path), err)
	}
	return path, info.IsDir(), nil
}

// Scope is Identify, and brings the workspace up to the disk.
func Scope(ctx context.Context, w *workspace.Workspace, name string) (path string, isFolder bool, err error) {
	if path, isFolder, err = Identify(w, name); isFolder {
		_, err = w.Sync(ctx)
	} else if err == nil {
		_, err = w.Sync(ctx, path)
	}
	return path, isFolder, err
}

func subjectAt(path string, content *text.Text, at model.Offset) Subject {
	start, end := content.WordAt(at)
	return Subject{Location: content.Location(path, start, end), Name: content.Slice(start, end), Source: content, Offset: at}
}

// SubjectOf is the subject at the start of a place that a server named.
func SubjectOf(place model.Location) (Subject, error) {
	content, err := text.Read(place.Path)
	if err != nil {
		return Subject{}, err
	}
	if content.Line(place.Line) != place.Text {
		return Subject{}, model.Problemf(model.Stale, "%s changed during the call; ask again", place.Path)
	}
	at, err := content.Offset(place.Start())
	return subjectAt(place.Path, content, at), err
}

func subjectOfSymbol(symbol model.Symbol) (Subject, error) {
	subject, err := SubjectOf(symbol.Location)
	subject.Kind, subject.Within = symbol.Kind, symbol.Within
	return subject, err
}

// Locate asks the subject's own server for a definition or a type definition.
func Locate(ctx context.Context, w *workspace.Workspace, subject Subject, feature lsp.Feature) ([]model.Location, model.Gaps, error) {
	var places []model.Location
	var gaps model.Gaps
	_, err := w.Ask(ctx, subject.Path, feature, func(session *lsp.Session, doc lsp.Document) (err error) {
		if err = subject.In(doc); err == nil {
			places, err = session.Locations(ctx, feature, doc, subject.Offset)
		}
		gaps = session.Gaps()
		return err
	})
	return places, gaps, err
}

// Declaration finds the symbol that a subject declares or refers to, with its file's outline.
func Declaration(ctx context.Context, w *workspace.Workspace, subject Subject) (model.Symbol, Outline, error) {
	places := []model.Location{subject.Location}
	if subject.Kind == "" {
		defined, _, err := Locate(ctx, w, subject, lsp.Definition)
		if err != nil {
			return model.Symbol{}, Outline{}, err
		}
		places = append(defined, subject.Location)
	}
	for _, place := range places {
		outline, err := OutlineOf(ctx, w, place.Path)
		if err != nil {
			return model.Symbol{}, Outline{}, err
		}
		if symbol, found := outline.DeclaredAt(place.Start()); found {
			return symbol, outline, nil
		}
	}
	return model.Symbol{}, Outline{}, model.Problemf(model.NotFound,
		"no declaration is known for %s:%d:%d; name a symbol from action symbols", w.Root.Rel(subject.Path), subject.Line, subject.Column)
}
