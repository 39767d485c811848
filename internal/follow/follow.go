// Package follow finds changes to files that a program reads beyond the project's
// watched tree: dependency folders, sibling checkouts, include paths. It is told of
// a place only after the program may have read it, so on its first look it reports
// whatever was written since the program started. It starts no goroutine: the
// system queues events until they are asked for. It knows no language.
package follow

import (
	"maps"
	"path/filepath"
	"slices"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

const (
	// MaxFolders is how many folders one set follows. Trees that do not fit are reported.
	MaxFolders = 40_000
	// smallTree is the most entries without events that a tree may have and still be
	// compared with the disk on every Sync.
	smallTree = 1000
	// restFactor is how many times as long as its comparison took a larger tree is then left alone.
	restFactor = 10
)

// Options say which files of its places a set follows.
type Options struct {
	// Keep reports whether a file matters.
	Keep func(path string) bool
	// Skip reports whether a folder below the top of a tree is left out.
	Skip func(dir string) bool
	// Covered reports whether somebody else already follows a file.
	Covered func(path string) bool
	// Scan turns events off.
	Scan bool
}

// Place is a file or folder to follow. It need not exist yet.
type Place struct {
	Path  string
	Reach Reach
	// Skip, if set, leaves out more folders than the options do.
	Skip func(dir string) bool
}

// Reach is how much of a place is followed.
type Reach int

// The reaches.
const (
	File   Reach = iota // one file
	Folder              // the files of one folder
	Tree                // a folder and all below it
)

// Report is what one Sync found.
type Report struct {
	Changes []model.Change
	// Reshaped lists folders in which entries came or went before they were first seen.
	Reshaped []string
	// Unfollowed lists the trees that are followed only in part, for their size.
	Unfollowed []string
	// Deferred lists the large trees without events that were not compared this time.
	Deferred []string
}

// Join adds a later report.
func (r *Report) Join(later Report) {
	r.Changes = append(r.Changes, later.Changes...)
	r.Reshaped = append(r.Reshaped, later.Reshaped...)
	r.Unfollowed = later.Unfollowed
}

// Set follows some places. It is not safe for concurrent use.
type Set struct {
	options Options
	added   map[placeKey]bool
	files   map[string]file
	trees   []*tree
	folders int // in all trees, those that are covered not counted
	found   Report
	folded  *folded // in place of the trees
}

type placeKey struct {
	path  string
	reach Reach
}

// New returns an empty set.
func New(options Options) *Set {
	return &Set{options: options, added: map[placeKey]bool{}, files: map[string]file{}}
}

// Add follows a place, unless that is done already. What was written there after
// the program's start is part of the next report.
func (s *Set) Add(place Place, start Start) {
	key := placeKey{place.Path, place.Reach}
	if s.added[key] {
		return
	}
	s.added[key] = true
	switch {
	case place.Reach == File:
		s.addFile(place.Path, start)
	case place.Reach == Folder && s.covers(place.Path):
	case slices.ContainsFunc(s.trees, func(t *tree) bool { return t.includes(place.Path) }):
	default:
		s.trees = append(s.trees, newTree(s, place, start.at))
	}
}

func (s *Set) addFile(path string, start Start) {
	if s.options.Covered(path) {
		return
	}
	now := look(path)
	s.files[path] = now
	switch {
	case now.exists() && writtenAfter(now.stamp, start.at):
		s.record(path, model.Changed)
	case !now.exists() && start.mayHaveHad(path):
		s.record(path, model.Deleted)
	}
}

// covers reports whether somebody else follows the files of a folder.
func (s *Set) covers(dir string) bool { return s.options.Covered(filepath.Join(dir, "file")) }

func (s *Set) record(path string, kind model.ChangeKind) {
	s.found.Changes = append(s.found.Changes, model.Change{Path: path, Kind: kind})
}

// compare records how a file differs from what was known of it, and returns it as it is now.
func (s *Set) compare(path string, before file) file {
	now := look(path)
	switch {
	case !before.exists() && !now.exists():
	case !before.exists():
		s.record(path, model.Created)
	case !now.exists():
		s.record(path, model.Deleted)
	case before.differs(path, now):
		s.record(path, model.Changed)
	}
	return now
}

// Sync reports what has changed since the last call.
func (s *Set) Sync() Report {
	for path, before := range s.files {
		s.files[path] = s.compare(path, before)
	}
	system.drain()
	for _, t := range s.trees {
		t.sync()
	}
	return s.Found()
}

// Found reports what the places that were added since the last report showed at first sight.
func (s *Set) Found() Report {
	report := s.found
	s.found = Report{}
	for _, t := range s.trees {
		if t.truncated {
			report.Unfollowed = append(report.Unfollowed, t.Path)
		}
	}
	return report
}

// Files lists the files that are followed in a place that was added.
func (s *Set) Files(place Place) (paths []string) {
	for _, t := range s.trees {
		if t.folders[place.Path] == nil {
			continue
		}
		for dir, known := range t.folders {
			if dir == place.Path || place.Reach == Tree && root.Under(place.Path, dir) {
				for name := range known.files {
					paths = append(paths, filepath.Join(dir, name))
				}
			}
		}
	}
	return paths
}

// LinkTargets lists the real paths of the folders that are followed through a link.
func (s *Set) LinkTargets() (targets []string) {
	for _, t := range s.trees {
		targets = slices.AppendSeq(targets, maps.Values(t.links))
	}
	return targets
}

// Close gives back every watch.
func (s *Set) Close() {
	for _, t := range s.trees {
		t.forget(t.Path)
	}
	s.trees = nil
}
