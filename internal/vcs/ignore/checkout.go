package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/root"
	"codeintel/internal/text"
)

// Checkout is a git work tree, as its files described it when first asked.
type Checkout struct {
	Dir string
	// GitDir belongs to this work tree; CommonDir to all of the repository's.
	GitDir, CommonDir string
	tracked           func() []string
}

// CheckoutAt returns the checkout whose top is dir, or nil.
func CheckoutAt(dir string) *Checkout {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return nil
	}
	if !info.IsDir() {
		if gitDir = pointer(gitDir, "gitdir:"); gitDir == "" {
			return nil
		}
	}
	c := &Checkout{Dir: dir, GitDir: gitDir, CommonDir: gitDir}
	if common := pointer(filepath.Join(gitDir, "commondir"), ""); common != "" {
		c.CommonDir = common
	}
	c.tracked = sync.OnceValue(c.readTracked)
	return c
}

// CheckoutAround returns the nearest checkout at or above dir, or nil.
func CheckoutAround(dir string) *Checkout {
	if top, found := root.NearestCheckout(dir); found {
		return CheckoutAt(top)
	}
	return nil
}

// pointer resolves the path that one of git's one-line files holds.
func pointer(file, label string) string {
	content, err := text.ReadBytes(file, 8<<10)
	target, labelled := strings.CutPrefix(string(content), label)
	if err != nil || !labelled {
		return ""
	}
	if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	resolved, _ := filepath.EvalSymlinks(target)
	return resolved
}

// Linked reports whether `git worktree add` made this checkout.
func (c *Checkout) Linked() bool { return c.GitDir != c.CommonDir }

// WorktreeOf reports whether c is a linked worktree of other's repository. Other may be nil.
func (c *Checkout) WorktreeOf(other *Checkout) bool {
	return other != nil && c.Linked() && c.CommonDir == other.CommonDir
}

// Registered reports whether the repository itself lists this checkout. Anyone
// can write a .git file that merely points at a repository.
func (c *Checkout) Registered() bool {
	return c.Linked() && filepath.Dir(c.GitDir) == filepath.Join(c.CommonDir, "worktrees") &&
		pointer(filepath.Join(c.GitDir, "gitdir"), "") == filepath.Join(c.Dir, ".git")
}

// Rules are those that lie outside the work tree: the user's and the repository's.
func (c *Checkout) Rules(env root.Env) *Rules {
	var rules *Rules
	return rules.AddFile(c.Dir, c.userExcludes(env)).AddFile(c.Dir, filepath.Join(c.CommonDir, "info", "exclude"))
}

// userExcludes finds core.excludesFile. It does not follow include directives.
func (c *Checkout) userExcludes(env root.Env) string {
	home, settings := env.Get("HOME"), env.Get("XDG_CONFIG_HOME")
	if settings == "" {
		settings = home + "/.config"
	}
	file := settings + "/git/ignore"
	for _, config := range []string{settings + "/git/config", home + "/.gitconfig", c.CommonDir + "/config"} {
		content, _ := text.ReadBytes(config, text.MaxFileBytes)
		inCore := false
		for line := range strings.Lines(strings.TrimPrefix(string(content), text.BOM)) {
			if header, opens := strings.CutPrefix(strings.TrimSpace(line), "["); opens {
				header, line, _ = strings.Cut(header, "]")
				inCore = strings.EqualFold(header, "core")
			}
			if key, value, _ := strings.Cut(line, "="); inCore && strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
				file = configValue(value)
			}
		}
	}
	if rest, inHome := strings.CutPrefix(file, "~/"); inHome {
		return filepath.Join(home, rest)
	}
	if !filepath.IsAbs(file) {
		return filepath.Join(c.Dir, file)
	}
	return file
}

// configValue drops a comment that is not in quotes, and the quotes.
func configValue(written string) string {
	quoted := false
	if end := strings.IndexFunc(written, func(c rune) bool {
		quoted = quoted != (c == '"')
		return !quoted && (c == '#' || c == ';')
	}); end >= 0 {
		written = written[:end]
	}
	return strings.ReplaceAll(strings.TrimSpace(written), `"`, "")
}

// Tracks reports whether git tracks a file, or any file in a folder. Ignore
// rules do not apply to those. A nil checkout tracks nothing.
func (c *Checkout) Tracks(path string, isFolder bool) bool {
	if c == nil {
		return false
	}
	name := root.Root(c.Dir).Rel(path)
	tracked := c.tracked()
	if _, found := slices.BinarySearch(tracked, name); found || !isFolder {
		return found
	}
	at, _ := slices.BinarySearch(tracked, name+"/")
	return at < len(tracked) && strings.HasPrefix(tracked[at], name+"/")
}
