package watch

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*testing.T
	*Watcher
	dir string
	seq Seq
}

func start(t *testing.T, options Options, files ...string) *fixture {
	r, err := root.Open(t.TempDir())
	must(t, err)
	f := &fixture{T: t, dir: r.String()}
	for _, name := range files {
		f.write(name, "first")
	}
	options.Scratch = t.TempDir()
	f.Watcher = New(r, options)
	t.Cleanup(f.Close)
	f.want()
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) write(name, content string) {
	must(f.T, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(f.T, os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f *fixture) changes(named ...string) []model.Change {
	_, err := f.Sync(context.Background(), named...)
	must(f.T, err)
	changes, end, _ := f.Since(f.seq)
	f.seq = end
	return changes
}

// want checks the changes since the last call: "+" created, "~" changed, "-" deleted.
func (f *fixture) want(want ...string) {
	f.Helper()
	var got []string
	for _, change := range f.changes() {
		got = append(got, string(" +~-"[change.Kind])+strings.TrimPrefix(change.Path, f.dir+"/"))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		f.Fatalf("got %v, want %v", got, want)
	}
}

func inBothModes(t *testing.T, test func(*testing.T, Options)) {
	t.Run("events", func(t *testing.T) { test(t, Options{}) })
	t.Run("scan", func(t *testing.T) { test(t, Options{Scan: true}) })
}

// Editors save by renaming, and files can land in a new folder before it is watched.
func TestSavesByRenameAndFoldersMadeAtOnce(t *testing.T) {
	inBothModes(t, func(t *testing.T, options Options) {
		f := start(t, options, "a.py")
		for _, content := range []string{"again", "third"} {
			f.write(".git/a.tmp", content)
			must(t, os.Rename(f.path(".git/a.tmp"), f.path("a.py")))
			f.want("~a.py")
		}
		f.write("x/y/z/b.py", "")
		f.want("+x/y/z/b.py")
		must(t, os.Rename(f.path("x"), f.path("moved")))
		f.want("-x/y/z/b.py", "+moved/y/z/b.py")
		f.write("moved/y/z/c.py", "")
		f.want("+moved/y/z/c.py")
		f.want()
	})
}

// Watches are scarce: dependencies take none, and past the cap the tree is scanned.
func TestDependencyFoldersTakeNoWatches(t *testing.T) {
	var files []string
	for i := range 50 {
		files = append(files, fmt.Sprintf("node_modules/p%d/index.js", i), fmt.Sprintf("env/lib/p%d/a.py", i))
	}
	f := start(t, Options{MaxWatches: 5}, append(files, "env/pyvenv.cfg", "build/a.py", "venv/tool.py")...)
	for _, name := range []string{"node_modules/p1/index.js", "env/lib/p1/a.py", "build/a.py", "venv/tool.py"} {
		f.write(name, "second")
	}
	f.want("~build/a.py", "~venv/tool.py")
	if status := f.Status(); status.Files != 3 || status.Mode != "events" && lossyFileSystem(f.dir, 0) == "" {
		t.Fatalf("got %+v", status)
	}
	for i := range 5 {
		f.write(fmt.Sprintf("more%d/a.py", i), "")
	}
	if changes, status := f.changes(), f.Status(); len(changes) != 5 || status.Mode != "scan" {
		t.Fatalf("past the cap: %v, %+v", changes, status)
	}
}

// The system's queue of events can overflow.
func TestOverflowBringsARescan(t *testing.T) {
	f := start(t, Options{DropEvents: true}, "a.py")
	if f.events == nil {
		t.Skip("this file system has no events")
	}
	f.write("new/b.py", "")
	f.events.mu.Lock()
	f.events.overflow = true
	f.events.mu.Unlock()
	f.want("+new/b.py")
}

// Some mounts send no events.
func TestPollFindsALostChangeToANamedFile(t *testing.T) {
	f := start(t, Options{DropEvents: true}, "a.py")
	f.changes(f.path("a.py"))
	told := make(chan struct{}, 1)
	defer f.Subscribe(func() {
		select {
		case told <- struct{}{}:
		default:
		}
	})()
	f.write("a.py", "second")
	<-told
	f.write("b.py", "")
	f.want("~a.py", "+b.py")
}

// A change behind a link is logged under the file's real path.
func TestLinksAreFollowedOnceAndLoopsEnd(t *testing.T) {
	inBothModes(t, func(t *testing.T, options Options) {
		f, outside := start(t, options, "real/a.py"), start(t, Options{Scan: true}, "lib/b.py", "hard.py")
		must(t, os.Symlink("real", f.path("alias")))
		must(t, os.Symlink(outside.path("lib"), f.path("lib")))
		must(t, os.Symlink(".", outside.path("lib/loop")))
		must(t, os.Symlink("/", f.path("everything")))
		must(t, os.Link(outside.path("hard.py"), f.path("hard.py")))
		f.changes()
		outside.write("lib/b.py", "second")
		outside.write("hard.py", "second")
		f.want("~"+outside.path("lib/b.py"), "~hard.py")
		if aliases := f.Aliases(f.path("real/a.py")); !slices.Equal(aliases, []string{f.path("alias/a.py")}) {
			t.Fatalf("got %v", aliases)
		}
		must(t, os.Remove(f.path("alias")))
		f.want("-alias/a.py")
	})
}

func TestAnySeriesOfChangesIsLogged(t *testing.T) {
	inBothModes(t, func(t *testing.T, options Options) {
		var filler []string // a tree too large to be compared whole
		for i := range trackedLimit {
			filler = append(filler, fmt.Sprint("filler/", i))
		}
		f, random := start(t, options, filler...), rand.New(rand.NewPCG(1, 2))
		name := func() string { return []string{"a", "b", "a/c", "b/c", "a/c/d", "b/e"}[random.IntN(6)] }
		seen := map[string]string{}
		for step := range 300 {
			switch path := f.path(name()); random.IntN(4) { // a step that the tree does not allow is skipped
			case 0:
				_ = os.RemoveAll(path)
			case 1:
				_ = os.Rename(path, f.path(name()))
			default:
				_ = os.MkdirAll(filepath.Dir(path), 0o755)
				_ = os.WriteFile(path, fmt.Appendf(nil, "%04d", step), 0o644)
			}
			if random.IntN(3) > 0 {
				continue
			}
			for _, change := range f.changes() {
				content, _ := os.ReadFile(change.Path)
				seen[change.Path] = string(content)
				if change.Kind == model.Deleted {
					delete(seen, change.Path)
				}
			}
			disk := map[string]string{}
			for _, name := range []string{"a", "b"} {
				_ = filepath.WalkDir(f.path(name), func(path string, _ os.DirEntry, _ error) error {
					if content, err := os.ReadFile(path); err == nil {
						disk[path] = string(content)
					}
					return nil
				})
			}
			if !maps.Equal(seen, disk) {
				t.Fatalf("step %d: the log gives %v, the disk has %v", step, seen, disk)
			}
		}
	})
}

func TestRootThatIsMadeAgainIsFollowed(t *testing.T) {
	inBothModes(t, func(t *testing.T, options Options) {
		f := start(t, options, "a.py")
		must(t, os.RemoveAll(f.dir))
		if _, err := f.Sync(t.Context()); !model.Is(err, model.NotFound) {
			t.Fatalf("got %v", err)
		}
		f.write("b.py", "")
		f.want("-a.py", "+b.py")
	})
}
