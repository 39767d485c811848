package analysis

import (
	"context"
	"sync"

	"codeintel/internal/facts"
	"codeintel/internal/text"
	"codeintel/lang"
)

// keptFacts bounds the texts whose facts are remembered.
const keptFacts = 256

// parses remembers what was read from the texts around recent edits. One edit's
// later text is the next one's earlier text.
type parses struct {
	earlier, later lang.ParseCache

	mu    sync.Mutex // guards facts
	facts map[parsedText]*facts.File
}

type parsedText struct{ path, digest string }

// factsOf is nil for a text that cannot be parsed.
func (a *Analyzer) factsOf(ctx context.Context, path string, content *text.Text) *facts.File {
	p, key := &a.store.parses, parsedText{path, content.Digest()}
	p.mu.Lock()
	known := p.facts[key]
	p.mu.Unlock()
	if known != nil {
		return known
	}
	parsed, err := a.Parsers.Parse(ctx, path, []byte(content.String()))
	if err != nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.facts == nil || len(p.facts) >= keptFacts {
		p.facts = map[parsedText]*facts.File{}
	}
	p.facts[key] = parsed
	return parsed
}
