package feedback

import (
	"strings"
	"testing"
	"time"

	"codeintel/core/analysis"
	"codeintel/internal/model"
)

// withSearchUnderWay has checked an edit of lib. The search will find misfits in a, and a call that still fits in c.
func withSearchUnderWay() (*world, dependantsFound) {
	w := newWorld(disk{
		pathOf("lib"): {"fine"}, pathOf("a"): {"use lib 1"}, pathOf("b"): {"use lib 2"}, pathOf("c"): {"use lib 3"},
	})
	w.write("lib", "broken")
	w.look()
	finish[checkJob](w)
	search := w.runs[0]
	w.drop(search)
	found := w.results(search.job)[0].(dependantsFound)
	found.scouting = analysis.Scouting{Callers: []string{pathOf("a"), pathOf("c")}}
	for line := range 5 {
		place := model.Location{Path: pathOf("a"), Line: line + 1, Column: 1}
		misfit := model.Diagnostic{Location: place, Severity: model.Error, Message: "no fit"}
		found.scouting.Misfits = append(found.scouting.Misfits, misfit)
	}
	return w, found
}

func TestMisfitsAreToldOnceWhileTheirFileIsPending(t *testing.T) {
	w, found := withSearchUnderWay()
	w.send(found)
	early := w.collect(false)
	for _, want := range []string{"broken by changed parameters: 5 calls; pending", "a:3:1 error: no fit", "a:4:1, 5:1"} {
		if !strings.Contains(early.Text(), want) || early.Complete {
			t.Errorf("want %q in %q", want, early.Text())
		}
	}
	if again := w.collect(false); again.AtStake.MisfitCount != 0 {
		t.Errorf("told twice: %q", again.Text())
	}
	if f := w.settled(false); f.Errors != 3 || f.AtStake.MisfitCount != 0 {
		t.Errorf("the checker does not have the last word: %q", f.Text())
	}
}

func TestMisfitsAndFindingsShareOneLimit(t *testing.T) {
	w, found := withSearchUnderWay()
	w.send(found)
	d := newDraft(5)
	d.Introduced = make([]model.Diagnostic, 4)
	w.tellMisfits(d, func(analysis.Change) author { return anyone })
	if len(d.AtStake.Misfits) != examples || d.AtStake.MisfitCount != 5 {
		t.Errorf("got %+v", d.AtStake)
	}
}

func TestCompletionWaitsForTheCheckerDespiteMisfits(t *testing.T) {
	w, found := withSearchUnderWay()
	w.send(found)
	w.collect(false)
	if !w.mayYetBlock() {
		t.Error("it would let the agent go")
	}
	if late := w.collect(true); late.AtStake.MisfitCount != 5 || late.Resume {
		t.Errorf("got %+v", late)
	}
}

func TestMisfitsOfAnOlderDiskAreNotTold(t *testing.T) {
	for _, editComesFirst := range []bool{true, false} {
		w, found := withSearchUnderWay()
		if !editComesFirst {
			w.send(found)
		}
		w.theirs[pathOf("a")] = true
		w.write("a", "mended")
		w.look()
		if editComesFirst {
			w.send(found)
		}
		if f := w.collect(false); f.AtStake.MisfitCount != 0 {
			t.Errorf("got %q", f.Text())
		}
	}
}

func TestReplyWithMisfitsWaitsOnlyForCallersOfWhichNothingIsKnown(t *testing.T) {
	w, found := withSearchUnderWay()
	w.send(found)
	w.pace = pace(time.Second)
	if w.tasks[pathOf("c")].stage != checking || w.queue[0].path != pathOf("a") {
		t.Fatalf("the order is wrong: %+v", w.queue[0])
	}
	if !w.isWorthWaiting(time.Second, false) {
		t.Error("it leaves out a caller that may be broken")
	}
	w.tasks[pathOf("c")].scouted = scouted{}
	if w.isWorthWaiting(time.Second, false) {
		t.Error("it holds the misfits back for work that cannot be done in time")
	}
	if !w.isWorthWaiting(time.Minute, false) {
		t.Error("it gives up the checker's whole answer, for which it has time")
	}
}
