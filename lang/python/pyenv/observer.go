package pyenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/stamp"
	"codeintel/internal/text"
)

const (
	maxManifestBytes = 16 << 20
	// tooLarge stands for the bytes of a larger file.
	tooLarge = "\x00too large"
	// maxGlobFolders bounds what ** stands for, since each folder then costs every answer a stat.
	maxGlobFolders = 2000
)

// observer does this package's reading and remembers what it saw, so that
// nothing can decide an answer without also being able to make it stale.
type observer struct {
	mu    sync.Mutex // guards facts and their fields
	facts map[factKey]*fact
}

type factKey struct{ path, question string }

type fact struct {
	ask     func() string
	answer  string
	stamp   stamp.Stamp
	settled bool // the stamp is old enough to stand for the answer
}

func (f *fact) refresh(path string) {
	f.stamp = stamp.Of(path)
	f.settled = f.stamp.Settled()
	f.answer = ""
	if f.stamp != (stamp.Stamp{}) {
		f.answer = f.ask()
	}
}

// observe answers a question about a path, with "" if the path is absent.
func (o *observer) observe(path, question string, ask func() string) string {
	o.mu.Lock()
	defer o.mu.Unlock()
	key := factKey{path, question}
	if o.facts[key] == nil {
		if o.facts == nil {
			o.facts = map[factKey]*fact{}
		}
		o.facts[key] = &fact{ask: ask}
		o.facts[key].refresh(path)
	}
	return o.facts[key].answer
}

func (o *observer) changed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for key, known := range o.facts {
		if known.settled && stamp.Of(key.path) == known.stamp {
			continue
		}
		now := *known
		now.refresh(key.path)
		if now.answer != known.answer {
			return true
		}
		*known = now
	}
	return false
}

func (o *observer) exists(path string) bool {
	return o.observe(path, "exists", func() string { return "yes" }) != ""
}

// readRaw returns a file's bytes, or "" if it cannot be read.
func (o *observer) readRaw(path string) string {
	content := o.observe(path, "bytes", func() string { return readRaw(path) })
	if content == tooLarge {
		return ""
	}
	return content
}

// oversized lists, sorted, the files that were too large to read.
func (o *observer) oversized() (paths []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for key, known := range o.facts {
		if known.answer == tooLarge {
			paths = append(paths, key.path)
		}
	}
	slices.Sort(paths)
	return paths
}

// read is readRaw without a byte order mark, and with plain line ends.
func (o *observer) read(path string) string {
	return strings.ReplaceAll(strings.TrimPrefix(o.readRaw(path), text.BOM), "\r\n", "\n")
}

func readRaw(path string) string {
	content, err := text.ReadBytes(path, maxManifestBytes)
	if model.Is(err, model.TooLarge) {
		return tooLarge
	}
	return string(content)
}

// list returns the sorted names in a folder that match a shell pattern. A pattern
// that ends in a slash matches only folders and links.
func (o *observer) list(dir, pattern string) []string {
	namePattern, onlyFolders := strings.CutSuffix(pattern, "/")
	listing := o.observe(dir, "list "+pattern, func() string {
		entries, _ := os.ReadDir(dir)
		var names []string
		for _, entry := range entries {
			matched, _ := filepath.Match(namePattern, entry.Name())
			if matched && entry.Name() != "__pycache__" && (!onlyFolders || !entry.Type().IsRegular()) {
				names = append(names, entry.Name())
			}
		}
		return strings.Join(names, "/")
	})
	return strings.FieldsFunc(listing, func(r rune) bool { return r == '/' })
}

// glob finds the folders below dir that match a pattern of several parts.
func (o *observer) glob(dir, pattern string) []string {
	found := []string{dir}
	for part := range strings.SplitSeq(filepath.Clean(pattern), "/") {
		var next []string
		for _, parent := range found {
			next = append(next, o.match(parent, part)...)
		}
		found = next
	}
	return found
}

// match finds the folders that one part of a pattern leads to from dir.
func (o *observer) match(dir, part string) []string {
	var found []string
	switch {
	case part == "**":
		found = []string{dir}
		for i := 0; i < len(found) && len(found) < maxGlobFolders; i++ {
			for _, name := range o.list(found[i], "[^.]*/") {
				if !root.IsReserved(name) {
					found = append(found, filepath.Join(found[i], name))
				}
			}
		}
	case strings.ContainsAny(part, "*?["):
		for _, name := range o.list(dir, part+"/") {
			found = append(found, filepath.Join(dir, name))
		}
	case o.exists(filepath.Join(dir, part)):
		found = []string{filepath.Join(dir, part)}
	}
	return found
}
