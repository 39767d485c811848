package edits

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func TestTheDiskReadsNoMoreThanIsExpected(t *testing.T) {
	path := in(tempRoot(t, map[string]string{"a.py": "four"}), "a.py")
	if content, _, err := (Disk{}).Read(path, 4); string(content) != "four" || err != nil {
		t.Errorf("at the limit: %q, %v", content, err)
	}
	if _, _, err := (Disk{}).Read(path, 3); !errors.Is(err, errTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestAJournalTooLargeToReadIsNotWritten(t *testing.T) {
	large := &side{content: make([]byte, text.MaxFileBytes)}
	r := &record{Steps: slices.Repeat([]step{{Before: large, After: large}}, maxRecordBytes/text.MaxFileBytes/2)}
	if _, err := r.encode(); !model.Is(err, model.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestAPathThatAJournalCannotSpellIsRefused(t *testing.T) {
	m, j, plan := sampleProject()
	plan[0].NewPath = "/project/caf\xe9.py"
	if _, err := j.Apply(
		t.Context(),
		sampleLabel,
		plan,
	); !model.Is(err, model.NotUTF8) ||
		!maps.Equal(m.tree("/project"), sampleBefore) {
		t.Errorf("got %v, and %q", err, m.tree("/project"))
	}
}
