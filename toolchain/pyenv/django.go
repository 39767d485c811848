package pyenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"codeintel/internal/model"
)

// djangoProject tells the attributes that Django makes at run time (id, order_id,
// item_set) from mistyped ones. Stubs alone cannot: they do not know the models.
type djangoProject struct {
	dir       string
	libraries []string // folders whose packages may hold models
	noStubs   error

	mu    sync.Mutex // guards files and index
	files map[string]scannedFile
	index *modelIndex // nil until a finding needs it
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
	e.django = &djangoProject{dir: e.request.Dir, libraries: e.python.sites}
	if stubs := []string{e.settings.stubPath}; has(append(own, e.imports...), "django-stubs") || has(stubs, "django") || has(stubs, "django-stubs") {
		e.note("Django: the project's own stubs are used")
		return
	}
	if e.request.DjangoStubs == nil {
		return
	}
	stubs, err := e.request.DjangoStubs()
	if e.django.noStubs = err; err == nil {
		e.imports = append(e.imports, stubs)
		e.django.libraries = append(slices.Clone(e.python.sites), stubs)
		e.note("Django: the pinned django-stubs are used, since the project has none")
	}
}

// LacksDjangoStubs reports whether the pinned stubs were wanted but not to be had.
func (e *Environment) LacksDjangoStubs() bool { return e.django != nil && e.django.noStubs != nil }

func (e *Environment) declaresDjango() bool {
	return slices.Contains(readDeclared(e.seen, e.request.Dir), "django")
}

var (
	unknownAttribute = regexp.MustCompile(`^Cannot (?:access|assign to) attribute "(\w+)" for class "([^"]+)"\s*[\s\x{a0}]*Attribute "\w+" is unknown`)
	userMismatch     = regexp.MustCompile(`^(?:Argument of type|Type) "([^"]+)" (?:cannot be assigned to parameter "\w+" of|is not assignable to (?:declared|return)) type "([^"]+)"`)
	// Models, forms and admin classes replace these of their bases; that is how Django is used.
	replacedByDesign = regexp.MustCompile(`^"(Meta|Media|objects)" overrides symbol of same name|^Type ".*" is not assignable to declared type "cached_property\[`)
)

func (d *djangoProject) review(found []model.Diagnostic, notes []string) ([]model.Diagnostic, []string) {
	if d.noStubs != nil && len(found) > 0 {
		notes = append(notes, "correct Django code may show errors, since "+d.noStubs.Error())
	}
	found = slices.DeleteFunc(found, func(diagnostic model.Diagnostic) bool { return replacedByDesign.MatchString(diagnostic.Message) })
	if !slices.ContainsFunc(found, needsModels) {
		return found, notes
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// Known files are enough to confirm an explanation; only a missing one calls for a walk.
	if d.index == nil || d.factsChanged() || slices.ContainsFunc(found, func(diagnostic model.Diagnostic) bool {
		return needsModels(diagnostic) && !d.index.explains(diagnostic)
	}) {
		d.scan()
	}
	return slices.DeleteFunc(found, d.index.explains), notes
}

func needsModels(diagnostic model.Diagnostic) bool {
	mismatch := userMismatch.FindStringSubmatch(diagnostic.Message)
	return mismatch != nil && isUserType(mismatch[1]) || unknownAttribute.MatchString(diagnostic.Message)
}

func isUserType(printed string) bool {
	return !slices.ContainsFunc(strings.Split(printed, " | "), func(part string) bool { return !slices.Contains(userTypes, part) })
}

func (m *modelIndex) explains(diagnostic model.Diagnostic) bool {
	if match := unknownAttribute.FindStringSubmatch(diagnostic.Message); match != nil {
		return m.has(match[2], match[1])
	}
	match := userMismatch.FindStringSubmatch(diagnostic.Message)
	if match == nil || !isUserType(match[1]) {
		return false
	}
	accepted, _ := m.lineage(m.userModel)
	return slices.ContainsFunc(strings.Split(match[2], " | "), func(part string) bool {
		return part == "_User" || slices.Contains(accepted, part)
	})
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
		info, err := os.Stat(path)
		if err != nil {
			return
		}
		file := d.files[path]
		if !sameStamp(info, file.info) {
			file = scannedFile{djangoFacts: scanDjango(path, readText(path))}
			if time.Since(info.ModTime()).Abs() > clockTick {
				file.info = info
			}
		}
		files[path] = file
	}
	walkSources(d.dir, func(path string) {
		if filepath.Base(filepath.Dir(path)) != "migrations" {
			visit(path)
		}
	})
	for _, path := range d.libraryModels() {
		visit(path)
	}
	d.files, d.index = files, newModelIndex(files)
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
