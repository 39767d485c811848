package pyenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"codeintel/internal/text"
)

const (
	maxManifestBytes = 16 << 20
	// A file written twice within its clock's tick keeps one time stamp.
	clockTick = 2 * time.Second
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
	info    fs.FileInfo // nil if the path was absent
	settled bool        // info is old enough to stand for the answer
}

func (f *fact) refresh(path string) {
	f.info, _ = os.Stat(path)
	f.settled = f.info == nil || time.Since(f.info.ModTime()).Abs() > clockTick
	f.answer = ""
	if f.info != nil {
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
		if info, _ := os.Stat(key.path); known.settled && sameStamp(info, known.info) {
			continue
		}
		now := *known
		if now.refresh(key.path); now.answer != known.answer {
			return true
		}
		*known = now
	}
	return false
}

func sameStamp(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (o *observer) exists(path string) bool {
	return o.observe(path, "exists", func() string { return "yes" }) != ""
}

// read returns a file's text with plain line ends, or "" if it cannot be read.
func (o *observer) read(path string) string {
	return o.observe(path, "text", func() string { return readText(path) })
}

func readText(path string) string {
	content, _ := text.ReadBytes(path, maxManifestBytes)
	return strings.ReplaceAll(strings.TrimPrefix(string(content), text.BOM), "\r\n", "\n")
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
			if !strings.ContainsAny(part, "*?[") {
				if path := filepath.Join(parent, part); o.exists(path) {
					next = append(next, path)
				}
				continue
			}
			for _, name := range o.list(parent, part+"/") {
				next = append(next, filepath.Join(parent, name))
			}
		}
		found = next
	}
	return found
}
