// Package index keeps a searchable, parsed copy of a root in step with the disk.
// After any series of changes a synced index equals one built from nothing.
// Queries read an immutable Snapshot, so no job holds up or tears an answer.
package index

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"codeintel/index/embed"
	"codeintel/index/store"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/safe"
	"codeintel/internal/syntax"
	"codeintel/internal/vcs/gitdir"
)

// Options describe an index.
type Options struct {
	// Project says which files there are. The index only leaves out more.
	*project.Project
	// Exclude holds the user's own patterns, in the syntax of .gitignore.
	Exclude []string
	// Home is the state folder.
	Home    string
	Parsers *syntax.Pool
	// Embedding names the model for a new index.
	Embedding string
	// Model returns a model that is at hand, or nil. It must not wait for a download.
	Model func(name string) *embed.Model
	Policy
	Log *slog.Logger
}

// Policy governs the work that nobody asked for.
type Policy struct {
	// Tick is how often maintenance looks for work. Zero turns it off.
	Tick time.Duration
	// MaxStale is how long a sync is trusted while there are no file events.
	MaxStale time.Duration
	// Timeout limits each background job.
	Timeout    time.Duration
	AutoRepair bool
}

// Index is the index of one root. Its background goroutines end with Close.
type Index struct {
	options     Options
	dir, origin string
	closed      context.Context
	cancel      context.CancelFunc
	background  safe.Group

	// turn is held for each job. Those waiting for it are served in order.
	turn      chan struct{}
	store     *store.Store // these three belong to the holder of turn
	untrimmed int
	trimmed   bool

	mu       sync.Mutex // guards the rest; never held across a job
	snapshot *Snapshot
	backlog
	streak
	embedding string
	wanted    bool // since the first job; until then the tick starts none
	building  bool
	damage    string
	lastSync  time.Time
	audit     struct{ wanted, running bool }
}

// New prepares an index. It reads nothing of the project, and builds on first need.
func New(options Options) (*Index, error) {
	if err := refuse(options.Root, options.Env()); err != nil {
		return nil, err
	}
	if options.Model == nil {
		options.Model = func(string) *embed.Model { return nil }
	}
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	x := &Index{options: options, turn: make(chan struct{}, 1), backlog: backlog{generation: 1}}
	x.origin = originOf(options.Root)
	x.dir = store.Folder(options.Home, x.origin)
	x.closed, x.cancel = context.WithCancel(context.Background())
	if options.Tick > 0 {
		x.background.Go(x.maintain)
	}
	return x, nil
}

func refuse(r root.Root, env root.Env) error {
	home, _ := root.Open(env.Get("HOME")) // if there is none, no root is it
	if r == "/" || r == home {
		return model.Problemf(model.InvalidArgument,
			"%s is a home folder or the whole disk, which is never indexed; name a project's folder as the root", r)
	}
	return nil
}

// originOf is what a root shares its database with: its repository, or only itself.
func originOf(r root.Root) string {
	if checkout := gitdir.Around(r.String()); checkout != nil {
		return checkout.CommonDir
	}
	return r.String()
}

// Close aborts the job in hand and releases everything but the project and the parsers.
func (x *Index) Close() {
	x.mu.Lock()
	again := x.closed.Err() != nil
	x.cancel()
	x.mu.Unlock()
	if again {
		return
	}
	x.background.Wait()
	x.turn <- struct{}{}
	if x.store != nil {
		x.store.Close()
	}
}

// Snapshot returns the index as it stands, or nil before its first job.
func (x *Index) Snapshot() *Snapshot {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.snapshot
}

// Freshness says how far a query trusts the index.
type Freshness string

// The modes of freshness. Each builds a missing index.
const (
	Fast   Freshness = "fast"   // as it stands
	Auto   Freshness = "auto"   // after the changes that the watcher knows of
	Strict Freshness = "strict" // after a check of the whole tree
)

// Ensure returns a snapshot that is as fresh as asked. Timeout limits the job,
// if one is needed, and not the wait for those before it.
func (x *Index) Ensure(ctx context.Context, freshness Freshness, timeout time.Duration) (*Snapshot, error) {
	if snapshot := x.Snapshot(); snapshot != nil && freshness == Fast {
		return snapshot, nil
	}
	if x.Snapshot() != nil && freshness == Auto {
		if err := x.drain(ctx, false); err != nil {
			return nil, err
		}
		if !x.behind() {
			return x.Snapshot(), nil
		}
	}
	err := x.run(ctx, timeout, func() (job, bool) {
		return job{everything: freshness == Strict}, freshness == Strict || x.behind()
	})
	if err := x.repairIfDue(ctx, timeout, err); err != nil {
		return nil, err
	}
	return x.Snapshot(), nil
}

// Sync builds a missing index, or else checks the whole tree and updates it.
func (x *Index) Sync(ctx context.Context, timeout time.Duration) error {
	return x.run(ctx, timeout, func() (job, bool) { return job{everything: true}, true })
}

// Rebuild derives everything again. With an embedding it also changes the model.
// Readers keep the old index until the new one is whole.
func (x *Index) Rebuild(ctx context.Context, embedding string, timeout time.Duration) error {
	return x.run(ctx, timeout, func() (job, bool) { return job{rebuild: true, embedding: embedding}, true })
}
