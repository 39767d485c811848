package edits

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// failingDisk is the disk, on which one change fails, or all from that one on. It skips the syncs.
type failingDisk struct {
	Disk
	count, at int
	lasting   bool
}

func (d *failingDisk) unless(act func() error) error {
	d.count++
	if d.at > 0 && (d.count == d.at || d.lasting && d.count > d.at) {
		return errInjected
	}
	return act()
}

func (d *failingDisk) Sync(string) error { return d.unless(func() error { return nil }) }

func (d *failingDisk) Remove(path string) error {
	return d.unless(func() error { return d.Disk.Remove(path) })
}

func (d *failingDisk) Rename(from, to string, mode RenameMode) error {
	return d.unless(func() error { return d.Disk.Rename(from, to, mode) })
}

// folderProject has two folders to move, with everything that a copy could lose.
type folderProject struct {
	*testing.T
	disk    *failingDisk
	journal *Journal
	label   Label
	plan    Plan
}

func (p *folderProject) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *folderProject) path(name string) string { return filepath.Join(p.label.Root.String(), name) }

func newFolderProject(t *testing.T) *folderProject {
	p := &folderProject{T: t, disk: &failingDisk{}}
	top, err := filepath.EvalSymlinks(t.TempDir())
	p.must(err)
	p.label = Label{ID: "e1", Root: root.Root(filepath.Join(top, "project"))}
	p.journal = NewJournal(p.disk, filepath.Join(top, "home"))
	p.must(os.MkdirAll(p.path("old/empty"), 0o750))
	p.must(os.Mkdir(p.path("twin"), 0o700))
	for name, mode := range map[string]fs.FileMode{"user": 0o644, "old/edited": 0o755, "old/same": 0o444} {
		p.must(os.WriteFile(p.path(name), []byte("old"), mode))
	}
	p.must(os.WriteFile(p.path("old/binary"), []byte{0, 0xff}, 0o600))
	p.must(os.Symlink("nowhere", p.path("old/link")))
	draft := NewDraft(p.label.Root, 10)
	for from, to := range map[string]string{"old": "deep/new/", "twin": "other"} {
		_, err = draft.MoveFolder(from, to)
		p.must(err)
	}
	same, err := draft.Text("old/same")
	p.must(err)
	for _, name := range []string{"user", "old/edited"} {
		p.must(draft.Edit(model.FileEdit{
			Path: name, Digest: same.Digest(), Edits: []model.TextEdit{{End: 3, NewText: "new"}},
		}))
	}
	p.plan, err = draft.Plan()
	p.must(err)
	return p
}

func (p *folderProject) tree() map[string]string {
	tree := map[string]string{}
	p.must(filepath.Walk(p.path("."), func(path string, info fs.FileInfo, err error) error {
		content, _ := os.ReadFile(path)
		target, _ := os.Readlink(path)
		tree[p.label.Root.Rel(path)] = fmt.Sprint(info.Mode(), " ", string(content), target)
		return err
	}))
	return tree
}

func (p *folderProject) apply() error {
	_, err := p.journal.Apply(p.Context(), p.label, p.plan)
	return err
}

func (p *folderProject) undo() error {
	_, err := p.journal.Undo(p.Context(), p.label)
	return err
}

func TestAFolderMovesWhollyOrNotAtAll(t *testing.T) {
	p := newFolderProject(t)
	before := p.tree()
	p.must(p.apply())
	after := p.tree()
	for name, was := range before {
		want := was
		if name == "user" || name == "old/edited" {
			want = strings.Replace(was, "old", "new", 1)
		}
		if got := after[strings.NewReplacer("old", "deep/new", "twin", "other").Replace(name)]; got != want {
			t.Errorf("%s became %q, not %q", name, got, want)
		}
	}
	for _, undoes := range []bool{false, true} {
		for _, lasting := range []bool{false, true} {
			for at, fired := 1, true; fired; at++ {
				p := newFolderProject(t)
				act, from, to := p.apply, before, after
				if undoes {
					p.must(p.apply())
					act, from, to = p.undo, after, before
				}
				*p.disk = failingDisk{at: at, lasting: lasting}
				failure := act()
				fired, p.disk.at = p.disk.count >= at, 0
				_, err := p.journal.Recover(t.Context())
				p.must(err)
				isMade, isAbsent := maps.Equal(p.tree(), to), maps.Equal(p.tree(), from)
				fits := failure == nil && isMade || failure != nil && isAbsent ||
					model.Is(failure, RecoveryRequired) && isMade
				if !fits {
					t.Fatalf("undo %t, lasting %t, fault %d: %v left %q", undoes, lasting, at, failure, p.tree())
				}
			}
		}
	}
}

func TestAFolderOverwritesNothing(t *testing.T) {
	p := newFolderProject(t)
	for _, to := range []string{"twin", "old/inner", "user"} {
		if _, err := NewDraft(p.label.Root, 1).MoveFolder("old", to); !model.Is(err, model.InvalidArgument) {
			t.Errorf("a move to %s gives %v", to, err)
		}
	}
	p.must(os.Mkdir(p.path("other"), 0o700))
	if err := p.apply(); !model.Is(err, model.Stale) {
		t.Errorf("onto a folder that has appeared: %v", err)
	}
	p.must(os.Remove(p.path("other")))
	p.must(p.apply())
	p.must(os.WriteFile(p.path("deep/new/later"), []byte("kept"), 0o600))
	p.must(p.undo())
	if got := p.tree()["old/later"]; !strings.HasSuffix(got, "kept") {
		t.Errorf("a file that came after the move is now %q", got)
	}
}
