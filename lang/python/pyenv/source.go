package pyenv

import (
	"context"
	"sync"

	"codeintel/internal/stamp"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// maxOverlays bounds the remembered texts that are not on disk.
const maxOverlays = 256

// source is one text of one file. What is derived from it is worked out once, on first need.
type source struct {
	path, text string
	spellings  func() spellings
	module     *module // guarded by sourceCache.mu
}

// sourceCache remembers by content what has been read and parsed.
type sourceCache struct {
	parsers *syntax.Pool

	mu       sync.Mutex // guards all below; never held over a read or a parse
	disk     map[string]diskSource
	overlays map[string]*source // the latest of each path
	// Trees are large, so only the latest is kept: a file is often reviewed several times in a row.
	latest     *source
	latestTree *syntax.Node
}

type diskSource struct {
	*source
	stamp stamp.Stamp // zero if it was too new to stand for the content
}

func newSourceCache(parsers *syntax.Pool) *sourceCache {
	return &sourceCache{parsers: parsers, disk: map[string]diskSource{}, overlays: map[string]*source{}}
}

// withText is the source of a file that has this text, whether or not the disk agrees.
func (c *sourceCache) withText(path, content string) *source {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, known := range []*source{c.disk[path].source, c.overlays[path]} {
		if known != nil && known.text == content {
			return known
		}
	}
	if len(c.overlays) >= maxOverlays {
		clear(c.overlays)
	}
	spell := sync.OnceValue(func() spellings { return readSpellings(content) })
	c.overlays[path] = &source{path: path, text: content, spellings: spell}
	return c.overlays[path]
}

// onDisk is a file as it is now, or nil if it cannot be read.
func (c *sourceCache) onDisk(path string) *source {
	current := stamp.Of(path)
	if current == (stamp.Stamp{}) {
		return nil
	}
	c.mu.Lock()
	known := c.disk[path]
	c.mu.Unlock()
	if current == known.stamp {
		return known.source
	}
	settled := current.Settled()
	content, err := text.ReadBytes(path, text.MaxFileBytes)
	if err != nil {
		return nil
	}
	now := diskSource{source: c.withText(path, string(content))}
	if settled {
		now.stamp = current
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.disk[path] = now
	return now.source
}

func (c *sourceCache) tree(file *source) (*syntax.Node, error) {
	c.mu.Lock()
	latest, tree := c.latest, c.latestTree
	c.mu.Unlock()
	if latest == file {
		return tree, nil
	}
	// The name only picks the grammar. The pool bounds a parse, and ends it when it closes.
	tree, err := c.parsers.Tree(context.Background(), file.path+".py", file.text)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest, c.latestTree = file, tree
	return tree, nil
}

// module is an empty one, which is not remembered, if the parser fails.
func (c *sourceCache) module(file *source) (*module, error) {
	c.mu.Lock()
	known := file.module
	c.mu.Unlock()
	if known != nil {
		return known, nil
	}
	tree, err := c.tree(file)
	if err != nil {
		return new(module), err
	}
	read := readModule(file.path, tree)
	c.mu.Lock()
	defer c.mu.Unlock()
	if file.module == nil {
		file.module = read
	}
	return file.module, nil
}

// script parses a build or install script, unless it spells none of the words that are looked for.
// One that cannot be parsed declares nothing, so the imports that depend on it stay errors.
func (c *sourceCache) script(seen *observer, path string, words ...string) *syntax.Node {
	content := seen.read(path)
	if !containsAny(content, words...) {
		return nil
	}
	tree, _ := c.tree(c.withText(path, content))
	return tree
}
