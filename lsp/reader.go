package lsp

import (
	"slices"

	"codeintel/internal/follow"
	"codeintel/internal/model"
)

// pendingLimit is how many changes outside the watched tree are kept for an
// instance. After more, it is replaced.
const pendingLimit = 2000

// reader is what one instance has yet to hear of the changes beyond the disk's log.
type reader struct {
	in        *instance // nil until it has started
	edition   int       // of its watchers that the set has
	refreshes int64     // how many of its requests for new pulls are counted
	pending   []model.Change
	// unwanted are those that its watchers did not ask for. It may have read such a file, and ask later.
	unwanted []model.Change
	lost     bool // pending does not say all that changed
}

func (r *reader) hasEnded() bool { return r.in != nil && r.in.hasFailed() }

func (r *reader) note(report follow.Report) {
	r.pending = append(r.pending, report.Changes...)
	if len(report.Reshaped) > 0 || len(r.pending) > pendingLimit {
		r.pending, r.lost = nil, true
	}
}

// countRefreshes reports whether the instance has asked for new pulls since the last count.
func (r *reader) countRefreshes() bool {
	if r.in == nil {
		return false
	}
	before := r.refreshes
	r.refreshes = r.in.refreshes.Load()
	return r.refreshes != before
}

// take returns the pending changes that some watchers ask for.
func (r *reader) take(watchers []watcher) (changes []model.Change) {
	// Trees that overlap report a change twice in a row.
	for _, change := range slices.Compact(r.pending) {
		switch {
		case wanted(watchers, change):
			changes = append(changes, change)
		case len(r.unwanted) <= pendingLimit && !slices.Contains(r.unwanted, change):
			r.unwanted = append(r.unwanted, change)
		}
	}
	r.pending = nil
	return changes
}

// reconsider takes up the unwanted changes that new watchers ask for, and reports whether there may be any.
func (r *reader) reconsider(watchers []watcher) bool {
	if len(r.unwanted) > pendingLimit {
		r.lost = true
		return true
	}
	var late, rest []model.Change
	for _, change := range r.unwanted {
		if wanted(watchers, change) {
			late = append(late, change)
		} else {
			rest = append(rest, change)
		}
	}
	r.pending, r.unwanted = append(late, r.pending...), rest
	return len(late) > 0
}

func wanted(watchers []watcher, change model.Change) bool {
	return slices.ContainsFunc(watchers, func(w watcher) bool { return w.wants(change) })
}
