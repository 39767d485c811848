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
	seen  *observer
	names []string
}

// in lists the distributions that the manifests and lock files in dirs name.
func (c *declaredCache) in(dirs []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var all []string
	for _, dir := range dirs {
		known, found := c.byDir[dir]
		if !found || known.seen.changed() {
			known.seen = new(observer)
			known.names = append(readDeclared(known.seen, dir), readLocked(known.seen, dir)...)
			if c.byDir == nil {
				c.byDir = map[string]declaredNames{}
			}
			c.byDir[dir] = known
		}
		all = append(all, known.names...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

var (
	requirementName = regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*($|[\[<>=!~;@(#\\]|\s\d)`)
	eggName         = regexp.MustCompile(`#egg=([\w.-]+)`)
	includedFile    = regexp.MustCompile(`^\s*(?:-r|--requirement)[\s=]*(\S+)`)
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
	own := normalize(manifest.at("project", "name").text())
	var names []string
	for _, line := range append(lines, requirementLines(seen, dir)...) {
		match := eggName.FindStringSubmatch(line)
		if match == nil {
			match = requirementName.FindStringSubmatch(line)
		}
		if match != nil && normalize(match[1]) != own && match[1] != "python" {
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
	return names
}

// requirementLines reads the requirements files of a folder and those they include.
func requirementLines(seen *observer, dir string) []string {
	var files, lines []string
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
			lines = append(lines, line)
		}
	}
	return lines
}
