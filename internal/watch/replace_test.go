package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"codeintel/internal/root"
)

// Each way of replacing a folder ends with dir/deep/new.py in it.
var replacements = map[string]func(t *testing.T, dir string, fill func(dir string)){
	"removed and made again": func(t *testing.T, dir string, fill func(string)) {
		must(t, os.RemoveAll(dir))
		fill(dir)
	},
	"removed while it is open": func(t *testing.T, dir string, fill func(string)) {
		held, err := os.Open(dir)
		must(t, err)
		t.Cleanup(func() { _ = held.Close() })
		must(t, os.RemoveAll(dir))
		fill(dir)
	},
	"swapped by renames": func(t *testing.T, dir string, fill func(string)) {
		spare := t.TempDir()
		fill(spare + "/next")
		must(t, os.Rename(dir, spare+"/old"))
		must(t, os.Rename(spare+"/next", dir))
	},
	"moved away with its parent": func(t *testing.T, dir string, fill func(string)) {
		must(t, os.Rename(filepath.Dir(dir), t.TempDir()+"/old"))
		fill(dir)
	},
}

func TestAFolderThatIsReplacedIsStillWatched(t *testing.T) {
	for how, replace := range replacements {
		for _, name := range []string{".", "inner", "inner/most"} {
			t.Run(how+" "+name, func(t *testing.T) {
				base, _ := filepath.EvalSymlinks(t.TempDir())
				f := &fixture{T: t, dir: base + "/parent/root"}
				f.write(name+"/deep/old.py", "")
				f.Watcher = New(root.Root(f.dir), Options{Scratch: t.TempDir()})
				defer f.Close()
				f.want()
				mode := f.Status().Mode
				for round := range 3 {
					replace(t, f.path(name), func(dir string) {
						must(t, os.MkdirAll(dir+"/deep", 0o755))
						must(t, os.WriteFile(dir+"/deep/new.py", nil, 0o644))
					})
					f.changes()
					late := fmt.Sprint("late", round)
					want := []string{
						f.path(name + "/deep/" + late), f.path(name + "/deep/new.py"), f.path(name + "/" + late),
					}
					must(t, os.WriteFile(want[0], nil, 0o644))
					must(t, os.WriteFile(want[2], nil, 0o644))
					f.changes()
					got := f.Files(f.dir, func(string) bool { return true })
					if !slices.Equal(got, want) || f.Status().Mode != mode {
						t.Fatalf("round %d: got %v, %+v", round, got, f.Status())
					}
				}
			})
		}
	}
}

func TestRescanFindsWhatNoEventReported(t *testing.T) {
	f := start(t, Options{DropEvents: true}, "a/b/kept.py")
	f.write("a/b/new.py", "")
	f.write("a/c/new.py", "")
	must(t, f.Rescan(t.Context()))
	f.want("+a/b/new.py", "+a/c/new.py")
}
