package pyenv

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// declaredCache holds each folder's declared dependencies. They are read only
// when an import fails, and again when a manifest changes.
type declaredCache struct {
	mu    sync.Mutex // guards byDir
	byDir map[string]declaredNames
}

type declaredNames struct {
	seen *observer
	// direct are the project's own choice; locked has their dependencies too.
	direct, locked []string
}

// in lists the distributions that the manifests in dirs name, and those together
// with the ones in lock files.
func (c *declaredCache) in(dirs []string) (direct, all []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, dir := range dirs {
		known, found := c.byDir[dir]
		if !found || known.seen.changed() {
			known.seen = new(observer)
			known.direct, known.locked = readDeclared(known.seen, dir), readLocked(known.seen, dir)
			if c.byDir == nil {
				c.byDir = map[string]declaredNames{}
			}
			c.byDir[dir] = known
		}
		direct, all = append(direct, known.direct...), slices.Concat(all, known.direct, known.locked)
	}
	return sortedSet(direct), sortedSet(all)
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

var (
	requirementName  = regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*($|[\[<>=!~;@(#\\]|\s\d)`)
	requirementEntry = regexp.MustCompile(`.+(?:\n[ \t]+.*)*`)
	eggName          = regexp.MustCompile(`#egg=([\w.-]+)`)
	includedFile     = regexp.MustCompile(`^\s*(?:-r|--requirement)[\s=]*(\S+)`)
	// A package of a lock file, unless its source is a folder of the project.
	lockedPackage = regexp.MustCompile(`\[\[packages?\]\]\nname = "([^"]+)"\n(?:version = .*\n)?(source = \{ (?:editable|virtual|directory))?`)
	setupLists    = regexp.MustCompile(`(?s)(?:install_requires|tests_require)\s*=\s*\[(.*?)\]\s*[,)\n]|extras_require\s*=\s*\{(.*?)\}`)
	setupSections = regexp.MustCompile(`(?m)^install_requires\s*=(.*(?:\n[ \t]+.*)*)|^\[options\.extras_require\]((?:\n[^\[].*)*)`)
	quoted        = regexp.MustCompile(pythonString + `(\s*:)?`)
)

func readDeclared(seen *observer, dir string) []string {
	read := func(name string) string { return seen.read(filepath.Join(dir, name)) }
	manifest := readPyproject(seen, dir)
	lines := slices.Concat(manifest.at("project", "dependencies").texts(), manifest.at("tool", "uv", "dev-dependencies").texts())
	for _, group := range slices.Concat(
		manifest.at("project", "optional-dependencies").items(), manifest.at("dependency-groups").items(),
		manifest.at("tool", "pdm", "dev-dependencies").items(),
	) {
		lines = append(lines, group.texts()...)
	}
	pipfile := readTOML(seen, filepath.Join(dir, "Pipfile"))
	for _, table := range append(poetryTables(manifest), pipfile.at("packages"), pipfile.at("dev-packages")) {
		lines = append(lines, table.keys()...)
	}
	for _, dependency := range readCondaFile(seen, dir).at("dependencies").items() {
		spec := dependency.text()
		lines = append(append(lines, spec[strings.LastIndex(spec, ":")+1:]), dependency.at("pip").texts()...)
	}
	for _, list := range setupLists.FindAllStringSubmatch(read("setup.py"), -1) {
		for _, item := range quoted.FindAllStringSubmatch(list[1]+list[2], -1) {
			if item[3] == "" { // not the key of an extra
				lines = append(lines, item[1]+item[2])
			}
		}
	}
	for _, section := range setupSections.FindAllStringSubmatch(read("setup.cfg"), -1) {
		lines = append(lines, strings.Split(section[1], "\n")...)
		for line := range strings.Lines(section[2]) {
			if line[0] != ' ' && line[0] != '\t' { // "extra = first"
				_, line, _ = strings.Cut(line, "=")
			}
			lines = append(lines, line)
		}
	}
	names := requiredBy(lines)
	for _, file := range requirementFiles(seen, dir) {
		names = append(names, file.direct...)
	}
	own := normalize(manifest.at("project", "name").text())
	return slices.DeleteFunc(names, func(name string) bool { return name == own })
}

// requiredBy lists the distributions that lines of requirements name.
func requiredBy(lines []string) []string {
	var names []string
	for _, line := range lines {
		match := eggName.FindStringSubmatch(line)
		if match == nil {
			match = requirementName.FindStringSubmatch(line)
		}
		if match != nil && match[1] != "python" {
			names = append(names, normalize(match[1]))
		}
	}
	return names
}

// readLocked lists what lock files add: the dependencies of dependencies.
func readLocked(seen *observer, dir string) []string {
	var names []string
	for _, lock := range []string{"uv.lock", "poetry.lock", "pdm.lock", "pylock.toml"} {
		for _, locked := range lockedPackage.FindAllStringSubmatch(seen.read(filepath.Join(dir, lock)), -1) {
			if locked[2] == "" {
				names = append(names, normalize(locked[1]))
			}
		}
	}
	for _, file := range requirementFiles(seen, dir) {
		names = append(names, file.all...)
	}
	return names
}

type requirementFile struct {
	path        string
	direct, all []string
}

// requirementFiles reads the requirements files of a folder and those they include.
func requirementFiles(seen *observer, dir string) []requirementFile {
	var files []string
	var read []requirementFile
	for _, place := range [][2]string{{"", "*requirements*.txt"}, {"", "*requirements*.in"}, {"requirements", "*.txt"}, {"requirements", "*.in"}} {
		for _, name := range seen.list(filepath.Join(dir, place[0]), place[1]) {
			files = append(files, filepath.Join(dir, place[0], name))
		}
	}
	for i := 0; i < min(len(files), 100); i++ {
		// `pip freeze > file` in PowerShell writes UTF-16.
		content := strings.NewReplacer("\xff\xfe", "", "\x00", "").Replace(seen.read(files[i]))
		for line := range strings.Lines(content) {
			if included := includedFile.FindStringSubmatch(line); included != nil {
				files = distinct(append(files, resolve(filepath.Dir(files[i]), included[1])))
			}
		}
		read = append(read, requirementFile{files[i], directRequirements(content), requiredBy(strings.Split(content, "\n"))})
	}
	return read
}

// directRequirements leaves out what a compiled file has only "via" other packages.
func directRequirements(content string) []string {
	var names []string
	for _, entry := range requirementEntry.FindAllString(content, -1) {
		if _, via, compiled := strings.Cut(entry, "# via"); !compiled || strings.Contains(via, "-r ") {
			names = append(names, requiredBy(strings.Split(entry, "\n"))...)
		}
	}
	return names
}
