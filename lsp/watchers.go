package lsp

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/follow"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

const (
	// allKinds is the mask of a watcher that wants creations, changes and deletions.
	allKinds = 7
	// retiredLimit bounds the withdrawn registrations that still count.
	retiredLimit = 8
)

// watcher is some files that a server reads.
type watcher struct {
	base    string
	reach   follow.Reach
	pattern *regexp.Regexp // of the path below base; nil for a single file
	kinds   int
}

func fileWatcher(path string) watcher {
	return watcher{base: path, reach: follow.File, kinds: allKinds}
}

func treeWatcher(dir string) watcher {
	return watcher{base: dir, reach: follow.Tree, pattern: everything, kinds: allKinds}
}

func (w watcher) wants(change model.Change) bool {
	if w.kinds&(1<<(change.Kind-1)) == 0 {
		return false
	}
	if w.pattern == nil {
		return change.Path == w.base
	}
	below, under := strings.CutPrefix(change.Path, strings.TrimSuffix(w.base, "/")+"/")
	return under && w.pattern.MatchString(below)
}

// wireWatcher is a FileSystemWatcher. Its pattern is a string or a RelativePattern.
type wireWatcher struct {
	GlobPattern json.RawMessage
	Kind        int
}

// decode reads a watcher. A pattern without a base of its own is relative to dir.
func (w wireWatcher) decode(dir string) (watcher, bool) {
	var glob string
	if json.Unmarshal(w.GlobPattern, &glob) != nil {
		var local bool
		dir, glob, local = decodeRelativePattern(w.GlobPattern)
		if !local {
			return watcher{}, false
		}
	}
	base, rest := splitGlob(glob)
	if _, err := os.Lstat(glob); err == nil && strings.HasPrefix(glob, "/") {
		base, rest = glob, "" // servers do not escape the brackets of a name such as [id].ts
	}
	if strings.HasPrefix(glob, dir+"/") && len(base) < len(dir) { // nor those of the project's own path
		base, rest = splitGlob(glob[len(dir)+1:])
	}
	decoded := watcher{base: resolve(dir, base), kinds: cmp.Or(w.Kind, allKinds)}
	if rest == "" {
		return decoded, true
	}
	decoded.pattern = compileGlob(rest)
	decoded.reach = follow.Folder
	if strings.Contains(rest, "/") || strings.Contains(rest, "**") {
		decoded.reach = follow.Tree
	}
	return decoded, true
}

func decodeRelativePattern(raw json.RawMessage) (dir, glob string, local bool) {
	var relative struct {
		BaseURI json.RawMessage // a URI, or a workspace folder
		Pattern string
	}
	var folder struct{ URI string }
	_ = json.Unmarshal(raw, &relative) // a malformed one has no URI
	if json.Unmarshal(relative.BaseURI, &folder.URI) != nil {
		_ = json.Unmarshal(relative.BaseURI, &folder)
	}
	dir, local = root.FromURI(folder.URI)
	return dir, relative.Pattern, local
}

// watchList holds the watchers of one instance: those that it has registered, and
// ours for what it reads without saying so.
type watchList struct {
	dir string

	mu sync.Mutex // guards the rest
	// registered holds each registration's options. They are decoded on demand, since
	// a server may replace its whole list once for every file that it reads.
	registered map[string]json.RawMessage
	// retired holds withdrawn registrations until the next catch-up, because a server
	// withdraws its list before it sends the new one.
	retired []json.RawMessage
	ours    map[watcher]bool
	decoded []watcher
	edition int // rises with every change to the list
	current bool
}

func newWatchList(dir string) *watchList {
	return &watchList{dir: dir, registered: map[string]json.RawMessage{}, ours: map[watcher]bool{}}
}

func (l *watchList) register(id string, options json.RawMessage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.registered) < trackLimit || l.registered[id] != nil {
		l.registered[id] = options
		l.current = false
	}
}

func (l *watchList) unregister(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if options := l.registered[id]; options != nil {
		delete(l.registered, id)
		l.retired = append(l.retired[max(len(l.retired)+1-retiredLimit, 0):], options)
	}
}

func (l *watchList) dropRetired() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.retired != nil {
		l.retired = nil
		l.current = false
	}
}

// add lists files that the server reads without registering them.
func (l *watchList) add(watchers ...watcher) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range watchers {
		if !l.ours[w] {
			l.ours[w] = true
			l.current = false
		}
	}
}

// isNewerThan reports whether the list has changed since an edition.
func (l *watchList) isNewerThan(edition int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return !l.current || l.edition != edition
}

// all returns the watchers, outer folders first, and the list's edition.
func (l *watchList) all() ([]watcher, int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current {
		return l.decoded, l.edition
	}
	var watchers []watcher
	for w := range l.ours {
		watchers = append(watchers, w)
	}
	for _, options := range l.registered {
		watchers = append(watchers, decodeWatchers(options, l.dir)...)
	}
	for _, options := range l.retired {
		watchers = append(watchers, decodeWatchers(options, l.dir)...)
	}
	slices.SortFunc(watchers, func(a, b watcher) int { return cmp.Compare(a.base, b.base) })
	l.decoded = watchers
	l.current = true
	l.edition++
	return l.decoded, l.edition
}

func decodeWatchers(options json.RawMessage, dir string) []watcher {
	var wire struct{ Watchers []wireWatcher }
	_ = json.Unmarshal(options, &wire) // malformed options have no watchers
	var watchers []watcher
	for _, each := range wire.Watchers {
		if decoded, usable := each.decode(dir); usable {
			watchers = append(watchers, decoded)
		}
	}
	return watchers
}
