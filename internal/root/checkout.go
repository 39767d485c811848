package root

import (
	"path/filepath"

	"codeintel/internal/vcs/gitdir"
)

// IsCheckout reports whether dir is the top of a git checkout, worktree or submodule.
func IsCheckout(dir string) bool { return gitdir.IsTop(dir) }

// NearestCheckout is the top that git itself would find from path, whatever the root.
func NearestCheckout(path string) (string, bool) { return gitdir.Top(path) }

// Checkout is the nearest folder at or above path, within the root, that is a
// git checkout or worktree; else the root. A submodule is part of its parent.
func (r Root) Checkout(path string) string {
	for dir := path; dir != string(r) && r.Contains(dir); dir = filepath.Dir(dir) {
		if gitdir.IsTop(dir) && gitdir.Submodule(dir) == nil {
			return dir
		}
	}
	return string(r)
}
