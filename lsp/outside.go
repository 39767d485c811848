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

// Folders that no server reads, whatever its watchers say.
var unreadFolders = []string{".git", ".hg", ".svn", "__pycache__", ".mypy_cache"}

// Outside is the state of what a server reads beyond the disk's log.
type Outside struct {
	// Revision rises with every change there. An answer holds only for the revision
	// that was seen before it was asked for.
	Revision int64
	// Writes counts those of the rises at which files were found changed.
	Writes int64
	// Deferred lists large folders without events that were compared with the disk a
	// moment ago, and so not again.
	Deferred []string
}

// Outside compares with the disk what the server's lanes have read beyond the disk's log. It starts no instance.
func (s *Server) Outside() Outside {
	o := s.outside
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	return Outside{Revision: o.revision, Writes: o.writes, Deferred: o.deferred}
}

// outside follows what the lanes of one server read beyond the disk's log. It outlasts their
// instances, so that a verdict stays good while they sleep, and no tree is read twice.
type outside struct {
	disk Disk

	mu               sync.Mutex // guards the rest, and each reader; held while the disk is read
	set              *follow.Set
	launch           *Launch   // the one that the set was made for
	leads            *leads    // for a server with the quirk watches_ancestors
	readers          []*reader // oldest first
	revision, writes int64
	unfollowed       []string
	deferred         []string
	closed           bool
}

// start runs a new instance, which reads the disk as it is and hears of every later change.
func (o *outside) start(launch *Launch) (*instance, error) {
	r := o.join(launch)
	in, err := spawn(launch, o.disk)

	o.mu.Lock()
	defer o.mu.Unlock()
	if err != nil {
		o.readers = slices.DeleteFunc(o.readers, func(other *reader) bool { return other == r })
		return nil, err
	}
	r.in, in.reader = in, r
	coversAll := o.disk.Covers("/")
	if o.set == nil && !o.closed && !coversAll {
		o.set, o.launch = follow.New(followOptions(launch, in.heard.patterns, o.disk)), launch
	}
	return in, nil
}

func (o *outside) join(launch *Launch) *reader {
	o.mu.Lock()
	defer o.mu.Unlock()
	isRead := slices.ContainsFunc(o.readers, func(r *reader) bool { return !r.hasEnded() })
	if o.set != nil && !isRead && o.launch.Stamp != launch.Stamp {
		o.dropSetLocked() // other manifests may name other places
	}
	o.syncLocked()
	r := &reader{}
	o.readers = append(o.readers, r)
	return r
}

// fold gives back the memory and the watches while every lane sleeps, until somebody asks about them.
func (o *outside) fold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	if o.set != nil && len(o.readers) == 0 {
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
	o.set, o.leads, o.readers, o.unfollowed, o.deferred = nil, nil, nil, nil, nil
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

// isBehind reports whether an instance has watchers that are not followed yet.
func (o *outside) isBehind(in *instance) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.set != nil && in.watchers.isNewerThan(in.reader.edition)
}

// followWatchers adds the readers' new watchers to the set.
func (o *outside) followWatchers() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.unfoldLocked()
	if o.set != nil {
		o.followWatchersLocked()
	}
}

func (o *outside) followWatchersLocked() {
	for _, r := range o.readers {
		if r.in == nil {
			continue
		}
		watchers, edition := r.in.watchers.all()
		if edition != r.edition {
			r.edition = edition
			o.followLocked(r.in, watchers)
			if r.reconsider(watchers) {
				o.revision++
			}
		}
	}
}

func (o *outside) followLocked(in *instance, watchers []watcher) {
	launch := in.launch
	var wide []follow.Place // last, so that they take no room from the others
	for _, w := range watchers {
		switch {
		case launch.isPrivate(w.base):
		case w.reach != follow.Tree || w.base == launch.Root || !root.Under(w.base, launch.Root):
			o.addLocked(follow.Place{Path: w.base, Reach: w.reach})
		case launch.Quirks.WatchesAncestors:
			o.followLeadsLocked(in)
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

// addLocked looks back to the start of the oldest instance, which may have read the place and not said so yet.
func (o *outside) addLocked(place follow.Place) {
	oldest := slices.IndexFunc(o.readers, func(r *reader) bool { return r.in != nil })
	if oldest < 0 {
		o.set.Add(place, follow.Now(o.launch.Root))
		return
	}
	o.set.Add(place, o.readers[oldest].in.started)
}

func (o *outside) followLeadsLocked(in *instance) {
	if o.leads != nil {
		return
	}
	reads := followOptions(in.launch, in.heard.patterns, o.disk).Keep
	o.leads = &leads{launch: in.launch, disk: o.disk, reads: reads, set: o.set, add: o.addLocked}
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
	running := slices.DeleteFunc(slices.Clone(o.readers), (*reader).hasEnded)
	defer func() { o.readers = running }() // the watchers of the others are followed one last time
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
	isChanged := len(report.Changes) > 0 || len(report.Reshaped) > 0
	if isChanged {
		o.writes++
	}
	for _, r := range o.readers {
		r.note(report)
		isChanged = r.countRefreshes() || isChanged
	}
	if isChanged {
		o.revision++
	}
}

// take returns the changes that an instance wants and has not heard of. If they are
// not all known, it must be replaced.
func (o *outside) take(in *instance) (changes []model.Change, known bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.syncLocked()
	watchers, _ := in.watchers.all()
	in.watchers.dropRetired()
	return in.reader.take(watchers), !in.reader.lost
}

// shortfall names what the server may read and is not followed, or is "".
func (o *outside) shortfall() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.unfollowed) == 0 {
		return ""
	}
	return "server " + o.launch.Name + " reads files in " + o.unfollowed[0] +
		", which has too many folders to follow, so a change there may be missed; " +
		"use a root that holds all that the project imports"
}
