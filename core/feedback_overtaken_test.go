package core_test

import (
	"context"
	"testing"

	"codeintel/core"
	"codeintel/core/analysis"
	"codeintel/core/feedback"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

// saveUntold leaves a clean verdict on main waiting for the next delivery.
func saveUntold(t *testing.T, w world, plan feedback.Planner) {
	tracker := feedback.For(w.agent.Context, plan)
	beginTurn(w.agent)
	w.Write(w.file("main"), w.user("lib")+"\n")
	testbed.Decode[feedback.Feedback](t, core.Saved(t.Context(), w.agent.Context, core.Save{Paths: []string{w.file("main")}, Defer: true}))
	testbed.Eventually(t, "the verdict", func() bool { return len(tracker.Pending()) == 0 })
}

// wantBroken takes one delivery, and reports whether it has a verdict on main.
func wantBroken(t *testing.T, w world, saved ...string) (told bool) {
	t.Helper()
	for _, report := range testbed.Decode[feedback.Feedback](t, core.Saved(t.Context(), w.agent.Context, core.Save{Paths: saved})).Reports {
		if report.File == w.file("main") && report.Status == model.Current {
			if told = true; report.Errors != 1 {
				t.Fatalf("an overtaken verdict passes for current: %+v", report)
			}
		}
	}
	return told
}

func TestUndeliveredVerdictIsRenewedAfterAnothersEdit(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		saveUntold(t, w, func(context.Context, *session.Workspace, []feedback.Edit) analysis.Reach {
			return analysis.Reach{Contained: true}
		})
		other := w.Open(nil)
		beginTurn(other)
		w.Write(w.file("lib"), w.changedLibrary)
		settle(other, w.file("lib"))
		testbed.Eventually(t, "a new verdict", func() bool { return wantBroken(t, w) })
		if resumes(w.agent) {
			t.Fatal("sent back for another's edit")
		}
	})
}

func TestUndeliveredVerdictWaitsForTheReachOfALaterEdit(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		planned := make(chan struct{})
		saveUntold(t, w, func(ctx context.Context, _ *session.Workspace, edits []feedback.Edit) analysis.Reach {
			if edits[0].Path != w.Path(w.file("lib")) {
				return analysis.Reach{Contained: true}
			}
			select {
			case <-planned:
			case <-ctx.Done():
			}
			return analysis.Reach{Found: model.Found[string]{Items: []string{w.Path(w.file("main"))}}}
		})
		w.Write(w.file("lib"), w.changedLibrary)
		wantBroken(t, w, w.file("lib"))
		close(planned)
		testbed.Eventually(t, "a new verdict", func() bool { return wantBroken(t, w) })
	})
}
