package index

import (
	"context"
	"path/filepath"

	"codeintel/internal/project"
)

// maxBacklog is where a list of changed paths gives way to a check of everything.
const maxBacklog = 20_000

// backlog is what has changed since the last job began.
type backlog struct {
	// generation is raised by each change that matters. Applied is its value
	// at the start of the last good job, and 0 before the first.
	generation, applied int64
	seen                project.Seq
	changed             map[string]bool
	// everything asks for a check of the whole tree, and checking says that a job took that on.
	everything, checking bool
}

func (b *backlog) add(path string) {
	if b.changed == nil {
		b.changed = map[string]bool{}
	}
	if len(b.changed) < maxBacklog {
		b.changed[path] = true
	} else {
		b.everything = true
	}
}

// restore puts back the changes that a failed job took.
func (b *backlog) restore(taken backlog) {
	for path := range taken.changed {
		b.add(path)
	}
	b.everything = b.everything || taken.everything
}

func (x *Index) take() backlog {
	x.mu.Lock()
	defer x.mu.Unlock()
	taken := x.backlog
	x.wanted = true
	x.changed, x.everything, x.checking = nil, false, x.everything
	return taken
}

// drain brings the backlog up to every change made before the call. With rescan,
// the whole tree is compared with the disk, whatever the events say.
func (x *Index) drain(ctx context.Context, rescan bool) (err error) {
	if rescan {
		err = x.options.Watcher.Rescan(ctx)
	} else {
		_, err = x.options.Watcher.Sync(ctx)
	}
	if err != nil {
		return err
	}
	x.collect()
	rules := x.options.Rules()
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.snapshot != nil && x.snapshot.selection.rules != rules {
		x.everything = true
	}
	return nil
}

// collect reads the watcher's log as it stands.
func (x *Index) collect() {
	x.mu.Lock()
	defer x.mu.Unlock()
	changes, end, known := x.options.Since(x.seen)
	x.seen = end
	if !known {
		x.generation, x.everything = x.generation+1, true
	}
	for _, change := range changes {
		if !x.options.Root.Contains(change.Path) || isLeftover(filepath.Base(change.Path)) {
			continue
		}
		path := x.options.Root.Rel(change.Path)
		if x.snapshot == nil || x.snapshot.selection.takes(path) {
			x.generation++
			x.add(path)
		} else if len(x.changed) < maxBacklog/2 || len(x.turn) > 0 {
			x.add(path) // no reason for a job, but the next one updates the list of skips
		}
	}
}

// reconsider raises the generation if a job has brought in rules under which a
// change that came meanwhile matters after all. The caller holds the lock.
func (x *Index) reconsider() {
	for path := range x.changed {
		if x.generation == x.applied && x.snapshot.selection.takes(path) {
			x.generation++
		}
	}
}

// behind reports whether the snapshot may differ from the disk as last drained.
func (x *Index) behind() bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.snapshot == nil || x.applied != x.generation || x.everything || x.checking
}
