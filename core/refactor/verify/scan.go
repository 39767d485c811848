package verify

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/safe"
	"codeintel/internal/syntax"
)

const (
	// maxParsedBytes bounds the memory of one search: a tree is some 30 times its text.
	maxParsedBytes = 16 << 20
	scanners       = 4
)

// scan loads every file of the project that wanted accepts, and returns them by path.
func (r *run) scan(ctx context.Context, wanted func(path, content string) bool) ([]*names.File, error) {
	listed := r.analyzer.View.Files(r.checkout, func(path string) bool { return r.analyzer.View.Checkout(path) == r.checkout })
	if len(listed.Gaps) > 0 {
		return nil, model.Problemf(model.Unreadable, "%s", listed.Gaps[0].Reason)
	}
	paths := listed.Items
	for _, file := range r.Plan { // the server may edit a file that git ignores
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	var mu sync.Mutex // guards r.files and found
	var found []*names.File
	var parsed atomic.Int64
	group, ctx := safe.NewTasks(ctx, scanners)
	for _, path := range slices.Compact(paths) {
		if project.ClassOf(path) == project.Generated {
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
	err := group.Wait()
	slices.SortFunc(found, func(a, b *names.File) int { return strings.Compare(a.Path, b.Path) })
	return found, err
}

// read returns no file for one that is gone, binary, or data too large to search.
func (r *run) read(path string) (*names.File, error) {
	if planned, _ := r.Plan.Find(path); planned.Before != nil {
		return &names.File{Path: path, Text: planned.Before}, nil
	}
	isSource := syntax.HasTree(path)
	scanned, err := r.analyzer.View.Scan(path)
	if err != nil {
		if isSource && !model.Is(err, model.NotFound) && !model.Is(err, model.NotRegularFile) {
			return nil, err
		}
		return nil, nil
	}
	if !isSource && scanned.Binary {
		return nil, nil
	}
	return &names.File{Path: path, Text: scanned.Text, Lossy: scanned.Lossy != nil}, nil
}

func (r *run) parse(ctx context.Context, file *names.File) (err error) {
	if file.Tree == nil && !file.Lossy && syntax.HasTree(file.Path) {
		file.Tree, err = r.analyzer.Parsers.Tree(ctx, file.Path, file.Text.String())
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
