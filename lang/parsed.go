package lang

import (
	"context"
	"sync"

	"codeintel/internal/facts"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// parseCacheLimit bounds the answers that a ParseCache holds.
const parseCacheLimit = 5000

// SourceFile is one text of a file, which is parsed only when a question needs it.
type SourceFile struct {
	Path    string
	Text    *text.Text
	Parsers *syntax.Pool
	Cache   *ParseCache
}

// ParseCache remembers the latest answer to each question about a file. Trees are too
// large to keep, so it holds only what was read from them. The zero value is ready.
type ParseCache struct {
	mu      sync.Mutex // guards answers
	answers map[parseQuestion]parseAnswer
}

type parseQuestion struct{ path, question string }

type parseAnswer struct {
	digest string
	value  any
}

// FromTree answers a question from a file's syntax tree. The answer is remembered under the
// question's name, so it must depend on the text alone, and callers must not change it.
func FromTree[T any](ctx context.Context, f SourceFile, question string, read func(*syntax.Node) T) (T, error) {
	return answerOnce(f, question, read, func() (*syntax.Node, error) {
		return f.Parsers.Tree(ctx, f.Path, f.Text.String())
	})
}

// FromFacts is FromTree for a file's facts, which take much less time.
func FromFacts[T any](ctx context.Context, f SourceFile, question string, read func(*facts.File) T) (T, error) {
	return answerOnce(f, question, read, func() (*facts.File, error) {
		return f.Parsers.Parse(ctx, f.Path, []byte(f.Text.String()))
	})
}

func answerOnce[P, T any](f SourceFile, question string, read func(P) T, parse func() (P, error)) (T, error) {
	key := parseQuestion{f.Path, question}
	if known := f.Cache.get(key); known.digest == f.Text.Digest() {
		return known.value.(T), nil
	}
	parsed, err := parse()
	if err != nil {
		return *new(T), err
	}
	value := read(parsed)
	f.Cache.put(key, parseAnswer{f.Text.Digest(), value})
	return value, nil
}

func (c *ParseCache) get(key parseQuestion) parseAnswer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.answers[key]
}

func (c *ParseCache) put(key parseQuestion, answer parseAnswer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers == nil || len(c.answers) >= parseCacheLimit {
		c.answers = map[parseQuestion]parseAnswer{}
	}
	c.answers[key] = answer
}
