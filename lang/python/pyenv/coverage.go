package pyenv

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"codeintel/internal/root"
)

// Unchecked says why the project's settings leave a file without a verdict, or
// returns "". Pyright would answer for such a file as if it were clean.
func (e *Environment) Unchecked(path string) string {
	s := e.settings
	if entry, found := matching(s.ignore, path); found {
		return fmt.Sprintf("%s lists %q under `ignore`; remove that entry to have it checked", e.show(s.file), entry)
	}
	if entry, found := matching(s.exclude, path); found {
		return fmt.Sprintf("%s lists %q under `exclude`; remove that entry to have it checked", e.show(s.file), entry)
	}
	return ""
}

// Unsearched says why Pyright leaves a file out of project-wide work (references,
// renames, its own command with no arguments), or returns "". Such a file is
// still checked when it is named, unless Unchecked says otherwise.
func (e *Environment) Unsearched(path string) string { return e.settings.searcher(e.show)(path) }

func (s settings) searcher(show func(string) string) func(path string) string {
	var defaults []fileSpec
	for _, written := range defaultExcludes {
		defaults = append(defaults, newFileSpec(s.dir, written))
	}
	return func(path string) string {
		if entry, found := matching(s.exclude, path); found {
			return fmt.Sprintf("%s lists %q under `exclude`", show(s.file), entry)
		}
		if _, found := matching(s.include, path); !found && len(s.include) > 0 {
			return show(s.file) + " leaves it out of `include`"
		}
		if entry, found := matching(defaults, path); found {
			return fmt.Sprintf("Pyright always skips %q", entry)
		}
		return ""
	}
}

// UnsearchedFiles maps each of the project's own Python files that is Unsearched
// to the reason. It walks the project, passing over environments and other checkouts.
func (e *Environment) UnsearchedFiles() map[string]string {
	files, why := map[string]string{}, e.settings.searcher(e.show)
	walkSources(e.request.Dir, func(path string) {
		if reason := why(path); reason != "" {
			files[path] = reason
		}
	})
	return files
}

// walkSources visits the Python files of one checkout.
func walkSources(dir string, visit func(path string)) {
	walkFolder(dir, true, visit)
}

func walkFolder(dir string, top bool, visit func(path string)) {
	entries, _ := os.ReadDir(dir)
	if !top && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains([]string{".git", "pyvenv.cfg", "conda-meta"}, entry.Name())
	}) {
		return
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch suffix := filepath.Ext(path); {
		case entry.IsDir() && !root.IsReserved(entry.Name()):
			walkFolder(path, false, visit)
		case entry.Type().IsRegular() && (suffix == ".py" || suffix == ".pyi"):
			visit(path)
		}
	}
}
