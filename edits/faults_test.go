package edits

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

var sampleLabel = Label{ID: "e1", Root: "/project", Owner: "me", Title: "sample"}

// The sample edit has one step of each kind. "/" stands for a folder.
var (
	sampleBefore = map[string]string{
		"a.py": "old a", "gone.py": "to delete", "linked.py": "old linked text", "other-link.py": "old linked text",
		"pkg": "/", "pkg/b.py": "old b", "pkg/moved.py": "old moved", "untouched.py": "same",
	}
	sampleAfter = map[string]string{
		"a.py": "new a", "fresh.py": "created", "linked.py": "NEW", "other-link.py": "NEW", "untouched.py": "same",
		"pkg": "/", "pkg/b.py": "new b", "new": "/", "new/deep": "/", "new/deep/moved.py": "new moved",
	}
)

func sampleProject() (*memory, *Journal, Plan) {
	files := map[string]string{"/home/keep": ""}
	for name, content := range sampleBefore {
		if content != "/" {
			files["/project/"+name] = content
		}
	}
	m := newMemory(files)
	m.link("/project/linked.py", "/project/other-link.py")
	textOf := func(tree map[string]string, name string) *text.Text {
		if content, exists := tree[name]; exists {
			return text.New(content)
		}
		return nil
	}
	var plan Plan
	for _, name := range []string{"a.py", "fresh.py", "gone.py", "linked.py", "pkg/b.py", "pkg/moved.py"} {
		newName := strings.Replace(name, "pkg/moved", "new/deep/moved", 1)
		plan = append(plan, File{
			Path: "/project/" + name, NewPath: "/project/" + newName,
			Before: textOf(sampleBefore, name), After: textOf(sampleAfter, newName),
		})
	}
	return m, NewJournal(m, "/home"), plan
}

func (m *memory) tree(r root.Root) map[string]string {
	tree := map[string]string{}
	for path, node := range m.live {
		if r.Contains(path) && path != r.String() {
			tree[r.Rel(path)] = string(node.data)
			if node.folder {
				tree[r.Rel(path)] = "/"
			}
		}
	}
	return tree
}

// A fault fails one operation, or all from there on. A crash is a lasting fault and
// then a restart, since nothing that the process does afterwards has any effect.
type fault struct {
	name      string
	lasting   bool
	powerLost bool
	survives  func(path string) bool
}

var faults = []fault{
	{name: "passing fault"},
	{name: "lasting fault or kill", lasting: true},
	{"power loss", true, true, func(string) bool { return false }},
	{"power loss that keeps names", true, true, func(string) bool { return true }},
	{"power loss that keeps the project's names", true, true, root.Root("/project").Contains},
	{"power loss that keeps the state's names", true, true, root.Root("/home").Contains},
}

// strike runs act with the fault at an operation, and reports whether it fired.
func (f fault) strike(m *memory, at int, act func()) bool {
	count := 0
	m.before = func(string, string) error {
		count++
		if count == at || f.lasting && count > at {
			return errInjected
		}
		return nil
	}
	act()
	m.restart(f.powerLost, f.survives)
	return count >= at
}

// settled recovers, and returns the project, which must be wholly before or after.
func settled(t *testing.T, m *memory, j *Journal, when string) map[string]string {
	t.Helper()
	if _, err := j.Recover(t.Context()); err != nil {
		t.Fatalf("%s: recovery failed: %v", when, err)
	}
	tree := m.tree("/project")
	if !maps.Equal(tree, sampleBefore) && !maps.Equal(tree, sampleAfter) {
		t.Fatalf("%s: the edit is half there: %v", when, tree)
	}
	if left := m.tree("/home/recovery"); len(left) > 0 {
		t.Fatalf("%s: journals are left: %v", when, left)
	}
	for name := range tree {
		node := m.live["/project/"+name]
		if !node.folder && name != "fresh.py" && (node.attributes.Mode != 0o750 || node.attributes.UID != 7) {
			t.Fatalf("%s: %s lost its attributes: %+v", when, name, node.attributes)
		}
	}
	return tree
}

