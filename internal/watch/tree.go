package watch

import (
	"errors"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// MaxFiles is the largest tree that is followed, dependency folders not counted.
const MaxFiles = 1_000_000

// coarseClock is the worst timestamp resolution that we expect of a file system.
const coarseClock = 2 * time.Second

// stamp is a file's metadata. The zero value stands for no regular file.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

type file struct {
	stamp
	// A file seen just after a write may be written again under the same
	// timestamp, so while it is recent a scan compares its content too.
	recent bool
	sum    uint32
}

type folder struct {
	files      map[string]file
	folders    map[string]bool
	device     uint64
	inode      uint64
	pruned     bool
	unreadable bool
}

// tree mirrors the disk, and logs each difference that it finds.
type tree struct {
	root      root.Root
	skip      []string
	watch     func(dir string, newDevice bool)
	folders   map[string]*folder
	links     map[string]string // to their resolved targets
	outside   map[string]stamp  // linked files that lie in no followed folder
	shared    map[string]bool   // files with other hard links, through which a write sends no event here
	fileCount int
	log       changeLog
	silent    bool // the first scan logs nothing
	scanning  bool // no events will follow
}

func newTree(r root.Root, skip []string, watch func(string, bool)) tree {
	return tree{
		root: r, skip: skip, watch: watch,
		folders: map[string]*folder{}, links: map[string]string{}, outside: map[string]stamp{}, shared: map[string]bool{},
	}
}

func (t *tree) problem() error {
	if t.fileCount > MaxFiles {
		return model.Problemf(model.TooLarge, "%s holds more than %d files; use one project's folder as the root", t.root, MaxFiles)
	}
	if t.folders[t.root.String()] == nil {
		return model.Problemf(model.NotFound, "the root %s no longer exists; restore it or use another", t.root)
	}
	return nil
}

func (t *tree) record(path string, kind model.ChangeKind) {
	if !t.silent {
		t.log.add(path, kind)
	}
}

func (t *tree) scanAll(first, scanning bool) {
	t.silent, t.scanning = first, scanning
	t.scan(t.root.String(), 0)
	t.followLinks(true)
	t.silent = false
}

// displaced lists the known folders at and below each reported path that is no longer the same folder.
func (t *tree) displaced(reported []string, all bool) []string {
	if all {
		return slices.Collect(maps.Keys(t.folders))
	}
	var dirs []string
	for _, path := range reported {
		if known := t.folders[path]; known != nil {
			if info, err := os.Lstat(path); err != nil || stampOf(info).inode != known.inode {
				dirs = append(dirs, path)
			}
		}
	}
	for i := 0; i < len(dirs); i++ {
		for name := range t.folders[dirs[i]].below() {
			dirs = append(dirs, filepath.Join(dirs[i], name))
		}
	}
	return dirs
}

func (f *folder) below() map[string]bool {
	if f == nil {
		return nil
	}
	return f.folders
}

// examine looks at paths that were reported as changed.
func (t *tree) examine(paths []string) {
	for _, path := range paths {
		dir, name := filepath.Dir(path), filepath.Base(path)
		switch parent := t.folders[dir]; {
		case parent == nil:
			if t.folders[path] != nil {
				t.scan(path, 0)
			}
		case root.IsMarker(name):
			t.scan(dir, parent.device)
		case !parent.pruned:
			t.visit(parent, dir, name, true)
		}
	}
	for _, path := range slices.Collect(maps.Keys(t.shared)) {
		t.visit(t.folders[filepath.Dir(path)], filepath.Dir(path), filepath.Base(path), false)
	}
	t.followLinks(false)
}

// scan compares a folder, and all below it, with the disk.
func (t *tree) scan(dir string, parentDevice uint64) {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		t.forget(dir)
		return
	}
	current := t.folders[dir]
	if current == nil {
		current = &folder{files: map[string]file{}, folders: map[string]bool{}}
		t.folders[dir] = current
	}
	current.inode = stampOf(info).inode
	current.device = uint64(info.Sys().(*syscall.Stat_t).Dev) //nolint:unconvert // narrower on macOS
	t.watch(dir, current.device != parentDevice)              // before listing, so that nothing falls between
	names, err := listNames(dir)
	current.unreadable = err != nil && !errors.Is(err, fs.ErrNotExist)
	markers := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !root.IsMarker(name) })
	if current.pruned = len(markers) > 0 && dir != t.root.String(); current.pruned {
		names = slices.DeleteFunc(markers, func(name string) bool { return name == "conda-meta" })
	}

	present := make(map[string]bool, len(names))
	for _, name := range names {
		if present[name] = true; t.fileCount <= MaxFiles {
			t.visit(current, dir, name, false)
		}
	}
	for name := range current.files {
		if !present[name] {
			t.remove(current, dir, name)
		}
	}
	for name := range current.folders {
		if !present[name] {
			t.remove(current, dir, name)
		}
	}
}

