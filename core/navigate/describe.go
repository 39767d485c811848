package navigate

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/present"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// Description is the server's hover text.
type Description struct {
	Resolved analysis.Subject `json:"resolved"`
	// Result is null if the server has nothing to say.
	Result   *Markup       `json:"result"`
	Encoding text.Encoding `json:"encoding"`
}

// Markup has the shape of an LSP hover.
type Markup struct {
	Contents struct {
		Kind  string `json:"kind"`
		Value string `json:"value" cut:"8000"`
	} `json:"contents"`
}

// Text implements the compact rendering.
func (d Description) Text() string {
	if d.Result == nil {
		return "the server has no description of " + describe(d.Resolved)
	}
	return describe(d.Resolved) + "\n" + d.Result.Contents.Value
}

// Hover describes the subject: its type and documentation.
func Hover(ctx context.Context, w *session.Workspace, subject analysis.Subject) (Description, error) {
	description := Description{Resolved: subject, Encoding: text.UTF16}
	_, err := w.Servers.Ask(ctx, subject.Path, lsp.Hover, func(session *lsp.Session, doc lsp.Document) error {
		if err := subject.In(doc); err != nil {
			return err
		}
		value, err := session.Hover(ctx, doc, subject.Offset)
		if value != "" {
			description.Result = &Markup{}
			description.Result.Contents.Kind, description.Result.Contents.Value = "markdown", value
		}
		return err
	})
	return description, err
}

// sourceLines is the default page of a symbol's body.
const sourceLines = 400

// Body is the source of one symbol. Its Extent counts lines.
type Body struct {
	Symbol    model.Symbol `json:"symbol"`
	FirstLine int          `json:"first_line"`
	Source    string       `json:"source"`
	Extent
}

// Text implements the compact rendering.
func (b Body) Text() string {
	var lines present.Lines
	lines.Add("%s %s %s:%d-%d", b.Symbol.Kind, present.Name(b.Symbol.NamePath()), present.Name(b.Symbol.Path),
		b.FirstLine, b.FirstLine+strings.Count(b.Source, "\n"))
	lines.AddBlock(b.Source)
	lines.Gaps(b.Gaps)
	return lines.String()
}

// Source returns the whole lines of the subject's declaration.
func Source(ctx context.Context, w *session.Workspace, subject analysis.Subject, page Page) (Body, error) {
	symbol, outline, err := w.Analysis.Declaration(ctx, subject)
	if err != nil {
		return Body{}, err
	}
	symbol.Children = nil
	first, last := symbol.Extent.Start.Line, symbol.Extent.End.Line
	if symbol.Extent.End.Column == 1 && last > first {
		last--
	}
	if analysis.IsValue(symbol) {
		last = closingLine(outline.Text, first, last)
	}
	page.Limit = cmp.Or(page.Limit, sourceLines)
	from, to := page.bounds(last - first + 1)
	if from == to {
		return Body{}, model.Problemf(model.InvalidArgument, "start is past the end of the symbol, which has %s", present.Count(to, "line"))
	}
	return Body{
		Symbol: symbol, FirstLine: first + from, Source: outline.Text.Lines(first+from, first+to-1),
		Extent: page.extent(last-first+1, subject.Gaps),
	}, nil
}

// closingLine extends a variable, whose extent some servers end at its name, over
// the lines that continue it: deeper ones, and those that close a bracket.
func closingLine(content *text.Text, first, last int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	depth := indent(content.Line(first))
	for n := last + 1; n <= content.LineCount(); n++ {
		line := content.Line(n)
		switch trimmed := strings.TrimSpace(line); {
		case strings.Count(content.Lines(first, n-1), `"""`)%2 == 1:
			last = n
		case trimmed == "":
		case indent(line) > depth, indent(line) == depth && strings.ContainsAny(trimmed[:1], ")]}"):
			last = n
		default:
			return last
		}
	}
	return last
}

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
	return Symbols{newList("top-level symbol", nil, withoutLocals(outline.Symbols, false), nil, page), w.Root.Rel(path)}, err
}

var errNoPath = model.Problemf(model.InvalidArgument, "this action needs path; name a file")

func withoutLocals(level []model.Symbol, inFunction bool) []model.Symbol {
	var kept []model.Symbol
	for _, symbol := range level {
		if !inFunction || !analysis.IsValue(symbol) && !strings.HasSuffix(symbol.Name, " callback") {
			symbol.Children = withoutLocals(symbol.Children, analysis.IsCallable(symbol))
			kept = append(kept, symbol)
		}
	}
	return kept
}