type operation struct {
	name     string
	from, to map[string]string
	prepare  func() (*memory, *Journal, func() error)
}

var operations = []operation{
	{"apply", sampleBefore, sampleAfter, func() (*memory, *Journal, func() error) {
		m, j, plan := sampleProject()
		return m, j, func() error { _, err := j.Apply(context.Background(), sampleLabel, plan); return err }
	}},
	{"undo", sampleAfter, sampleBefore, func() (*memory, *Journal, func() error) {
		m, j, plan := sampleProject()
		if _, err := j.Apply(context.Background(), sampleLabel, plan); err != nil {
			panic(err)
		}
		return m, j, func() error { _, err := j.Undo(context.Background(), sampleLabel); return err }
	}},
}

// A fault at each operation in turn, and what the caller is told is true.
func TestEveryStepCanFail(t *testing.T) {
	for _, op := range operations {
		for _, f := range faults {
			at := 1
			for fired := true; fired; at++ {
				when := fmt.Sprintf("%s, %s at operation %d", op.name, f.name, at)
				m, j, act := op.prepare()
				var err error
				fired = f.strike(m, at, func() { err = act() })
				if !f.lasting && err != nil && !maps.Equal(m.tree("/project"), op.from) {
					t.Fatalf("%s: not rolled back at once: %v", when, err)
				}
				tree := settled(t, m, j, when)
				switch {
				case err == nil && !maps.Equal(tree, op.to):
					t.Fatalf("%s: reported as done, but absent", when)
				case err != nil && !model.Is(err, RecoveryRequired) && !maps.Equal(tree, op.from):
					t.Fatalf("%s: reported as %v, but present", when, err)
				case err != nil && !fired:
					t.Fatalf("%s: failed with no fault: %v", when, err)
				}
				if maps.Equal(tree, sampleAfter) && !f.powerLost {
					if _, err := j.Undo(t.Context(), sampleLabel); err != nil || !maps.Equal(m.tree("/project"), sampleBefore) {
						t.Fatalf("%s: the edit is there but cannot be undone: %v", when, err)
					}
				}
			}
			if at < 40 {
				t.Fatalf("%s made only %d operations, so the faults are not reaching it", op.name, at)
			}
		}
	}
}

// A kill at each operation, then a fault at each operation of the recovery.
func TestEveryStepOfRecoveryCanFail(t *testing.T) {
	for _, op := range operations {
		for _, f := range faults {
			t.Run(op.name+"/"+f.name, func(t *testing.T) {
				t.Parallel()
				for killAt, killed := 1, true; killed; killAt++ {
					for at, fired := 1, true; fired; at++ {
						m, j, act := op.prepare()
						killed = faults[1].strike(m, killAt, func() { _ = act() })
						fired = f.strike(m, at, func() { _, _ = j.Recover(t.Context()) })
						settled(t, m, j, fmt.Sprintf("kill at %d, then the fault at %d", killAt, at))
					}
				}
			})
		}
	}
}

// Another writer saves a file ahead of each operation in turn.
// Only a save between our last read of a hard-linked file and its overwriting cannot be seen.
func TestAnotherWritersSaveSurvives(t *testing.T) {
	for _, name := range []string{"a.py", "fresh.py", "gone.py", "linked.py", "pkg/b.py"} {
		path := "/project/" + name
		for at, saved := 1, true; saved; at++ {
			m, j, plan := sampleProject()
			count, justRead := 0, false
			saved = false
			m.before = func(operation, target string) error {
				count++
				if count >= at && !saved && !justRead && operation != "finish overwrite" {
					saved = true
					m.put(path, "theirs")
				}
				justRead = operation == "read" && target == path && name == "linked.py"
				return nil
			}
			_, err := j.Apply(t.Context(), sampleLabel, plan)
			want := maps.Clone(sampleAfter)
			if err != nil {
				want = maps.Clone(sampleBefore)
			}
			want[name] = "theirs"
			if name == "linked.py" {
				want["other-link.py"] = "theirs"
			}
			if got := m.tree("/project"); saved && !maps.Equal(got, want) {
				t.Fatalf("%s saved at operation %d (%v):\n got %v\nwant %v", name, at, err, got, want)
			}
			if err != nil && !strings.Contains(err.Error(), name) {
				t.Fatalf("the refusal does not name %s: %v", name, err)
			}
		}
	}
}

