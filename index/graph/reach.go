package graph

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

// Step is a file that a change affects, whose users are sought.
type Step struct {
	File *File
	// Changed is set if the file itself changed. Names are then those that did, or nil if they are not known.
	Changed bool
	Names   []string

	seen map[rememberedKey]bool
}

// NamesUnknown reports that the file changed, and may have lost names of which there is no record.
func (s Step) NamesUnknown() bool { return s.Changed && s.Names == nil }

// First reports whether this is the search's first step with a key. With it, a group of files is listed only once.
func (s Step) First(key any) bool {
	owned := rememberedKey{s.File.family, key}
	first := !s.seen[owned]
	s.seen[owned] = true
	return first
}

// Users are files that depend on another one, surely or perhaps. They may repeat.
type Users struct{ Sure, Possible []*File }

// A search walks the imports backwards from changed files.
type search struct {
	*View
	names []string
	found map[*File]*Dependant
	seen  map[rememberedKey]bool
	// postponed holds the possible steps while sure ones remain, so that a file is reached surely if it can be.
	postponed []arrival
}

// An arrival is a file with one way in which it depends on the change.
type arrival struct {
	file *File
	Dependant
	// onward is the distance of the file's own dependants.
	onward int
}

func (v *View) reach(changed []*File, assets, names []string) map[*File]*Dependant {
	s := &search{
		View:  v,
		names: names,
		found: map[*File]*Dependant{},
		seen:  map[rememberedKey]bool{},
	}
	var start []arrival
	for _, f := range changed {
		start = append(start, arrival{f, Dependant{Path: f.Path}, 1})
	}
	s.walk(start)
	s.postponeUnparsed(changed)
	s.postponeImportersOf(assets)
	slices.SortStableFunc(s.postponed, func(a, b arrival) int { return a.Distance - b.Distance })
	s.walk(s.postponed)
	return s.found
}

// walk follows the arrivals to their end, nearest first.
func (s *search) walk(start []arrival) {
	var levels [][]arrival // by distance onward
	enqueue := func(a arrival) {
		if s.found[a.file] != nil {
			return
		}
		s.found[a.file] = &a.Dependant
		for len(levels) <= a.onward {
			levels = append(levels, nil)
		}
		levels[a.onward] = append(levels[a.onward], a)
	}
	for _, a := range start {
		enqueue(a)
	}
	for distance := 0; distance < len(levels); distance++ {
		for i := 0; i < len(levels[distance]); i++ { // a re-export lengthens the level
			s.follow(levels[distance][i], enqueue)
		}
	}
}

func (s *search) follow(from arrival, enqueue func(arrival)) {
	next := func(user *File, possible bool) arrival {
		reached := Dependant{Path: user.Path, Distance: from.onward, Through: from.Path, Possible: possible}
		return arrival{user, reached, from.onward + 1}
	}
	users := s.usersOf(from.file, from.Distance == 0)
	for _, user := range users.Sure {
		if s.found[user] != nil {
			continue
		}
		a := next(user, from.Possible)
		if s.reexports(user, from.file) {
			a.onward = from.onward
		}
		enqueue(a)
	}
	for _, user := range users.Possible {
		switch {
		case s.found[user] != nil:
		case from.Possible:
			enqueue(next(user, true))
		default:
			s.postponed = append(s.postponed, next(user, true))
		}
	}
}

func (s *search) usersOf(f *File, changed bool) Users {
	step := Step{File: f, Changed: changed, seen: s.seen}
	if changed {
		step.Names = s.names
	}
	users := f.family.rules.Users(s.resolver(f), step)
	var importers Users
	switch {
	case f.IsManifest:
		importers.Sure = s.resolver(f).Under(f.Folder)
	case !f.family.FolderPackages:
		importers = s.importersOf(f)
	case !f.ForTests && step.First(s.unit(f)): // a test is no part of the package that others import
		importers = s.importersOf(s.unit(f))
	}
	return Users{slices.Concat(users.Sure, importers.Sure), slices.Concat(users.Possible, importers.Possible)}
}

// importersOf holds until the next change.
func (v *View) importersOf(unit *File) Users {
	if !slices.Contains(v.inverted, unit.family) {
		v.invertImports(v.resolver(unit).Under("."))
		v.inverted = append(v.inverted, unit.family)
	}
	return unit.importers
}

// invertImports runs after every edit, so it reuses the lists.
func (v *View) invertImports(files []*File) {
	for _, f := range files {
		clear(f.importers.Sure)
		clear(f.importers.Possible)
		f.importers = Users{f.importers.Sure[:0], f.importers.Possible[:0]}
	}
	for _, f := range files {
		for _, needed := range v.needs(f) {
			needed.importers.Sure = append(needed.importers.Sure, f)
		}
		for _, needed := range v.mayNeed(f) {
			needed.importers.Possible = append(needed.importers.Possible, f)
		}
	}
}

func (s *search) postpone(f *File, through string) {
	reached := Dependant{Path: f.Path, Distance: 1, Through: through, Possible: true}
	s.postponed = append(s.postponed, arrival{f, reached, 2})
}

// postponeUnparsed takes the files of which nothing is known, as they may import any of their family.
func (s *search) postponeUnparsed(changed []*File) {
	for _, f := range s.sortedFiles() {
		if !f.Unparsed || f.IsManifest {
			continue
		}
		if i := slices.IndexFunc(changed, func(c *File) bool { return c.family == f.family }); i >= 0 {
			s.postpone(f, changed[i].Path)
		}
	}
}

// postponeImportersOf takes the files with an import that ends in the name of a file without a grammar, such as data.
func (s *search) postponeImportersOf(assets []string) {
	if len(assets) == 0 {
		return
	}
	byBase := map[string]string{}
	for _, asset := range assets {
		byBase[path.Base(asset)] = asset
	}
	for _, f := range s.sortedFiles() {
		for _, name := range Specifiers(f) {
			name, _, _ = strings.Cut(name, "?")
			if asset, found := byBase[path.Base(name)]; found {
				s.postpone(f, asset)
			}
		}
	}
}

// reexports reports whether f offers names of source as its own.
func (v *View) reexports(f, source *File) bool {
	r := v.resolver(f)
	return f.family.rules.Reexports(r, f, source) || slices.ContainsFunc(f.Exports, func(e facts.Export) bool {
		x := f.Exprs[e.Value]
		return x.Op == facts.Imported && r.Reads(f, f.Imports[x.N], source)
	})
}
