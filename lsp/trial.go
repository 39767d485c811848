package lsp

import (
	"context"
	"maps"
	"slices"

	"codeintel/internal/text"
)

// Overlay holds trial texts, by path.
type Overlay map[string]*text.Text

// CanLend reports whether the server is running, and gives each verdict within the session that
// asks for it. A trial text can then reach no other caller, since it is gone when the session ends.
func (s *Server) CanLend(launch *Launch) bool {
	return launch.WorksOnlyWhenAsked() && s.Status().State == Running
}

// WorksOnlyWhenAsked reports whether the server gives each verdict on request, and is idle in between.
func (l *Launch) WorksOnlyWhenAsked() bool {
	quirks := l.Quirks
	isAsked := quirks.Verdict == verdictTSServer || quirks.Verdict == verdictTSGo || quirks.Verdict == verdictPull
	// One that says when it is at rest does work of its own after each change, which would hold up the others.
	return isAsked && quirks.ReadyWhen == ""
}

// Try is Do with some trial texts in place of the disk's. The shared server must be one that CanLend,
// and work on it should end as soon as the session IsWanted.
func (s *Server) Try(ctx context.Context, launch *Launch, overlay Overlay, work func(*Session) error) error {
	return s.do(ctx, launch, ClassQuery, overlay, func(session *Session) error {
		session.trial = true
		for _, path := range slices.Sorted(maps.Keys(overlay)) {
			session.Overlay(path, overlay[path])
		}
		return work(session)
	})
}

// mayKeepOverlays reports whether trial texts can stay until the next session begins. The steps of one
// trial mostly want the same, and a server works out everything again after any change.
func (s *Server) mayKeepOverlays(in *instance) bool {
	closesSome := len(in.docs.open) > in.launch.Limits.Documents
	return s.trial && in.launch.WorksOnlyWhenAsked() && !closesSome
}

// IsWanted reports whether an agent waits for this server to hear about its edit.
func (s *Session) IsWanted() bool { return s.queue.isAwaitedBy(ClassVerdict) }
