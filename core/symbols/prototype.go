package symbols

import (
	"strings"

	"codeintel/core/analysis"
	"codeintel/core/session"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

// isPrototype reports whether a symbol only announces a function, in a language
// where that and the definition are one thing.
func isPrototype(w *session.Workspace, symbol model.Symbol) bool {
	if language, _ := catalog.ForFile(symbol.Path); !language.Prototypes || !analysis.IsCallable(symbol) {
		return false
	}
	content, err := w.View.Text(symbol.Path)
	return err == nil && !strings.Contains(content.Lines(symbol.Extent.Start.Line, symbol.Extent.End.Line), "{")
}
