package edits

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeintel/internal/testbed/samples"
)

var sampleTime = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// appliedSample is the sample project after its edit, whose record is the undo record.
func appliedSample(t *testing.T) (*memory, *Journal) {
	m, j, plan := sampleProject()
	j.now = func() time.Time { return sampleTime }
	_, err := j.Apply(t.Context(), sampleLabel, plan)
	must(t, err)
	return m, j
}

// The names are part of the format, so the tests spell them out.
const storedJournal, storedUndo = "/home/recovery/ea0135bca5e3bd81-e1", "/home/undo/ea0135bca5e3bd81-e1"

func TestStoredRecordsOpenWhole(t *testing.T) {
	samples.Each(t, "edit-*.record", recordVersion, func() []byte {
		m, _ := appliedSample(t)
		return m.live[storedUndo].data
	}, func(t *testing.T, _ int, sample []byte) {
		m, j := appliedSample(t)
		m.put(storedUndo, string(sample))
		_, err := j.Undo(t.Context(), sampleLabel)
		must(t, err)
		if !maps.Equal(m.tree("/project"), sampleBefore) || m.live["/project/gone.py"].attributes.Mode != 0o750 {
			t.Errorf("as an undo record it gave %v", m.tree("/project"))
		}

		m, j = appliedSample(t)
		m.put(storedJournal, string(sample))
		m.put("/project/pkg/b.py", sampleBefore["pkg/b.py"]) // so the edit is half there
		if tree := settled(t, m, j, "as a journal"); !maps.Equal(tree, sampleBefore) {
			t.Errorf("as a journal it gave %v", tree)
		}
	})
}

func TestStoredMovesOfFoldersAreUndone(t *testing.T) {
	applied := func(t *testing.T) (p *folderProject, before map[string]string, record string) {
		p = newFolderProject(t)
		p.journal.now = func() time.Time { return sampleTime }
		before = p.tree()
		p.must(p.apply())
		records, _ := filepath.Glob(p.path("../home/undo/*-e1"))
		return p, before, records[0]
	}
	samples.Each(t, "folders-*.record", movesVersion, func() []byte {
		p, _, record := applied(t)
		content, err := os.ReadFile(record)
		p.must(err)
		return bytes.ReplaceAll(content, []byte(p.label.Root), []byte("/project"))
	}, func(t *testing.T, _ int, sample []byte) {
		p, before, record := applied(t)
		p.must(os.WriteFile(record, bytes.ReplaceAll(sample, []byte("/project"), []byte(p.label.Root)), 0o600))
		p.must(p.undo())
		if !maps.Equal(p.tree(), before) {
			t.Errorf("the undo gave %v", p.tree())
		}
	})
}

func TestStoredConflictsOpenWhole(t *testing.T) {
	samples.Each(t, "conflict-*.record", recordVersion, func() []byte {
		m, j := conflicted(t)
		r, err := j.load(storedJournal)
		must(t, err)
		r.Started = sampleTime
		must(t, j.save(r))
		return m.live[storedJournal].data
	}, func(t *testing.T, _ int, sample []byte) {
		m, j := conflicted(t)
		m.put(storedJournal, string(sample))
		findings, err := j.Recover(t.Context())
		must(t, err)
		if len(findings) != 1 || findings[0].State != Conflict || m.tree("/project")["a.py"] != "theirs" {
			t.Fatalf("got %+v", findings)
		}
		_, err = j.Restore(t.Context(), sampleLabel.ID, "me")
		must(t, err)
		if !maps.Equal(m.tree("/project"), sampleBefore) {
			t.Errorf("restoring gave %v", m.tree("/project"))
		}
	})
}

func TestRecordsOfANewerFormatAreNamedAndLeftAlone(t *testing.T) {
	const newer = `{"version":99,"steps":"of another shape"}` + "\nthe only originals"
	m, j, plan := sampleProject()
	m.put(storedJournal, newer)
	m.put(storedUndo, newer)
	m.live[storedUndo].modified = time.Now()
	findings, err := j.Recover(t.Context())
	must(t, err)
	if len(findings) != 1 || findings[0].State != Damaged || !strings.Contains(findings[0].Reason, "format 99") {
		t.Errorf("got %+v", findings)
	}
	_, undoErr := j.Undo(t.Context(), sampleLabel)
	_, restoreErr := j.Restore(t.Context(), sampleLabel.ID, "me")
	_, applyErr := j.Apply(t.Context(), sampleLabel, plan)
	if undoErr == nil || !strings.Contains(undoErr.Error(), "format 99") || restoreErr == nil || applyErr == nil {
		t.Errorf("got %v; %v; %v", undoErr, restoreErr, applyErr)
	}
	if string(m.live[storedJournal].data) != newer || string(m.live[storedUndo].data) != newer ||
		!maps.Equal(m.tree("/project"), sampleBefore) {
		t.Error("a record or the project changed")
	}
}
