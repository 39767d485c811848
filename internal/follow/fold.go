package follow

import (
	"hash/maphash"
	"time"

	"codeintel/internal/stamp"
)

// folded is all that is kept of a set's trees while nobody needs them.
type folded struct {
	places []Place
	sum    uint64
}

var sumSeed = maphash.MakeSeed()

// Fold gives back the memory and the watches of the trees, and keeps their checksum. It follows a Sync.
// Until Unfold, the set may only be closed. It does nothing while a file is too new for its stamp to tell a change.
func (s *Set) Fold() {
	sum, isSettled := s.checksum()
	if s.folded != nil || !isSettled {
		return
	}
	kept := &folded{sum: sum}
	for _, t := range s.trees {
		kept.places = append(kept.places, t.Place)
	}
	s.Close()
	s.folded, s.found = kept, Report{}
}

// Unfold reads the trees again if they were folded, and reports whether they are as they were.
func (s *Set) Unfold() (isUnchanged bool) {
	kept := s.folded
	if kept == nil {
		return true
	}
	for _, place := range kept.places {
		s.trees = append(s.trees, newTree(s, place, time.Now()))
	}
	s.folded = nil
	sum, _ := s.checksum()
	return sum == kept.sum
}

// checksum covers the path and the stamp of each file, and the path of each folder, in any order.
func (s *Set) checksum() (sum uint64, isSettled bool) {
	type entry struct {
		dir, name string
		stamp     stamp.Stamp
	}
	isSettled = true
	for _, t := range s.trees {
		for dir, known := range t.folders {
			if !known.covered {
				sum += maphash.Comparable(sumSeed, entry{dir: dir})
			}
			for name, f := range known.files {
				sum += maphash.Comparable(sumSeed, entry{dir, name, f.stamp})
				isSettled = isSettled && f.stamp.Settled()
			}
		}
	}
	return sum, isSettled
}
