package ignore

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/root"
	"codeintel/internal/vcs/gitdir"
)

// Checkout is a git work tree, with the paths that it tracked when first asked.
type Checkout struct {
	*gitdir.Checkout
	tracked func() []string // sorted
}

// CheckoutAt returns the checkout whose top is dir, or nil.
func CheckoutAt(dir string) *Checkout { return withIndex(gitdir.At(dir)) }

// CheckoutAround returns the nearest checkout at or above dir, or nil.
func CheckoutAround(dir string) *Checkout { return withIndex(gitdir.Around(dir)) }

func withIndex(checkout *gitdir.Checkout) *Checkout {
	if checkout == nil {
		return nil
	}
	tracked := func() []string {
		index, _ := checkout.ReadIndex() // the entries before any damage still count
		names := make([]string, len(index.Entries))
		for i, entry := range index.Entries {
			names[i] = entry.Name
		}
		return names
	}
	return &Checkout{Checkout: checkout, tracked: sync.OnceValue(tracked)}
}

// WorktreeOf reports whether c is a linked worktree of other's repository. Other may be nil.
func (c *Checkout) WorktreeOf(other *Checkout) bool {
	return other != nil && c.Linked() && c.CommonDir == other.CommonDir
}

// Rules are those that lie outside the work tree: the user's and the repository's.
func (c *Checkout) Rules(env root.Env) *Rules {
	var rules *Rules
	rules = rules.AddFile(c.Dir, c.ExcludesFile(env))
	return rules.AddFile(c.Dir, filepath.Join(c.CommonDir, "info", "exclude"))
}

// Tracks reports whether git tracks a file, or any file in a folder. Ignore
// rules do not apply to those. A nil checkout tracks nothing.
func (c *Checkout) Tracks(path string, isFolder bool) bool {
	if c == nil {
		return false
	}
	name := root.Root(c.Dir).Rel(path)
	tracked := c.tracked()
	_, found := slices.BinarySearch(tracked, name)
	if found || !isFolder {
		return found
	}
	at, _ := slices.BinarySearch(tracked, name+"/")
	return at < len(tracked) && strings.HasPrefix(tracked[at], name+"/")
}
