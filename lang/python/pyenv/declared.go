package pyenv

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

// declaredCache holds each folder's declared dependencies. They are read only
// when an import fails, and again when a manifest changes.
type declaredCache struct {
	sources *sourceCache

	mu    sync.Mutex // guards byDir
	byDir map[string]declaredNames
}

type declaredNames struct {
	seen *observer
	// direct are the project's own choice; locked has their dependencies too.
	direct, locked []string
}

func newDeclaredCache(sources *sourceCache) *declaredCache {
	return &declaredCache{sources: sources, byDir: map[string]declaredNames{}}
}

// in lists the distributions that the manifests in dirs name, and those together
// with the ones in lock files.
func (c *declaredCache) in(dirs []string) (direct, all []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, dir := range dirs {
		known, found := c.byDir[dir]
		if !found || known.seen.changed() {
			seen := new(observer)
			known = declaredNames{seen, readDeclared(seen, c.sources, dir), readLocked(seen, dir)}
			c.byDir[dir] = known
		}
		direct = append(direct, known.direct...)
		all = slices.Concat(all, known.direct, known.locked)
	}
	return sortedSet(direct), sortedSet(all)
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func readDeclared(seen *observer, sources *sourceCache, dir string) []string {
	manifest := readPyproject(seen, dir)
	pipfile := readTOML(seen, filepath.Join(dir, "Pipfile"))
	names := requiredBy(slices.Concat(
		pyprojectRequirements(manifest),
		pipfile.at("packages").keys(),
		pipfile.at("dev-packages").keys(),
		condaRequirements(readCondaFile(seen, dir)),
		setupScriptRequirements(sources.script(seen, filepath.Join(dir, "setup.py"), setupKeywords...)),
		setupConfigRequirements(seen.read(filepath.Join(dir, "setup.cfg"))),
	))
	for _, file := range requirementFiles(seen, dir) {
		names = append(names, file.direct...)
	}
	own := normalize(manifest.at("project", "name").text())
	return slices.DeleteFunc(names, func(name string) bool { return name == own })
}

func pyprojectRequirements(manifest value) []string {
	lists := slices.Concat(
		[]value{manifest.at("project", "dependencies"), manifest.at("tool", "uv", "dev-dependencies")},
		manifest.at("project", "optional-dependencies").items(),
		manifest.at("dependency-groups").items(),
		manifest.at("tool", "pdm", "dev-dependencies").items(),
	)
	var lines []string
	for _, list := range lists {
		lines = append(lines, list.texts()...)
	}
	for _, table := range poetryTables(manifest) {
		lines = append(lines, table.keys()...)
	}
	return lines
}

func condaRequirements(file value) []string {
	var lines []string
	for _, dependency := range file.at("dependencies").items() {
		spec := dependency.text() // channel::name=version
		lines = append(lines, spec[strings.LastIndex(spec, ":")+1:])
		lines = append(lines, dependency.at("pip").texts()...)
	}
	return lines
}

var setupKeywords = []string{"install_requires", "tests_require", "extras_require"}

// setupScriptRequirements reads the lists that setup.py writes out, in place or in a variable.
func setupScriptRequirements(script *syntax.Node) []string {
	var lines []string
	for _, name := range setupKeywords {
		for _, given := range givenValues(script, name) {
			if given.Is("identifier") {
				given = assigned(script, given.Text())
			}
			lines = append(lines, listedStrings(given)...)
		}
	}
	return lines
}

// listedStrings are those in a display of lists and dicts, but for keys and for what calls are given.
func listedStrings(node *syntax.Node) []string {
	switch {
	case node.Is("pair"):
		return listedStrings(node.Child("value"))
	case node.Is("string", "concatenated_string"):
		return []string{literal(node)}
	case !node.Is("list", "tuple", "dictionary", "binary_operator", "parenthesized_expression"):
		return nil
	}
	var found []string
	for _, item := range operands(node) {
		found = append(found, listedStrings(item)...)
	}
	return found
}

var setupSections = lazy.MustCompile(
	`(?m)^install_requires\s*=(.*(?:\n[ \t]+.*)*)|^\[options\.extras_require\]((?:\n[^\[].*)*)`)

func setupConfigRequirements(content string) []string {
	var lines []string
	for _, section := range setupSections.FindAllStringSubmatch(content, -1) {
		lines = append(lines, strings.Split(section[1], "\n")...)
		for line := range strings.Lines(section[2]) {
			if line[0] != ' ' && line[0] != '\t' { // "extra = first"
				_, line, _ = strings.Cut(line, "=")
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// readLocked lists what lock files add: the dependencies of dependencies.
func readLocked(seen *observer, dir string) []string {
	var packages []value
	for _, name := range []string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"} {
		lock := readTOML(seen, filepath.Join(dir, name))
		packages = slices.Concat(packages, lock.at("package").items(), lock.at("packages").items())
	}
	var names []string
	for _, locked := range packages {
		if name := locked.at("name").text(); name != "" && !isLocalPackage(locked) {
			names = append(names, normalize(name))
		}
	}
	for _, file := range requirementFiles(seen, dir) {
		names = append(names, file.all...)
	}
	return names
}

// isLocalPackage reports whether a lock file takes a package from a folder. Each tool says so in its own way.
func isLocalPackage(locked value) bool {
	source := locked.at("source")
	marks := []value{source.at("editable"), source.at("virtual"), source.at("directory"), locked.at("directory")}
	return source.at("type").text() == "directory" || slices.ContainsFunc(marks, func(v value) bool { return !v.absent() })
}
