package feedback

import (
	"strings"
	"testing"
)

func TestCompletionNamesAnErrorWhoseBaselineIsLate(t *testing.T) {
	w := libraryAndUser()
	w.write("main", "bad 2")
	w.look()
	finish[checkJob](w)
	if early := w.collect(false).Text(); strings.Contains(early, "new or old") {
		t.Errorf("a later delivery tells whether it is new, got %s", early)
	}
	last := w.collect(true)
	if last.Complete || last.Resume || !strings.Contains(last.Text(), "new or old: main:") {
		t.Errorf("got %s", last.Text())
	}
}
