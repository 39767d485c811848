package follow

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

// scan compares a folder with the disk. New folders in it are scanned too, and known ones if deep is set.
func (t *tree) scan(dir string, deep bool) {
	current := t.enter(dir)
	if current == nil {
		return
	}
	entries, _ := os.ReadDir(dir) // what we cannot list, the program cannot either
	present := make(map[string]bool, len(entries))
	for _, entry := range entries {
		present[entry.Name()] = true
		t.visit(current, filepath.Join(dir, entry.Name()), entry.Type(), deep)
	}
	for _, name := range current.names() {
		if !present[name] {
			t.remove(current, filepath.Join(dir, name))
		}
	}
}

// nameOf is a copy, so that a folder's entries do not keep their whole paths in memory.
func nameOf(path string) string { return strings.Clone(filepath.Base(path)) }

func (f *folder) names() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(f.files)), maps.Keys(f.folders))
}

// enter watches a folder, before it is listed so that nothing falls between. It
// returns nil if the folder is gone or there is no room for it.
func (t *tree) enter(dir string) *folder {
	current := t.folders[dir]
	if current == nil {
		current = &folder{covered: t.set.covers(dir), files: map[string]file{}, folders: map[string]bool{}}
		if !current.covered && t.set.folders >= MaxFolders {
			t.truncated = true
			return nil
		}
		if !current.covered {
			t.set.folders++
		}
		t.folders[dir] = current
	}
	// A covered top is watched for the dependency folders that may appear in it.
	if !current.covered || dir == t.Path {
		t.watch(dir, current)
	}
	current.stamp = stamp.Of(dir)
	current.settled = current.stamp.Settled()
	if current.stamp == (stamp.Stamp{}) {
		t.forget(dir)
		return nil
	}
	if !t.since.IsZero() && !current.covered && writtenAfter(current.stamp, t.since) {
		t.set.found.Reshaped = append(t.set.found.Reshaped, dir)
	}
	return current
}

func (t *tree) watch(dir string, current *folder) {
	if !t.set.options.Scan {
		current.watch = system.renew(current.watch, dir, t.inbox)
	}
	if current.watch == noWatch {
		t.polled[dir] = current
	} else {
		delete(t.polled, dir)
	}
}

// visit compares one entry of a folder with the disk.
func (t *tree) visit(parent *folder, path string, mode fs.FileMode, deep bool) {
	name := nameOf(path)
	linked := mode&fs.ModeSymlink != 0
	if linked {
		info, err := os.Stat(path)
		switch {
		case err == nil:
			mode = info.Mode()
		case !parent.covered: // no event will say that its target has come
			parent.settled = false
			t.polled[filepath.Dir(path)] = parent
		}
	}
	switch {
	case mode.IsDir() && t.admits(path, linked):
		t.removeFile(parent, path)
		parent.folders[name] = true
		if deep || linked && t.moved(path) || t.folders[path] == nil {
			t.scan(path, true)
		}
	case mode.IsRegular() && !parent.covered && t.set.options.Keep(path):
		t.removeFolder(parent, path)
		t.update(parent, path)
		if linked { // a write to its target sends no event here
			t.polled[filepath.Dir(path)] = parent
		}
	default:
		t.remove(parent, path)
	}
}

// moved reports whether a link leads to another folder than it did.
func (t *tree) moved(link string) bool {
	known := t.folders[link]
	return known != nil && stamp.Of(link).Inode != known.stamp.Inode
}

// admits reports whether a folder belongs to the tree. A link does not if its
// target is reached in another way, which also ends every loop.
func (t *tree) admits(dir string, linked bool) bool {
	if t.Reach != Tree || t.set.options.Skip(dir) || t.Skip != nil && t.Skip(dir) {
		return false
	}
	if !linked {
		return true
	}
	if t.set.covers(dir) {
		return false // whoever follows the link follows its target
	}
	target, err := filepath.EvalSymlinks(dir)
	if err != nil || root.Under(target, dir) || t.set.covers(target) {
		return false
	}
	if root.Under(t.Path, target) {
		return false
	}
	for link, other := range t.links {
		if link != dir && root.Under(other, target) {
			return false
		}
	}
	t.links[dir] = target
	return true
}

func (t *tree) update(parent *folder, path string) {
	name := nameOf(path)
	var now file
	if t.since.IsZero() {
		now = t.set.compare(path, parent.files[name])
	} else {
		now = look(path)
		if writtenAfter(now.stamp, t.since) {
			t.set.record(path, model.Changed)
		}
	}
	if now.exists() {
		parent.files[name] = now
	} else {
		delete(parent.files, name)
	}
}

func (t *tree) remove(parent *folder, path string) {
	t.removeFile(parent, path)
	t.removeFolder(parent, path)
}

func (t *tree) removeFile(parent *folder, path string) {
	name := filepath.Base(path)
	if parent.files[name].exists() {
		delete(parent.files, name)
		t.set.record(path, model.Deleted)
	}
}

func (t *tree) removeFolder(parent *folder, path string) {
	name := filepath.Base(path)
	if parent.folders[name] {
		delete(parent.folders, name)
		t.forget(path)
	}
}

// forget records all of a folder as deleted, and gives back its watches.
func (t *tree) forget(dir string) {
	delete(t.links, dir)
	gone := t.folders[dir]
	if gone == nil {
		return
	}
	for _, name := range gone.names() {
		t.remove(gone, filepath.Join(dir, name))
	}
	system.release(gone.watch, dir, t.inbox)
	delete(t.folders, dir)
	delete(t.polled, dir)
	if !gone.covered {
		t.set.folders--
	}
}
