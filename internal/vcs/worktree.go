package vcs

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/vcs/gitdir"
)

// workTree is the paths that git would list now, in a checkout and its submodules.
type workTree struct {
	files map[string]listed
	// omitted holds the folders that are not checked out, so that nothing in them was deleted:
	// those outside a sparse checkout, and submodules that are not initialised.
	omitted map[string]listed
}

// listed is a path's entry in the index. That of an untracked file is empty.
type listed struct {
	gitdir.Entry
	in           *repository
	indexWritten time.Time
}

func (b *Baseline) listWorkTree(ctx context.Context) (*workTree, error) {
	w := &workTree{files: map[string]listed{}, omitted: map[string]listed{}}
	return w, w.add(ctx, b.top)
}

func (w *workTree) add(ctx context.Context, repo *repository) error {
	index, err := repo.ReadIndex()
	if err != nil {
		return model.Problemf(model.Unreadable,
			"git's index of %s cannot be read (%v); see what `git status` says", repo.Dir, err)
	}
	submodules := map[string]*gitdir.Checkout{}
	for _, entry := range index.Entries {
		if !isBelow(entry.Name) {
			continue
		}
		path := filepath.Join(repo.Dir, entry.Name)
		found := listed{Entry: entry, in: repo, indexWritten: index.Written}
		switch {
		case entry.Kind == gitdir.Gitlink && gitdir.At(path) != nil:
			submodules[path] = gitdir.Submodule(path)
		case entry.Kind == gitdir.Gitlink || entry.Kind == gitdir.Folder:
			w.omitted[path] = found
		default:
			w.files[path] = found
		}
	}

	untracked, err := repo.untracked(ctx)
	if err != nil {
		return err
	}
	for _, name := range untracked {
		path := filepath.Join(repo.Dir, name)
		_, tracked := w.files[path]
		switch {
		case strings.HasSuffix(name, "/"): // a checkout
			submodules[path] = gitdir.Submodule(path)
		case !tracked:
			w.files[path] = listed{in: repo}
		}
	}

	maps.DeleteFunc(submodules, func(_ string, checkout *gitdir.Checkout) bool { return checkout == nil })
	for _, checkout := range submodules {
		if err := w.add(ctx, repo.git.open(checkout)); err != nil {
			return err
		}
	}
	return nil
}

// untracked lists the files and checkouts that are neither ignored nor tracked, and perhaps tracked ones too.
func (r *repository) untracked(ctx context.Context) ([]string, error) {
	list := r.command("ls-files", "-z", "--others", "--exclude-standard")
	out, err := proc.Output(ctx, list, outputLimit)
	if _, refused := refusal(err); refused {
		// In a sparse checkout, git takes absent ignore files from the index, and a partial clone may lack them.
		list.Env = r.git.env.With("GIT_INDEX_FILE", filepath.Join(r.GitDir, "no-such-index"))
		out, err = proc.Output(ctx, list, outputLimit)
	}
	if words, refused := refusal(err); refused {
		return nil, model.Problemf(model.Unreadable,
			"git cannot list the files of %s (%s); see what `git status` says", r.Dir, words)
	}
	return records(string(out)), err
}

// expand replaces a sparse index's entry for a folder with entries for what it holds.
func (w *workTree) expand(ctx context.Context, dir string) error {
	folder := w.omitted[dir]
	objects, err := folder.in.tree(ctx, folder.ID, dir)
	if err != nil {
		return err
	}
	delete(w.omitted, dir)
	for path, found := range objects {
		inner := listed{Entry: gitdir.Entry{ID: found.id, Kind: found.kind, SkipWorktree: true}, in: folder.in}
		switch found.kind {
		case gitdir.Gitlink:
			w.omitted[path] = inner
		case gitdir.File, gitdir.Symlink:
			w.files[path] = inner
		}
	}
	return nil
}

// omits reports whether path is, or lies in, a folder that is not checked out.
func (w *workTree) omits(path string) bool {
	for ; len(w.omitted) > 0 && path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, found := w.omitted[path]; found {
			return true
		}
	}
	return false
}

// statOf is a file's metadata, as the index would store it.
func statOf(path string) (stat gitdir.Stat, kind gitdir.Kind, err error) {
	var found unix.Stat_t
	if err := unix.Lstat(path, &found); err != nil {
		return stat, 0, err
	}
	stat.Changed = gitdir.Time{Seconds: uint32(found.Ctim.Sec), Nanoseconds: uint32(found.Ctim.Nsec)}
	stat.Modified = gitdir.Time{Seconds: uint32(found.Mtim.Sec), Nanoseconds: uint32(found.Mtim.Nsec)}
	stat.Size = uint32(found.Size)
	return stat, gitdir.KindOf(uint32(found.Mode)), nil //nolint:unconvert // 16 bits on macOS
}

// vouchesFor reports whether a file with this metadata surely holds what the index says. As in git,
// one that is no older than the index could have been written again within a tick of the clock,
// and a size of 0 is how the index marks such a doubt.
func (l listed) vouchesFor(stat gitdir.Stat) bool {
	changed := time.Unix(int64(stat.Changed.Seconds), int64(stat.Changed.Nanoseconds))
	return stat == l.Stat && stat.Size > 0 && changed.Before(l.indexWritten)
}

func isEmptyFolder(dir string) bool {
	entries, _ := os.ReadDir(dir) // a missing one is empty too
	return len(entries) == 0
}
