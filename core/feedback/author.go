package feedback

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"codeintel/core/session"
	"codeintel/internal/vcs"
	"codeintel/internal/vcs/ignore"
)

const (
	claimLimit = 10_000
	// turnLimit is how long a silent context still counts as in the middle of a turn.
	turnLimit = 10 * time.Minute
)

// author is who made an edit, as far as one context can tell.
type author int

const (
	others author = iota // another context, a pull or a checkout
	anyone               // a shell, while another context was at work too
	self
)

// ledger records who said that they saved what, for all the contexts of a root.
type ledger struct {
	mu     sync.Mutex
	claims map[string]claim
	active map[*Tracker]time.Time
}

type claim struct {
	by     *Tracker
	digest string // "" for a deletion
}

func ledgerOf(w *session.Workspace) *ledger {
	return session.Get(w.Authors(), func() *ledger { return &ledger{claims: map[string]claim{}, active: map[*Tracker]time.Time{}} })
}

func (*ledger) Close() {}

func (l *ledger) claim(path string, c claim) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.claims) >= claimLimit {
		clear(l.claims)
	}
	l.claims[path] = c
}

func (l *ledger) claimant(edit Edit) *Tracker {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.claims[edit.Path]; c.digest == digestOf(edit.After) {
		return c.by
	}
	return nil
}

func (l *ledger) setActive(t *Tracker, active bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.active, t); active {
		l.active[t] = time.Now()
	}
}

func (l *ledger) alone(t *Tracker) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for other, seen := range l.active {
		if other != t && time.Since(seen) < turnLimit {
			return false
		}
	}
	return true
}

// batch is the edits that were noticed together, and so share the blame for what they broke.
type batch struct {
	edits  []Edit
	alone  bool
	names  []string // of what changed, once known
	author author   // once somebody has claimed one of the edits for this context
}

// authorFor asks the ledger each time, since a claim can come after the edit was noticed.
func (b *batch) authorFor(t *Tracker, l *ledger) author {
	found := others
	for _, edit := range b.edits {
		switch by := l.claimant(edit); {
		case by == t:
			b.author = self
		case by == nil && b.alone:
			found = self
		case by == nil:
			found = max(found, anyone)
		}
	}
	return max(found, b.author)
}

// moves follows each checkout's reflog, to tell what git wrote from what was edited.
type moves map[string]int64 // how much of it has been read

func reflog(checkout string) string {
	if found := ignore.CheckoutAround(checkout); found != nil {
		return filepath.Join(found.GitDir, "logs", "HEAD")
	}
	return ""
}

func (m moves) skipTo(checkout string) {
	if info, err := os.Stat(reflog(checkout)); err == nil {
		m[checkout] = info.Size()
	}
}

// recent returns the commits that HEAD went between since the last call, other than by committing.
func (m moves) recent(checkout string) (steps [][2]string) {
	if info, err := os.Stat(reflog(checkout)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(reflog(checkout))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	added, _ := io.ReadAll(io.NewSectionReader(file, m[checkout], 1<<20)) // a short read is finished next time
	m[checkout] += int64(len(added))
	for line := range strings.Lines(string(added)) {
		header, action, _ := strings.Cut(line, "\t")
		ids := strings.Fields(header)
		if len(ids) > 2 && ids[0] != ids[1] && (!strings.HasPrefix(action, "commit") || strings.HasPrefix(action, "commit (merge)")) {
			steps = append(steps, [2]string{ids[0], ids[1]})
		}
	}
	return steps
}

// byGit returns a test for edits whose new content a recent move of HEAD put there.
func (m moves) byGit(ctx context.Context, w *session.Workspace) func(Edit) bool {
	type step struct{ from, to map[string]string }
	known := map[string][]step{}
	stepsOf := func(checkout string) []step {
		var steps []step
		for _, ids := range m.recent(checkout) {
			if repo, err := vcs.Open(w.Root, checkout, w.Caller.Env); err == nil {
				from, _ := repo.Tree(ctx, ids[0]) // a clone comes from no commit
				to, _ := repo.Tree(ctx, ids[1])
				steps = append(steps, step{from, to})
			}
		}
		return steps
	}
	return func(edit Edit) bool {
		checkout := w.Root.Checkout(edit.Path)
		if _, read := known[checkout]; !read {
			known[checkout] = stepsOf(checkout)
		}
		for _, s := range known[checkout] {
			blob := s.to[edit.Path]
			if blob != s.from[edit.Path] && (edit.After == nil && blob == "" || (version{blob: blob}).holds(edit.After)) {
				return true
			}
		}
		return false
	}
}
