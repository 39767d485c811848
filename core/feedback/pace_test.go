package feedback

import (
	"fmt"
	"testing"
	"time"
)

// withDistantImporters has checked the one user that an edit breaks, and none of 20 other importers.
func withDistantImporters(user ...string) *world {
	w := newWorld(disk{pathOf("lib"): {"fine"}, pathOf("main"): user})
	w.write("lib", "broken")
	w.look()
	finish[job](w)
	var distant []string
	for i := range 20 {
		distant = append(distant, pathOf(fmt.Sprint("far", i)))
	}
	w.enqueue(distant, w.baseline.latest)
	w.pace = pace(100 * time.Millisecond)
	return w
}

func TestReplyHoldsBackNoErrorForLongWork(t *testing.T) {
	w := withDistantImporters("use lib 1")
	if w.isWorthWaiting(time.Second, false) || w.isWorthWaiting(3*time.Second, false) {
		t.Error("it holds back an error for 2 s of work")
	}
	if !w.isWorthWaiting(10*time.Second, false) {
		t.Error("it gives up a complete answer that takes a fifth of its time")
	}
	if !w.isWorthWaiting(3*time.Second, true) {
		t.Error("completion gives up a complete answer that it has time for")
	}
	w.tasks[pathOf("far7")].uses = 1
	if !w.isWorthWaiting(time.Second, false) {
		t.Error("it leaves out a file that spells a changed name")
	}
	w.tasks[pathOf("far7")].uses = 0

	if told := w.collect(false); told.Errors != 1 || told.Complete {
		t.Fatalf("got %+v", told)
	}
	if !w.isWorthWaiting(time.Second, false) {
		t.Error("with nothing new to tell, it answers at once")
	}
	if w.isWorthWaiting(time.Second, true) {
		t.Error("completion waits, although it will send the agent back")
	}
}

func TestReplyWithoutAnErrorUsesItsTime(t *testing.T) {
	w := withDistantImporters("fine")
	if !w.isWorthWaiting(time.Second, false) || !w.isWorthWaiting(time.Second, true) {
		t.Error("it answers while checks could still find an error")
	}
}

func TestDistantImporterWaitsForTheComparisonOfALikelyOne(t *testing.T) {
	w := newWorld(disk{pathOf("lib"): {"fine"}, pathOf("a"): {"use lib 1"}, pathOf("far"): {"use lib 2"}})
	w.write("lib", "broken")
	w.look()
	search := w.runs[1]
	found := w.results(search.job)[0].(dependantsFound)
	found.uses, found.slowBaseline = map[string]int{pathOf("a"): 1}, false
	w.drop(search)
	w.send(found)
	finish[checkJob](w)
	if w.tasks[pathOf("a")].stage != comparing || w.tasks[pathOf("far")].stage != queued {
		t.Fatalf("got %+v and %+v", w.tasks[pathOf("a")], w.tasks[pathOf("far")])
	}
	if f := w.settled(false); f.Errors != 2 {
		t.Fatalf("got %q", f.Text())
	}
}
