package lsp

import (
	"slices"
	"testing"

	"codeintel/internal/follow"
	"codeintel/internal/model"
)

func TestAChangeIsKeptForAWatcherThatComesLater(t *testing.T) {
	change, r := model.Change{Path: "/sibling/dep.py", Kind: model.Changed}, &reader{}
	early, late := []watcher{treeWatcher("/other")}, []watcher{treeWatcher("/sibling")}
	r.note(follow.Report{Changes: []model.Change{change}})
	if told := r.take(early); len(told) > 0 || r.reconsider(early) {
		t.Fatalf("nobody has asked, but got %v", told)
	}
	if !r.reconsider(late) || !slices.Equal(r.take(late), []model.Change{change}) || r.reconsider(late) {
		t.Fatalf("want it told once; left %+v", r)
	}
}