// conflicted fails an apply at pkg/b.py, just after someone saved the already edited a.py.
func conflicted(t *testing.T) (*memory, *Journal) {
	t.Helper()
	m, j, plan := sampleProject()
	m.before = func(operation, path string) error {
		if operation == "create" && strings.HasPrefix(path, "/project/pkg/") {
			m.put("/project/a.py", "theirs")
			return errInjected
		}
		return nil
	}
	if _, err := j.Apply(t.Context(), sampleLabel, plan); !model.Is(err, RecoveryRequired) {
		t.Fatalf("got %v, want a conflict", err)
	}
	m.restart(false, nil)
	return m, j
}

func TestConflictWaitsForAPerson(t *testing.T) {
	m, j := conflicted(t)
	theirs := maps.Clone(sampleBefore)
	theirs["a.py"] = "theirs"
	findings, err := j.Recover(t.Context())
	if err != nil || len(findings) != 1 || findings[0].State != Conflict || fmt.Sprint(findings[0].Paths) != "[a.py]" {
		t.Fatalf("findings %+v, %v", findings, err)
	}
	if !findings[0].Under("/project") || findings[0].Under("/elsewhere") || !maps.Equal(m.tree("/project"), theirs) {
		t.Fatalf("finding %+v, project %v", findings[0], m.tree("/project"))
	}
	undoID, err := j.Restore(t.Context(), "e1", "me")
	if err != nil || !maps.Equal(settled(t, m, j, "restored"), sampleBefore) {
		t.Fatalf("restore: %v", err)
	}
	if _, err := j.Undo(
		t.Context(),
		Label{ID: undoID, Root: "/project", Owner: "me"},
	); err != nil ||
		!maps.Equal(m.tree("/project"), theirs) {
		t.Fatalf("the displaced text did not come back: %v", err)
	}

	m, j = conflicted(t)
	if err := j.Keep(
		t.Context(),
		"e1",
	); err != nil || !maps.Equal(m.tree("/project"), theirs) ||
		len(m.tree("/home/recovery")) > 0 {
		t.Fatalf("keep: %v, %v", err, m.tree("/"))
	}
}

func TestRestoreCanFailAtEveryStep(t *testing.T) {
	for _, f := range faults {
		for at, fired := 1, true; fired; at++ {
			m, j := conflicted(t)
			fired = f.strike(m, at, func() { _, _ = j.Restore(t.Context(), "e1", "me") })
			_, _ = j.Recover(t.Context())
			left, _ := j.List(t.Context())
			if got := m.tree("/project")["a.py"]; got != "old a" && (got != "theirs" || len(left) != 1) {
				t.Fatalf("%s at %d: a.py holds %q with journals %+v", f.name, at, got, left)
			}
		}
	}
}

func TestLivingProcessKeepsItsJournal(t *testing.T) {
	m, j, plan := sampleProject()
	var seen []Finding
	m.before = func(operation, path string) error {
		if operation == "overwrite" {
			m.before = nil
			seen, _ = NewJournal(m, "/home").Recover(t.Context())
		}
		return nil
	}
	if _, err := j.Apply(t.Context(), sampleLabel, plan); err != nil || !maps.Equal(m.tree("/project"), sampleAfter) {
		t.Fatalf("the apply was disturbed: %v, %v", err, m.tree("/project"))
	}
	if len(seen) != 1 || seen[0].State != Active {
		t.Fatalf("the other process saw %+v", seen)
	}
}

