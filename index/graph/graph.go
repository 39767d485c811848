// Package graph answers who calls, uses, extends and imports what. It stores no
// edges: each is resolved on demand from the files' facts, and all that was
// resolved is forgotten when a file changes. So after any series of changes it
// answers as a fresh graph would. An edge is confirmed only if scopes, imports
// and types lead to its target; a shared name alone makes it likely at most.
package graph

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/syntax"
)

// Source is one unchanging state of a project. Paths are relative to its root.
type Source interface {
	// Sources maps each file that has a language to the digest of its content.
	Sources() map[string]string
	// Facts has an entry for each path, which is nil if parsing failed.
	Facts(ctx context.Context, paths []string) ([]*facts.File, error)
}

// Graph follows a project from state to state. It is safe for concurrent use.
type Graph struct {
	lock   chan struct{} // holds a token while the view is in use
	source Source
	view   View
}

// View is the graph of one state. It may be used only inside Read, but the
// nodes and edges that it returns stay valid.
type View struct {
	files     map[string]*file
	folders   map[string][]*file // each sorted by path, as are the lists below
	mentions  map[string][]*file
	defs      map[string][]Node
	attached  map[string][]Node // by the name of the type they add to
	layout    *layout           // lasts until files come or go
	*resolved                   // lasts until any change
	// changes counts all changes, and laidOut is the last one to the layout.
	changes, laidOut int
	verdicts         Verdicts
	importRoots      map[string][]string // by language
}

type file struct {
	*facts.File
	path, folder, digest string
	family               *family
	unparsed, replaced   bool
	forTests, copied     bool

	children map[facts.DefID][]facts.DefID // built on need, as are the next
	needs    []*file
	needsAt  int // the change at which needs was found
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{lock: make(chan struct{}, 1), view: View{
		files: map[string]*file{}, folders: map[string][]*file{}, mentions: map[string][]*file{},
		defs: map[string][]Node{}, attached: map[string][]Node{}, layout: &layout{}, resolved: &resolved{},
	}}
}

