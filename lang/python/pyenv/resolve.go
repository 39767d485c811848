package pyenv

import (
	"os"
	"path/filepath"
	"strings"
)

// resolver finds the file of a module. No other code of this package maps names to files.
type resolver struct {
	roots  []string
	exists func(path string) bool
	// stubs: take a stub before the source, as the checker does.
	stubs bool
}

// find is the file of a module that the file at from imports, or "".
func (r resolver) find(from, dotted string) string {
	roots := r.roots
	dots := leadingDots(dotted)
	if dots > 0 {
		roots = []string{filepath.Join(from, strings.Repeat("../", dots))}
	}
	stem := strings.ReplaceAll(dotted[dots:], ".", "/")
	type form struct{ stem, extension string }
	forms := []form{{stem, ".py"}}
	if r.stubs {
		top, rest, _ := strings.Cut(stem, "/")
		forms = []form{{filepath.Join(top+"-stubs", rest), ".pyi"}, {stem, ".pyi"}, {stem, ".py"}}
	}
	for _, form := range forms {
		for _, root := range roots {
			for _, ending := range []string{"/__init__", ""} {
				if path := filepath.Join(root, form.stem) + ending + form.extension; r.exists(path) {
					return path
				}
			}
		}
	}
	return ""
}

// has reports whether an absolute import of a module would succeed.
func (r resolver) has(dotted string) bool { return r.find("", dotted) != "" }

// hasStubPackage reports whether a distribution of stubs, such as django-stubs, covers a module.
func (r resolver) hasStubPackage(dotted string) bool {
	for _, root := range r.roots {
		if r.exists(filepath.Join(root, strings.ReplaceAll(dotted, ".", "/")+"-stubs")) {
			return true
		}
	}
	return false
}

// locate splits a dotted name into the file of its longest part that is a module, and the
// rest of the name. The path is "" if no part is one.
func (r resolver) locate(from, dotted string) (path, rest string) {
	dots := leadingDots(dotted)
	parts := strings.Split(dotted[dots:], ".")
	for n := len(parts) - 1; n > 0 || n == 0 && dots > 0; n-- {
		if path := r.find(from, dotted[:dots]+strings.Join(parts[:n], ".")); path != "" {
			return path, strings.Join(parts[n:], ".")
		}
	}
	return "", ""
}

func leadingDots(dotted string) int { return len(dotted) - len(strings.TrimLeft(dotted, ".")) }

func present(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
