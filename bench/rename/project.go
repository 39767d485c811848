package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/project"
	"codeintel/internal/text"
	"codeintel/internal/vcs/ignore"
	"codeintel/lang"
)

const testLimit = 10 * time.Minute

// candidate is a symbol and the name that it would get.
type candidate struct {
	model.Symbol
	newName string
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	testFile   = regexp.MustCompile(`\.(spec|test)\.|/(tests?|__tests__|__fixtures__|benchmarks)/`)
)

// prepare makes sure that the project passes as it stands, and returns its symbols, shuffled.
func (b *bench) prepare(ctx context.Context, random *rand.Rand) (wide, narrow []candidate, err error) {
	w, err := b.verified.Workspace(ctx)
	if err == nil {
		_, err = w.View.Sync(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	all := slices.DeleteFunc(w.Servers.Sources(w.Root.String()).Items, func(path string) bool {
		return lang.NamingOf(path) == nil
	})
	if *resave {
		if err := saveAsOtherEditors(all); err != nil {
			return nil, nil, err
		}
	}
	b.original = b.digest()
	if !b.test(ctx, b.original) {
		return nil, nil, errors.New("the command fails before any rename")
	}
	for _, path := range all {
		if rel := w.Root.Rel(path); !strings.HasPrefix(rel, *source+"/") || testFile.MatchString(rel) {
			continue
		}
		outline, err := w.Analysis.OutlineOf(ctx, path)
		if err != nil {
			return nil, nil, err
		}
		var found []model.Symbol
		for symbol := range outline.All() {
			speltThere := symbol.EndColumn-symbol.Column == len(symbol.Name)
			if speltThere && identifier.MatchString(symbol.Name) && symbol.Name != "constructor" {
				found = append(found, symbol)
			}
		}
		for _, symbol := range found {
			c := candidate{symbol, freshName(symbol.Name)}
			if other := found[random.IntN(len(found))].Name; random.IntN(6) == 0 && other != symbol.Name {
				c.newName = other
			}
			found, err := w.View.Spelling(ctx, model.Found[string]{Items: all}, symbol.Name)
			spelling := found.Items
			if err != nil {
				return nil, nil, err
			}
			if symbol.Kind == "method" || symbol.Within == "" && len(spelling) > 1 {
				wide = append(wide, c)
			} else {
				narrow = append(narrow, c)
			}
		}
	}
	for _, pool := range [][]candidate{wide, narrow} {
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	}
	return wide, narrow, nil
}

func freshName(old string) string {
	if strings.Contains(old, "_") || strings.ToLower(old) == old {
		return strings.TrimRight(old, "_") + "_renamed"
	}
	return old + "Renamed"
}

// saveAsOtherEditors gives the files, in turn, CRLF, a byte order mark, both, mixed line
// endings with no last one, and a first line with characters that servers count differently.
func saveAsOtherEditors(paths []string) error {
	for i, path := range paths {
		original, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		content, comment := string(original), "/* é 😀 \u2028 \u0085 */\n"
		if project.LanguageOf(path).Name == "python" {
			comment = "# é 😀 \u2028 \u0085 \f\n"
		}
		windows := strings.ReplaceAll(content, "\n", "\r\n")
		mixed := strings.TrimRight(strings.Replace(content, "\n", "\r\n", strings.Count(content, "\n")/2), "\n")
		forms := []string{windows, text.BOM + content, text.BOM + windows, mixed, comment + content}
		if err := os.WriteFile(path, []byte(forms[i%len(forms)]), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// digest covers the name, mode and bytes of all that git does not ignore.
func (b *bench) digest() string {
	r, sum := b.verified.Root, sha256.New()
	rules := ignore.New(r, os.Environ())
	_ = filepath.WalkDir(r.String(), func(path string, entry os.DirEntry, _ error) error {
		if !r.Owns(path) || path != r.String() && rules.Ignored(path, entry.IsDir()) {
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		content, _ := os.ReadFile(path) // a folder has none
		if err == nil {
			_, _ = fmt.Fprintf(sum, "%q %v %d %s", r.Rel(path), info.Mode(), len(content), content)
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// test runs the command once for each state of the tree.
func (b *bench) test(ctx context.Context, digest string) bool {
	if passed, known := b.results[digest]; known || *command == "" {
		return passed || *command == ""
	}
	kept := filepath.Join(*keep, text.Digest([]byte(digest+*command)))
	if result, err := os.ReadFile(kept); *keep != "" && err == nil {
		return strings.HasPrefix(string(result), "true")
	}
	ctx, cancel := context.WithTimeout(ctx, testLimit)
	defer cancel()
	spec := proc.Spec{Argv: []string{"/bin/sh", "-c", *command}, Dir: b.verified.Root.String(), Env: os.Environ()}
	output, err := proc.Output(ctx, spec, 64<<20)
	b.results[digest] = err == nil
	if *keep != "" {
		_ = os.WriteFile(kept, fmt.Appendf(nil, "%t\n%s", err == nil, output), 0o600) // only a saving of time
	}
	return err == nil
}
