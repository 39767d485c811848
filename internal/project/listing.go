package project

import (
	"slices"
	"strings"
	"sync"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/safe"
	"codeintel/internal/watch"
)

// listingIdle is how long an unused listing stays in memory.
const listingIdle = 2 * time.Minute

// listing holds the entries that count. It never changes.
type listing struct {
	files     []listed      // sorted by path
	irregular []watch.Entry // links, pipes and folders that cannot be listed, sorted by path
}

type listed struct {
	path   string
	folder *folder
}

func byPath(a, b listed) int { return strings.Compare(a.path, b.path) }

// Walk visits, in no order, each entry at or below path as of the last Sync. It enters
// the folders for which visit returns true. It follows no link and does not touch the disk.
func (p *Project) Walk(path string, visit func(watch.Entry) bool) {
	walk(p.Watcher, p.Watcher.Lookup(path), visit)
}

func walk(watcher *watch.Watcher, entry watch.Entry, visit func(watch.Entry) bool) {
	if entry.Kind == watch.Absent || !visit(entry) || entry.Kind != watch.Folder {
		return
	}
	for _, inner := range watcher.List(entry.Path) {
		walk(watcher, inner, visit)
	}
}

func list(watcher *watch.Watcher, rules *Rules, dir string, counts func(path string, isFolder bool) bool) *listing {
	l := &listing{}
	walk(watcher, watcher.Lookup(dir), func(entry watch.Entry) bool {
		if !counts(entry.Path, entry.Kind == watch.Folder || entry.Kind == watch.Unlisted) {
			return false
		}
		switch entry.Kind {
		case watch.File:
			l.files = append(l.files, listed{entry.Path, rules.folder(parentOf(entry.Path))})
		case watch.Link, watch.Special, watch.Unlisted:
			l.irregular = append(l.irregular, entry)
		}
		return true
	})
	slices.SortFunc(l.files, byPath)
	slices.SortFunc(l.irregular, func(a, b watch.Entry) int { return strings.Compare(a.Path, b.Path) })
	return l
}

func (l *listing) find(path string) (at int, found bool) {
	return slices.BinarySearchFunc(l.files, listed{path: path}, byPath)
}

// under returns the files below a folder.
func (l *listing) under(dir string) []listed {
	dir = strings.TrimSuffix(dir, "/")
	start, _ := l.find(dir + "/")
	end, _ := l.find(dir + "0") // '0' follows '/'
	return l.files[start:end]
}

// updated returns the listing after changes that left the rules as they were.
func (l *listing) updated(watcher *watch.Watcher, rules *Rules, changes []model.Change) *listing {
	var came []listed
	var went []int
	for _, change := range changes {
		if change.Kind == model.Changed || !rules.project.Root.Contains(change.Path) {
			continue
		}
		counts := watcher.Lookup(change.Path).Kind == watch.File && rules.LeftOut(change.Path, false) == ""
		switch at, found := l.find(change.Path); {
		case counts && !found:
			came = append(came, listed{change.Path, rules.folder(parentOf(change.Path))})
		case found && !counts:
			went = append(went, at)
		}
	}
	if len(came)+len(went) == 0 {
		return l
	}
	slices.SortFunc(came, byPath)
	slices.Sort(went)
	files := make([]listed, 0, len(l.files)+len(came)-len(went))
	for at, file := range l.files {
		for len(came) > 0 && came[0].path < file.path {
			files, came = append(files, came[0]), came[1:]
		}
		if len(went) > 0 && went[0] == at {
			went = went[1:]
		} else {
			files = append(files, file)
		}
	}
	return &listing{files: append(files, came...), irregular: l.irregular}
}

// listingCache holds the listing of the whole root, and what it was made from.
type listingCache struct {
	mu      sync.Mutex // guards the rest; taken before the locks of the rules and the watcher
	listing *listing
	rules   *Rules
	seq     Seq
	layout  watch.Layout
	expiry  *time.Timer
}

// current returns the listing as of the last Sync.
func (c *listingCache) current(p *Project) *listing {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The log comes first: whatever the watcher learns from here on is looked at again next time.
	changes, end, known := p.Since(c.seq)
	layout, rules := p.Watcher.Layout(), p.Rules()
	if c.listing != nil && known && rules == c.rules && layout == c.layout {
		c.listing = c.listing.updated(p.Watcher, rules, changes)
	} else {
		counts := func(path string, isFolder bool) bool { return rules.LeftOut(path, isFolder) == "" }
		c.listing = list(p.Watcher, rules, p.Root.String(), counts)
	}
	c.rules, c.seq, c.layout = rules, end, layout
	if c.expiry == nil {
		c.expiry = time.AfterFunc(listingIdle, safe.Func(c.drop))
	}
	c.expiry.Reset(listingIdle)
	return c.listing
}

// drop frees the listing. The next call makes another.
func (c *listingCache) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.expiry != nil {
		c.expiry.Stop()
	}
	c.listing, c.rules = nil, nil
}