// Read brings the graph to the state of source, loading only the files that
// differ, and calls use. Readers take turns, so use must not wait on anything.
func (g *Graph) Read(ctx context.Context, source Source, use func(*View)) error {
	select {
	case g.lock <- struct{}{}:
		defer func() { <-g.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if g.source != source {
		if err := g.view.update(ctx, source); err != nil {
			return err
		}
		g.source = source
	}
	if g.view.verdicts = nil; g.view.depth != 0 {
		g.view.resolved = &resolved{} // a panic left it half done
	}
	use(&g.view)
	return nil
}

func (v *View) update(ctx context.Context, source Source) error {
	digests := source.Sources()
	var changed []string
	for name, digest := range digests {
		if f := v.files[name]; f == nil || f.digest != digest || f.unparsed {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	loaded, err := source.Facts(ctx, changed)
	if err != nil {
		return err
	}
	for name, f := range v.files {
		if _, ok := digests[name]; !ok {
			v.replace(f, nil)
		}
	}
	for i, name := range changed {
		v.replace(v.files[name], newFile(name, digests[name], loaded[i]))
	}
	return nil
}

func newFile(name, digest string, parsed *facts.File) *file {
	f := &file{File: parsed, path: name, folder: path.Dir(name), digest: digest, unparsed: parsed == nil, forTests: isTestFile(name), copied: isCopy(name)}
	if f.unparsed {
		f.File = &facts.File{Language: syntax.LanguageOf(name)}
	}
	if f.family = families[f.Language]; f.family == nil {
		f.family = manifest
	}
	return f
}

// replace takes before out of every index and puts after in. Either may be nil.
func (v *View) replace(before, after *file) {
	v.resolved = &resolved{}
	v.changes++
	if before == nil || after == nil || before.family == manifest || before.Package != after.Package {
		v.layout, v.laidOut = &layout{}, v.changes
	}
	if before != nil {
		before.replaced = true
		delete(v.files, before.path)
		v.index(before, false)
	}
	if after != nil {
		v.files[after.path] = after
		v.index(after, true)
	}
}

func (v *View) index(f *file, add bool) {
	place(v.folders, f.folder, f, compareFiles, add)
	for _, name := range f.Names {
		place(v.mentions, name, f, compareFiles, add)
	}
	if f.family == ecmascript && len(f.Imports) > 0 && !slices.Contains(f.Names, wholeModule) {
		place(v.mentions, wholeModule, f, compareFiles, add)
	}
	for i := range f.Defs {
		d, n := &f.Defs[i], Node{f, facts.DefID(i)}
		switch {
		case d.Kind == facts.Extension:
			place(v.attached, d.Name, n, Node.Compare, add)
		case d.Owner != "":
			place(v.attached, d.Owner, n, Node.Compare, add)
		}
		if d.Kind != facts.Extension && d.Kind != facts.Test {
			place(v.defs, d.Name, n, Node.Compare, add)
		}
	}
}

// place adds item to the sorted list under key, or removes it.
func place[T any](index map[string][]T, key string, item T, compare func(a, b T) int, add bool) {
	list := index[key]
	if add && (len(list) == 0 || compare(list[len(list)-1], item) < 0) {
		index[key] = append(list, item)
		return
	}
	switch at, found := slices.BinarySearchFunc(list, item, compare); {
	case add && !found:
		index[key] = slices.Insert(list, at, item)
	case !add && found && len(list) == 1:
		delete(index, key)
	case !add && found:
		index[key] = slices.Delete(list, at, at+1)
	}
}

func compareFiles(a, b *file) int { return strings.Compare(a.path, b.path) }

func (v *View) sortedFiles() []*file {
	if v.all == nil {
		v.all = slices.SortedFunc(maps.Values(v.files), compareFiles)
	}
	return v.all
}

// childrenOf lists the definitions directly under parent.
func (f *file) childrenOf(parent facts.DefID) []facts.DefID {
	if f.children == nil {
		f.children = map[facts.DefID][]facts.DefID{}
		for i := range f.Defs {
			f.children[f.Defs[i].Parent] = append(f.children[f.Defs[i].Parent], facts.DefID(i))
		}
	}
	return f.children[parent]
}

// Node is a definition, or the top level of a file. Nodes can be compared.
type Node struct {
	file *file
	id   facts.DefID
}

// IsFile reports whether n is the top level of a file, which has no Def.
func (n Node) IsFile() bool { return n.id == facts.TopLevel }

var topLevelDef = facts.Def{Name: "(top level)", Kind: facts.Module, Parent: facts.TopLevel, Line: 1, EndLine: 1, NameLine: 1}

// Def describes the node. It must not be changed.
func (n Node) Def() *facts.Def {
	if n.IsFile() {
		return &topLevelDef
	}
	return &n.file.Defs[n.id]
}

// Path is the node's file, relative to the root.
func (n Node) Path() string { return n.file.path }

// Language is the language of the node's file.
func (n Node) Language() string { return n.file.Language }

// NamePath is the node's name under the definitions around it.
func (n Node) NamePath() string {
	if n.IsFile() {
		return topLevelDef.Name
	}
	return n.file.NamePath(n.id)
}

// Parent is the definition around n, or its file.
func (n Node) Parent() Node { return Node{n.file, n.Def().Parent} }

// Children are the definitions directly inside n.
func (n Node) Children() (nodes []Node) {
	for i := range n.file.Defs {
		if n.file.Defs[i].Parent == n.id {
			nodes = append(nodes, Node{n.file, facts.DefID(i)})
		}
	}
	return nodes
}

// Compare orders nodes by path and then by place.
func (n Node) Compare(m Node) int {
	if n.file == m.file {
		return cmp.Compare(n.id, m.id)
	}
	return compareFiles(n.file, m.file)
}

func (n Node) is(flag facts.Flags) bool { return n.Def().Flags&flag != 0 }
func (n Node) kind() facts.Kind         { return n.Def().Kind }
