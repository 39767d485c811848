package watch

import (
	"path/filepath"

	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/vcs/gitdir"
)

// verdicts records which of the folders that look like dependencies were taken to be so.
// That depends on what git tracks, and a change to its index sends no event.
type verdicts struct {
	dependencies map[string]bool        // by folder
	gitIndexes   map[string]stamp.Stamp // as they were before the verdicts
	outdated     bool                   // something else on which they rest has changed
}

func newVerdicts() verdicts {
	return verdicts{dependencies: map[string]bool{}, gitIndexes: map[string]stamp.Stamp{}}
}

func (v *verdicts) holdsDependencies(dir string) bool {
	if root.IsNeverSource(filepath.Base(dir)) {
		return true
	}
	if checkout := gitdir.Around(dir); checkout != nil {
		file := filepath.Join(checkout.GitDir, "index")
		if _, known := v.gitIndexes[file]; !known {
			v.gitIndexes[file] = stamp.Of(file)
		}
	}
	holds := root.HoldsDependencies(dir)
	v.dependencies[dir] = holds
	return holds
}

// reviewVerdicts looks again at each folder whose verdict no longer stands.
func (t *tree) reviewVerdicts() {
	for file, before := range t.gitIndexes {
		t.outdated = t.outdated || stamp.Of(file) != before
	}
	if !t.outdated {
		return
	}
	earlier := t.dependencies
	t.verdicts = newVerdicts()
	for dir, held := range earlier {
		parent := t.folders[filepath.Dir(dir)]
		if parent == nil || parent.pruned || lstat(dir).format == 0 {
			continue
		}
		if t.holdsDependencies(dir) != held {
			t.visit(parent, dir, filepath.Base(dir), deep)
		}
	}
}
