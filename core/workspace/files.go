package workspace

import (
	"context"
	"hash/maphash"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
	"codeintel/internal/vcs/ignore"
	"codeintel/internal/watch"
)

// Sources lists the project's own files under dir that some server claims, as of
// the last Sync. It leaves out what git ignores and, if dir is in a checkout, other
// checkouts inside that one.
func (w *Workspace) Sources(dir string) []string { return w.swept(dir) }

// SourcesWhere is Sources for the files that pass a test, such as being one server's.
func (w *Workspace) SourcesWhere(dir string, wanted func(path string) bool) []string {
	checkout := w.Root.Checkout(dir)
	inScope := w.InCheckout(checkout)
	if !root.IsCheckout(checkout) {
		inScope = func(string) bool { return true }
	}
	rules := w.ignoreRules()
	namedIgnored := rules.Ignored(dir, true)
	return w.Watcher.Files(dir, func(path string) bool {
		return wanted(path) && w.Root.Owns(path) && inScope(path) && (namedIgnored || !rules.Ignored(path, false))
	})
}

// InCheckout returns a test for files whose nearest checkout is this one.
func (w *Workspace) InCheckout(checkout string) func(path string) bool {
	known := map[string]bool{}
	return func(path string) bool {
		dir := filepath.Dir(path)
		inside, seen := known[dir]
		if !seen {
			inside = w.Root.Checkout(dir) == checkout
			known[dir] = inside
		}
		return inside
	}
}

// SourcesChanged reports whether a source file or manifest has changed after seq, as of the last Sync.
func (w *Workspace) SourcesChanged(seq watch.Seq) bool {
	changes, _, known := w.Watcher.Since(seq)
	swept, rules := w.Sweeps(), sync.OnceValue(w.ignoreRules)
	return !known || slices.ContainsFunc(changes, func(c model.Change) bool {
		return (swept(c.Path) || Configures(c.Path)) && !rules().Ignored(c.Path, false)
	})
}

// Configures reports whether a file is a manifest or the settings of some language.
func Configures(path string) bool {
	return slices.ContainsFunc(catalog.Languages(), func(l catalog.Language) bool { return l.Configures(path) })
}

// IsSource returns a test for the project's own files that Sweeps accepts and git does not ignore.
func (w *Workspace) IsSource() func(path string) bool {
	swept, rules := w.Sweeps(), sync.OnceValue(w.ignoreRules)
	return func(path string) bool { return swept(path) && w.Root.Owns(path) && !rules().Ignored(path, false) }
}

// ignoreRules returns git's rules as they are now.
func (w *Workspace) ignoreRules() *ignore.Matcher { return ignore.New(w.Root, w.caller.Env) }

// wordIndex remembers which identifiers each file holds, as sorted hashes.
type wordIndex struct {
	mu    sync.Mutex
	seq   watch.Seq
	files map[string]fileWords
}

type fileWords struct {
	hashes []uint32
	err    error
}

var wordSeed = maphash.MakeSeed()

func hashWord(word string) uint32 { return uint32(maphash.String(wordSeed, word)) }

// Mentioning narrows files to those that hold one of the words, now and then with
// one that does not. A file that cannot be read as source, and may hold one, is a gap.
func (w *Workspace) Mentioning(ctx context.Context, files []string, words ...string) ([]string, model.Gaps, error) {
	index := &w.site.words
	index.mu.Lock()
	defer index.mu.Unlock()
	if err := index.update(ctx, w.Watcher, files); err != nil {
		return nil, nil, err
	}
	var found []string
	var gaps model.Gaps
	for _, path := range files {
		entry := index.files[path]
		holds := slices.ContainsFunc(words, func(word string) bool { return entry.holds(word) })
		switch {
		case entry.err == nil && holds:
			found = append(found, path)
		case entry.err != nil && !model.Is(entry.err, model.NotFound) && (holds || entry.hashes == nil):
			gaps = append(gaps, model.Gap{Kind: model.GapUnreadable, Reason: "not searched: " + entry.err.Error()})
		}
	}
	return found, gaps, nil
}

// holds takes a name such as "my-module" word by word.
func (f fileWords) holds(name string) bool {
	for word := range text.Words(name) {
		if _, found := slices.BinarySearch(f.hashes, hashWord(word)); !found {
			return false
		}
	}
	return true
}

func (x *wordIndex) update(ctx context.Context, watcher *watch.Watcher, files []string) error {
	changes, end, known := watcher.Since(x.seq)
	if x.seq = end; !known || x.files == nil {
		x.files = map[string]fileWords{}
	}
	for _, change := range changes {
		delete(x.files, change.Path)
	}
	missing := slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		_, indexed := x.files[path]
		return indexed
	})
	read := make([]fileWords, len(missing))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, path := range missing {
		reading.Go(func() error {
			if ctx.Err() == nil {
				read[i] = readWords(path)
			}
			return ctx.Err()
		})
	}
	if err := reading.Wait(); err != nil {
		return err
	}
	for i, path := range missing {
		x.files[path] = read[i]
	}
	return nil
}

// maxScanBytes is how large a file may be and still be looked through for a word.
const maxScanBytes = 16 * text.MaxFileBytes

func readWords(path string) fileWords {
	content, err := text.ReadBytes(path, maxScanBytes)
	if err != nil {
		return fileWords{err: err}
	}
	source, err := text.Decode(path, content)
	if len(content) > text.MaxFileBytes {
		_, err = text.Read(path)
	}
	if source == nil {
		// The ASCII words of UTF-16 and of legacy encodings still show.
		source = text.New(string(slices.DeleteFunc(content, func(b byte) bool { return b == 0 })))
	}
	hashes := []uint32{}
	for word := range text.Words(source.String()) {
		hashes = append(hashes, hashWord(word))
	}
	slices.Sort(hashes)
	return fileWords{hashes: slices.Clone(slices.Compact(hashes)), err: err}
}
