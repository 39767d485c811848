package pyenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"codeintel/internal/root"
)

// djangoProject tells the attributes that Django makes at run time (id, order_id,
// item_set) from mistyped ones. Stubs alone cannot: they do not know the models.
type djangoProject struct {
	dir       string
	files     func() []string
	libraries []string // folders whose packages may hold models
	roots     []string // where imports are looked for
	noStubs   error
	// unconfigured: the project has neither Pyright settings nor Django stubs, so
	// nobody has chosen how strict the checker is to be.
	unconfigured bool

	// listed are the files that may hold models, as they were when last listed.
	listed atomic.Pointer[[]*source]
}

// addDjango lends the pinned stubs to a project that has Django and none of its own.
func (e *Environment) addDjango() {
	in := func(roots ...string) resolver { return resolver{roots: roots, exists: e.seen.exists} }
	if in(e.ownRoots()...).has("django") { // Django's own source
		return
	}
	if !in(e.imports...).has("django") && !e.declaresDjango() {
		return
	}
	django := &djangoProject{dir: e.request.Dir, files: e.request.Files, libraries: e.python.sites, roots: e.allRoots()}
	e.django = django
	if in(django.roots...).hasStubPackage("django") || e.seen.exists(filepath.Join(e.settings.stubPath, "django")) {
		e.note("Django: the project's own stubs are used")
		return
	}
	django.unconfigured = e.settings.file == ""
	if e.request.DjangoStubs == nil {
		return
	}
	stubs, err := e.request.DjangoStubs()
	if err != nil {
		django.noStubs = err
		return
	}
	e.imports = append(e.imports, stubs)
	django.roots = append(django.roots, stubs)
	django.libraries = append(slices.Clone(e.python.sites), stubs)
	e.note("Django: the pinned django-stubs are used, since the project has none")
}

// LacksDjangoStubs reports whether the pinned stubs were wanted but not to be had.
func (e *Environment) LacksDjangoStubs() bool { return e.django != nil && e.django.noStubs != nil }

func (e *Environment) declaresDjango() bool {
	names := readDeclared(e.seen, e.sources, e.request.Dir)
	for _, file := range requirementFiles(e.seen, e.request.Dir) {
		names = append(names, file.all...)
	}
	return slices.Contains(names, "django")
}

// list reads the files that are new or changed. It parses none.
func (d *djangoProject) list(cache *sourceCache) {
	paths := slices.DeleteFunc(slices.Clone(d.files()), func(path string) bool { return !d.mayHoldModels(path) })
	var listed []*source
	for _, path := range append(paths, d.libraryModels()...) {
		if file := cache.onDisk(path); file != nil {
			listed = append(listed, file)
		}
	}
	d.listed.Store(&listed)
}

func (d *djangoProject) mayHoldModels(path string) bool {
	extension := filepath.Ext(path)
	isMigration := filepath.Base(filepath.Dir(path)) == "migrations"
	return (extension == ".py" || extension == ".pyi") && !isMigration && root.Under(d.dir, path)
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
