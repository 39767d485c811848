// Package gitdir reads the files that git keeps about a checkout: where its repository is,
// its index and its settings. It never runs git and never writes.
//
// It holds the one definition of these words:
//
//   - A checkout is a folder whose .git is a repository, or a file that points to one.
//   - A linked worktree is a checkout that shares its repository with another.
//   - A submodule is a checkout that the checkout around it records or stores. It is part
//     of that one. Any other checkout inside a checkout is a project of its own.
package gitdir

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/text"
)

// Checkout is a git work tree.
type Checkout struct {
	Dir string
	// GitDir belongs to this work tree; CommonDir to all of the repository's.
	GitDir, CommonDir string
}

// IsTop reports whether dir has a .git, even one whose repository is gone.
func IsTop(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Top is the nearest folder at or above an absolute path that has a .git.
func Top(path string) (string, bool) {
	for !IsTop(path) {
		if path == filepath.Dir(path) {
			return "", false
		}
		path = filepath.Dir(path)
	}
	return path, true
}

// At returns the checkout whose top is dir, or nil.
func At(dir string) *Checkout {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		gitDir = pointer(gitDir, "gitdir:")
	}
	if gitDir == "" {
		return nil
	}
	c := &Checkout{Dir: dir, GitDir: gitDir, CommonDir: gitDir}
	if common := pointer(filepath.Join(gitDir, "commondir"), ""); common != "" {
		c.CommonDir = common
	}
	return c
}

// Around returns the nearest checkout at or above path, or nil.
func Around(path string) *Checkout {
	if top, found := Top(path); found {
		return At(top)
	}
	return nil
}

// pointer resolves the path that one of git's one-line files holds, or returns "".
func pointer(file, label string) string {
	content, err := text.ReadBytes(file, 8<<10)
	target, labelled := strings.CutPrefix(string(content), label)
	if err != nil || !labelled {
		return ""
	}
	target = strings.TrimSpace(target)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	resolved, _ := filepath.EvalSymlinks(target)
	return resolved
}

// Linked reports whether `git worktree add` made this checkout.
func (c *Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// Registered reports whether the repository itself lists this linked worktree. Anyone
// can write a .git file that merely points at a repository.
func (c *Checkout) Registered() bool {
	return c.Linked() &&
		filepath.Dir(c.GitDir) == filepath.Join(c.CommonDir, "worktrees") &&
		pointer(filepath.Join(c.GitDir, "gitdir"), "") == filepath.Join(c.Dir, ".git")
}

// Submodule returns the checkout at dir if that is a submodule, or nil.
func Submodule(dir string) *Checkout {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return nil
	}
	c, parent := At(dir), Around(filepath.Dir(dir))
	// `git add` records a worktree of the parent's own repository too, as if it were a submodule.
	if c == nil || parent == nil || c.CommonDir == parent.CommonDir {
		return nil
	}
	// One that was cloned in place keeps its own .git folder, so only the index tells.
	stored := !c.Linked() && strings.HasPrefix(c.GitDir, parent.ModulesDir()+"/")
	if stored || slices.Contains(parent.SubmoduleDirs(), dir) {
		return c
	}
	return nil
}

// ModulesDir is where git stores the repositories of the checkout's submodules, by name.
func (c *Checkout) ModulesDir() string {
	gitDir, _ := filepath.EvalSymlinks(c.GitDir)
	return filepath.Join(gitDir, "modules")
}

// submoduleLists maps the path of an index file to its submoduleList. Callers ask for
// each file of a project, and an index can take long to read.
var submoduleLists sync.Map

type submoduleList struct {
	index os.FileInfo
	names []string
}

// SubmoduleDirs lists the folders at which the index records a submodule, initialised or not.
func (c *Checkout) SubmoduleDirs() []string {
	info, err := os.Stat(c.indexFile())
	if err != nil {
		return nil
	}
	cached, _ := submoduleLists.Load(c.indexFile())
	list, known := cached.(submoduleList)
	if !known || !SameRevision(list.index, info) {
		list = submoduleList{index: info}
		index, _ := c.ReadIndex() // the entries before any damage still count
		for _, entry := range index.Entries {
			if entry.Kind == Gitlink {
				list.names = append(list.names, entry.Name)
			}
		}
		submoduleLists.Store(c.indexFile(), list)
	}
	var dirs []string
	for _, name := range list.names {
		dirs = append(dirs, filepath.Join(c.Dir, name))
	}
	return dirs
}

// SameRevision reports whether one of git's files was neither replaced nor written between
// two looks at it. Nil stands for a missing file.
func SameRevision(before, after os.FileInfo) bool {
	if before == nil || after == nil {
		return before == nil && after == nil
	}
	return os.SameFile(before, after) && before.Size() == after.Size() && before.ModTime().Equal(after.ModTime())
}
