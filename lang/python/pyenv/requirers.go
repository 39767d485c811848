package pyenv

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/lang"
)

// SearchPath is where the checker looks for modules, given its import roots.
func (e *Environment) SearchPath(roots []string) *lang.SearchPath {
	// The checker's default folder of stubs may be unset.
	roots = slices.DeleteFunc(slices.Clone(roots), func(dir string) bool {
		return dir == "" || slices.Contains(e.python.sites, dir)
	})
	return &lang.SearchPath{Roots: roots, Installed: e.python.sites, Renamed: e.renamed}
}

// distribution is what an installed one says of itself.
type distribution struct {
	record, name string
	requires     []string
	// origin is the folder from which it was installed, or "".
	origin string
}

// ModulesRequiring finds the installed distributions that require the project, directly or not.
// It gives their top-level modules by name, as paths without an extension. It reads no source.
func ModulesRequiring(disk *lang.Disk, r root.Root, ownRoots, sites []string) map[string][]string {
	own, requirers := map[string]bool{}, map[string][]distribution{}
	for _, site := range sites {
		for _, d := range distributionsIn(disk, site) {
			if d.origin != "" && r.Owns(d.origin) {
				own[d.name] = true
			}
			for _, name := range d.requires {
				requirers[name] = append(requirers[name], d)
			}
		}
	}
	for _, dir := range ownRoots {
		for _, name := range slices.Concat(projectNames(disk, dir), moduleNames(disk, dir)) {
			own[name] = true
		}
	}
	var queue []string
	for name := range own {
		queue = append(queue, name)
	}
	modules, seen := map[string][]string{}, map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, d := range requirers[queue[0]] {
			if seen[d.record] || own[d.name] {
				continue
			}
			seen[d.record] = true
			queue = append(queue, d.name)
			for _, top := range topLevelOf(disk, d) {
				module := strings.TrimSuffix(top, "-stubs")
				modules[module] = append(modules[module], filepath.Join(filepath.Dir(d.record), top))
			}
		}
	}
	return modules
}

var declaredName = lazy.MustCompile(`\bname\s*[=:]\s*["']?([\w.-]+)`)

// projectNames lists what the project of an import root may be called as a distribution.
func projectNames(disk *lang.Disk, dir string) (names []string) {
	for _, folder := range []string{dir, filepath.Dir(dir)} { // the root may be src
		for _, manifest := range []string{"pyproject.toml", "setup.cfg", "setup.py"} {
			path := filepath.Join(folder, manifest)
			names = append(names, lang.Remember(disk, path, "names", func() []string { return readNames(path) })...)
		}
	}
	return names
}

func readNames(manifest string) (names []string) {
	if filepath.Ext(manifest) == ".toml" {
		table := readTOML(new(observer), manifest)
		return requiredBy(append(table.at("project", "name").texts(), table.at("tool", "poetry", "name").texts()...))
	}
	for _, match := range declaredName.FindAllStringSubmatch(readRaw(manifest), -1) {
		names = append(names, normalize(match[1]))
	}
	return names
}

// moduleNames lists the modules of an import root, for a project whose manifest does not spell its name.
func moduleNames(disk *lang.Disk, dir string) (names []string) {
	for _, path := range disk.Entries(dir) {
		stem, isModule := strings.CutSuffix(filepath.Base(path), ".py")
		if isModule || filepath.Ext(path) == "" && disk.Stamp(filepath.Join(path, "__init__.py")).Inode != 0 {
			names = append(names, normalize(stem))
		}
	}
	return names
}

func distributionsIn(disk *lang.Disk, site string) (found []distribution) {
	for _, record := range disk.Entries(site) {
		var metadata string
		switch filepath.Ext(record) {
		case ".dist-info":
			metadata = filepath.Join(record, "METADATA")
		case ".egg-info":
			metadata = filepath.Join(record, "requires.txt")
		default:
			continue
		}
		found = append(found, lang.RememberWith(disk, metadata, "distribution", func() (distribution, []string) {
			return readDistribution(record, metadata), []string{record}
		}))
	}
	return found
}

var localOrigin = lazy.MustCompile(`"url":\s*"file://([^"]+)"`)

func readDistribution(record, metadata string) distribution {
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(record), filepath.Ext(record)), "-")
	d := distribution{record: record, name: normalize(name)}
	var lines []string
	for line := range strings.Lines(readRaw(metadata)) {
		required, isRequirement := strings.CutPrefix(line, "Requires-Dist:")
		if isRequirement || filepath.Ext(record) == ".egg-info" {
			lines = append(lines, strings.Clone(strings.TrimSpace(required)))
		}
	}
	d.requires = requiredBy(lines)
	if match := localOrigin.FindStringSubmatch(readRaw(filepath.Join(record, "direct_url.json"))); match != nil {
		d.origin, _ = url.PathUnescape(match[1])
	}
	return d
}

// topLevelOf lists what a distribution has put into its folder of packages, without extensions.
func topLevelOf(disk *lang.Disk, d distribution) []string {
	files, tops := filepath.Join(d.record, "RECORD"), filepath.Join(d.record, "top_level.txt")
	return lang.RememberWith(disk, files, "modules", func() ([]string, []string) {
		names := []string{strings.ReplaceAll(d.name, "-", "_")}
		for line := range strings.Lines(readRaw(files) + "\n" + readRaw(tops)) {
			end := strings.IndexAny(line+"\n", "/.,\r\n")
			if name := line[:end]; name != "" && name != names[len(names)-1] {
				names = append(names, strings.Clone(name))
			}
		}
		return sortedSet(names), []string{tops}
	})
}
