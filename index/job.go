package index

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"codeintel/index/store"
	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// run waits for its turn, and then does the job that plan gives, if it is still wanted.
func (x *Index) run(ctx context.Context, timeout time.Duration, plan func() (job, bool)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(x.closed, cancel)()
	select {
	case x.turn <- struct{}{}:
		defer func() { <-x.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	j, wanted := plan()
	if !wanted {
		return nil
	}
	limited, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	var next *Snapshot
	err := x.drain(limited, j.everything || j.rebuild)
	taken := x.take()
	if err == nil {
		j.changed = slices.Collect(maps.Keys(taken.changed))
		j.everything = j.everything || taken.everything
		err = safe.Do(func() (err error) {
			next, err = x.work(limited, j)
			return err
		})
	}
	switch {
	case err != nil && ctx.Err() != nil:
		err = ctx.Err()
	case err != nil && limited.Err() != nil:
		err = model.Problemf(model.Timeout,
			"indexing %s took over %v; ask again, which resumes it, or raise indexTimeoutMs", x.options.Root, timeout)
	}
	x.finish(taken, next, err, ctx.Err() != nil)
	return err
}

func (x *Index) finish(taken backlog, next *Snapshot, err error, abandoned bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.checking = false
	if err != nil {
		x.restore(taken)
		if !abandoned && !model.Is(err, Building) && !errors.Is(err, context.Canceled) {
			x.fail(err)
			x.options.Log.Warn("index job failed", "root", x.options.Root, "error", err.Error(), "failures", x.failures)
		}
		return
	}
	if previous := x.snapshot; previous != nil {
		next.Revision = previous.Revision
	}
	if x.snapshot == nil || !slices.EqualFunc(x.snapshot.entries, next.entries, sameContent) {
		next.Revision++
	}
	x.snapshot, x.applied, x.lastSync, x.streak = next, taken.generation, time.Now(), streak{}
	x.reconsider()
}

func sameContent(a, b *entry) bool { return a == b || a.Path == b.Path && a.Key == b.Key }

func (x *Index) markBuilding() (done func()) {
	mark := func(building bool) {
		x.mu.Lock()
		defer x.mu.Unlock()
		x.building = building
	}
	mark(true)
	return func() { mark(false) }
}

// noteDamage reports a damaged database and discards it, so that the next job builds another.
func (x *Index) noteDamage(damaged *store.Store, err error) {
	x.options.Log.Warn("discarding the index", "root", x.options.Root, "error", err.Error())
	damaged.Discard()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.damage, x.everything = err.Error(), true
}
