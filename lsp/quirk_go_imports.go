package lsp

import (
	"context"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/model"
	"codeintel/internal/root"
)

// goImport is an import as the files of one module write it, with its quotes.
type goImport struct{ module, quoted string }

// addBrokenImports repeats for a Go file what is wrong with its imports. Go's type checker
// says so only in the first file of a package that has the import, and checks no use of it.
func (s *Session) addBrokenImports(ctx context.Context, doc Document, verdict *Verdict) error {
	module, _ := root.Nearest(filepath.Dir(doc.Path), "/", "go.mod")
	siblings := sync.OnceValue(func() []string { return goFilesBefore(doc.Path) })
	for quoted, place := range goImportsOf(doc) {
		key := goImport{module, quoted}
		if s.docs.soundImports[key] || brokenImportAt(verdict.Diagnostics, place) != nil {
			continue
		}
		broken, err := s.brokenInFirstImporter(ctx, siblings(), quoted)
		if err != nil {
			return err
		}
		if broken == nil {
			s.docs.soundImports[key] = true
			continue
		}
		broken.Location = place
		verdict.Diagnostics = append(verdict.Diagnostics, *broken)
	}
	return nil
}

// goImportsOf has the place of each import's path, by that path in its quotes.
func goImportsOf(doc Document) map[string]model.Location {
	files, places := token.NewFileSet(), map[string]model.Location{}
	file, _ := parser.ParseFile(files, "", doc.Text.String(), parser.ImportsOnly) // it keeps what came before an error
	for _, spec := range file.Imports {
		start := offset(files.Position(spec.Path.Pos()).Offset)
		places[spec.Path.Value] = doc.Text.Location(doc.Path, start, start+offset(len(spec.Path.Value)))
	}
	return places
}

func brokenImportAt(found []model.Diagnostic, place model.Location) *model.Diagnostic {
	for _, d := range found {
		if d.Code == "BrokenImport" && d.Line == place.Line {
			return &d
		}
	}
	return nil
}

// brokenInFirstImporter asks about the first of some files that has an import, and is in the build.
func (s *Session) brokenInFirstImporter(ctx context.Context, files []string, quoted string) (*model.Diagnostic, error) {
	for _, sibling := range files {
		content, err := s.Text(sibling)
		if err != nil || !strings.Contains(content.String(), quoted) {
			continue
		}
		doc := Document{Path: sibling, Text: content}
		place, isImported := goImportsOf(doc)[quoted]
		// The server would load another build for a file of another platform.
		if isBuilt, _ := build.Default.MatchFile(filepath.Split(sibling)); !isImported || !isBuilt {
			continue
		}
		verdict, err := s.vet(s.pullNow(ctx, doc))
		if ctx.Err() != nil || s.hasFailed() {
			return nil, err
		}
		if err == nil {
			return brokenImportAt(verdict.Diagnostics, place), nil
		}
	}
	return nil, nil
}

// goFilesBefore lists those of a folder in the order of the type checker, which takes tests last.
func goFilesBefore(path string) []string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a trial text's folder need not exist
	var plain, tests []string
	for _, entry := range entries {
		switch file := filepath.Join(filepath.Dir(path), entry.Name()); {
		case strings.HasSuffix(file, "_test.go"):
			tests = append(tests, file)
		case strings.HasSuffix(file, ".go"):
			plain = append(plain, file)
		}
	}
	all := slices.Concat(plain, tests)
	return all[:max(slices.Index(all, path), 0)]
}
