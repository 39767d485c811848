// Package watch knows which files a project has and which have changed. Events
// are only hints about where to look: after Sync returns, the log holds every
// change made before the call, whether the system reported it or not.
package watch

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

const (
	batchDelay   = 50 * time.Millisecond
	pollInterval = time.Second
	trackedLimit = 200
)

// Options set up a watcher.
type Options struct {
	// Scratch is a private folder for the marker files that show when events are drained.
	Scratch string
	// Skip lists folders to leave out, such as our own state.
	Skip []string
	// Scan turns events off: the tree is compared with the disk on every Sync.
	Scan bool
	// MaxWatches caps the watched folders. Zero means half of the user's allowance.
	MaxWatches int
	// FileSystem stands in for the number of the root's file system type. For tests.
	FileSystem int64
	// DropEvents loses every event of the project, as some mounts do. For tests.
	DropEvents bool
	// AddWatch stands between the watcher and the system's add, to refuse a watch or only pretend. For tests.
	AddWatch func(dir string, add func(string) error) error
}

// Status describes a watcher.
type Status struct {
	Mode    string `json:"mode"` // "events" or "scan"
	Reason  string `json:"reason,omitempty"`
	Files   int    `json:"files"`
	Tracked int    `json:"tracked_files"`
}

// Watcher follows one tree. Two goroutines serve it, the event reader and the
// batcher, and Close ends both.
type Watcher struct {
	root    root.Root
	options Options
	stop    chan struct{}
	hinted  chan struct{}
	running sync.WaitGroup
	closing sync.Once

	mu          sync.Mutex // guards the rest; held during disk scans, never while draining
	loaded      bool
	events      *events // nil in scan mode
	scanReason  string
	tree        tree
	tracked     []string // most recent last
	subscribers map[*func()]bool
}

// New starts a watcher. The tree is first read by Sync.
func New(r root.Root, options Options) *Watcher {
	w := &Watcher{
		root: r, options: options, subscribers: map[*func()]bool{},
		stop: make(chan struct{}), hinted: make(chan struct{}, 1),
	}
	w.tree = newTree(r, options.Skip, w.watchFolder)
	if options.Scan {
		w.scanReason = "events are switched off"
	} else if w.scanReason = lossyFileSystem(r.String(), options.FileSystem); w.scanReason == "" {
		var err error
		if w.events, err = newEvents(options, w.hint); err != nil {
			w.scanReason = "the system refused a watcher: " + err.Error()
		}
	}
	w.running.Go(w.batch)
	return w
}

// Close releases every watch.
func (w *Watcher) Close() {
	w.closing.Do(func() {
		close(w.stop)
		w.running.Wait()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.fallBack("the watcher is closed")
	})
}

