// Package graph answers who calls, uses, extends and imports what. It stores no
// edges: each is resolved on demand from the files' facts, and all that was
// resolved is forgotten when a file changes. So after any series of changes it
// answers as a fresh graph would. An edge is confirmed only if scopes, imports
// and types lead to its target; a shared name alone makes it likely at most.
//
// The package names no language. What is particular to one is a Family, in lang/NAME.
package graph

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/facts"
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
	rulesOf   func(language string) Family
	families  map[string]*family
	files     map[string]*File
	folders   map[string][]*File // each sorted by path, as are the lists below
	mentions  map[string][]*File
	defs      map[string][]Node
	attached  map[string][]Node // by the name of the type they add to
	layout    *layout           // lasts until files come or go
	*resolved                   // lasts until any change
	// changes counts all changes, and laidOut is the last one to the layout.
	changes, laidOut int
	verdicts         Verdicts
	mentioned        map[Site][]Mention
}

// New returns an empty graph. rulesOf gives the Family of a language of the catalogue.
func New(rulesOf func(language string) Family) *Graph {
	return &Graph{lock: make(chan struct{}, 1), view: View{
		rulesOf:  rulesOf,
		families: map[string]*family{},
		files:    map[string]*File{},
		folders:  map[string][]*File{},
		mentions: map[string][]*File{},
		defs:     map[string][]Node{},
		attached: map[string][]Node{},
		layout:   newLayout(),
		resolved: &resolved{},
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
	g.view.verdicts, g.view.mentioned = nil, nil
	if g.view.depth != 0 {
		g.view.resolved = &resolved{} // a panic left it half done
	}
	use(&g.view)
	return nil
}

func (v *View) update(ctx context.Context, source Source) error {
	digests := source.Sources()
	var changed []string
	for name, digest := range digests {
		if f := v.files[name]; f == nil || f.digest != digest || f.Unparsed {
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
		v.replace(v.files[name], v.newFile(name, digests[name], loaded[i]))
	}
	return nil
}

// forget drops what was resolved, and with layout also what followed from where files lie.
func (v *View) forget(layout bool) {
	v.resolved = &resolved{}
	v.changes++
	if layout {
		v.layout = newLayout()
		v.laidOut = v.changes
	}
}

// replace takes before out of every index and puts after in. Either may be nil.
func (v *View) replace(before, after *File) {
	v.forget(before == nil || after == nil || before.IsManifest || before.Package != after.Package)
	if before != nil {
		before.replaced = true
		delete(v.files, before.Path)
		v.index(before, false)
	}
	if after != nil {
		v.files[after.Path] = after
		v.index(after, true)
	}
}

func (v *View) index(f *File, add bool) {
	place(v.folders, f.Folder, f, compareFiles, add)
	for _, name := range f.Names {
		place(v.mentions, name, f, compareFiles, add)
	}
	if f.family.ModuleValues && len(f.Imports) > 0 && !slices.Contains(f.Names, facts.WholeModule) {
		place(v.mentions, facts.WholeModule, f, compareFiles, add)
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

func (v *View) sortedFiles() []*File {
	if v.all == nil {
		v.all = slices.SortedFunc(maps.Values(v.files), compareFiles)
	}
	return v.all
}