func TestUnreadableJournalIsKeptAndReported(t *testing.T) {
	for name, damage := range map[string]func(string) string{
		"newer format": func(s string) string { return strings.Replace(s, `"version":1`, `"version":2`, 1) },
		"cut short":    func(s string) string { return s[:len(s)-2] },
		"not JSON":     func(string) string { return "\x00\x00" },
		"other root":   func(s string) string { return strings.ReplaceAll(s, "/project/a.py", "/etc/a.py") },
	} {
		m, j := conflicted(t)
		path := j.path(journalFolder, sampleLabel)
		m.put(path, damage(string(m.live[path].data)))
		findings, err := j.Recover(t.Context())
		if err != nil || len(findings) != 1 || findings[0].State != Damaged || !findings[0].Under("/project") ||
			m.live[path] == nil {
			t.Errorf("%s: %+v, %v", name, findings, err)
		}
	}
}

func TestUndoRefusals(t *testing.T) {
	stranger := sampleLabel
	stranger.Owner = "someone else"
	m, j, _ := operations[1].prepare()
	if _, err := j.Undo(t.Context(), stranger); !model.Is(err, model.NotFound) {
		t.Errorf("another owner: %v", err)
	}
	m.put("/project/pkg/b.py", "NEW B")
	if _, err := j.Undo(t.Context(), sampleLabel); !model.Is(err, model.Stale) || m.tree("/project")["a.py"] != "new a" {
		t.Errorf("a changed file: %v", err)
	}
	m.put("/project/pkg/b.py", "new b")
	j.now = func() time.Time { return time.Now().Add(UndoLifetime + time.Minute) }
	if _, err := j.Undo(t.Context(), sampleLabel); !model.Is(err, model.NotFound) {
		t.Errorf("after a day: %v", err)
	}
	if findings, _ := j.Recover(t.Context()); len(findings) > 0 || len(m.tree("/home/undo")) > 0 {
		t.Errorf("the old record is left, or counts as a journal: %+v", findings)
	}
}

func TestUndoRecordsAreCapped(t *testing.T) {
	m, j, _ := sampleProject()
	j.UndoBytes = 25_000
	before := text.New("old a")
	for i := range 5 {
		after := text.New(strings.Repeat(fmt.Sprint(i), 5000))
		label := Label{ID: fmt.Sprint("e", i), Root: "/project"}
		if _, err := j.Apply(
			t.Context(),
			label,
			Plan{{Path: "/project/a.py", NewPath: "/project/a.py", Before: before, After: after}},
		); err != nil {
			t.Fatal(err)
		}
		before = after
	}
	kept := m.tree("/home/undo")
	if key := rootKey("/project"); len(kept) != 2 || kept[key+"-e3"] == "" || kept[key+"-e4"] == "" {
		t.Fatalf("%d records are kept, want the newest two", len(kept))
	}
}

// The disk fills once every file is written, so that the rollback gets no further than a scratch file.
func TestNoWayOfEndingAJournalLeavesAScratchFile(t *testing.T) {
	for name, end := range map[string]func(*Journal) error{
		"recover": func(j *Journal) error { _, err := j.Recover(t.Context()); return err },
		"keep":    func(j *Journal) error { return j.Keep(t.Context(), "e1") },
		"restore": func(j *Journal) error { _, err := j.Restore(t.Context(), "e1", "me"); return err },
	} {
		m, j, plan := sampleProject()
		full := false
		m.before = func(operation, path string) error {
			full = full || operation == "sync" && path == "/project"
			if full && (operation == "sync" || operation == "remove") {
				return errInjected
			}
			return nil
		}
		_, err := j.Apply(t.Context(), sampleLabel, plan[:1])
		if tree := m.tree("/project"); !model.Is(err, RecoveryRequired) || len(tree) != len(sampleBefore)+1 {
			t.Fatalf("want a journal and a scratch file, got %v and %v", err, tree)
		}
		m.restart(false, nil)
		if err := end(j); err != nil || len(m.tree("/project")) != len(sampleBefore) {
			t.Errorf("%s left %v (%v)", name, m.tree("/project"), err)
		}
	}
}
