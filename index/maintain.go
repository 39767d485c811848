package index

import (
	"context"
	"time"

	"codeintel/index/walk"
	"codeintel/internal/model"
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
				x.unasked(func() (job, bool) { return job{everything: !x.watching()}, x.owed() })
			}
		}
	}
}

// due reports whether the tick should start a job. It touches no file.
func (x *Index) due() bool {
	x.collect()
	return len(x.turn) == 0 && x.owed()
}

// owed reports whether the index is behind, stale or failing, and not backing off.
func (x *Index) owed() bool {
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
	if x.audit.wanted = x.snapshot != nil; x.audit.wanted && !x.audit.running {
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

func (x *Index) findMissed() {
	snapshot := x.Snapshot()
	_, found, err := walk.All(x.closed, x.options.Options)
	if err != nil {
		return // the next job meets the same fault, and reports it
	}
	var missed []string
	present := make(map[string]bool, len(found))
	for _, f := range found {
		present[f.Path] = true
		switch known := snapshot.find(f.Path); {
		case known == nil && f.Skip == "", known != nil && !known.current(f) && !snapshot.holds(known, f):
			missed = append(missed, f.Path)
		}
	}
	for _, e := range snapshot.entries {
		if e.searchable != nil && !present[e.Path] {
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

// holds reports whether a file whose stamp proves nothing still has the indexed content.
func (s *Snapshot) holds(known *entry, found walk.Entry) bool {
	if known.searchable == nil {
		return found.Skip != "" || known.Stamp == walk.Stamp{}
	}
	_, current := s.Read(known.Path)
	return current && found.Skip == ""
}
