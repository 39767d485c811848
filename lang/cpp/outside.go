package cpp

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/cflags"
	"codeintel/internal/facts"
	"codeintel/internal/root"
	"codeintel/lang"
)

// ImportsIn takes each #include, whatever condition it stands under.
func (Language) ImportsIn(content string) (imports []facts.Import) {
	for _, line := range include.FindAllStringSubmatch(content, -1) {
		imports = append(imports, facts.Import{Module: strings.Clone(line[2])})
	}
	return imports
}

// Locator follows includes into the libraries that are built with the project, which often include
// a header of its settings. It leaves out the system's, as they were written without it.
func (Language) Locator(s lang.Surroundings) lang.Locator {
	l := &outsideHeaders{Surroundings: s, found: map[[2]string][]string{}}
	projects := []string{s.Root.String()}
	for _, manifest := range s.Manifests() {
		projects = append(projects, filepath.Dir(manifest))
	}
	slices.Sort(projects)
	for _, dir := range slices.Compact(projects) {
		l.addProject(dir)
	}
	for _, name := range cflags.Variables {
		for _, dir := range filepath.SplitList(s.Env.Get(name)) {
			l.addFolder(dir)
		}
	}
	return l.locate
}

type outsideHeaders struct {
	lang.Surroundings
	// folders are those in which any of the project's builds looks. Leaving are those that lie outside.
	folders, leaving []string
	found            map[[2]string][]string // by the includer's folder and the name
}

func (l *outsideHeaders) addProject(dir string) {
	records := databasesIn(dir)
	for _, name := range cflags.Records {
		records = append(records, filepath.Join(dir, name))
	}
	for _, record := range records {
		for _, place := range lang.Remember(l.Disk, record, "flags", func() []cflags.Place { return cflags.Read(record) }) {
			if !place.IsHeader() && (place.Flag != "-isystem" || l.Owns(filepath.Join(place.Path, "header.h"))) {
				l.addFolder(place.Path)
			}
		}
	}
	for _, guessed := range []string{".", "src", "include"} {
		l.addFolder(filepath.Join(dir, guessed))
	}
}

func (l *outsideHeaders) addFolder(dir string) {
	isSystems := root.Under("/usr/include", dir) || root.Under("/usr/local/include", dir) || root.Under("/usr/lib", dir)
	if isSystems || !filepath.IsAbs(dir) || slices.Contains(l.folders, dir) {
		return
	}
	l.folders = append(l.folders, dir)
	if len(l.LinksOut) > 0 || !l.Owns(filepath.Join(dir, "header.h")) {
		l.leaving = append(l.leaving, dir)
	}
}

func (l *outsideHeaders) locate(importer string, imported facts.Import) []string {
	name, dir := strings.Trim(imported.Module, `"<>`), filepath.Dir(importer)
	folders := l.leaving
	if !l.Owns(importer) || len(l.LinksOut) > 0 || strings.Contains(name, "..") {
		folders = slices.Concat([]string{dir}, l.folders)
	}
	if filepath.IsAbs(name) {
		folders = []string{"/"}
	}
	key := [2]string{dir, name}
	files, isKnown := l.found[key]
	if isKnown || len(folders) == 0 {
		return files
	}
	for _, folder := range folders {
		if path := filepath.Join(folder, name); l.Disk.Has(path) {
			files = append(files, l.Disk.Real(path))
		}
	}
	l.found[key] = files
	return files
}
