package analysis

import (
	"context"
	"iter"
	"slices"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lsp"
)

// outlineLimit bounds the remembered outlines.
const outlineLimit = 5000

// Outline is the tree of a file's  Callers must not change it.
type Outline struct {
	Text    *text.Text
	Symbols []model.Symbol
}

type outlineKey struct{ path, server string }

type rememberedOutline struct {
	digest  string
	symbols []model.Symbol
}

// outlines remembers each file's latest outline, which depends on its text alone.
type outlines struct {
	mu    sync.Mutex
	files map[outlineKey]rememberedOutline
}

// OutlineOf returns the symbols of a file as it is on disk.
func (a *Analyzer) OutlineOf(ctx context.Context, path string) (Outline, error) {
	content, err := a.View.Text(path)
	if err != nil {
		return Outline{}, err
	}
	cache := &a.store.outlines
	key := outlineKey{path, a.Servers.Settings()}
	cache.mu.Lock()
	known := cache.files[key]
	cache.mu.Unlock()
	if known.digest == content.Digest() {
		return Outline{content, known.symbols}, nil
	}

	var outline Outline
	_, err = a.Servers.Ask(ctx, path, lsp.Outline, func(session *lsp.Session, doc lsp.Document) (err error) {
		outline.Text = doc.Text
		outline.Symbols, err = session.Outline(ctx, doc)
		return err
	})
	if err != nil {
		return Outline{}, err
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.files == nil || len(cache.files) >= outlineLimit {
		cache.files = map[outlineKey]rememberedOutline{}
	}
	cache.files[key] = rememberedOutline{outline.Text.Digest(), outline.Symbols}
	return outline, nil
}

// All yields every symbol with those that enclose it, outermost first.
func (o Outline) All() iter.Seq2[model.Symbol, []model.Symbol] {
	return func(yield func(model.Symbol, []model.Symbol) bool) { visitSymbols(o.Symbols, nil, yield) }
}

func visitSymbols(level, parents []model.Symbol, yield func(model.Symbol, []model.Symbol) bool) bool {
	for _, symbol := range level {
		if !yield(symbol, parents) || len(symbol.Children) > 0 && !visitSymbols(symbol.Children, append(slices.Clip(parents), symbol), yield) {
			return false
		}
	}
	return true
}

// DeclaredAt finds the symbol whose name is at a position.
func (o Outline) DeclaredAt(p model.Position) (found model.Symbol, ok bool) {
	for symbol := range o.All() {
		if symbol.Contains(p) && (!ok || symbol.Line == symbol.EndLine) {
			found, ok = symbol, true
		}
	}
	return found, ok
}

// Enclosing is the name path of the innermost definition around a position, or "".
// The name of a definition is not inside it.
func (o Outline) Enclosing(p model.Position) string {
	within := ""
	for level := o.Symbols; ; {
		i := slices.IndexFunc(level, func(s model.Symbol) bool { return s.Extent.Contains(p) && s.Start() != p })
		if i < 0 {
			return within
		}
		symbol := level[i]
		if !IsValue(symbol) || within == "" && symbol.Extent.End.Line > symbol.Extent.Start.Line {
			within = symbol.NamePath()
		}
		if level = symbol.Children; IsCallable(symbol) {
			return within // what nests in a function adds more tokens than help
		}
	}
}

// IsCallable reports whether a symbol is a function of some kind.
func IsCallable(s model.Symbol) bool {
	return s.Kind == "function" || s.Kind == "method" || s.Kind == "constructor"
}

// IsValue reports whether a symbol is a variable of some kind.
func IsValue(s model.Symbol) bool {
	return s.Kind == "variable" || s.Kind == "constant" || s.Kind == "property" || s.Kind == "field"
}

// Annotate names the enclosing symbol of each place, where its file's outline can be had.
func (a *Analyzer) Annotate(ctx context.Context, places []model.Location) {
	var outline Outline
	for i, place := range places {
		if i == 0 || place.Path != places[i-1].Path {
			outline, _ = a.OutlineOf(ctx, place.Path) // the place is right without it
		}
		places[i].Within = outline.Enclosing(place.Start())
	}
}
