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
	"codeintel/internal/safe"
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
	running safe.Group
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
	w.events, w.scanReason = w.startEvents()
	w.running.Go(w.batch)
	return w
}

// startEvents returns a source of events, or else why the tree must be scanned.
func (w *Watcher) startEvents() (*events, string) {
	if w.options.Scan {
		return nil, "events are switched off"
	}
	if reason := lossyFileSystem(w.root.String(), w.options.FileSystem); reason != "" {
		return nil, reason
	}
	source, err := newEvents(w.options, w.hint)
	if err != nil {
		return nil, "the system refused a watcher: " + err.Error()
	}
	return source, ""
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
// A panic ends that round alone.
func (w *Watcher) batch() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	var told Seq
	for {
		select {
		case <-w.stop:
			return
		case <-poll.C:
			safe.Func(w.poll)()
		case <-w.hinted:
			select {
			case <-w.stop:
				return
			case <-time.After(batchDelay):
			}
			safe.Func(func() { told = w.publish(told) })()
		}
	}
}

func (w *Watcher) poll() {
	w.mu.Lock()
	tracked := slices.Clone(w.tracked)
	w.mu.Unlock()
	_ = w.verify(context.Background(), tracked) // the next Sync reports any problem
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

// Since returns each file that changed after seq, once, and the log's end. If
// the log no longer reaches back that far, known is false: anything may have changed.
func (w *Watcher) Since(seq Seq) (changes []model.Change, end Seq, known bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes, known = w.tree.log.since(File, seq)
	return changes, w.tree.log.end(), known
}

// FoldersSince is Since for the folders that came or went.
func (w *Watcher) FoldersSince(seq Seq) []model.Change { return w.entriesSince(Folder, seq) }

// LinksSince is Since for the links that came, went or were pointed elsewhere.
func (w *Watcher) LinksSince(seq Seq) []model.Change { return w.entriesSince(Link, seq) }

func (w *Watcher) entriesSince(of Kind, seq Seq) []model.Change {
	w.mu.Lock()
	defer w.mu.Unlock()
	changes, _ := w.tree.log.since(of, seq) // Since tells the caller if they are not known
	return changes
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
