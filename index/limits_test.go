package index

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/index/store"
	"codeintel/internal/model"
)

func TestFilesAreIndexedUpToTheirLimit(t *testing.T) {
	filled := func(size int) string { return strings.Repeat("# marker, and more text\n", size/24+1)[:size] }
	p := newFixture(t, map[string]string{
		"at.py": filled(maxFileBytes), "past.py": filled(maxFileBytes + 1),
		"at.txt": filled(256 << 10), "past.txt": filled(256<<10 + 1),
	})
	got := fmt.Sprint(p.ensure(p.open(), Auto).Skips())
	if got != "[{past.py over 1 MiB} {past.txt not source code, and over 256 KiB}]" {
		t.Errorf("skips: %s", got)
	}
}

func TestTooManyFilesAreRefused(t *testing.T) {
	found := listing{entries: make([]store.Entry, maxFiles+1)}
	err := newFixture(t, nil).open().merge(t.Context(), job{}, nil, nil, found, store.Change{})
	if !model.Is(err, model.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAChangePastTheBacklogBringsACheckOfEverything(t *testing.T) {
	var b backlog
	for i := range maxBacklog + 1 {
		b.add(fmt.Sprint(i))
		if b.everything != (i == maxBacklog) {
			t.Fatalf("after %d changes: %v", i+1, b.everything)
		}
	}
}
