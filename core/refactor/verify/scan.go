package verify

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

const (
	maxScannedBytes = 32 << 20
	// maxParsedBytes bounds the memory of one search: a tree is some 30 times its text.
	maxParsedBytes = 16 << 20
	scanners       = 4
)

// Generated files repeat names that mean nothing there.
var generatedSuffixes = []string{".lock", "-lock.json", "-lock.yaml", ".map", ".min.js", ".svg", ".po", ".pot"}

// scan loads every file of the project that wanted accepts, and returns them by path.
func (r *run) scan(ctx context.Context, wanted func(path, content string) bool) ([]*names.File, error) {
	paths, err := r.project.Files(ctx)
	if err != nil {
		return nil, err
	}
	for _, file := range r.Plan { // the server may edit a file that git ignores
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	var mu sync.Mutex // guards r.files and found
	var found []*names.File
	var parsed atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(scanners)
	for _, path := range slices.Compact(paths) {
		if slices.ContainsFunc(generatedSuffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) }) {
			continue
		}
		group.Go(func() error {
			mu.Lock()
			file := r.files[path]
			mu.Unlock()
			if file == nil {
				var err error
				if file, err = r.read(path); file == nil {
					return err
				}
			}
			if !wanted(path, file.Text.String()) {
				return ctx.Err()
			}
			if syntax.HasTree(path) && !file.Lossy && parsed.Add(int64(len(file.Text.String()))) > maxParsedBytes {
				return model.Problemf(model.TooLarge, "over %d MiB of source holds the name, which is too much to check; review the diff", maxParsedBytes>>20)
			}
			err := r.parse(ctx, file)
			mu.Lock()
			defer mu.Unlock()
			r.files[path], found = file, append(found, file)
			return err
		})
	}
	err = group.Wait()
	slices.SortFunc(found, func(a, b *names.File) int { return strings.Compare(a.Path, b.Path) })
	return found, err
}

// read returns no file for one that is gone, binary, or data too large to search.
func (r *run) read(path string) (*names.File, error) {
	if planned, _ := r.Plan.Find(path); planned.Before != nil {
		return &names.File{Path: path, Text: planned.Before}, nil
	}
	isSource := syntax.HasTree(path)
	content, err := text.ReadBytes(path, maxScannedBytes)
	if err != nil {
		if isSource && !model.Is(err, model.NotFound) && !model.Is(err, model.NotRegularFile) {
			return nil, err
		}
		return nil, nil
	}
	if decoded, err := text.Decode(path, content); err == nil {
		return &names.File{Path: path, Text: decoded, Lossy: len(content) > text.MaxFileBytes}, nil
	}
	if !isSource && bytes.IndexByte(content, 0) >= 0 {
		return nil, nil
	}
	// Dropping NULs leaves the ASCII names of a UTF-16 file readable.
	readable := strings.ToValidUTF8(strings.ReplaceAll(string(content), "\x00", ""), "?")
	return &names.File{Path: path, Text: text.New(readable), Lossy: true}, nil
}

func (r *run) parse(ctx context.Context, file *names.File) (err error) {
	if file.Tree == nil && !file.Lossy && syntax.HasTree(file.Path) {
		file.Tree, err = r.project.Tree(ctx, file.Path, file.Text.String())
	}
	return err
}

// file loads and parses one source file.
func (r *run) file(ctx context.Context, path string) (*names.File, error) {
	if r.files[path] == nil {
		file, err := r.read(path)
		if err != nil {
			return nil, err
		}
		if file == nil {
			return nil, model.Problemf(model.Stale, "%s went away during the checks; ask again", r.root.Rel(path))
		}
		r.files[path] = file
	}
	return r.files[path], r.parse(ctx, r.files[path])
}

// embedding lists the kinds of file that hold a language's code where its server does not look.
var embedding = map[names.Language][]string{
	names.Python: {".ipynb", ".pyx", ".pxd", ".pyw"},
	names.Script: {".vue", ".svelte", ".astro"},
}

// holdsCode reports whether a file that no server reads has code of a language.
func holdsCode(file *names.File, language names.Language) bool {
	firstLine := file.Text.Line(1)
	interpreter := map[names.Language]string{names.Python: "python", names.Script: "node"}[language]
	return names.LanguageOf(file.Path) == language || slices.Contains(embedding[language], filepath.Ext(file.Path)) ||
		strings.HasPrefix(firstLine, "#!") && strings.Contains(firstLine, interpreter)
}