// Sync brings the log up to the disk and returns its end. Whatever the events
// say, the files named now or lately are compared with the disk, and so is all of a small tree.
func (w *Watcher) Sync(ctx context.Context, named ...string) (Seq, error) {
	if err := w.absorb(ctx); err != nil {
		return 0, err
	}
	w.mu.Lock()
	for _, path := range named {
		w.track(path)
	}
	var doubted []string
	if w.events != nil {
		doubted = slices.Concat(named, w.tracked)
		if w.tree.fileCount <= trackedLimit {
			doubted = append(w.tree.paths("/"), named...)
		}
	}
	w.mu.Unlock()
	if err := w.verify(ctx, doubted); err != nil {
		return 0, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.log.end(), nil
}

// absorb looks wherever events point or, without them, everywhere.
func (w *Watcher) absorb(ctx context.Context) error {
	w.mu.Lock()
	source, loaded := w.events, w.loaded
	w.mu.Unlock()
	var lost error
	if source != nil && loaded {
		lost = source.drain(ctx)
	}
	if err := ctx.Err(); err != nil {
		return err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if lost != nil {
		w.fallBack(lost.Error())
	}
	before := w.tree.log.end()
	var paths []string
	everywhere := w.events == nil || w.tree.folders[w.root.String()] == nil // not read yet, or removed
	if !everywhere {
		paths, everywhere = w.events.take()
	}
	if w.events != nil {
		// A moved folder's watches would go on reporting its old path.
		w.events.remove(w.tree.displaced(paths, everywhere))
	}
	if everywhere {
		w.tree.scanAll(!w.loaded, w.events == nil)
	} else {
		w.tree.examine(paths)
	}
	w.loaded = true
	if w.tree.log.end() != before {
		w.hint()
	}
	return w.tree.problem()
}

// verify falls back to scanning if a file changed and no event said so.
func (w *Watcher) verify(ctx context.Context, paths []string) error {
	w.mu.Lock()
	suspects := map[string]stamp{}
	for _, path := range paths {
		if now, differs := w.tree.differs(path); differs {
			suspects[path] = now
		}
	}
	w.mu.Unlock()
	if len(suspects) == 0 {
		return nil
	}
	// The change may be newer than the last drain, so its event gets a chance.
	if err := w.absorb(ctx); err != nil {
		return err
	}
	w.mu.Lock()
	lost := false
	for path, then := range suspects {
		if now, differs := w.tree.differs(path); differs && now == then {
			lost = true
			w.tree.examine([]string{path})
			w.hint()
		}
	}
	source := w.events
	w.mu.Unlock()
	if lost && source != nil && !source.reportsSoon(ctx, slices.Collect(maps.Keys(suspects))) {
		w.mu.Lock()
		w.fallBack("a file changed and no event came")
		w.mu.Unlock()
		return w.absorb(ctx)
	}
	return nil
}

func (w *Watcher) track(path string) {
	w.tracked = append(slices.DeleteFunc(w.tracked, func(other string) bool { return other == path }), path)
	if len(w.tracked) > trackedLimit {
		w.tracked = slices.Delete(w.tracked, 0, 1)
	}
}

// watchFolder is called by the tree, with the lock held, before it lists a folder.
func (w *Watcher) watchFolder(dir string, newDevice bool) {
	if w.events == nil {
		return
	}
	if newDevice {
		if reason := lossyFileSystem(dir, 0); reason != "" {
			w.fallBack(reason)
			return
		}
	}
	if err := w.events.add(dir, len(w.tree.folders)); err != nil {
		w.fallBack(err.Error())
	}
}

// fallBack gives back every watch; from now on each Sync scans.
func (w *Watcher) fallBack(reason string) {
	if w.events != nil {
		w.events.close()
		w.events, w.scanReason = nil, reason
	}
}

func (w *Watcher) hint() {
	select {
	case w.hinted <- struct{}{}:
	default:
	}
}

// batch turns bursts of hints into one call of each subscriber, and polls the tracked files.
func (w *Watcher) batch() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	var told Seq
	for {
		select {
		case <-w.stop:
			return
		case <-poll.C:
			w.mu.Lock()
			tracked := slices.Clone(w.tracked)
			w.mu.Unlock()
			_ = w.verify(context.Background(), tracked) // the next Sync reports any problem
		case <-w.hinted:
			select {
			case <-w.stop:
				return
			case <-time.After(batchDelay):
			}
			told = w.publish(told)
		}
	}
}

func (w *Watcher) publish(told Seq) Seq {
	w.mu.Lock()
	hasEvents := w.events != nil && w.loaded
	w.mu.Unlock()
	if hasEvents {
		_ = w.absorb(context.Background())
	}
	w.mu.Lock()
	end, subscribers := w.tree.log.end(), slices.Collect(maps.Keys(w.subscribers))
	w.mu.Unlock()
	if end != told {
		for _, notify := range subscribers {
			(*notify)()
		}
	}
	return end
}

// Subscribe calls notify after each batch of changes. It must not block.
func (w *Watcher) Subscribe(notify func()) (cancel func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.subscribers[&notify] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.subscribers, &notify)
	}
}

// Since returns each path that changed after seq, once, and the log's end. If
// the log no longer reaches back that far, known is false: anything may have changed.
func (w *Watcher) Since(seq Seq) (changes []model.Change, end Seq, known bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes, known = w.tree.log.since(seq)
	return changes, w.tree.log.end(), known
}

// Files lists, sorted, the regular files under dir that keep accepts, as of the last Sync.
func (w *Watcher) Files(dir string, keep func(path string) bool) []string {
	w.mu.Lock()
	paths := w.tree.paths(dir)
	w.mu.Unlock()
	paths = slices.DeleteFunc(paths, func(path string) bool { return !keep(path) })
	slices.Sort(paths)
	return paths
}

// Covers reports whether changes to a file would be seen.
func (w *Watcher) Covers(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.covers(path)
}

// Unreadable lists the folders under dir that could not be listed.
func (w *Watcher) Unreadable(dir string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var paths []string
	for path, folder := range w.tree.folders {
		if folder.unreadable && root.Under(dir, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// Aliases lists the other paths, through links in the project, of a file.
func (w *Watcher) Aliases(path string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var aliases []string
	for link, target := range w.tree.links {
		if target != "" && root.Under(target, path) && !root.Under(target, link) { // not a loop
			aliases = append(aliases, link+path[len(target):])
		}
	}
	return aliases
}

// Status says how changes are being found.
func (w *Watcher) Status() Status {
	w.mu.Lock()
	defer w.mu.Unlock()
	status := Status{Mode: "events", Files: w.tree.fileCount, Tracked: len(w.tracked)}
	if w.events == nil {
		status.Mode, status.Reason = "scan", w.scanReason
	}
	return status
}
