package feedback

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"codeintel/core/servers"
	"codeintel/internal/model"
)

func libraryAndUser() *world {
	return newWorld(disk{pathOf("lib"): {"fine"}, pathOf("main"): {"use lib 1"}})
}

// withUntoldVerdict leaves a clean verdict on main waiting for the next delivery.
func withUntoldVerdict() *world {
	w := libraryAndUser()
	w.write("main", "use lib 1", "more")
	w.look()
	finish[job](w)
	return w
}

func wantReport(t *testing.T, f Feedback, file string, errors int) {
	t.Helper()
	for _, report := range f.Reports {
		if report.File == file && report.Status == model.Current && report.Errors == errors {
			return
		}
	}
	t.Fatalf("want %d errors in %s, got %+v", errors, file, f)
}

func TestUndeliveredVerdictIsRenewedAfterAnothersEdit(t *testing.T) {
	w := withUntoldVerdict()
	w.theirs[pathOf("lib")] = true
	w.write("lib", "broken")
	if early := w.collect(false); len(early.Reports) > 0 || early.Complete {
		t.Fatalf("an overtaken verdict is told: %+v", early)
	}
	wantReport(t, w.settled(false), "main", 1)
	if w.settled(true).Resume {
		t.Fatal("sent back for another's edit")
	}
}

func TestUndeliveredVerdictWaitsForTheReachOfALaterEdit(t *testing.T) {
	w := withUntoldVerdict()
	w.write("lib", "broken")
	w.look()
	finish[checkJob](w)
	if early := w.collect(false); fmt.Sprint(early.Checked) != "[lib]" || early.Status != model.Pending {
		t.Fatalf("got %+v", early)
	}
	wantReport(t, w.settled(false), "main", 1)
}

func TestPanicOfEachJobIsToldAndHangsNothing(t *testing.T) {
	wanted := map[string]job{
		"main: unavailable":        checkJob{},
		"edit were not found":      searchJob{},
		"some findings may be old": baselineJob{},
	}
	for want, panicking := range wanted {
		w := libraryAndUser()
		w.write("main", "bad 2")
		w.look()
		for len(w.runs) > 0 {
			if r := w.runs[0]; reflect.TypeOf(r.job) == reflect.TypeOf(panicking) {
				w.drop(r)
				perform(t.Context(), r.job, position{}, w.send) // without a workspace, the real job panics
			} else {
				w.step(r)
			}
		}
		f := w.collect(false)
		if f.Complete || f.PendingCount > 0 || !strings.Contains(f.Text(), want) || !strings.Contains(f.Text(), "bug") {
			t.Errorf("want %q, got %s", want, f.Text())
		}
	}
}

func TestGapLastsUntilTheWorkIsDoneAndReturnsAtCompletion(t *testing.T) {
	w := libraryAndUser()
	w.write("lib", "still fine")
	w.look()
	w.send(noticed{gaps: model.Gaps{model.GapAt(model.GapUnread, []string{"page"}, "nobody reads it")}})
	for i, f := range []Feedback{w.collect(false), w.settled(false)} {
		if f.Complete || !f.Gaps.Has(model.GapUnread) {
			t.Fatalf("delivery %d: %+v", i, f)
		}
	}
	if again := w.settled(false); again.Text() != "" {
		t.Fatalf("told again: %s", again.Text())
	}
	if done := w.settled(true); done.Complete || !done.Gaps.Has(model.GapUnread) {
		t.Fatalf("got %+v", done)
	}
	if next := w.settled(true); !next.Complete {
		t.Fatalf("it outlives its turn: %+v", next)
	}
}

func TestOnlyTheFirstSavedFilesAreUrgent(t *testing.T) {
	w := newWorld(disk{})
	for i := range 3 * urgentLimit {
		w.write(fmt.Sprint("file", i), "fine")
	}
	w.look()
	lanes := map[servers.Lane]int{}
	for _, r := range w.runs {
		if check, isCheck := r.job.(checkJob); isCheck {
			lanes[check.lane]++
		}
	}
	if lanes[servers.Urgent] != urgentLimit || lanes[servers.Background] != 1 {
		t.Fatalf("got %v", lanes)
	}
	if f := w.settled(false); !f.Complete || f.CheckedCount != 3*urgentLimit {
		t.Fatalf("got %+v", f)
	}
}
