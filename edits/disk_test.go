package edits

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tempRoot(t *testing.T, files map[string]string) root.Root {
	t.Helper()
	r, err := root.Open(t.TempDir())
	must(t, err)
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(in(r, name)), 0o755))
		must(t, os.WriteFile(in(r, name), []byte(content), 0o644))
	}
	return r
}

func in(r root.Root, name string) string { return filepath.Join(r.String(), name) }

func contentOf(r root.Root, name string) string {
	content, _ := os.ReadFile(in(r, name))
	return string(content)
}

// oldToNew drafts the replacement of "old" in each named file.
func oldToNew(r root.Root, names ...string) (*Draft, error) {
	draft := NewDraft(r, 100)
	for _, name := range names {
		content := contentOf(r, name)
		start := model.Offset(strings.Index(content, "old"))
		edit := model.FileEdit{
			Path:   name,
			Digest: text.New(content).Digest(),
			Edits:  []model.TextEdit{at(start, start+3, "newer")},
		}
		if err := draft.Edit(edit); err != nil {
			return nil, err
		}
	}
	return draft, nil
}

func planOf(t *testing.T, r root.Root, names ...string) Plan {
	t.Helper()
	draft, err := oldToNew(r, names...)
	must(t, err)
	plan, err := draft.Plan()
	must(t, err)
	return plan
}

// All other bytes, the mode, the owner and every kind of link survive.
func TestWriteChangesOnlyTheEdit(t *testing.T) {
	const mixed = text.BOM + "a\r\nold\nc\rd"
	r := tempRoot(t, map[string]string{"run.py": mixed, "real/target.py": "old", "hard.py": "old"})
	must(t, os.Symlink("real/target.py", in(r, "link.py")))
	must(t, os.Link(in(r, "hard.py"), in(r, "twin.py")))
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
		must(t, os.Chown(in(r, "run.py"), owner, owner))
	}
	must(t, os.Chmod(in(r, "run.py"), 0o751|os.ModeSetuid))
	hasAttribute := unix.Setxattr(in(r, "run.py"), "user.note", []byte("kept"), 0) == nil
	j, label := NewJournal(Disk{}, tempRoot(t, nil).String()), Label{ID: "e1", Root: r}

	check := func(word string) {
		t.Helper()
		_, attributes, err := Disk{}.Read(in(r, "run.py"), maxRecordBytes)
		must(t, err)
		if attributes.Mode != 0o751|os.ModeSetuid || attributes.UID != owner ||
			hasAttribute && string(attributes.Extended["user.note"]) != "kept" {
			t.Errorf("attributes %+v", attributes)
		}
		target, _ := os.Readlink(in(r, "link.py"))
		hard, _ := os.Stat(in(r, "hard.py"))
		twin, _ := os.Stat(in(r, "twin.py"))
		if target != "real/target.py" || !os.SameFile(hard, twin) {
			t.Error("a link was lost")
		}
		got := contentOf(r, "run.py") + contentOf(r, "link.py") + contentOf(r, "twin.py")
		if want := strings.Replace(mixed, "old", word, 1) + word + word; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	_, err := j.Apply(t.Context(), label, planOf(t, r, "run.py", "link.py", "real/target.py", "hard.py", "twin.py"))
	must(t, err)
	check("newer")
	_, err = j.Undo(t.Context(), label)
	must(t, err)
	check("old")
}

