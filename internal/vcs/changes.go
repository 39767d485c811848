package vcs

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs/gitdir"
)

// Why a path could not be compared, and the next step.
const (
	outsideSparse  = "changed, but outside the sparse checkout; add it with `git sparse-checkout add`"
	notInitialised = "this submodule may have changed, but is not initialised; run `git submodule update --init`"
	linkChanged    = "this symbolic link was changed or removed; run a check without --since"
	notReadable    = "cannot be read to compare it with git's; make it readable"
)

// Changes lists the files that keep accepts and that differ from the baseline now, untracked ones
// included and ignored ones not. Paths are absolute and sorted. What could not be compared is a gap.
func (b *Baseline) Changes(ctx context.Context, keep func(path string) bool) (model.Found[model.Change], error) {
	var found model.Found[model.Change]
	now, err := b.listWorkTree(ctx)
	if err != nil {
		return found, err
	}
	c := &comparison{Baseline: b, now: now, skipped: map[string]map[string]bool{}}
	c.compareFolders(ctx)
	for _, path := range c.paths() {
		if err := ctx.Err(); err != nil {
			return found, err
		}
		if !keep(path) {
			c.compareFolderLink(path)
			continue
		}
		if kind := c.compare(ctx, path); kind != unchanged {
			found.Items = append(found.Items, model.Change{Path: path, Kind: kind})
		}
	}
	for _, why := range slices.Sorted(maps.Keys(c.skipped)) {
		found.Gaps.Add(model.GapAt(model.GapHistory, slices.Sorted(maps.Keys(c.skipped[why])), why))
	}
	return found, ctx.Err()
}

const unchanged model.ChangeKind = 0

// comparison is one call of Changes.
type comparison struct {
	*Baseline
	now     *workTree
	skipped map[string]map[string]bool // for each reason, the root-relative paths that were not compared
}

func (c *comparison) skip(path, why string) {
	if c.skipped[why] == nil {
		c.skipped[why] = map[string]bool{}
	}
	if root.Under(path, c.root.String()) {
		path = c.root.String() // the checkout lies above the root
	}
	c.skipped[why][c.root.Rel(path)] = true
}

// skipFolder is skip for a folder whose files are not known, so that keep cannot be asked.
func (c *comparison) skipFolder(dir, why string) {
	if root.Under(dir, c.scope) || root.Under(c.scope, dir) && c.root.Owns(dir) {
		c.skip(dir, why)
	}
}

// compareFolders deals with the folders that one side knows only by their id.
func (c *comparison) compareFolders(ctx context.Context) {
	for dir, folder := range maps.Clone(c.now.omitted) {
		if folder.Kind != gitdir.Folder || folder.ID == c.entries[dir].id {
			continue
		}
		if err := c.now.expand(ctx, dir); err != nil {
			c.skipFolder(dir, outsideSparse)
		}
	}
	for dir, folder := range c.now.omitted {
		_, unknown := c.unknownAround(dir)
		if folder.Kind != gitdir.Gitlink || unknown {
			continue
		}
		// Git does not look at files that were copied to where a submodule belongs.
		if folder.ID != c.entries[dir].id || !isEmptyFolder(dir) {
			c.skipFolder(dir, notInitialised)
		}
	}
	for dir, why := range c.unknown {
		// A submodule that is there matters only if keep accepts one of its files.
		removed := gitdir.Submodule(dir) == nil && !c.now.omits(dir)
		if removed || dir == c.top.Dir {
			c.skipFolder(dir, why)
		}
	}
}

// paths lists, sorted, the files of either side.
func (c *comparison) paths() []string {
	paths := slices.Collect(maps.Keys(c.now.files))
	for path, before := range c.entries {
		_, listed := c.now.files[path]
		if !listed && (before.kind == gitdir.File || before.kind == gitdir.Symlink) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

func (c *comparison) compare(ctx context.Context, path string) model.ChangeKind {
	if dir, unknown := c.unknownAround(path); unknown {
		c.skip(dir, c.unknown[dir])
		return unchanged
	}
	before, now := c.entries[path], c.now.files[path]
	stat, kind, err := statOf(path)
	absent := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case absent && now.SkipWorktree:
		if now.ID != before.id {
			c.skip(path, outsideSparse)
		}
	case absent && c.now.omits(path):
	case err != nil && !absent:
		c.skip(path, notReadable)
	case before.kind == gitdir.Symlink:
		return c.compareLink(path, kind)
	case before.kind != gitdir.File && kind == gitdir.File:
		return model.Created
	case before.kind != gitdir.File:
	case kind != gitdir.File:
		return model.Deleted
	case !c.sameContent(ctx, path, stat):
		return model.Changed
	}
	return unchanged
}

// compareLink deals with what was a symbolic link. A link is no file, but imports may go through it.
func (c *comparison) compareLink(path string, kind gitdir.Kind) model.ChangeKind {
	id := c.entries[path].id
	if kind == gitdir.File {
		// Where links are not supported, git writes the target into a file.
		target, _ := text.ReadBytes(path, text.MaxFileBytes)
		if isBlob(target, id) {
			return unchanged
		}
		return model.Created
	}
	target, _ := os.Readlink(path) // "" if it is gone
	if !isBlob([]byte(target), id) {
		c.skip(path, linkChanged)
	}
	return unchanged
}

// compareFolderLink deals with what may have been a link to a folder, of whose files keep was not asked.
func (c *comparison) compareFolderLink(path string) {
	before := c.entries[path]
	if before.kind != gitdir.Symlink || c.now.files[path].SkipWorktree || c.now.omits(path) {
		return
	}
	info, err := os.Stat(path)
	leadsToFile := err == nil && !info.IsDir()
	target, _ := os.Readlink(path) // "" if it is gone
	if !leadsToFile && !isBlob([]byte(target), before.id) {
		c.skipFolder(path, linkChanged)
	}
}

// sameContent reports whether a file holds its earlier blob, as git would have checked that out.
func (c *comparison) sameContent(ctx context.Context, path string, stat gitdir.Stat) bool {
	id, now := c.entries[path].id, c.now.files[path]
	if now.ID == id && now.vouchesFor(stat) {
		return true
	}
	content, err := text.ReadBytes(path, outputLimit)
	switch {
	case err != nil:
		return false // whoever reads it next says why it cannot be read
	case checksOutAs(id, content):
		return true
	case now.in == nil:
		return false
	}
	converted, err := now.in.conversion(ctx, path)
	switch {
	case err != nil:
		return false
	case converted.filter != "":
		// Only git's record can tell what the filter made of the file.
		untouched := stat.Modified == now.Stat.Modified && stat.Size == now.Stat.Size
		if !untouched && !text.HasCells(path) { // cells are compared all the same
			c.skip(path, "taken as changed: "+filtered(converted.filter))
		}
		return untouched && now.ID == id
	case converted.encoding != "":
		decoded, known := converted.decode(content)
		return known && checksOutAs(id, decoded)
	}
	return false
}
