package follow

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAFoldedSetNoticesEveryChange(t *testing.T) {
	changes := map[string]func(top string) error{
		"none":    nil,
		"written": func(top string) error { return os.WriteFile(top+"/lib/a.x", []byte("2"), 0o644) },
		"created": func(top string) error { return os.WriteFile(top+"/lib/b.x", nil, 0o644) },
		"removed": func(top string) error { return os.Remove(top + "/lib/a.x") },
		"moved":   func(top string) error { return os.Rename(top+"/lib", top+"/other") },
		"all gone": func(top string) error {
			return os.Rename(filepath.Dir(top), filepath.Dir(top)+"2")
		},
	}
	for name, change := range changes {
		t.Run(name, func(t *testing.T) {
			set, dir := newSet(t, false)
			top := dir + "/above/top"
			write(t, top+"/lib/a.x", "1")
			set.Add(Place{Path: top, Reach: Tree}, Now(dir))
			for set.folded == nil { // until the file's stamp has settled
				runtime.Gosched()
				set.Sync()
				set.Fold()
			}
			if set.folders != 0 {
				t.Fatalf("%d folders are still followed", set.folders)
			}
			if change != nil {
				must(t, change(top))
			}
			if isUnchanged := set.Unfold(); isUnchanged != (change == nil) {
				t.Fatalf("Unfold gives %v", isUnchanged)
			}
			set.Sync()
			write(t, top+"/new.x", "1")
			wantChanges(t, set, top, "+new.x")
		})
	}
}
