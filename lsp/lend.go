package lsp

import "context"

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

// Lend is Do for a short trial, which may use overlays although the server is the shared one.
// Work should end as soon as the session IsWanted.
func (s *Server) Lend(ctx context.Context, launch *Launch, work func(*Session) error) error {
	return s.Do(ctx, launch, ClassQuery, func(session *Session) error {
		session.trial = true
		return work(session)
	})
}

// IsWanted reports whether an agent waits for this server to hear about its edit.
func (s *Session) IsWanted() bool { return s.queue.isAwaitedBy(ClassVerdict) }
