package project

import (
	"context"
	"hash/maphash"
	"runtime"
	"slices"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/safe"
	"codeintel/internal/text"
)

// wordIndex remembers which identifiers each file on disk holds.
type wordIndex struct {
	mu    sync.Mutex // guards the rest; not held while files are read
	seq   Seq
	files map[string]fileWords
}

type fileWords struct {
	hashes []uint32 // sorted; nil if the file could not be looked through
	err    error    // why it cannot be read as source
}

func hashWord(word string) uint32 { return uint32(maphash.String(hashSeed, word)) }

// Spelling narrows files to those that spell one of the names, now and then with one that does
// not. A name such as "my-module" is taken word by word. A file that cannot be read as source,
// and may spell one, is a gap; so are the gaps that came with the files, but for
// links that spell none.
func (v *View) Spelling(ctx context.Context, files model.Found[string], names ...string) (model.Found[string], error) {
	words, err := v.wordsOf(ctx, files.Items)
	if err != nil {
		return model.Found[string]{Gaps: files.Gaps}, err
	}
	wanted := make([][]uint32, len(names))
	for i, name := range names {
		wanted[i] = hashesOf(name)
	}
	maySpell := func(path string) bool {
		entry := v.readWords(path)
		return entry.hashes == nil || slices.ContainsFunc(wanted, entry.holds)
	}
	found := model.Found[string]{Gaps: v.narrowLinks(files.Gaps, maySpell)}
	for i, path := range files.Items {
		entry := words[i]
		spells := slices.ContainsFunc(wanted, entry.holds)
		switch {
		case entry.err == nil && spells:
			found.Items = append(found.Items, path)
		case entry.err == nil, model.Is(entry.err, model.NotFound):
		case spells || entry.hashes == nil:
			found.Gaps.Add(model.Gap{
				Kind:   model.GapUnreadable,
				Reason: "not searched: " + entry.err.Error(),
				Files:  []string{v.Root.Rel(path)},
			})
		}
	}
	return found, nil
}

func (f fileWords) holds(hashes []uint32) bool {
	for _, hash := range hashes {
		if _, found := slices.BinarySearch(f.hashes, hash); !found {
			return false
		}
	}
	return true
}

// wordsOf reads those of the files that the index lacks.
func (v *View) wordsOf(ctx context.Context, paths []string) ([]fileWords, error) {
	words, missing, seq := v.words.lookUp(v, paths)
	reading, ctx := safe.NewTasks(ctx, runtime.GOMAXPROCS(0))
	for _, i := range missing {
		reading.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			words[i] = v.readWords(paths[i])
			return nil
		})
	}
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	index := &v.words
	index.mu.Lock()
	defer index.mu.Unlock()
	for _, i := range missing {
		// If the index has moved on meanwhile, it may have passed a change to this very file.
		if _, laid := v.overlay[paths[i]]; !laid && index.seq == seq {
			index.files[paths[i]] = words[i]
		}
	}
	return words, nil
}

func (x *wordIndex) lookUp(v *View, paths []string) (words []fileWords, missing []int, seq Seq) {
	x.mu.Lock()
	defer x.mu.Unlock()
	changes, end, known := v.Since(x.seq)
	x.seq = end
	if !known || x.files == nil {
		x.files = map[string]fileWords{}
	}
	for _, change := range changes {
		delete(x.files, change.Path)
	}
	words = make([]fileWords, len(paths))
	for i, path := range paths {
		entry, indexed := x.files[path]
		if _, laid := v.overlay[path]; laid || !indexed {
			missing = append(missing, i)
		}
		words[i] = entry
	}
	return words, missing, end
}

func (v *View) readWords(path string) fileWords {
	scanned, err := v.Scan(path)
	if err != nil {
		return fileWords{err: err}
	}
	return fileWords{hashes: hashesOf(scanned.Text.String()), err: scanned.Lossy}
}

func hashesOf(content string) []uint32 {
	hashes := []uint32{}
	for word := range text.Words(content) {
		hashes = append(hashes, hashWord(word))
	}
	slices.Sort(hashes)
	return slices.Clone(slices.Compact(hashes))
}
