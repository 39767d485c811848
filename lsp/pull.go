package lsp

import (
	"context"
	"sync"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/safe"
)

// provokedRounds is how many pulls in a row must set off work in an idle server,
// before that work is taken for the pull's own and not for loading.
const provokedRounds = 3

// verdictWait waits for a verdict without the session. With neither a verdict nor
// an error, the server is to be asked again.
type verdictWait func(context.Context) (*Verdict, error)

// prepared is a verdict that was pulled before anybody asked for it. It holds while its text and the epoch do.
type prepared struct {
	verdict *Verdict
	version int
	epoch   int64
}

func (s *Session) pull(ctx context.Context, doc Document) (*Verdict, error) {
	open := s.docs.open[doc.Path]
	if open == nil {
		return s.pullNow(ctx, doc)
	}
	early := open.prepared
	open.prepared = prepared{} // the caller may change the verdict
	if early.verdict != nil && early.version == doc.Version && early.epoch == s.docs.epoch {
		return early.verdict, nil
	}
	return s.pullNow(ctx, doc)
}

func (s *Session) pullNow(ctx context.Context, doc Document) (*Verdict, error) {
	var report struct {
		Kind  string            `json:"kind"`
		Items *[]wireDiagnostic `json:"items"`
	}
	if err := s.call(ctx, pullDiagnostics.method, object{"textDocument": documentID(doc.Path)}, &report); err != nil {
		return nil, err
	}
	if report.Items == nil && report.Kind != "full" {
		return nil, model.Problemf(model.ServerFailed,
			"server %s answered without a list of diagnostics, so the file is not checked; ask again", s.launch.Name)
	}
	var items []wireDiagnostic
	if report.Items != nil {
		items = *report.Items
	}
	return &Verdict{Status: model.Current, Diagnostics: s.diagnostics(doc, items)}, nil
}

// Prepare has a server with many threads work out the verdicts on some files at once, and keeps them for
// when each is asked for. All are opened first, since each opening makes it go over what it knows.
func (s *Session) Prepare(ctx context.Context, paths []string) error {
	var opened []*openDocument
	for _, path := range paths[:min(len(paths), s.launch.Limits.Documents)] {
		if _, err := s.Open(path); err == nil { // the file's own check reports any problem
			opened = append(opened, s.docs.open[path])
		}
	}
	s.trim()
	// By its first answer the server has said what it reads, and we can look there while it works.
	follow := sync.OnceFunc(func() { safe.Go(s.outside.followWatchers) })
	pulls, ctx := safe.NewTasks(ctx, inFlight)
	for _, doc := range opened {
		pulls.Go(func() error {
			verdict, err := s.pullNow(ctx, doc.Document)
			if s.holdsPulls() {
				doc.prepared = prepared{verdict, doc.Version, s.docs.epoch}
			}
			follow()
			return err
		})
	}
	return pulls.Wait()
}

// holdsPulls reports whether the server is known to answer a pull only once it can.
func (in *instance) holdsPulls() bool {
	quirks := in.launch.Quirks
	measured := quirks.Ready == readyAtOnce || quirks.ReadyLog != "" || quirks.ReadyWhen != ""
	return quirks.Verdict != "" && measured
}

// pullWhenIdle pulls from a server that may answer while it loads. Such an answer
// counts only if the server reported no work and asked for no new pull meanwhile.
func (s *Session) pullWhenIdle(ctx context.Context, doc Document) (*Verdict, verdictWait, error) {
	busyBefore, begunBefore := s.heard.work()
	refreshes := s.refreshes.Load()
	verdict, err := s.vet(s.pull(ctx, doc))
	if err != nil {
		return nil, nil, err
	}
	_, begun := s.heard.work()
	disturbed := begun != begunBefore || s.refreshes.Load() != refreshes
	switch {
	case busyBefore:
	case !disturbed:
		s.docs.provoked = 0
		return verdict, nil, nil
	case s.docs.provoked+1 >= provokedRounds:
		return verdict, nil, nil
	default:
		s.docs.provoked++
	}
	in := s.instance
	return nil, func(ctx context.Context) (*Verdict, error) { return in.awaitIdle(ctx, verdict) }, nil
}

// awaitIdle waits until the server reports no work. If that takes too long, it
// returns the early answer for what it is worth.
func (in *instance) awaitIdle(ctx context.Context, early *Verdict) (*Verdict, error) {
	patience := in.launch.Limits.Hang
	if len(early.Diagnostics) > 0 {
		patience = min(patience, silenceLimit)
	}
	deadline := time.Now().Add(patience)
	idle := false
	err := in.await(ctx, func() (bool, time.Duration) {
		idle = len(in.heard.working) == 0
		left := time.Until(deadline)
		return idle || left <= 0, left
	})
	switch {
	case idle || err != nil:
		return nil, err
	case len(early.Diagnostics) == 0:
		reason := "the server is still loading, so its empty list proves nothing; ask again"
		return &Verdict{Status: model.Pending, Reason: reason}, nil
	}
	early.Status = model.Unversioned
	early.Reason = "the server is still loading, so its findings may be wrong or too few; ask again"
	return early, nil
}
