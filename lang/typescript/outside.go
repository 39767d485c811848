package typescript

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/index/graph"
	"codeintel/internal/facts"
	"codeintel/internal/lazy"
	"codeintel/internal/text"
	"codeintel/lang"
	"codeintel/lang/typescript/nodeenv"
)

// specifierAfter matches from the end of a keyword to that of the module which it names.
var specifierAfter = lazy.MustCompile(`^\s*(?:\(\s*)?(?:/\*.*?\*/\s*)?["'\x60]([^"'\x60\n]+)["'\x60]`)

// ImportsIn takes what looks like an import, even in a comment, where JSDoc has some.
func (Language) ImportsIn(content string) (imports []facts.Import) {
	for _, keyword := range []string{"from", "import", "require"} {
		for at := range text.Occurrences(content, keyword) {
			rest := content[at+len(keyword):]
			if match := specifierAfter.FindStringSubmatch(rest[:min(len(rest), 512)]); match != nil {
				imports = append(imports, facts.Import{Module: strings.Clone(match[1])})
			}
		}
	}
	return imports
}

// Locator follows relative imports, aliases and linked packages, and the installed packages
// that declare one of the project's as a dependency.
func (Language) Locator(s lang.Surroundings) lang.Locator {
	l := &outsideScripts{
		Surroundings: s, own: map[string][]string{}, found: map[scriptQuery][]string{}, packages: map[[2]string][]string{},
	}
	var configs []string
	for _, manifest := range s.Manifests() {
		switch name, dir := filepath.Base(manifest), filepath.Dir(manifest); {
		case name == "package.json" && s.Owns(manifest):
			named := l.packageAt(dir).settings.name
			l.own[named] = append(l.own[named], dir)
		case strings.HasPrefix(name, "tsconfig"), strings.HasPrefix(name, "jsconfig"):
			configs = append(configs, manifest)
		}
	}
	for _, alias := range nodeenv.Aliases(s.Disk, configs) {
		mapping := pathMapping{alias.Pattern, alias.Target}
		l.aliases = append(l.aliases, mapping)
		if !s.Owns(alias.Target) || len(s.LinksOut) > 0 {
			l.leaving = append(l.leaving, mapping)
		}
	}
	return l.locate
}

type outsideScripts struct {
	lang.Surroundings
	// own has the folders of the project's packages, by name.
	own map[string][]string
	// leaving are those of the aliases that lead outside.
	aliases, leaving pathMappings
	// importer is the last one, since a file's imports come together.
	importer importingFile
	found    map[scriptQuery][]string
	packages map[[2]string][]string // by folder and name
}

type scriptQuery struct {
	dir, specifier string
	fromOwn        bool
}

// importingFile is what decides where a file's imports lead.
type importingFile struct {
	path, dir string
	// packagesDir is the nearest folder with node_modules.
	packagesDir string
	isOwn       bool
	// depth counts the folders between the root and a file of the project.
	depth int
}

// staysInside spares most imports of a project any look at the disk.
func (f importingFile) staysInside(relative string) bool {
	return f.isOwn && strings.Count(relative, "..") <= f.depth && !strings.Contains(relative, "node_modules")
}

func (l *outsideScripts) describe(path string) importingFile {
	f := importingFile{path: path, dir: filepath.Dir(path), isOwn: l.Owns(path)}
	f.depth = strings.Count(l.Root.Rel(path), "/")
	if f.dir == l.importer.dir {
		f.packagesDir = l.importer.packagesDir
		return f
	}
	f.packagesDir = f.dir
	for f.packagesDir != "/" && l.Disk.Stamp(filepath.Join(f.packagesDir, "node_modules")).Inode == 0 {
		f.packagesDir = filepath.Dir(f.packagesDir)
	}
	return f
}

func (l *outsideScripts) locate(importer string, imported facts.Import) []string {
	if importer != l.importer.path {
		l.importer = l.describe(importer)
	}
	specifier, _, _ := strings.Cut(imported.Module, "?")
	query := scriptQuery{l.importer.packagesDir, specifier, l.importer.isOwn}
	isRelative := isRelativeSpecifier(specifier)
	if isRelative && l.importer.staysInside(specifier) && len(l.LinksOut) == 0 {
		return nil
	}
	if isRelative || strings.HasPrefix(specifier, "#") {
		query.dir = l.importer.dir
	}
	files, isKnown := l.found[query]
	if isKnown {
		return files
	}
	for _, target := range l.targets(query.dir, specifier, query.fromOwn) {
		if !query.fromOwn || !l.Owns(target) {
			files = append(files, l.scriptsAt(target)...)
		}
	}
	l.found[query] = files
	return files
}