// Same size and same time, or a link put in the file's place.
func TestEditFromOldTextIsRefused(t *testing.T) {
	for name, change := range map[string]func(r root.Root){
		"same size and time": func(r root.Root) {
			info, _ := os.Stat(in(r, "pkg/b.py"))
			must(t, os.WriteFile(in(r, "pkg/b.py"), []byte("OLD"), 0o644))
			must(t, os.Chtimes(in(r, "pkg/b.py"), info.ModTime(), info.ModTime()))
		},
		"deleted": func(r root.Root) { must(t, os.Remove(in(r, "pkg/b.py"))) },
		"now a pipe": func(r root.Root) {
			must(t, os.Remove(in(r, "pkg/b.py")))
			must(t, syscall.Mkfifo(in(r, "pkg/b.py"), 0o600))
		},
		"its folder is now a link": func(r root.Root) {
			must(t, os.RemoveAll(in(r, "pkg")))
			must(t, os.Symlink(tempRoot(t, map[string]string{"b.py": "old"}).String(), in(r, "pkg")))
		},
	} {
		r := tempRoot(t, map[string]string{"a.py": "old", "pkg/b.py": "old"})
		plan := planOf(t, r, "a.py", "pkg/b.py")
		change(r)
		_, err := NewJournal(Disk{}, tempRoot(t, nil).String()).Apply(t.Context(), Label{ID: "e1", Root: r}, plan)
		if !model.Is(err, model.Stale) || !strings.Contains(err.Error(), "pkg/b.py") || contentOf(r, "a.py") != "old" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// What cannot be done exactly refuses the whole draft.
func TestDraftRefusals(t *testing.T) {
	r := tempRoot(t, map[string]string{"a.py": "old", "b.py": "old", "latin1.py": "old \xe9", "node_modules/x.js": "old"})
	must(t, os.Symlink(in(tempRoot(t, map[string]string{"x.py": "old"}), "x.py"), in(r, "outside.py")))
	for name, want := range map[string]model.Code{"latin1.py": model.NotUTF8, "outside.py": model.OutsideRoot, "node_modules/x.js": model.ExcludedPath} {
		if _, err := oldToNew(r, "a.py", name); !model.Is(err, want) {
			t.Errorf("%s: %v", name, err)
		}
	}
	draft := NewDraft(r, 1)
	if err := draft.Edit(model.FileEdit{Path: "a.py", Digest: "other"}); !model.Is(err, model.Stale) {
		t.Errorf("another revision: %v", err)
	}
	if _, err := draft.Plan(); !model.Is(err, NoEdits) {
		t.Errorf("no edits: %v", err)
	}
	if err := draft.Delete("b.py"); !model.Is(err, model.TooLarge) {
		t.Errorf("over the limit: %v", err)
	}
	for _, target := range []string{"b.py", "b.py/x.py", "../x.py", "new/"} {
		if draft.Move("a.py", target) == nil {
			t.Errorf("a move to %s was accepted", target)
		}
	}
}

func TestDiff(t *testing.T) {
	r := tempRoot(t, map[string]string{"a.py": "x\nold\n"})
	draft, err := oldToNew(r, "a.py")
	must(t, err)
	must(t, draft.Move("a.py", "pkg/b.py"))
	must(t, draft.Create("pkg/__init__.py", "y\n"))
	plan, err := draft.Plan()
	must(t, err)
	want := "rename from a.py\nrename to pkg/b.py\n--- a/a.py\n+++ b/pkg/b.py\n@@ -1,2 +1,2 @@\n x\n-old\n+newer\n" +
		"--- /dev/null\n+++ b/pkg/__init__.py\n@@ -0,0 +1 @@\n+y\n"
	if got := plan[0].Diff(r) + plan[1].Diff(r); got != want {
		t.Errorf("got\n%s", got)
	}
}

var killedFiles = []string{"a.py", "b.py", "c/d.py", "c/e.py", "hard.py"}

// TestMain lets the test binary be the process that the next test kills.
func TestMain(m *testing.M) {
	if project := root.Root(os.Getenv("EDITS_TEST_PROJECT")); project != "" {
		fmt.Println(applyAndUndoForEver(project, os.Getenv("EDITS_TEST_HOME")))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func applyAndUndoForEver(r root.Root, home string) error {
	draft, err := oldToNew(r, killedFiles...)
	if err != nil {
		return err
	}
	if err := draft.Move("b.py", "moved/b.py"); err != nil {
		return err
	}
	plan, err := draft.Plan()
	j, label := NewJournal(Disk{}, home), Label{ID: "e1", Root: r}
	for parent := os.Getppid(); err == nil && os.Getppid() == parent; {
		if _, err = j.Apply(context.Background(), label, plan); err == nil {
			_, err = j.Undo(context.Background(), label)
		}
		if err == nil {
			fmt.Println("cycle")
		}
	}
	return err
}

// A real SIGKILL, at a random moment of a cycle of apply and undo.
func TestKillAtAnyMoment(t *testing.T) {
	files := map[string]string{}
	for _, name := range killedFiles {
		files[name] = name + " old " + strings.Repeat("x", 20_000)
	}
	r, home := tempRoot(t, files), tempRoot(t, nil)
	must(t, os.Link(in(r, "hard.py"), in(home, "twin")))
	j, random, recovered := NewJournal(Disk{}, home.String()), rand.New(rand.NewPCG(1, 8)), 0
	for round := 0; round < 40 || recovered < 10 && round < 400; round++ {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), "EDITS_TEST_PROJECT="+r.String(), "EDITS_TEST_HOME="+home.String())
		output, err := child.StdoutPipe()
		must(t, err)
		must(t, child.Start())
		lines := bufio.NewScanner(output)
		lines.Scan()
		started := time.Now()
		lines.Scan()
		time.Sleep(time.Duration(random.Float64() * float64(time.Since(started))))
		_ = child.Process.Kill()
		_ = child.Wait()
		if lines.Text() != "cycle" {
			t.Fatalf("round %d: the child said %q", round, lines.Text())
		}
		findings, err := j.Recover(t.Context())
		must(t, err)
		for _, finding := range findings {
			recovered++
			if finding.State.Unresolved() {
				t.Fatalf("round %d: %+v", round, finding)
			}
		}
		if strings.Contains(contentOf(r, "a.py"), "newer") {
			_, err := j.Undo(t.Context(), Label{ID: "e1", Root: r}) // refuses unless every file is new
			must(t, err)
		}
		for name, want := range files {
			if contentOf(r, name) != want {
				t.Fatalf("round %d: %s is not the original", round, name)
			}
		}
		top, _ := os.ReadDir(r.String())
		nested, _ := os.ReadDir(in(r, "c"))
		if len(top) != 4 || len(nested) != 2 {
			t.Fatalf("round %d: left behind: %v %v", round, top, nested)
		}
	}
	if recovered < 10 {
		t.Fatalf("only %d kills met a journal", recovered)
	}
}
