// Package feedback tells an agent what its edits broke, in any file. A finding is
// called new only after comparing with the same file before the edit, and is told
// only while it is about the project as it is now.
package feedback

import (
	"context"
	"sync"

	"codeintel/core/analysis"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/internal/watch"
)

// Edit is one file's change.
type Edit = analysis.Change

// Planner finds the reach of edits.
type Planner func(context.Context, *session.Workspace, []Edit) analysis.Reach

// record is what is known of one file's findings.
type record struct {
	text     *text.Text
	findings []finding
	// basis is the stamp of the servers that found them, or "" once the project has
	// changed in some way that was not followed.
	basis string
	// unconfirmed: a later check failed, so the findings may be out of date.
	unconfirmed bool
	// unknown: the earlier findings could not be had.
	unknown bool
}

type finding struct {
	model.Diagnostic
	cause  *batch // nil for one that was there before, or is from an earlier turn
	untold bool
	// doubtful: it may be old, since the earlier findings could not be had.
	doubtful bool
}

// task is a file that awaits its verdict.
type task struct {
	path   string
	cause  *batch // nil if it is only looked at for fixes
	edited bool
	after  servers.Checked // once checked, while it waits for its earlier findings
	// overtaken: the agent has edited since this verdict, which stands only if that edit does not reach the file.
	overtaken bool
}

// Tracker follows the edits for one context. Its goroutines (one for each plan and
// edited file, one for the dependants, one for earlier findings) end with Close.
type Tracker struct {
	plan    Planner
	life    context.Context
	end     context.CancelFunc
	workers sync.WaitGroup

	noticing sync.Mutex // held while changes are taken in; guards the next three
	versions map[string]version
	moves    moves
	watcher  *watch.Watcher

	mu        sync.Mutex // guards the rest
	cursor    watch.Seq  // written under both locks
	workspace *session.Workspace
	ledger    *ledger
	news      chan struct{} // closed and replaced on any progress
	records   map[string]*record
	// epoch holds each edited file as it was before the edits whose checks are unfinished.
	epoch     map[string]Edit
	tasks     map[string]*task
	failed    map[string]*task // those that got no verdict; they are tried again
	latest    *batch
	queue     []*task // dependants, in order
	comparing []*task // those that wait for their earlier findings
	planning  int
	draining  bool
	recalling bool
	// paused: the disk has moved on, and the work waits for a call to take that in.
	paused bool
	outbox outbox
	turn   turn
}

// For returns a context's tracker.
func For(c *session.Context, plan Planner) *Tracker {
	life := c.Life()
	return session.Get(&c.Feedback, func() *Tracker { return newTracker(life, plan) })
}

func newTracker(life context.Context, plan Planner) *Tracker {
	t := &Tracker{
		plan: plan, moves: moves{}, news: make(chan struct{}),
		records: map[string]*record{}, epoch: map[string]Edit{}, tasks: map[string]*task{}, failed: map[string]*task{},
	}
	t.life, t.end = context.WithCancel(life)
	return t
}

// Close ends the checks.
func (t *Tracker) Close() {
	t.end()
	t.workers.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ledger != nil {
		t.ledger.setActive(t, false)
	}
}

func (t *Tracker) announceLocked() {
	if t.idleLocked() && len(t.failed) == 0 {
		clear(t.epoch)
	}
	close(t.news)
	t.news = make(chan struct{})
}

func (t *Tracker) idleLocked() bool { return len(t.tasks) == 0 && t.planning == 0 }

// Follow starts following the project, so that later edits have an earlier text.
func (t *Tracker) Follow(w *session.Workspace) error {
	t.noticing.Lock()
	defer t.noticing.Unlock()
	return t.follow(w, nil)
}

func (t *Tracker) follow(w *session.Workspace, edited []string) error {
	shared := ledgerOf(w)
	t.mu.Lock()
	t.workspace, t.ledger = w, shared
	t.mu.Unlock()
	if t.versions != nil {
		return nil
	}
	return t.snapshot(t.life, w, edited)
}

// Following reports whether Follow has run.
func (t *Tracker) Following() bool {
	t.noticing.Lock()
	defer t.noticing.Unlock()
	return t.versions != nil
}

// Observe keeps a verdict that the agent asked for, which spares the next edit a look at the past.
func (t *Tracker) Observe(w *session.Workspace, checked servers.Checked) {
	t.noticing.Lock()
	defer t.noticing.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.records[checked.Path]
	if checked.Status == model.Current && t.idleLocked() && len(t.failed) == 0 && t.watcher == w.View.Watcher && !w.Servers.SourcesChanged(t.cursor) &&
		t.versions[checked.Path].holds(checked.Text) && (known == nil || known.basis != checked.Stamp) {
		t.versions[checked.Path] = version{text: checked.Text}
		t.settleLocked(&task{path: checked.Path, after: checked}, nil)
	}
}

// Pending lists the files whose checks are unfinished.
func (t *Tracker) Pending() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.pendingLocked()
}

func digestOf(content *text.Text) string {
	if content == nil {
		return ""
	}
	return content.Digest()
}

// Dependants is the Planner that asks the shared analysis.
func Dependants(ctx context.Context, w *session.Workspace, edits []Edit) analysis.Reach {
	return w.Analysis.Dependants(ctx, edits)
}
