package symbols

import (
	"context"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/namepath"
	"codeintel/lang"
)

// name is a name path, with the caller's spelling of it.
type name struct {
	namepath.Path
	spelt string
}

func parseName(spelt string) name { return name{lang.ParseNamePath(spelt), spelt} }

// match is a declaration of the name. One inside a function counts only if there is no other.
type match struct {
	model.Symbol
	local bool
	fit   namepath.Fit
	// signature is a function's, as its source has it, in a language with overloads.
	signature string
}

// in lists the declarations of the name in an outline.
func (n name) in(ctx context.Context, w *session.Workspace, outline analysis.Outline) []match {
	var found []match
	for symbol, parents := range outline.All() {
		if _, isBlock := lang.ExtendedType(symbol); isBlock || !strings.Contains(symbol.Name, n.Name()) {
			continue
		}
		declaredPackage := func() string {
			parsed, _ := w.Analysis.SourceFile(symbol.Path, outline.Text).Outline(ctx) // the path may fit without it
			return parsed.Package
		}
		fit := n.Fit(namepath.Declaration{File: symbol.Path, Parts: partsOf(symbol, parents), Package: declaredPackage})
		if fit == namepath.NoFit {
			continue
		}
		// The members of an object literal are no more public than locals.
		inLiteral := analysis.IsValue(symbol) && slices.ContainsFunc(parents, analysis.IsValue)
		m := match{Symbol: symbol, local: inLiteral || slices.ContainsFunc(parents, analysis.IsCallable), fit: fit}
		if analysis.IsCallable(symbol) && lang.HasOverloads(symbol.Path) {
			at, _ := outline.Text.Offset(symbol.Start()) // the outline is of this text
			m.signature = namepath.SignatureAt(outline.Text.String()[at:])
		}
		found = append(found, m)
	}
	return found
}

func partsOf(symbol model.Symbol, parents []model.Symbol) []string {
	var parts []string
	for _, parent := range parents {
		parts = append(parts, lang.NamePathParts(parent)...)
	}
	return append(parts, lang.NamePathParts(symbol)...)
}

// signatures are the ways in which a function's parameters are written: by its source, and by its server.
func (m match) signatures() []string {
	return []string{m.signature, namepath.Parse(m.Name).Signature}
}
