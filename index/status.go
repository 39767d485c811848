package index

import (
	"context"
	"time"

	"codeintel/index/store"
	"codeintel/internal/root"
)

// Stored is what the state folder records about a root's index.
type Stored struct {
	Present, Ready bool
	// Building is true while any process builds or rebuilds it.
	Building  bool
	Embedding string
	// Problem says why it could not be read.
	Problem string
}

// Inspect reads the record of a root's index. It builds and creates nothing.
func Inspect(ctx context.Context, home string, r root.Root) Stored {
	dir := store.Folder(home, originOf(r))
	record, err := store.Inspect(ctx, dir, format, r.String())
	stored := Stored{
		Present: record.Recorded || err != nil, Ready: record.Ready, Embedding: record.Embedding,
		Building: store.Claimed(dir, r.String()),
	}
	if err != nil {
		stored.Problem = err.Error()
	}
	return stored
}

// Status is what this process knows about its index.
type Status struct {
	Generation, Applied int64
	Dirty, Busy         bool
	// Building is true while this process builds.
	Building bool
	// Watching is false when there are no file events.
	Watching  bool
	Embedding string
	LastSync  time.Time
	Failures  int
	LastError string
	// Damage is what was wrong with the last database that had to be discarded.
	Damage string
}

// Status reports as of the changes last drained.
func (x *Index) Status() Status {
	dirty, watching := x.behind(), x.watching()
	x.mu.Lock()
	defer x.mu.Unlock()
	return Status{
		Generation: x.generation, Applied: x.applied, Dirty: dirty, Busy: len(x.turn) > 0, Building: x.building,
		Watching: watching, Embedding: x.embedding, LastSync: x.lastSync,
		Failures: x.failures, LastError: x.lastError, Damage: x.damage,
	}
}

// Probe is Status after a look for changes, together with the stored record.
func (x *Index) Probe(ctx context.Context) (Status, Stored) {
	err := x.drain(ctx, false)
	stored := Inspect(ctx, x.options.Home, x.options.Root)
	if err != nil {
		stored.Problem = err.Error()
	}
	return x.Status(), stored
}
