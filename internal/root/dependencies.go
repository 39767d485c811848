package root

import (
	"os"
	"path/filepath"
	"slices"
)

// reservedNames are taken by a tool for its own folder, so that no project keeps source under one.
var reservedNames = []string{
	".git", ".hg", ".svn", "node_modules", "site-packages", "__pycache__", ".venv", ".runtime", ".tox", ".mypy_cache",
}

// markerNames are the entries by which an environment or a cache shows itself, whatever it is called.
var markerNames = []string{"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}

// IsReserved reports whether a folder of this name belongs to a tool.
func IsReserved(name string) bool { return slices.Contains(reservedNames, name) }

// IsMarker reports whether an entry of this name makes its folder an environment or a cache.
func IsMarker(name string) bool { return slices.Contains(markerNames, name) }

// HoldsDependencies reports whether a folder is a tool's, an environment or a cache.
func HoldsDependencies(dir string) bool {
	return IsReserved(filepath.Base(dir)) || slices.ContainsFunc(markerNames, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(dir, marker))
		return err == nil
	})
}

// ExcludedBy names the folder of dependencies, if any, between the root and a path inside it.
func (r Root) ExcludedBy(path string) string {
	outermost := ""
	for dir := path; dir != string(r) && r.Contains(dir); dir = filepath.Dir(dir) {
		if HoldsDependencies(dir) {
			outermost = filepath.Base(dir)
		}
	}
	return outermost
}

// Owns reports whether a resolved path is one of the project's own.
func (r Root) Owns(path string) bool { return r.Contains(path) && r.ExcludedBy(path) == "" }
