package python

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/facts"
	"codeintel/internal/lazy"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lang/python/pyenv"
)

var (
	fromClause = lazy.MustCompile(`(?:^|[\s;:])from\s*([.\pL\pN_][.\pL\pN_ ]*?)\s*(?:\\\s*)?$`)
	// importedNames matches a list in parentheses, or the rest of a statement.
	importedNames = lazy.MustCompile(`^[ \t]*(?:\((?:#.*|[^)#])*|(?:\\\r?\n|[^\n;#])*)`)
	comment       = lazy.MustCompile(`#.*`)
)

// ImportsIn takes what looks like an import, even in a string.
func (Language) ImportsIn(content string) (imports []facts.Import) {
	for at := range text.Occurrences(content, "import") {
		start := strings.LastIndexByte(content[:at], '\n') + 1
		if continued := strings.TrimRight(content[:start], "\r\n"); strings.HasSuffix(continued, `\`) {
			start = strings.LastIndexByte(continued, '\n') + 1
		}
		before := strings.TrimSpace(strings.TrimPrefix(content[start:at], text.BOM))
		from := fromClause.FindStringSubmatch(before)
		startsStatement := before == "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, ";")
		if from == nil && !startsStatement {
			continue
		}
		for _, name := range namesImported(content[at+len("import"):]) {
			if from == nil {
				imports = append(imports, facts.Import{Module: name})
			} else {
				imports = append(imports, facts.Import{Module: strings.Clone(strings.ReplaceAll(from[1], " ", "")), Name: name})
			}
		}
	}
	return imports
}

// namesImported reads the names, without their aliases, that follow the keyword.
func namesImported(rest string) (names []string) {
	// The bound keeps the match from preparing for the whole file.
	list := importedNames.FindString(rest[:min(len(rest), 1<<16)])
	for item := range strings.SplitSeq(comment.ReplaceAllString(list, ""), ",") {
		if words := strings.Fields(strings.Trim(item, "(\\ \t\r\n")); len(words) > 0 {
			names = append(names, strings.Clone(words[0]))
		}
	}
	return names
}

// Locator follows imports into the folders of the search path that lie outside, and into the
// installed distributions that require the project.
func (Language) Locator(s lang.Surroundings) lang.Locator {
	l := &outsideModules{Surroundings: s, found: map[moduleQuery][]string{}}
	// Relative imports can leave a root that is itself a package.
	leadsOut := s.Disk.Has(filepath.Join(s.Root.String(), "__init__.py")) || len(s.LinksOut) > 0
	for _, path := range s.SearchPaths() {
		places := searchPlaces{renamed: path.Renamed}
		for _, dir := range path.Roots {
			if l.ownsFolder(dir) {
				places.own = append(places.own, dir)
			} else {
				places.outside = append(places.outside, dir)
			}
		}
		places.installed = pyenv.ModulesRequiring(s.Disk, s.Root, places.own, path.Installed)
		leadsOut = leadsOut || len(places.outside)+len(places.installed)+len(places.renamed) > 0
		l.places = append(l.places, places)
	}
	if !leadsOut {
		return nil
	}
	return l.locate
}

// searchPlaces is one project's search path.
type searchPlaces struct {
	own, outside []string
	renamed      map[string]string
	// installed has the files and folders of the distributions that require the project, by module.
	installed map[string][]string
}

type outsideModules struct {
	lang.Surroundings
	places []searchPlaces
	found  map[moduleQuery][]string
}

// moduleQuery has a folder only for a relative import.
type moduleQuery struct {
	folder, module, name string
	fromOwn              bool
}

func (l *outsideModules) ownsFolder(dir string) bool {
	return l.Owns(filepath.Join(dir, "__init__.py"))
}

func (l *outsideModules) locate(importer string, imported facts.Import) []string {
	query := moduleQuery{module: imported.Module, name: imported.Name, fromOwn: l.Owns(importer)}
	if strings.HasPrefix(imported.Module, ".") {
		query.folder = filepath.Dir(importer)
	}
	files, isKnown := l.found[query]
	if !isKnown {
		files = l.search(query)
		l.found[query] = files
	}
	return files
}

func (l *outsideModules) search(query moduleQuery) (files []string) {
	dotted := strings.TrimLeft(query.module, ".")
	parts := strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' })
	var starts []string
	switch {
	case query.folder != "":
		levels := len(query.module) - len(dotted) - 1
		starts = []string{filepath.Join(query.folder, strings.Repeat("../", levels))}
	case len(parts) > 0:
		starts, parts = l.stemsOf(parts[0]), parts[1:]
	}
	for _, stem := range starts {
		if query.fromOwn && l.ownsFolder(stem) && len(l.LinksOut) == 0 {
			continue
		}
		for _, part := range parts {
			if query.name == "" { // "import a.b" binds a
				files = append(files, l.filesOf(stem)...)
			}
			stem = filepath.Join(stem, part)
		}
		files = append(files, l.filesOf(stem)...)
		if query.name != "" {
			files = append(files, l.filesOf(filepath.Join(stem, query.name))...)
		}
	}
	return files
}

// stemsOf lists where a top-level module may be, without an extension.
func (l *outsideModules) stemsOf(head string) (stems []string) {
	for _, places := range l.places {
		own := l.stemsIn(places.own, head)
		stems = append(stems, own...)
		// The project's module hides another copy of itself. A namespace package hides nothing.
		if slices.ContainsFunc(own, func(stem string) bool { return len(l.filesOf(stem)) > 0 }) {
			continue
		}
		stems = slices.Concat(stems, l.stemsIn(places.outside, head), places.installed[head])
		if path, isRenamed := places.renamed[head]; isRenamed {
			stems = append(stems, strings.TrimSuffix(path, ".py"))
		}
	}
	slices.Sort(stems)
	return slices.Compact(stems)
}

func (l *outsideModules) stemsIn(dirs []string, head string) (stems []string) {
	for _, dir := range dirs {
		stem := filepath.Join(dir, head)
		if l.Disk.Has(stem) || l.Disk.Has(stem+".py") || l.Disk.Has(stem+".pyi") {
			stems = append(stems, stem)
		}
		if l.Disk.Has(stem + "-stubs") {
			stems = append(stems, stem+"-stubs")
		}
	}
	return stems
}

// filesOf lists a module's source and its stubs.
func (l *outsideModules) filesOf(stem string) (files []string) {
	endings := []string{".py", ".pyi"}
	if l.Disk.Has(stem) {
		endings = append(endings, "/__init__.py", "/__init__.pyi")
	}
	for _, ending := range endings {
		if l.Disk.Has(stem + ending) {
			files = append(files, l.Disk.Real(stem+ending))
		}
	}
	return files
}
