package pyenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"codeintel/internal/text"
)

// djangoProject tells the attributes that Django makes at run time (id, order_id,
// item_set) from mistyped ones. Stubs alone cannot: they do not know the models.
type djangoProject struct {
	dir       string
	libraries []string // folders whose packages may hold models
	roots     []string // where imports are looked for
	noStubs   error
	// unconfigured: the project has neither Pyright settings nor Django stubs, so
	// nobody has chosen how strict the checker is to be.
	unconfigured bool

	mu       sync.Mutex                 // guards all below
	files    map[string]scannedFile     // the project's, and the models of libraries
	index    *modelIndex                // of files; nil until a finding needs it
	followed map[string]scannedFile     // the modules that imports have led to
	tried    map[*text.Text]djangoFacts // of the latest trial
}

type scannedFile struct {
	djangoFacts
	info fs.FileInfo // nil if it was too new to stand for the content
}

// addDjango lends the pinned stubs to a project that has Django and none of its own.
func (e *Environment) addDjango() {
	has := func(dirs []string, name string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return e.seen.exists(filepath.Join(dir, name)) })
	}
	own := append([]string{e.request.Dir}, e.Sources...)
	if has(own, "django/__init__.py") { // Django's own source
		return
	}
	if !has(e.imports, "django/__init__.py") && !e.declaresDjango() {
		return
	}
	e.django = &djangoProject{dir: e.request.Dir, libraries: e.python.sites, roots: append([]string{e.request.Dir}, e.imports...), followed: map[string]scannedFile{}}
	if stubs := []string{e.settings.stubPath}; has(append(own, e.imports...), "django-stubs") || has(stubs, "django") || has(stubs, "django-stubs") {
		e.note("Django: the project's own stubs are used")
		return
	}
	e.django.unconfigured = e.settings.file == ""
	if e.request.DjangoStubs == nil {
		return
	}
	stubs, err := e.request.DjangoStubs()
	if e.django.noStubs = err; err == nil {
		e.imports, e.django.roots = append(e.imports, stubs), append(e.django.roots, stubs)
		e.django.libraries = append(slices.Clone(e.python.sites), stubs)
		e.note("Django: the pinned django-stubs are used, since the project has none")
	}
}

// LacksDjangoStubs reports whether the pinned stubs were wanted but not to be had.
func (e *Environment) LacksDjangoStubs() bool { return e.django != nil && e.django.noStubs != nil }

func (e *Environment) declaresDjango() bool {
	dir := e.request.Dir
	return slices.Contains(readDeclared(e.seen, dir), "django") ||
		slices.ContainsFunc(requirementFiles(e.seen, dir), func(file requirementFile) bool { return slices.Contains(file.all, "django") })
}

func (d *djangoProject) factsChanged() bool {
	for path, file := range d.files {
		if file.empty() {
			continue
		}
		if info, err := os.Stat(path); err != nil || !sameStamp(info, file.info) {
			return true
		}
	}
	return false
}

// scan reads the files that are new or changed, and builds the index again.
func (d *djangoProject) scan() {
	files := map[string]scannedFile{}
	visit := func(path string) {
		if file, found := d.files[path].refreshed(path); found {
			files[path] = file
		}
	}
	walkSources(d.dir, func(path string) {
		if !isMigration(path) {
			visit(path)
		}
	})
	for _, path := range d.libraryModels() {
		visit(path)
	}
	d.files, d.index = files, newModelIndex(files)
}

func isMigration(path string) bool { return filepath.Base(filepath.Dir(path)) == "migrations" }

// refreshed is the file as the disk has it now.
func (f scannedFile) refreshed(path string) (now scannedFile, found bool) {
	info, err := os.Stat(path)
	if err != nil || sameStamp(info, f.info) {
		return f, err == nil
	}
	now.djangoFacts = scanDjango(path, readText(path))
	if time.Since(info.ModTime()).Abs() > clockTick {
		now.info = info
	}
	return now, true
}

// libraryModels finds the model files of Django's own apps and of installed ones.
func (d *djangoProject) libraryModels() []string {
	var paths []string
	for _, library := range d.libraries {
		folder := os.DirFS(library)
		found, _ := fs.Glob(folder, "django*/contrib/*/models.py*")
		users, _ := fs.Glob(folder, "django*/contrib/auth/base_user.py*")
		apps, _ := fs.Glob(folder, "*/migrations")
		for _, migrations := range apps {
			found = append(found, filepath.Join(filepath.Dir(migrations), "models.py"))
		}
		for _, name := range append(found, users...) {
			paths = append(paths, filepath.Join(library, name))
		}
	}
	return paths
}
