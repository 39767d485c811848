package pyenv

import (
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

// editables are the folders that site-packages points to.
type editables struct {
	folders []string
	// renamed maps a module to a file or folder that has another name.
	renamed map[string]string
}

var (
	// Python runs a line of a .pth file that starts so. Setuptools, Hatch and PDM load their finder there.
	importLine = lazy.MustCompile(`^import[ \t]+(_\w+)?`)
	moduleName = lazy.MustCompile(`^\w+(\.\w+)*$`)
)

// readEditables follows the path lines of .pth files, and reads the tables of the
// finders that their import lines would have run.
func readEditables(seen *observer, sources *sourceCache, sites []string) editables {
	found := editables{renamed: map[string]string{}}
	for _, site := range sites {
		for _, name := range seen.list(site, "[^.]*.pth") {
			for line := range strings.Lines(seen.read(filepath.Join(site, name))) {
				line = strings.TrimRight(line, " \t\n")
				switch imported := importLine.FindStringSubmatch(line); {
				case line == "" || line[0] == '#':
				case imported == nil:
					found.addFolder(seen, resolve(site, line))
				case imported[1] != "":
					found.addFinder(seen, sources.script(seen, filepath.Join(site, imported[1]+".py"), "MAPPING", "map_module"))
				}
			}
		}
	}
	return found
}

func (e *editables) addFolder(seen *observer, dir string) {
	if !seen.exists(dir) {
		return
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		e.folders = append(e.folders, resolved)
	}
}

// addFinder reads setuptools' MAPPING = {'name': 'path'}, and the others' map_module('name', 'path').
func (e *editables) addFinder(seen *observer, finder *syntax.Node) {
	for _, pair := range assigned(finder, "MAPPING").All("pair") {
		e.addModule(seen, literal(pair.Child("key")), literal(pair.Child("value")))
	}
	for _, call := range finder.Find("call") {
		if calleeName(call) == "map_module" {
			e.addModule(seen, literal(argument(call, 0)), literal(argument(call, 1)))
		}
	}
}

func (e *editables) addModule(seen *observer, module, path string) {
	path = strings.TrimSuffix(path, "/__init__.py")
	if !moduleName.MatchString(module) || !filepath.IsAbs(path) {
		return
	}
	dir, sameName := strings.CutSuffix(strings.TrimSuffix(path, ".py"), "/"+strings.ReplaceAll(module, ".", "/"))
	if sameName {
		e.addFolder(seen, dir)
	} else if !strings.Contains(module, ".") {
		e.renamed[module] = path
	}
}
