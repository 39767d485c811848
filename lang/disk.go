package lang

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/internal/stamp"
)

// maxReadings bounds what a DiskCache holds.
const maxReadings = 100_000

// DiskCache holds what was made of files that no watcher follows, each with its stamps.
// It is safe for concurrent use.
type DiskCache struct {
	mu       sync.Mutex // guards readings
	readings map[question]reading
}

type question struct{ path, about string }

type reading struct {
	answer any
	stamps map[string]stamp.Stamp
}

// Disk is the file system as one search sees it. It takes the stamp of each path once, and reads
// only what has changed since an earlier search. It is not safe for concurrent use.
type Disk struct {
	cache    *DiskCache
	stamps   map[string]stamp.Stamp
	listings map[string]listing
	resolved map[string]string
	assumed  map[string]bool
}

// listing holds the type of each entry of a folder.
type listing map[string]fs.FileMode

// Disk starts a search. The assumed files count as present, since a change may create or delete them.
func (c *DiskCache) Disk(assumed []string) *Disk {
	d := &Disk{
		cache: c, stamps: map[string]stamp.Stamp{}, listings: map[string]listing{},
		resolved: map[string]string{}, assumed: map[string]bool{},
	}
	for _, path := range assumed {
		for ; !d.assumed[path]; path = filepath.Dir(path) {
			d.assumed[path] = true
		}
	}
	return d
}

// Stamp is zero for a path that is absent.
func (d *Disk) Stamp(path string) stamp.Stamp {
	known, found := d.stamps[path]
	if !found {
		known = stamp.Of(path)
		d.stamps[path] = known
	}
	return known
}

// Remember answers a question about a file, and calls read only if the file has changed.
func Remember[T any](d *Disk, path, about string, read func() T) T {
	return RememberWith(d, path, about, func() (T, []string) { return read(), nil })
}

// RememberWith is Remember for an answer that also rests on other files, which read lists.
func RememberWith[T any](d *Disk, path, about string, read func() (T, []string)) T {
	key := question{path, about}
	d.cache.mu.Lock()
	known, isCurrent := d.cache.readings[key]
	d.cache.mu.Unlock()
	for file, earlier := range known.stamps {
		isCurrent = isCurrent && d.Stamp(file) == earlier
	}
	if isCurrent {
		return known.answer.(T)
	}
	// Judged before the reading, so that a write during it cannot hide behind the stamp.
	stamps := map[string]stamp.Stamp{path: d.Stamp(path)}
	isSettled := stamps[path].Settled()
	answer, others := read()
	for _, other := range others {
		stamps[other] = d.Stamp(other)
		isSettled = isSettled && stamps[other].Settled()
	}
	if isSettled {
		d.cache.keep(key, reading{answer, stamps})
	}
	return answer
}

func (c *DiskCache) keep(key question, r reading) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.readings == nil || len(c.readings) >= maxReadings {
		c.readings = map[question]reading{}
	}
	c.readings[key] = r
}

func (d *Disk) list(dir string) listing {
	if known, found := d.listings[dir]; found {
		return known
	}
	d.listings[dir] = Remember(d, dir, "entries", func() listing {
		entries, _ := os.ReadDir(dir) // a checker finds nothing there either
		types := make(listing, len(entries))
		for _, entry := range entries {
			types[entry.Name()] = entry.Type()
		}
		return types
	})
	return d.listings[dir]
}

// Entries lists, sorted, the paths in a folder, with the assumed ones.
func (d *Disk) Entries(dir string) (paths []string) {
	for name := range d.list(dir) {
		paths = append(paths, filepath.Join(dir, name))
	}
	for path := range d.assumed {
		if filepath.Dir(path) == dir {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Has reports whether there is anything at a clean path.
func (d *Disk) Has(path string) bool {
	_, isListed := d.entry(path)
	return isListed || d.assumed[path]
}

func (d *Disk) entry(path string) (mode fs.FileMode, isListed bool) {
	dir, name := filepath.Split(path)
	if len(dir) > 1 {
		dir = dir[:len(dir)-1]
	}
	mode, isListed = d.list(dir)[name]
	return mode, isListed
}

// Real is a path with its links resolved, as far as they lead anywhere.
func (d *Disk) Real(path string) string {
	if mode, _ := d.entry(path); mode&fs.ModeSymlink != 0 {
		return d.resolve(path)
	}
	return filepath.Join(d.resolve(filepath.Dir(path)), filepath.Base(path))
}

func (d *Disk) resolve(path string) string {
	target, found := d.resolved[path]
	if !found {
		target = d.resolveAnew(path)
		d.resolved[path] = target
	}
	return target
}

// resolveAnew looks at one name alone, since many paths share the folders above it.
func (d *Disk) resolveAnew(path string) string {
	dir := filepath.Dir(path)
	info, err := os.Lstat(path)
	if err != nil || dir == path {
		return path
	}
	if info.Mode()&fs.ModeSymlink == 0 {
		return filepath.Join(d.resolve(dir), filepath.Base(path))
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
