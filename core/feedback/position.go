package feedback

import (
	"context"
	"slices"

	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/project"
)

// position is a place in a project's log of changes, with the workspace of the call that got there.
type position struct {
	*session.Workspace
	seq project.Seq
}

// changes lists what has changed since, as of w's last Sync. If known is false, anything may have.
func (p position) changes(w *session.Workspace) (changes []model.Change, end position, known bool) {
	changes, seq, known := w.View.Since(p.seq)
	if p.Workspace == nil || p.View.Project != w.View.Project {
		changes, known = nil, false // the root was let go, and has a new log
	}
	return changes, position{w, seq}, known
}

// hasMoved reports whether a file that can alter a finding has changed since, as of w's last Sync.
func (p position) hasMoved(ctx context.Context, w *session.Workspace) bool {
	changes, _, known := p.changes(w)
	if !known || w.Servers.SourcesChanged(p.seq) {
		return true
	}
	kinds := newKinds(w)
	return slices.ContainsFunc(changes, func(c model.Change) bool {
		return kinds.of(c.Path) == data && w.Analysis.HasReaders(ctx, c.Path)
	})
}

// isOvertaken reports whether work that started from here may be about an older disk by now.
func (p position) isOvertaken(ctx context.Context) bool {
	_, err := p.View.Sync(ctx)
	return p.Life().Err() != nil || err == nil && p.hasMoved(ctx, p.Workspace)
}

// kind is what an edit to a file can mean.
type kind int

const (
	unrelated kind = iota
	source         // a server reads it
	unread         // it holds code that no server reads
	data           // source may import or embed it
)

// kinds sorts a workspace's files. It is not safe for concurrent use.
type kinds struct {
	w       *session.Workspace
	roleOf  func(path string) servers.Role
	matters func(path string) bool
}

func newKinds(w *session.Workspace) kinds {
	return kinds{w: w, roleOf: w.Servers.Roles(), matters: w.Analysis.Matters()}
}

// of goes by a file's name alone for code, which counts even where git ignores it if a caller names it.
func (k kinds) of(path string) kind {
	switch role := k.roleOf(path); {
	case role == servers.Read:
		return source
	case role == servers.Unread || isUnread(k.w, path):
		return unread
	case !project.Configures(path) && k.matters(path):
		return data
	}
	return unrelated
}
