package graph

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
)

// Dependant is a file that a change to others may affect.
type Dependant struct {
	Path string
	// Distance counts imports, from 1. Passing through a re-export is free.
	Distance int
	// Through is the file by way of which it depends on the change.
	Through string
	// Mentions counts the changed names that the file spells.
	Mentions int
	// Possible marks a file that is reached only by a step that the graph can neither follow nor rule out.
	Possible bool
}

// Dependants lists every file that imports one of paths, directly or not, or can use one without an import;
// likeliest to be affected first. It errs on the side of too many: an import that does not resolve counts if it may
// name an affected file. A path need not exist, so the importers of a deleted file are found, nor need it have a
// grammar. names are those that changed, or nil if they are not known: they must include any that were removed.
func (v *View) Dependants(paths, names []string) []Dependant {
	var changed []*File
	var assets []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if _, parsed := catalog.GrammarFor(name); !parsed {
			assets = append(assets, name)
			continue
		}
		if v.files[name] == nil {
			standIn := v.newFile(name, "", nil)
			v.replace(nil, standIn)
			defer v.replace(standIn, nil)
		}
		changed = append(changed, v.files[name])
	}
	found := v.reach(changed, assets, names)
	if names == nil {
		for _, f := range changed {
			names = append(names, offeredNames(f)...)
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, f := range v.mentions[name] {
			if d := found[f]; d != nil {
				d.Mentions++
			}
		}
	}
	var list []Dependant
	for _, d := range found {
		if d.Distance > 0 {
			list = append(list, *d)
		}
	}
	slices.SortFunc(list, likelier)
	return list
}

func likelier(a, b Dependant) int {
	return cmp.Or(
		falseFirst(a.Mentions == 0, b.Mentions == 0),
		falseFirst(a.Possible, b.Possible),
		a.Distance-b.Distance,
		b.Mentions-a.Mentions,
		strings.Compare(a.Path, b.Path),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

// offeredNames lists what other files can name of f's.
func offeredNames(f *File) (names []string) {
	for i := range f.Defs {
		if d := &f.Defs[i]; d.Flags&facts.Local == 0 && d.Kind != facts.Test {
			names = append(names, d.Name)
		}
	}
	for _, e := range f.Exports {
		names = append(names, e.Name)
	}
	return names
}
