package symbols

import (
	"slices"
	"strings"

	"codeintel/core/analysis"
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
}

// in lists the declarations of the name in an outline.
func (n name) in(outline analysis.Outline) []match {
	var found []match
	for symbol, parents := range outline.All() {
		if !n.means(symbol, parents) {
			continue
		}
		// The members of an object literal are no more public than locals.
		inLiteral := analysis.IsValue(symbol) && slices.ContainsFunc(parents, analysis.IsValue)
		found = append(found, match{symbol, inLiteral || slices.ContainsFunc(parents, analysis.IsCallable)})
	}
	return found
}

func (n name) means(symbol model.Symbol, parents []model.Symbol) bool {
	if !strings.Contains(symbol.Name, n.Name()) {
		return false
	}
	if _, isBlock := lang.ExtendedType(symbol); isBlock {
		return false
	}
	var parts []string
	for _, parent := range parents {
		parts = append(parts, lang.NamePathParts(parent)...)
	}
	return n.Matches(append(parts, lang.NamePathParts(symbol)...))
}
