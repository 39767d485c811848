package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

// depth is how far a look at the disk goes.
type depth int

const (
	namesOnly depth = iota // at no entry that is known already
	shallow                // into no folder that is known already
	deep                   // into every folder
	reported               // deep, and a file has changed even if its metadata has not
)

// metadata is what lstat says. The zero value stands for nothing at that path.
type metadata struct {
	stamp  stamp.Stamp
	format uint32 // the type bits of the mode
	device uint64
	shared bool // it has other hard links
}

func lstat(path string) metadata {
	var info unix.Stat_t
	err := unix.Lstat(path, &info)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(path, &info)
	}
	if err != nil {
		return metadata{}
	}
	//nolint:unconvert // these fields are narrower on macOS
	return metadata{stamp.From(&info), uint32(info.Mode) & unix.S_IFMT, uint64(info.Dev), info.Nlink > 1}
}

// fileStamp is the zero stamp for anything but a regular file.
func fileStamp(path string) stamp.Stamp {
	if now := lstat(path); now.format == unix.S_IFREG {
		return now.stamp
	}
	return stamp.Stamp{}
}

// listNames fails for a folder whose entries can be named but not looked at, too.
func listNames(dir string) ([]string, error) {
	handle, err := os.OpenFile(dir+"/.", os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	return handle.Readdirnames(-1)
}

func (t *tree) scanAll(first, scanning bool) {
	t.silent, t.scanning = first, scanning
	t.verdicts = newVerdicts()
	t.scan(t.root.String(), 0, deep)
	t.followLinks(true)
	t.silent = false
	if first {
		t.layout.Rules++ // nothing was logged
	}
}

// rootIsNew reports whether the root has not been read yet, is gone, or is another folder.
// No event need say so: a folder above it may have moved, or a process may hold the old one open.
func (t *tree) rootIsNew() bool { return t.isReplaced(t.root.String()) }

func (t *tree) isReplaced(dir string) bool {
	known := t.folders[dir]
	return known == nil || !known.is(lstat(dir))
}

func (f *folder) is(now metadata) bool {
	return now.stamp.Inode == f.stamp.Inode && now.device == f.device
}

// displaced lists the known folders at and below each top or reported path that is no longer the same folder.
func (t *tree) displaced(reported []string, all bool) []string {
	if all {
		return slices.Collect(maps.Keys(t.folders))
	}
	dirs := slices.AppendSeq(slices.Clone(reported), maps.Keys(t.tops))
	dirs = slices.DeleteFunc(dirs, func(dir string) bool { return t.folders[dir] == nil || !t.isReplaced(dir) })
	for i := 0; i < len(dirs); i++ {
		if known := t.folders[dirs[i]]; known != nil {
			for name := range known.folders {
				dirs = append(dirs, join(dirs[i], name))
			}
		}
	}
	return dirs
}

// examine looks at paths that were reported as changed, and at what no event reports.
func (t *tree) examine(paths []string) {
	for top := range t.tops {
		// A folder that is made again can get its old inode number, but has another stamp.
		// The removal of its old entries was reported.
		if known := t.folders[top]; known != nil && known.stamp != lstat(top).stamp {
			t.scan(top, known.device, namesOnly)
		}
	}
	for _, path := range paths {
		dir, name := filepath.Dir(path), filepath.Base(path)
		parent := t.folders[dir]
		switch {
		case parent == nil:
			if t.folders[path] != nil {
				t.scan(path, 0, deep)
			}
		case root.IsMarker(name):
			t.scan(dir, parent.device, deep)
		case !parent.pruned:
			t.visit(parent, path, name, reported)
			t.outdated = t.outdated || name == root.PackageManifest || name == ".git"
		}
	}
	for _, path := range slices.Collect(maps.Keys(t.shared)) {
		t.visit(t.folders[filepath.Dir(path)], path, filepath.Base(path), deep)
	}
	t.reviewVerdicts()
	t.followLinks(false)
}

// rescan compares a known folder with the disk, but not the known folders in it.
func (t *tree) rescan(dir string) {
	if known := t.folders[dir]; known != nil {
		t.scan(dir, known.device, shallow)
	}
}

// scan compares a folder with the disk.
func (t *tree) scan(dir string, parentDevice uint64, how depth) {
	now := lstat(dir)
	if now.format != unix.S_IFDIR {
		t.forget(dir)
		return
	}
	current := t.folders[dir]
	if current == nil {
		current = &folder{files: map[string]file{}, folders: map[string]bool{}}
		t.folders[dir] = current
		t.recordEntry(Folder, dir, model.Created)
	}
	if !current.is(now) {
		how = deep
	}
	current.stamp, current.device = now.stamp, now.device
	t.watch(dir, now.device != parentDevice) // before listing, so that nothing falls between
	names, err := listNames(dir)
	pruned := dir != t.root.String() && slices.ContainsFunc(names, root.IsMarker) && t.holdsDependencies(dir)
	t.setState(current, pruned, err != nil && !errors.Is(err, fs.ErrNotExist))
	if pruned {
		names = slices.DeleteFunc(names, func(name string) bool {
			return !root.IsMarker(name) || lstat(join(dir, name)).format != unix.S_IFREG
		})
	}
	t.visitAll(current, dir, names, how)
}

// visitAll compares the entries that a folder has now with the disk, and forgets the others.
func (t *tree) visitAll(parent *folder, dir string, names []string, how depth) {
	held := 0
	for _, name := range names {
		if t.fileCount <= MaxFiles && (how != namesOnly || !parent.holds(name)) {
			t.visit(parent, join(dir, name), name, how)
		}
		if parent.holds(name) {
			held++
		}
	}
	if held == parent.size() {
		return
	}
	slices.Sort(names)
	for _, name := range parent.names() {
		if _, present := slices.BinarySearch(names, name); !present {
			t.remove(parent, join(dir, name), name)
		}
	}
}

// visit compares one entry with the disk.
func (t *tree) visit(parent *folder, path, name string, how depth) {
	now := lstat(path)
	switch {
	case now.format == 0:
		t.remove(parent, path, name)
	case now.format == unix.S_IFREG:
		t.setFile(parent, path, name, now.stamp, how == reported)
		delete(t.shared, path)
		if now.shared {
			t.shared[path] = true
		}
	case root.IsReserved(name) && t.holdsDependencies(path):
		t.setOther(parent, path, name, Reserved)
	case now.format == unix.S_IFLNK:
		t.setOther(parent, path, name, Link)
	case now.format != unix.S_IFDIR:
		t.setOther(parent, path, name, Special)
	case slices.Contains(t.skip, path):
		t.setOther(parent, path, name, Private)
	case !parent.folders[name]:
		t.remove(parent, path, name)
		parent.folders[name] = true
		t.scan(path, parent.device, deep)
	case how != shallow || t.folders[path] == nil || !t.folders[path].is(now):
		t.scan(path, parent.device, deep)
	}
}
