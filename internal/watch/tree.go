package watch

import (
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/text"
)

// MaxFiles is the largest tree that is followed, dependency folders not counted.
const MaxFiles = 1_000_000

// coarseClock is the worst timestamp resolution that we expect of a file system.
const coarseClock = 2 * time.Second

type file struct {
	stamp stamp.Stamp
	// A file seen just after a write may be written again under the same
	// timestamp, so while it is recent a scan compares its content too.
	recent bool
	sum    uint32
}

type folder struct {
	files   map[string]file
	folders map[string]bool
	others  map[string]Kind // nil until there is one
	stamp   stamp.Stamp
	device  uint64
	// pruned: it is an environment or a cache, of which only the markers are followed.
	pruned     bool
	unreadable bool
}

// tree mirrors the disk, and logs each difference that it finds.
type tree struct {
	root    root.Root
	skip    []string
	watch   func(dir string, newDevice bool)
	folders map[string]*folder
	tops    map[string]bool        // the root and linked folders outside it, whose parents are not watched
	links   map[string]string      // to their resolved targets
	outside map[string]stamp.Stamp // linked files that lie in no followed folder
	shared  map[string]bool        // files with other hard links, through which a write sends no event here
	verdicts

	fileCount int
	log       changeLog
	layout    Layout
	silent    bool // the first scan logs nothing
	scanning  bool // no events will follow
}

func newTree(r root.Root, skip []string, watch func(string, bool)) tree {
	return tree{
		root: r, skip: skip, watch: watch, verdicts: newVerdicts(),
		folders: map[string]*folder{}, tops: map[string]bool{r.String(): true},
		links: map[string]string{}, outside: map[string]stamp.Stamp{}, shared: map[string]bool{},
	}
}

// join is filepath.Join for a clean folder and a plain name.
func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

func (t *tree) problem() error {
	if t.fileCount > MaxFiles {
		return model.Problemf(model.TooLarge,
			"%s holds more than %d files; use one project's folder as the root", t.root, MaxFiles)
	}
	switch top := t.folders[t.root.String()]; {
	case top == nil:
		return model.Problemf(model.NotFound, "the root %s no longer exists; restore it or use another", t.root)
	case top.unreadable:
		return model.Problemf(model.Unreadable, "the root %s cannot be listed; check its permissions", t.root)
	}
	return nil
}

func (t *tree) record(path string, kind model.ChangeKind) { t.recordEntry(File, path, kind) }

func (t *tree) recordEntry(of Kind, path string, kind model.ChangeKind) {
	if !t.silent {
		t.log.add(of, path, kind)
	}
}

// setFile notes a regular file. A reported one has changed even if its metadata has not.
func (t *tree) setFile(parent *folder, path, name string, now stamp.Stamp, reported bool) {
	before, existed := parent.files[name]
	if !existed {
		t.remove(parent, path, name)
	}
	after := file{stamp: now, recent: t.scanning && time.Since(time.Unix(0, now.Changed)) < coarseClock}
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

// setOther notes an entry that is neither a regular file nor a followed folder.
func (t *tree) setOther(parent *folder, path, name string, kind Kind) {
	if parent.others[name] == kind {
		return
	}
	t.remove(parent, path, name)
	if parent.others == nil {
		parent.others = map[string]Kind{}
	}
	parent.others[name] = kind
	t.countOther(name, kind)
	if _, known := t.links[path]; kind == Link && !known {
		t.links[path] = "" // followLinks resolves it
	}
}

func (t *tree) countOther(name string, kind Kind) {
	switch {
	case name == ".git":
		t.layout.Rules++
		t.outdated = true
	case kind != Reserved:
		t.layout.Entries++
	}
}

// remove forgets an entry of any kind.
func (t *tree) remove(parent *folder, path, name string) {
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
	if kind, isOther := parent.others[name]; isOther {
		delete(parent.others, name)
		t.countOther(name, kind)
	}
}

func (t *tree) forget(dir string) {
	gone := t.folders[dir]
	if gone == nil {
		return
	}
	for _, name := range gone.names() {
		t.remove(gone, join(dir, name), name)
	}
	t.setState(gone, false, false)
	delete(t.folders, dir)
	t.recordEntry(Folder, dir, model.Deleted)
}

func (t *tree) setState(f *folder, pruned, unreadable bool) {
	if f.pruned != pruned {
		t.layout.Rules++
	}
	if f.unreadable != unreadable {
		t.layout.Entries++
	}
	f.pruned, f.unreadable = pruned, unreadable
}

func (t *tree) paths(dir string) (paths []string) {
	for path, folder := range t.folders {
		if root.Under(dir, path) {
			for name := range folder.files {
				paths = append(paths, join(path, name))
			}
		}
	}
	return paths
}

// covers reports whether changes to a file would be seen.
func (t *tree) covers(path string) bool {
	return t.root.Contains(filepath.Dir(path)) && t.follows(path, maxLinks)
}

// maxLinks is how many links the system follows in one path.
const maxLinks = 40

// follows is covers for a file that may lie in a linked folder outside the root.
func (t *tree) follows(path string, linksLeft int) bool {
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if known := t.folders[dir]; known != nil {
			return !known.pruned
		}
		if root.IsReserved(filepath.Base(dir)) || slices.Contains(t.skip, dir) || dir == "/" {
			return false
		}
		if target := t.links[dir]; target != "" {
			return linksLeft > 0 && t.follows(filepath.Join(target, path[len(dir):]), linksLeft-1)
		}
	}
}

// differs reports whether a covered file is not as the tree has it, and how it is now.
func (t *tree) differs(path string) (stamp.Stamp, bool) {
	if !t.covers(path) {
		return stamp.Stamp{}, false
	}
	var known stamp.Stamp
	if parent := t.folders[filepath.Dir(path)]; parent != nil {
		known = parent.files[filepath.Base(path)].stamp
	}
	now := fileStamp(path)
	return now, now != known
}
