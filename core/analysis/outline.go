package analysis

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lsp"
)

// outlineLimit bounds the remembered outlines.
const outlineLimit = 5000

// Outline is the tree of a file's symbols. Callers must not change it.
type Outline struct {
	Text    *text.Text
	Symbols []model.Symbol
	Gaps    model.Gaps

	reaches *reaches // may be nil
}

type outlineKey struct{ path, server string }

type rememberedOutline struct {
	digest  string
	symbols []model.Symbol
	gaps    model.Gaps
}

// outlines remembers what depends on a file's text alone: its latest outline, and what the parser found in it.
type outlines struct {
	parsed lang.ParseCache

	mu    sync.Mutex // guards files
	files map[outlineKey]rememberedOutline
}

func (o *outlines) get(key outlineKey) rememberedOutline {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.files[key]
}

func (o *outlines) put(key outlineKey, outline Outline) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.files == nil || len(o.files) >= outlineLimit {
		o.files = map[outlineKey]rememberedOutline{}
	}
	o.files[key] = rememberedOutline{outline.Text.Digest(), outline.Symbols, outline.Gaps}
}

// SourceFile is a text as the languages take it.
func (a *Analyzer) SourceFile(path string, content *text.Text) lang.SourceFile {
	return lang.SourceFile{Path: path, Text: content, Parsers: a.Parsers, Cache: &a.store.outlines.parsed}
}

// OutlineOf returns the symbols of a file as it is on disk.
func (a *Analyzer) OutlineOf(ctx context.Context, path string) (Outline, error) {
	content, err := a.View.Text(path)
	if err != nil {
		return Outline{}, err
	}
	key := outlineKey{path, a.Servers.Settings()}
	if known := a.store.outlines.get(key); known.digest == content.Digest() {
		return Outline{Text: content, Symbols: known.symbols, Gaps: known.gaps, reaches: new(reaches)}, nil
	}
	var outline Outline
	_, err = a.Servers.Ask(ctx, path, lsp.Outline, func(session *lsp.Session, doc lsp.Document) error {
		symbols, err := session.Outline(ctx, doc)
		outline = Outline{Text: doc.Text, Symbols: symbols, Gaps: session.Gaps(), reaches: new(reaches)}
		return err
	})
	if err != nil {
		return Outline{}, err
	}
	outline.Symbols = lang.CompleteOutline(ctx, a.SourceFile(path, outline.Text), outline.Symbols)
	if err := ctx.Err(); err != nil {
		return Outline{}, err
	}
	a.store.outlines.put(key, outline)
	return outline, nil
}

// Outlines passes the outline of each file to visit, and returns what could not be had. The error is the last
// failure, for a caller that found nothing. If time runs out it stops, and the next call goes on from there.
func (a *Analyzer) Outlines(ctx context.Context, files []string, visit func(Outline)) (gaps model.Gaps, last error) {
	failed := map[string][]string{} // by reason
	for i, path := range files {
		outline, err := a.OutlineOf(ctx, path)
		if ctx.Err() != nil || model.Is(err, model.Timeout) {
			var left []string
			for _, path := range files[i:] {
				left = append(left, a.Root.Rel(path))
			}
			gaps.Add(model.GapAt(model.GapTime, left,
				"time ran out before every file was searched; ask again to go on"))
			last = cmp.Or(err, ctx.Err())
			break
		}
		if err != nil {
			last = err
			reason := model.AsProblem(err).Reason
			failed[reason] = append(failed[reason], a.Root.Rel(path))
			continue
		}
		gaps.Add(outline.Gaps...)
		visit(outline)
	}
	for _, reason := range slices.Sorted(maps.Keys(failed)) {
		gaps.Add(model.GapAt(model.GapServer, failed[reason], "not searched: "+reason))
	}
	return gaps, last
}

// All yields every symbol with those that enclose it, outermost first.
func (o Outline) All() iter.Seq2[model.Symbol, []model.Symbol] {
	return func(yield func(model.Symbol, []model.Symbol) bool) { visitSymbols(o.Symbols, nil, yield) }
}

func visitSymbols(level, parents []model.Symbol, yield func(model.Symbol, []model.Symbol) bool) bool {
	for _, symbol := range level {
		if !yield(symbol, parents) {
			return false
		}
		if len(symbol.Children) > 0 && !visitSymbols(symbol.Children, append(slices.Clip(parents), symbol), yield) {
			return false
		}
	}
	return true
}

// Around lists the symbols that enclose one of the outline's, outermost first.
func (o Outline) Around(inner model.Symbol) (around []model.Symbol) {
	for symbol, parents := range o.All() {
		if symbol.Location == inner.Location {
			around = parents
		}
	}
	return around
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
		i := o.reaches.firstAround(level, p)
		if i < 0 {
			return within
		}
		symbol := level[i]
		if !IsValue(symbol) || within == "" && symbol.Extent.End.Line > symbol.Extent.Start.Line {
			within = symbol.NamePath()
		}
		if IsCallable(symbol) {
			return within // what nests in a function adds more tokens than help
		}
		level = symbol.Children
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
