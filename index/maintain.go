package index

import (
	"context"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/stamp"
)

// streak is a run of failed jobs. A success ends it.
type streak struct {
	failures  int
	lastError string
	retryAt   time.Time // holds back the tick, never a call
	repaired  bool
}

func (s *streak) fail(err error) {
	s.failures++
	s.lastError, s.retryAt = err.Error(), time.Now().Add(backoff(s.failures))
}

func backoff(failures int) time.Duration {
	return min(30*time.Second<<min(failures-1, 5), 15*time.Minute)
}

// repairIfDue answers the second failure in a row with a rebuild, once per streak.
// A job that ran out of time is resumed instead, since a rebuild would lose its work.
func (x *Index) repairIfDue(ctx context.Context, timeout time.Duration, err error) error {
	x.mu.Lock()
	due := err != nil && ctx.Err() == nil && !model.Is(err, Building) && !model.Is(err, model.Timeout) &&
		x.options.AutoRepair && x.failures >= 2 && !x.repaired
	x.repaired = x.repaired || due
	x.mu.Unlock()
	if !due {
		return err
	}
	x.options.Log.Warn("rebuilding the index after repeated failures", "root", x.options.Root)
	return x.Rebuild(ctx, "", timeout)
}

// spawn runs f in the background unless the index is closed. The caller holds the lock.
func (x *Index) spawn(f func()) {
	if x.closed.Err() == nil {
		x.background.Go(f)
	}
}

// Refresh starts a job in the background that builds the index, or checks all
// of it, taking up a model that has arrived since the last.
func (x *Index) Refresh() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.spawn(func() { x.unasked(func() (job, bool) { return job{everything: true}, true }) })
}

// Warm starts a job in the background that brings the index up to date, unless a call does so first.
func (x *Index) Warm() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.spawn(func() { x.unasked(func() (job, bool) { return job{}, x.behind() }) })
}

func (x *Index) unasked(plan func() (job, bool)) {
	_ = x.repairIfDue(x.closed, x.options.Timeout, x.run(x.closed, x.options.Timeout, plan)) // Status tells
}

func (x *Index) maintain() {
	ticker := time.NewTicker(x.options.Tick)
	defer ticker.Stop()
	for {
		select {
		case <-x.closed.Done():
			return
		case <-ticker.C:
			if x.due() {
				x.unasked(func() (job, bool) { return job{everything: !x.watching()}, x.needsJob() })
			}
		}
	}
}

// due reports whether the tick should start a job. It touches no file.
func (x *Index) due() bool {
	x.collect()
	return len(x.turn) == 0 && x.needsJob()
}

// needsJob reports whether the index is behind, stale or failing, and not backing off.
func (x *Index) needsJob() bool {
	behind, watching := x.behind(), x.watching()
	x.mu.Lock()
	defer x.mu.Unlock()
	stale := !watching && time.Since(x.lastSync) >= x.options.MaxStale
	return x.wanted && !time.Now().Before(x.retryAt) && (behind || stale || x.failures > 0)
}

func (x *Index) watching() bool { return x.options.Watcher.Status().Mode == "events" }

// Audit has the tree checked, in the background, for changes that the watcher
// missed. That holds up no job, and checks are spaced to use a twentieth of a core.
func (x *Index) Audit() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.audit.wanted = x.snapshot != nil
	if x.audit.wanted && !x.audit.running {
		x.audit.running = true
		x.spawn(x.auditWhileWanted)
	}
}

func (x *Index) auditWhileWanted() {
	// The first pause lets the answer that asked for the check go out.
	for pause := 100 * time.Millisecond; ; {
		select {
		case <-x.closed.Done():
			return
		case <-time.After(pause):
		}
		x.mu.Lock()
		wanted := x.audit.wanted
		x.audit.wanted, x.audit.running = false, wanted
		x.mu.Unlock()
		if !wanted {
			return
		}
		start := time.Now()
		x.findMissed()
		pause = max(20*time.Since(start), 100*time.Millisecond)
	}
}

// findMissed puts into the backlog what changed without an event.
func (x *Index) findMissed() {
	if err := x.drain(x.closed, true); err != nil {
		return // the next job meets the same fault, and reports it
	}
	// A file that was indexed just after a write has no stamp to go by.
	snapshot := x.Snapshot()
	var missed []string
	for _, e := range snapshot.entries {
		if e.searchable == nil || e.Stamp != (stamp.Stamp{}) {
			continue
		}
		if _, current := snapshot.Read(e.Path); !current {
			missed = append(missed, e.Path)
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.snapshot != snapshot {
		x.audit.wanted = x.audit.wanted || len(missed) > 0 // a job may have seen to them
		return
	}
	for _, path := range missed {
		if !x.changed[path] {
			x.generation++
			x.add(path)
		}
	}
}
