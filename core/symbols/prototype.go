package symbols

import (
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

// isPrototype reports whether a symbol only announces a function, in a language
// where that and the definition are one thing.
func isPrototype(symbol model.Symbol) bool {
	if language, _ := catalog.ForFile(symbol.Path); !language.Prototypes || !IsCallable(symbol) {
		return false
	}
	content, err := text.Read(symbol.Path)
	return err == nil && !strings.Contains(content.Lines(symbol.Extent.Start.Line, symbol.Extent.End.Line), "{")
}
