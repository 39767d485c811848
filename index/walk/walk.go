// Package walk decides which files of a root belong in the index. Looking again
// at a few paths gives the same answer for them as walking the whole tree. It
// follows no link and reads no file but git's rules.
package walk

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs/ignore"
)

// Options say what to walk.
type Options struct {
	Root root.Root
	Env  root.Env
	// Exclude holds the user's own patterns, in the syntax of .gitignore.
	Exclude []string
	// Private lists folders of our own, by absolute path.
	Private []string
}

// Entry is a file, or a file or folder that is left out.
type Entry struct {
	Path  string // root-relative
	Stamp Stamp
	Skip  string // why it is left out, if it is
}

// Tree remembers the rules of each folder that a walk entered. It never changes.
type Tree struct {
	options  Options
	excluded *ignore.Rules
	folders  map[string]ignore.Scope
}

type walker struct {
	*Tree
	ctx     context.Context
	entries []Entry
}

// All walks the whole root. Entries are sorted by path.
func All(ctx context.Context, options Options) (*Tree, []Entry, error) {
	tree := &Tree{options: options, folders: map[string]ignore.Scope{}}
	tree.excluded = tree.excluded.Add(options.Root.String(), strings.Join(options.Exclude, "\n"))
	w := walker{Tree: tree, ctx: ctx}
	if err := w.enter(".", ignore.Above(options.Root, options.Env)); err != nil {
		return nil, nil, text.OpenProblem(options.Root.String(), err)
	}
	return tree, w.sorted(), ctx.Err()
}

// Some looks again at changed paths. The entries that it returns replace all
// that was known at or below each of the returned tops. A top of "." means all.
func (t *Tree) Some(ctx context.Context, changed []string) (next *Tree, tops map[string]bool, entries []Entry, err error) {
	tops = map[string]bool{}
	for _, name := range changed {
		top := t.top(name)
		// Files are reported one by one, also when their whole folder went.
		for dir := path.Dir(top); dir != "." && !t.isFolder(dir); dir = path.Dir(dir) {
			top = dir
		}
		tops[top] = true
	}
	if tops["."] {
		next, entries, err = All(ctx, t.options)
		return next, tops, entries, err
	}
	w := walker{Tree: t, ctx: ctx}
	for top := range tops {
		if Below(path.Dir(top), tops) {
			delete(tops, top)
		} else if _, was := t.folders[top]; w.Tree == t && (was || t.isFolder(top)) {
			w.Tree = &Tree{options: t.options, excluded: t.excluded, folders: maps.Clone(t.folders)}
		}
	}
	if w.Tree != t {
		maps.DeleteFunc(w.folders, func(dir string, _ ignore.Scope) bool { return Below(dir, tops) })
	}
	for top := range tops {
		info, err := os.Lstat(t.absolute(top))
		switch {
		case err != nil:
			w.unreadable(top, err)
		case !info.IsDir() || w.Tree != t: // a folder made this instant has its own event
			w.visit(top, fs.FileInfoToDirEntry(info), t.folders[path.Dir(top)])
		}
	}
	return w.Tree, tops, w.sorted(), ctx.Err()
}

// Below reports whether name is one of tops or lies under one.
func Below(name string, tops map[string]bool) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if tops[name[:end]] {
			return true
		}
	}
	return tops["."]
}

// top is the entry of an entered folder that a change to name may affect.
func (t *Tree) top(name string) string {
	if base := path.Base(name); base == ".gitignore" || base == ".git" || slices.Contains(environmentMarkers, base) {
		name = path.Dir(name)
	}
	for name != "." {
		if _, entered := t.folders[path.Dir(name)]; entered {
			break
		}
		name = path.Dir(name)
	}
	return name
}

// Matters reports whether a change to this root-relative file can change what is indexed.
func (t *Tree) Matters(name string) bool {
	if Noise(name) {
		return false
	}
	top := t.top(name)
	if top == "." {
		return true
	}
	_, skip := t.judge(top, top != name, t.folders[path.Dir(top)])
	return skip == ""
}

// RuleFiles lists git's own files on which the walk depended. No watcher sees them.
func (t *Tree) RuleFiles() []string {
	seen := map[*ignore.Checkout]bool{nil: true}
	files := []string{t.absolute(".git/HEAD")}
	for _, s := range t.folders {
		if !seen[s.Checkout] {
			seen[s.Checkout] = true
			files = append(files, s.Checkout.GitDir+"/index", s.Checkout.CommonDir+"/info/exclude")
		}
	}
	return files
}

func (t *Tree) absolute(name string) string { return filepath.Join(t.options.Root.String(), name) }

func (t *Tree) isFolder(name string) bool {
	info, err := os.Lstat(t.absolute(name))
	return err == nil && info.IsDir()
}

func (w *walker) enter(dir string, s ignore.Scope) error {
	absolute := w.absolute(dir)
	handle, err := os.Open(absolute)
	if err != nil {
		return err
	}
	listed, err := handle.ReadDir(-1)
	if err = errors.Join(err, handle.Close()); err != nil {
		return err
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(listed, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if dir != "." && slices.ContainsFunc(environmentMarkers, holds) {
		w.skip(dir, "an environment or a cache")
		return nil
	}
	inner := s.Enter(absolute, w.options.Env, holds)
	if dir != "." && inner.Checkout != s.Checkout && inner.Checkout.WorktreeOf(s.Checkout) {
		w.skip(dir, "another worktree; name it as the root")
		return nil
	}
	s = inner
	w.folders[dir] = s
	for _, entry := range listed {
		if w.ctx.Err() == nil {
			w.visit(path.Join(dir, entry.Name()), entry, s)
		}
	}
	return nil
}

func (w *walker) visit(name string, entry fs.DirEntry, s ignore.Scope) {
	if noiseName(entry.Name()) {
		return
	}
	inner, skip := w.judge(name, entry.IsDir(), s)
	switch {
	case skip != "":
		w.skip(name, skip)
	case entry.IsDir():
		w.unreadable(name, w.enter(name, inner))
	case entry.Type()&fs.ModeSymlink != 0:
		w.skip(name, "a symbolic link")
	case !entry.Type().IsRegular():
		w.skip(name, "not a regular file")
	default:
		stamp, err := StampOf(w.absolute(name))
		if w.unreadable(name, err); err == nil {
			w.entries = append(w.entries, Entry{Path: name, Stamp: stamp})
		}
	}
}

func (w *walker) skip(name, reason string) {
	w.entries = append(w.entries, Entry{Path: name, Skip: reason})
}

func (w *walker) unreadable(name string, err error) {
	if errors.Is(err, fs.ErrPermission) || err != nil && exists(w.absolute(name)) {
		w.skip(name, Unreadable)
	}
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func (w *walker) sorted() []Entry {
	slices.SortFunc(w.entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return w.entries
}
