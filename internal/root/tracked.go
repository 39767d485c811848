package root

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/stamp"
	"codeintel/internal/vcs/gitdir"
)

// placeholders are committed to keep a folder that tools fill, and say nothing of what else is in it.
var placeholders = []string{".gitignore", ".gitkeep", ".keep", ".empty", "README", "README.md", "README.txt"}

// maxRemembered bounds the checkouts whose tracked folders are kept in memory.
const maxRemembered = 256

// remembered spares reading git's index for each question.
var remembered = struct {
	mu      sync.Mutex
	byIndex map[string]trackedFolders
}{byIndex: map[string]trackedFolders{}}

type trackedFolders struct {
	index stamp.Stamp
	names map[string]bool // relative to the checkout
}

// Tracked reports whether git tracks anything in a folder, other than markers and placeholders.
func Tracked(dir string) bool {
	checkout := gitdir.Around(dir)
	if checkout == nil {
		return false
	}
	file := filepath.Join(checkout.GitDir, "index")
	now := stamp.Of(file)
	remembered.mu.Lock()
	defer remembered.mu.Unlock()
	known := remembered.byIndex[file]
	if known.index != now {
		if len(remembered.byIndex) >= maxRemembered {
			clear(remembered.byIndex)
		}
		known = trackedFolders{index: now, names: readTrackedFolders(checkout)}
		remembered.byIndex[file] = known
	}
	return known.names[Root(checkout.Dir).Rel(dir)]
}

func readTrackedFolders(checkout *gitdir.Checkout) map[string]bool {
	index, _ := checkout.ReadIndex() // the entries before any damage still count
	names := map[string]bool{}
	for _, entry := range index.Entries {
		name := path.Base(entry.Name)
		if IsMarker(name) || slices.Contains(placeholders, name) {
			continue
		}
		for dir := path.Dir(entry.Name); !names[dir]; dir = path.Dir(dir) {
			names[strings.Clone(dir)] = true
		}
	}
	return names
}
