package watch

import (
	"maps"
	"path/filepath"
	"slices"

	"codeintel/internal/root"
	"codeintel/internal/stamp"
)

// Kind is what an entry of a folder is.
type Kind uint8

// The kinds. Only a Folder is entered.
const (
	Absent Kind = iota
	File
	Folder
	Link
	Special     // a pipe, a socket or a device
	Unlisted    // a folder that cannot be listed
	Environment // a folder that shows itself to be an environment or a cache
	Reserved    // named as a tool names its own, such as .git or node_modules
	Private     // one of Options.Skip
)

// Entry is one thing in a folder, as of the last Sync.
type Entry struct {
	Path string
	Kind Kind
	// Stamp is a File's, and Target is where a Link leads, if anywhere.
	Stamp  stamp.Stamp
	Target string
}

// Layout counts changes that concern no regular file.
type Layout struct {
	// Rules is raised when a checkout or an environment comes or goes.
	Rules int64
	// Entries is raised when a Link, Special, Unlisted or Private entry does.
	Entries int64
}

// Layout returns the counts as of the last Sync.
func (w *Watcher) Layout() Layout {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.layout
}

// List returns the entries of a folder, in no order.
func (w *Watcher) List(dir string) []Entry {
	w.mu.Lock()
	defer w.mu.Unlock()
	known := w.tree.folders[dir]
	if known == nil {
		return nil
	}
	names := known.names()
	entries := make([]Entry, len(names))
	for i, name := range names {
		entries[i] = w.tree.entry(known, join(dir, name), name)
	}
	return entries
}

// Names returns the names in a folder, in no order, if it is followed.
func (w *Watcher) Names(dir string) (names []string, followed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	known := w.tree.folders[dir]
	if known == nil || known.pruned {
		return nil, false
	}
	return known.names(), true
}

// Lookup returns the entry at a path.
func (w *Watcher) Lookup(path string) Entry {
	w.mu.Lock()
	defer w.mu.Unlock()
	parent := w.tree.folders[filepath.Dir(path)]
	switch {
	case parent != nil:
		return w.tree.entry(parent, path, filepath.Base(path))
	case w.tree.folders[path] != nil:
		return Entry{Path: path, Kind: w.tree.folders[path].kind()}
	}
	return Entry{Path: path}
}

func (t *tree) entry(parent *folder, path, name string) Entry {
	if known, isFile := parent.files[name]; isFile {
		return Entry{Path: path, Kind: File, Stamp: known.stamp}
	}
	if inner := t.folders[path]; inner != nil {
		return Entry{Path: path, Kind: inner.kind()}
	}
	return Entry{Path: path, Kind: parent.others[name], Target: t.links[path]}
}

func (f *folder) kind() Kind {
	switch {
	case f.unreadable:
		return Unlisted
	case f.pruned:
		return Environment
	}
	return Folder
}

func (f *folder) size() int { return len(f.files) + len(f.folders) + len(f.others) }

func (f *folder) holds(name string) bool {
	_, isFile := f.files[name]
	return isFile || f.folders[name] || f.others[name] != Absent
}

func (f *folder) names() []string {
	names := make([]string, 0, f.size())
	names = slices.AppendSeq(names, maps.Keys(f.files))
	names = slices.AppendSeq(names, maps.Keys(f.folders))
	return slices.AppendSeq(names, maps.Keys(f.others))
}

// Files lists, sorted, the regular files under dir that keep accepts, as of the last Sync.
func (w *Watcher) Files(dir string, keep func(path string) bool) []string {
	w.mu.Lock()
	paths := w.tree.paths(dir)
	w.mu.Unlock()
	paths = slices.DeleteFunc(paths, func(path string) bool { return !keep(path) })
	slices.Sort(paths)
	return paths
}

// Aliases lists the other paths, through links in the project, of a file.
func (w *Watcher) Aliases(path string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	var aliases []string
	for link, target := range w.tree.links {
		if target != "" && root.Under(target, path) && !root.Under(target, link) { // not a loop
			aliases = append(aliases, link+path[len(target):])
		}
	}
	return aliases
}

// Covers reports whether changes to a file would be seen.
func (w *Watcher) Covers(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.covers(path)
}