func listNames(dir string) ([]string, error) {
	handle, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	return handle.Readdirnames(-1)
}

// visit compares one entry with the disk. A reported file has changed even if its metadata has not.
func (t *tree) visit(parent *folder, dir, name string, reported bool) {
	if root.IsReserved(name) && name != ".git" {
		return
	}
	path := filepath.Join(dir, name)
	info, err := os.Lstat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		if parent.folders[name] {
			t.remove(parent, dir, name)
		}
		if delete(t.shared, path); info.Sys().(*syscall.Stat_t).Nlink > 1 {
			t.shared[path] = true
		}
		t.update(parent, path, stampOf(info), reported)
	case err == nil && info.IsDir() && name != ".git" && !slices.Contains(t.skip, path):
		if _, wasFile := parent.files[name]; wasFile {
			t.remove(parent, dir, name)
		}
		parent.folders[name] = true
		t.scan(path, parent.device)
	default:
		t.remove(parent, dir, name)
		if _, known := t.links[path]; err == nil && info.Mode()&fs.ModeSymlink != 0 && !known {
			t.links[path] = "" // followLinks resolves it
		}
	}
}

func (t *tree) update(parent *folder, path string, now stamp, reported bool) {
	name := filepath.Base(path)
	before, existed := parent.files[name]
	after := file{stamp: now, recent: t.scanning && time.Since(time.Unix(0, now.changed)) < coarseClock}
	if after.recent || before.recent {
		content, _ := text.ReadBytes(path, text.MaxFileBytes) // an unreadable file compares by metadata
		after.sum = crc32.ChecksumIEEE(content)
	}
	parent.files[name] = after
	switch {
	case !existed:
		t.fileCount++
		t.record(path, model.Created)
	case reported || before.stamp != now || before.recent && before.sum != after.sum:
		t.record(path, model.Changed)
	}
}

func (t *tree) remove(parent *folder, dir, name string) {
	path := filepath.Join(dir, name)
	if _, isFile := parent.files[name]; isFile {
		delete(parent.files, name)
		delete(t.shared, path)
		t.fileCount--
		t.record(path, model.Deleted)
	}
	if parent.folders[name] {
		delete(parent.folders, name)
		t.forget(path)
	}
}

func (t *tree) forget(dir string) {
	gone := t.folders[dir]
	if gone == nil {
		return
	}
	for name := range gone.files {
		t.remove(gone, dir, name)
	}
	for name := range gone.folders {
		t.remove(gone, dir, name)
	}
	delete(t.folders, dir)
}

func (t *tree) paths(dir string) (paths []string) {
	for path, folder := range t.folders {
		if root.Under(dir, path) {
			for name := range folder.files {
				paths = append(paths, filepath.Join(path, name))
			}
		}
	}
	return paths
}

func (t *tree) covers(path string) bool {
	for dir := filepath.Dir(path); t.root.Contains(dir); dir = filepath.Dir(dir) {
		if known := t.folders[dir]; known != nil {
			return !known.pruned
		}
		if root.IsReserved(filepath.Base(dir)) || slices.Contains(t.skip, dir) || dir == "/" {
			break
		}
	}
	return false
}

// differs reports whether a covered file is not as the tree has it, and how it is now.
func (t *tree) differs(path string) (stamp, bool) {
	if !t.covers(path) {
		return stamp{}, false
	}
	var known stamp
	if parent := t.folders[filepath.Dir(path)]; parent != nil {
		known = parent.files[filepath.Base(path)].stamp
	}
	now := stampAt(path)
	return now, now != known
}

func stampAt(path string) stamp {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		return stampOf(info)
	}
	return stamp{}
}

func stampOf(info fs.FileInfo) stamp {
	system := info.Sys().(*syscall.Stat_t)
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), changed: changeTime(system), inode: system.Ino}
}