func (l *outsideScripts) targets(dir, specifier string, fromOwn bool) (targets []string) {
	switch {
	case isRelativeSpecifier(specifier):
		return []string{filepath.Join(dir, specifier)}
	case filepath.IsAbs(specifier):
		return []string{filepath.Clean(specifier)}
	case fromOwn:
		targets = l.leaving.targets(specifier)
	default:
		targets = l.aliases.targets(specifier)
	}
	if strings.HasPrefix(specifier, "#") {
		for !l.Disk.Has(filepath.Join(dir, "package.json")) && dir != "/" {
			dir = filepath.Dir(dir)
		}
		return append(targets, l.inPackageAt(dir, specifier)...)
	}
	name, subpath := splitPackageName(specifier)
	folders := l.packagesFrom(dir, name)
	if !fromOwn {
		folders = slices.Concat(folders, l.own[name])
	}
	for _, folder := range folders {
		targets = append(targets, l.inPackageAt(folder, subpath)...)
	}
	return targets
}

// packagesFrom finds a package and its types in the nearest node_modules that has either.
// It leaves out those that cannot lead back to the project.
func (l *outsideScripts) packagesFrom(dir, name string) (folders []string) {
	key := [2]string{dir, name}
	if known, isKnown := l.packages[key]; isKnown {
		return known
	}
	isPresent := false
	if modules := filepath.Join(dir, "node_modules"); l.Disk.Stamp(modules).Inode != 0 {
		types := "@types/" + strings.Replace(strings.TrimPrefix(name, "@"), "/", "__", 1)
		for _, folder := range []string{filepath.Join(modules, name), filepath.Join(modules, types)} {
			if !l.Disk.Has(folder) {
				continue
			}
			isPresent = true
			if folder = l.Disk.Real(folder); l.mayLeadBack(folder) {
				folders = append(folders, folder)
			}
		}
	}
	if !isPresent && dir != "/" {
		folders = l.packagesFrom(filepath.Dir(dir), name)
	}
	l.packages[key] = folders
	return folders
}

// mayLeadBack goes by the manifest of an installed package. A linked one is source, and may import anything.
func (l *outsideScripts) mayLeadBack(folder string) bool {
	isOwn := func(name string) bool { return len(l.own[name]) > 0 }
	return !strings.Contains(folder, "/node_modules/") || slices.ContainsFunc(l.packageAt(folder).needs, isOwn)
}

type outsidePackage struct {
	settings packageSettings
	needs    []string
}

func (l *outsideScripts) packageAt(dir string) outsidePackage {
	manifest := filepath.Join(dir, "package.json")
	return lang.Remember(l.Disk, manifest, "package", func() outsidePackage {
		// A package without a manifest has only its index.
		content, _ := text.ReadBytes(manifest, text.MaxFileBytes)
		settings, _ := readPackageSettings(content)
		return outsidePackage{settings, nodeenv.Needs(dir)}
	})
}

func (l *outsideScripts) inPackageAt(dir, subpath string) []string {
	return inPackage(&graph.File{Folder: dir, Settings: l.packageAt(dir).settings}, subpath)
}

// scriptsAt lists the files that a target may stand for.
func (l *outsideScripts) scriptsAt(target string) (files []string) {
	target = filepath.Clean(target)
	files = l.variantsOf(target)
	if l.Disk.Has(target) && l.Disk.Has(filepath.Join(target, "package.json")) {
		for _, entry := range l.inPackageAt(target, ".") {
			files = append(files, l.variantsOf(entry)...)
		}
	}
	return files
}

func (l *outsideScripts) variantsOf(target string) (files []string) {
	extension := filepath.Ext(target)
	var paths []string
	if extension != "" {
		paths = append(paths, target)
	}
	for _, ending := range sourceEndings[extension] {
		paths = append(paths, strings.TrimSuffix(target, extension)+ending)
	}
	isPresent := l.Disk.Has(target)
	for _, ending := range scriptEndings {
		if isPresent || !strings.HasPrefix(ending, "/") {
			paths = append(paths, target+ending)
		}
	}
	for _, path := range paths {
		// The checker reads a script's declarations in its place.
		stem, isScript := strings.CutSuffix(path, ".js")
		if l.Disk.Has(path) && (!isScript || !l.Disk.Has(stem+".d.ts")) {
			// The checker resolves a link only for a package.
			files = append(files, path, l.Disk.Real(path))
		}
	}
	return slices.Compact(files)
}
