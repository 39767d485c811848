package root

import (
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/text"
)

// IsCheckout reports whether dir is the top of a git checkout, worktree or submodule.
func IsCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// NearestCheckout is the top that git itself would find from path, whatever the root.
func NearestCheckout(path string) (string, bool) { return Nearest(path, "/", ".git") }

// Checkout is the nearest folder at or above path, within the root, that is a
// git checkout or worktree; else the root. A submodule is part of its parent.
func (r Root) Checkout(path string) string {
	dir, found := Nearest(path, string(r), ".git")
	switch {
	case !found:
		return string(r)
	case dir != string(r) && isSubmodule(dir):
		return r.Checkout(filepath.Dir(dir))
	}
	return dir
}

func isSubmodule(dir string) bool {
	link, _ := text.ReadBytes(filepath.Join(dir, ".git"), 4096) // a clone's is a folder
	gitDir := strings.TrimSpace(string(link))
	return strings.Contains(gitDir, "/modules/") && filepath.Base(filepath.Dir(gitDir)) != "worktrees"
}
