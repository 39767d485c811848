package lsp

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/follow"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// pendingLimit is how many changes outside the watched tree are kept for an
// instance. After more, it is replaced.
const pendingLimit = 2000

// Folders that no server reads, whatever its watchers say.
var unreadFolders = []string{".git", ".hg", ".svn", "__pycache__", ".mypy_cache"}

// Outside is the state of what a server reads beyond the disk's log.
type Outside struct {
	// Revision rises with every change there. An answer holds only for the revision
	// that was seen before it was asked for.
	Revision int64
	// Deferred lists large folders without events that were compared with the disk a
	// moment ago, and so not again.
	Deferred []string
}

// Outside compares with the disk what the server has read beyond the disk's log. It starts no instance.
func (s *Server) Outside() Outside {
	o := &s.outside
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	return Outside{Revision: o.revision, Deferred: o.deferred}
}

// outside follows what a server reads beyond the disk's log. It outlasts instances,
// so that a verdict stays good while the server sleeps, and no tree is read twice.
type outside struct {
	disk Disk

	mu         sync.Mutex // guards the rest; held while the disk is read
	set        *follow.Set
	leads      *leads    // for a server with the quirk watches_ancestors
	reader     *instance // the latest instance, even if it has ended
	edition    int       // of the reader's watchers that the set has
	refreshes  int64     // how many of the reader's requests for new pulls are counted
	revision   int64
	pending    []model.Change // what the reader has yet to hear
	lost       bool           // pending does not say all that changed
	unfollowed []string
	deferred   []string
	closed     bool
}

// forgetPending is called before an instance starts, which will read the disk as it is.
func (o *outside) forgetPending(launch *Launch) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.set != nil && o.reader.launch.Stamp != launch.Stamp {
		o.dropSetLocked() // other manifests may name other places
	}
	o.syncLocked()
	o.pending, o.lost = nil, false
}

// attach makes a new instance the reader.
func (o *outside) attach(in *instance) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unfoldLocked()
	o.reader, o.edition, o.refreshes = in, 0, 0
	coversAll := o.disk.Covers("/")
	if o.set == nil && !o.closed && !coversAll {
		o.set = follow.New(followOptions(in.launch, in.heard.patterns, o.disk))
	}
}

// fold gives back the memory and the watches of a server that sleeps, until somebody asks about it.
func (o *outside) fold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	if o.set != nil && o.reader.hasFailed() {
		o.set.Fold()
	}
}

func (o *outside) unfoldLocked() {
	if o.set != nil && !o.set.Unfold() {
		o.dropSetLocked() // no instance runs that would have to hear what changed
	}
}

func (o *outside) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	if o.set != nil {
		o.dropSetLocked()
	}
}

func (o *outside) dropSetLocked() {
	o.set.Close()
	o.set, o.leads, o.unfollowed, o.deferred = nil, nil, nil, nil
	o.revision++
}

func followOptions(launch *Launch, patterns quirkPatterns, disk Disk) follow.Options {
	return follow.Options{
		Scan:    launch.Scan,
		Covered: disk.Covers,
		Keep: func(path string) bool {
			return patterns.reads == nil || patterns.reads.MatchString(path) || launch.configuredBy(path)
		},
		Skip: func(dir string) bool {
			return slices.Contains(unreadFolders, filepath.Base(dir)) || launch.isPrivate(dir) ||
				matches(patterns.skips, dir) || holds(dir, "CACHEDIR.TAG") && !holds(dir, "pyvenv.cfg")
		},
	}
}

func holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// isBehind reports whether the reader has watchers that are not followed yet.
func (o *outside) isBehind() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.set != nil && o.reader.watchers.isNewerThan(o.edition)
}

// followWatchers adds the reader's new watchers to the set.
func (o *outside) followWatchers() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unfoldLocked()
	if o.set != nil {
		o.followWatchersLocked()
	}
}

func (o *outside) followWatchersLocked() {
	watchers, edition := o.reader.watchers.all()
	if edition == o.edition {
		return
	}
	o.edition = edition
	launch := o.reader.launch
	var wide []follow.Place // last, so that they take no room from the others
	for _, w := range watchers {
		switch {
		case launch.isPrivate(w.base):
		case w.reach != follow.Tree || w.base == launch.Root || !root.Under(w.base, launch.Root):
			o.addLocked(follow.Place{Path: w.base, Reach: w.reach})
		case launch.Quirks.WatchesAncestors:
			o.followLeadsLocked()
		default:
			wide = append(wide, surroundings(launch.Root, w.base)...)
		}
	}
	for _, place := range wide {
		o.addLocked(place)
	}
	if len(wide) > 0 {
		o.addLocked(follow.Place{Path: launch.Root, Reach: follow.Tree})
	}
}

func (o *outside) addLocked(place follow.Place) { o.set.Add(place, o.reader.started) }

func (o *outside) followLeadsLocked() {
	if o.leads != nil {
		return
	}
	launch := o.reader.launch
	reads := followOptions(launch, o.reader.heard.patterns, o.disk).Keep
	o.leads = &leads{launch: launch, disk: o.disk, reads: reads, set: o.set, add: o.addLocked}
	o.leads.begin()
}

// surroundings stands for a tree above the project, nearest folders first, without the
// hidden folders and the dependencies of other projects.
func surroundings(project, top string) []follow.Place {
	var places []follow.Place
	for inner := project; inner != top; inner = filepath.Dir(inner) {
		outer, done := filepath.Dir(inner), inner
		places = append(places, follow.Place{Path: outer, Reach: follow.Tree, Skip: func(dir string) bool {
			if root.Under(filepath.Join(outer, dependencyFolder), dir) {
				return false // the project's own imports find these
			}
			name := filepath.Base(dir)
			return dir == done || name[0] == '.' || name == dependencyFolder || name == "site-packages"
		}})
	}
	return places
}

func (o *outside) syncLocked() {
	o.unfoldLocked()
	if o.set == nil {
		return
	}
	o.followWatchersLocked()
	report := o.set.Sync()
	if o.leads != nil {
		o.leads.catchUp(report.Changes)
		report.Join(o.set.Found())
	}
	o.unfollowed, o.deferred = report.Unfollowed, report.Deferred
	refreshes := o.reader.refreshes.Load()
	if len(report.Changes) > 0 || len(report.Reshaped) > 0 || refreshes != o.refreshes {
		o.revision++
	}
	o.refreshes = refreshes
	o.pending = append(o.pending, report.Changes...)
	if len(report.Reshaped) > 0 || len(o.pending) > pendingLimit {
		o.pending, o.lost = nil, true
	}
}

// take returns the changes that the reader wants and has not heard of. If they are
// not all known, it must be replaced.
func (o *outside) take() (changes []model.Change, known bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	watchers, _ := o.reader.watchers.all()
	o.reader.watchers.dropRetired()
	for _, change := range o.pending {
		// Trees that overlap report a change twice in a row.
		repeated := len(changes) > 0 && changes[len(changes)-1] == change
		if !repeated && wanted(watchers, change) {
			changes = append(changes, change)
		}
	}
	o.pending = nil
	return changes, !o.lost
}

func wanted(watchers []watcher, change model.Change) bool {
	return slices.ContainsFunc(watchers, func(w watcher) bool { return w.wants(change) })
}

// shortfall names what the server may read and is not followed, or is "".
func (o *outside) shortfall() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.unfollowed) == 0 {
		return ""
	}
	return "server " + o.reader.launch.Name + " reads files in " + o.unfollowed[0] +
		", which has too many folders to follow, so a change there may be missed; " +
		"use a root that holds all that the project imports"
}
