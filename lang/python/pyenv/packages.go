package pyenv

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// packageSet is what is installed.
type packageSet struct {
	names   map[string]bool // distributions, normalized
	listing []string        // changes with any install, upgrade or removal
}

var separators = regexp.MustCompile(`[-_.]+`)

// normalize is the form in which distribution names are compared.
func normalize(name string) string { return separators.ReplaceAllString(strings.ToLower(name), "-") }

func readPackages(seen *observer, sites []string) packageSet {
	set := packageSet{names: map[string]bool{}}
	for _, site := range sites {
		// The same version installed again keeps every name, but not its record's time.
		set.listing = append(set.listing, seen.observe(site, "installs", func() string { return installTimes(site) }))
		for _, entry := range seen.list(site, "*") {
			set.listing = append(set.listing, entry)
			switch suffix := filepath.Ext(entry); suffix {
			case ".dist-info", ".egg-info", ".egg-link":
				name, _, _ := strings.Cut(strings.TrimSuffix(entry, suffix), "-")
				set.names[normalize(name)] = true
			}
		}
	}
	return set
}

func installTimes(site string) string {
	var times strings.Builder
	entries, _ := os.ReadDir(site)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".dist-info" {
			continue
		}
		if info, err := entry.Info(); err == nil {
			fmt.Fprintln(&times, info.ModTime().UnixNano())
		}
	}
	return times.String()
}

// editables are the folders that site-packages points to.
type editables struct {
	folders []string
	// renamed maps a module to a file or folder that has another name.
	renamed map[string]string
}

const pythonString = `(?:'([^'\n]*)'|"([^"\n]*)")`

var (
	// The line of a .pth file that loads the finder of setuptools, or of hatch and PDM.
	finderImport = regexp.MustCompile(`^import\s+(_\w+)`)
	// setuptools writes MAPPING = {'name': 'path'}; the others map_module('name', 'path').
	mappingLine = regexp.MustCompile(`(?m)^MAPPING\b.*$|\.map_module\(.*$`)
	mappingPair = regexp.MustCompile(pythonString + `\s*[:,]\s*` + pythonString)
)

// readEditables follows the path lines of .pth files, and reads the tables of the
// finders that their import lines would have run.
func readEditables(seen *observer, sites []string) editables {
	found := editables{renamed: map[string]string{}}
	for _, site := range sites {
		for _, name := range seen.list(site, "[^.]*.pth") {
			for line := range strings.Lines(seen.read(filepath.Join(site, name))) {
				line = strings.TrimRight(line, " \t\n")
				if finder := finderImport.FindStringSubmatch(line); finder != nil {
					found.addFinder(seen, seen.read(filepath.Join(site, finder[1]+".py")))
				} else if line != "" && line[0] != '#' && !strings.HasPrefix(line, "import ") && !strings.HasPrefix(line, "import\t") {
					found.addFolder(seen, resolve(site, line))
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

var moduleName = regexp.MustCompile(`^\w+(\.\w+)*$`)

func (e *editables) addFinder(seen *observer, source string) {
	for _, line := range mappingLine.FindAllString(source, -1) {
		for _, pair := range mappingPair.FindAllStringSubmatch(line, -1) {
			module, path := pair[1]+pair[2], strings.TrimSuffix(pair[3]+pair[4], "/__init__.py")
			if !moduleName.MatchString(module) || !filepath.IsAbs(path) {
				continue
			}
			if dir, natural := strings.CutSuffix(strings.TrimSuffix(path, ".py"), "/"+strings.ReplaceAll(module, ".", "/")); natural {
				e.addFolder(seen, dir)
			} else if !strings.Contains(module, ".") {
				e.renamed[module] = path
			}
		}
	}
}
