package watch

import (
	"testing"

	"codeintel/internal/model"
)

func TestAReaderBehindTheLogIsToldSo(t *testing.T) {
	var log changeLog
	for range logLimit {
		log.add(File, "a", model.Changed)
	}
	_, atLimit := log.since(File, 0)
	log.add(File, "b", model.Created)
	_, past := log.since(File, 0)
	if latest, known := log.since(File, logLimit); !atLimit || past || !known || len(latest) != 1 || latest[0].Path != "b" {
		t.Errorf("known at the limit: %v, past it: %v; the latest: %v", atLimit, past, latest)
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	f := start(t, Options{})
	f.mu.Lock()
	f.tree.fileCount = MaxFiles - 1 // in place of making them
	f.mu.Unlock()
	f.write("a.py", "")
	f.want("+a.py")
	f.write("b.py", "")
	if _, err := f.Sync(t.Context()); !model.Is(err, model.TooLarge) {
		t.Errorf("got %v", err)
	}
}
