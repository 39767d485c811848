package edits

import (
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"codeintel/internal/model"
)

// editsOf reads one edit from each part between bars: its start, its length, then its new text.
func editsOf(script string) (edits []model.TextEdit) {
	for part := range strings.SplitSeq(script, "|") {
		if len(part) >= 2 {
			start := model.Offset(part[0]) - '0'
			edits = append(edits, at(start, start+model.Offset(part[1])-'0', part[2:]))
		}
	}
	return edits
}

// Accepted edits keep every other byte, where Forward says; and two lists joined do what they do in turn.
func FuzzEdits(f *testing.F) {
	f.Add("a\r\né b", "01xy\n|52", "00<|71>")
	f.Add("abcd", "11|21", "10x")
	f.Add("abcd", "10x|10y|12z", "50w")
	f.Fuzz(func(t *testing.T, content, first, second string) {
		list, err := NewList(content, editsOf(first))
		if err != nil || !utf8.ValidString(content) {
			return
		}
		between := list.Apply(content)
		if !utf8.ValidString(between) {
			t.Fatalf("the result is not UTF-8: %q", between)
		}
		replaced := make([]bool, len(content))
		for _, edit := range list {
			for i := edit.Start; i < edit.End; i++ {
				replaced[i] = true
			}
		}
		for i := range model.Offset(len(content)) {
			if moved := list.Forward(i); !replaced[i] && (between[moved] != content[i] || list.Backward(moved) != i) {
				t.Fatalf("byte %d does not map to %d and back", i, moved)
			}
		}
		if next, err := NewList(between, editsOf(second)); err == nil {
			if got, want := list.Then(next, content).Apply(content), next.Apply(between); got != want {
				t.Fatalf("joined they give %q, in turn %q", got, want)
			}
		}
	})
}

// Whatever a journal holds, recovery stays inside the root, and what it calls settled is gone.
func FuzzJournal(f *testing.F) {
	_, _, plan := sampleProject()
	sample, err := (&record{Version: recordVersion, Label: sampleLabel, Steps: stepsOf(plan)}).encode()
	must(f, err)
	f.Add(string(sample))
	for _, damage := range [][2]string{
		{`"steps"`, `"folders":["/elsewhere"],"steps"`},
		{`"id":"`, `"id":"x`},
		{`"id":"`, `"id":"/../../../`},
		{`"root":"/project"`, `"root":"/"`},
		{`"path":"/project/a.py"`, `"path":"/project"`},
	} {
		f.Add(strings.Replace(string(sample), damage[0], damage[1], 1))
	}
	f.Fuzz(func(t *testing.T, content string) {
		m, j, _ := sampleProject()
		must(t, m.Mkdir("/elsewhere", 0))
		path := j.path(journalFolder, sampleLabel)
		m.put(path, content)
		m.before = func(operation, path string) error {
			if operation != "exists" && operation != "sync" && !strings.HasPrefix(path, "/home/") &&
				!strings.HasPrefix(path, "/project/") {
				t.Errorf("%s %s", operation, path)
			}
			return nil
		}
		before := m.tree("/project")
		findings, err := j.Recover(t.Context())
		if err != nil || len(findings) != 1 || findings[0].State.Unresolved() != (m.live[path] != nil) {
			t.Fatalf("got %+v, %v; the journal is kept: %v", findings, err, m.live[path] != nil)
		}
		if findings[0].State == Damaged && (string(m.live[path].data) != content || !maps.Equal(m.tree("/project"), before)) {
			t.Fatal("a damaged journal was acted on")
		}
	})
}
