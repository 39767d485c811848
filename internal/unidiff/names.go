package unidiff

import (
	"cmp"
	"strings"

	"codeintel/internal/lazy"
)

// gitPrefix is a/ or b/, or one of those that git uses with diff.mnemonicPrefix.
var gitPrefix = lazy.MustCompile(`^[abciwo]/`)

// Names are the paths of a file before and after. One is empty if the file comes or goes; they differ if it moves.
type Names struct{ Old, New string }

// Readings lists what the diff's names may mean, likeliest first.
func (f *File) Readings() []Names {
	spelt := Names{f.Old, f.New}
	if f.Bare {
		return []Names{spelt}
	}
	_, from, _ := strings.Cut(f.Old, "/")
	_, to, _ := strings.Cut(f.New, "/")
	stripped := Names{from, to}
	prefixed := func(name string) bool { return name == "" || gitPrefix.MatchString(name) }
	switch {
	case f.Old == f.New && gitPrefix.MatchString(f.Old):
		return []Names{spelt, stripped}
	case f.Old == f.New:
		return []Names{spelt}
	case prefixed(f.Old) && prefixed(f.New) && (from == to || from == "" || to == ""):
		if name := cmp.Or(f.Old, f.New); from != to && name[0] != 'a' && name[0] != 'b' && !f.git {
			return []Names{spelt, stripped}
		}
		return []Names{stripped}
	case prefixed(f.Old) && prefixed(f.New) && f.Old[0] != f.New[0]:
		return []Names{stripped}
	case f.Old == "" && f.dated && to != "", f.New == "" && f.dated && from != "":
		return []Names{stripped} // diff -N, of two folders
	case f.Old == "" || f.New == "":
		return []Names{spelt}
	}
	// diff compares two files, such as x.orig and x, or old/x and new/x. It is for the one that is here.
	readings := []Names{{f.New, f.New}, {f.Old, f.Old}}
	if from == to && from != "" {
		readings = append([]Names{stripped}, readings...)
	}
	return readings
}
