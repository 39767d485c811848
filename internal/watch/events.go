package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"codeintel/internal/safe"
)

const (
	// drainLimit is how long a marker may take before events count as broken.
	drainLimit = 5 * time.Second
	// eventLag is how long after a write has changed the metadata its event may be queued.
	eventLag = 100 * time.Millisecond
	// hintLimit bounds the remembered paths; past it, the whole tree is scanned.
	hintLimit = 50_000
)

// events collects the paths that the system reports.
type events struct {
	watcher    *fsnotify.Watcher
	watch      func(dir string) error
	markers    string
	maxWatches int
	drop       bool
	hint       func()
	done       chan struct{}

	mu       sync.Mutex // guards the rest; the reader takes no other lock
	paths    map[string]bool
	overflow bool
	serial   int
	waiting  map[string]chan struct{} // by marker or awaited path
}

func newEvents(options Options, hint func()) (*events, error) {
	markers, err := os.MkdirTemp(options.Scratch, "watch-")
	if err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		_ = os.Remove(markers)
		return nil, err
	}
	if err := watcher.Add(markers); err != nil {
		_ = watcher.Close()
		_ = os.Remove(markers)
		return nil, err
	}
	e := &events{
		watcher: watcher, watch: watcher.Add, markers: markers,
		maxWatches: options.MaxWatches, drop: options.DropEvents, hint: hint,
		done: make(chan struct{}), paths: map[string]bool{}, waiting: map[string]chan struct{}{},
	}
	if options.AddWatch != nil {
		e.watch = func(dir string) error { return options.AddWatch(dir, watcher.Add) }
	}
	if e.maxWatches == 0 {
		e.maxWatches = Allowance() / 2
	}
	safe.Go(e.read)
	return e, nil
}

func (e *events) close() {
	_ = e.watcher.Close()
	<-e.done
	_ = os.RemoveAll(e.markers)
}

func (e *events) add(dir string, watched int) error {
	if watched > e.maxWatches {
		return fmt.Errorf("the project has more than %d folders to watch", e.maxWatches)
	}
	// A folder that vanished or cannot be listed is the scan's to report.
	if err := e.watch(dir); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("the system refused another watch: %w", err)
	}
	return nil
}

func (e *events) remove(dirs []string) {
	for _, dir := range dirs {
		_ = e.watcher.Remove(dir) // the system may have dropped it already
	}
}

func (e *events) read() {
	defer close(e.done)
	for {
		select {
		case event, open := <-e.watcher.Events:
			if !open {
				return
			}
			e.note(event.Name)
		case _, open := <-e.watcher.Errors:
			if !open {
				return
			}
			e.mu.Lock()
			e.overflow = true
			for name := range e.waiting { // their events may be among the lost
				e.release(name)
			}
			e.mu.Unlock()
			e.hint()
		}
	}
}

func (e *events) note(path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	isMarker := filepath.Dir(path) == e.markers
	if e.drop && !isMarker {
		return
	}
	e.release(path)
	if !isMarker {
		e.overflow = e.overflow || len(e.paths) >= hintLimit
		if !e.overflow {
			e.paths[path] = true
		}
		e.hint()
	}
}

func (e *events) release(name string) {
	if seen := e.waiting[name]; seen != nil {
		close(seen)
		delete(e.waiting, name)
	}
}

// take hands over the reported paths, parents first, and whether some were lost.
func (e *events) take() (paths []string, overflow bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	paths, overflow = slices.Sorted(maps.Keys(e.paths)), e.overflow
	e.paths, e.overflow = map[string]bool{}, false
	return paths, overflow
}

// drain returns once every earlier event has been read: one watcher has one
// queue, so our marker's event comes after them.
func (e *events) drain(ctx context.Context) error {
	e.mu.Lock()
	e.serial++
	marker, seen := filepath.Join(e.markers, strconv.Itoa(e.serial)), make(chan struct{})
	e.waiting[marker] = seen
	e.mu.Unlock()
	if err := os.WriteFile(marker, nil, 0o600); err != nil {
		return fmt.Errorf("the marker for events cannot be written: %w", err)
	}
	defer func() { _ = os.Remove(marker) }()
	limit := time.NewTimer(drainLimit)
	defer limit.Stop()
	select {
	case <-limit.C:
		return errors.New("events do not arrive")
	case <-seen:
	case <-e.done:
	case <-ctx.Done():
	}
	return nil
}

// reportsSoon waits a moment for an event about one of the paths, whose write may
// still have been under way.
func (e *events) reportsSoon(ctx context.Context, paths []string) bool {
	e.mu.Lock()
	reported := e.overflow || slices.ContainsFunc(paths, func(path string) bool { return e.paths[path] })
	seen := e.waiting[paths[0]]
	if !reported && seen == nil {
		seen = make(chan struct{})
		e.waiting[paths[0]] = seen
	}
	e.mu.Unlock()
	if reported {
		return true
	}
	select {
	case <-seen:
		return true
	case <-time.After(eventLag):
	case <-ctx.Done():
	}
	return false
}
