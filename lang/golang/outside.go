package golang

import (
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"codeintel/internal/facts"
	"codeintel/lang"
)

// ImportsIn reads no further than the imports.
func (Language) ImportsIn(content string) (imports []facts.Import) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", content, parser.ImportsOnly) // it keeps what came before an error
	for _, spec := range file.Imports {
		imports = append(imports, facts.Import{Module: strings.Trim(spec.Path.Value, "\"`")})
	}
	return imports
}

// Locator follows imports into the modules that a workspace or a replacement takes from a folder,
// and into the downloaded ones that require a module of the project.
func (Language) Locator(s lang.Surroundings) lang.Locator {
	l := &outsideModules{Surroundings: s, folders: map[string][]string{}, found: map[string][]string{}}
	var own []*modfile.File
	for _, manifest := range s.Manifests() {
		if filepath.Base(manifest) == "go.mod" {
			own = append(own, l.moduleAt(filepath.Dir(manifest)))
		}
	}
	for _, file := range own {
		if file.Module != nil {
			l.ownNames = append(l.ownNames, file.Module.Mod.Path)
		}
	}
	for _, file := range own {
		if file.Module != nil {
			l.addBuild(filepath.Dir(file.Syntax.Name))
		}
	}
	if !l.leadsOut {
		return nil
	}
	return l.locate
}

type outsideModules struct {
	lang.Surroundings
	ownNames []string
	// folders has those of the modules that are followed, the project's among them, by name.
	folders  map[string][]string
	leadsOut bool
	// builds lists the folders of the workspaces and lone modules that were added.
	builds []string
	found  map[string][]string
}

// moduleAt is empty for a go.mod that the go command would reject.
func (l *outsideModules) moduleAt(dir string) *modfile.File {
	manifest := filepath.Join(dir, "go.mod")
	return lang.Remember(l.Disk, manifest, "module", func() *modfile.File {
		file, err := modfile.Parse(manifest, readManifest(manifest), nil)
		if err != nil {
			return &modfile.File{}
		}
		return file
	})
}

// addBuild adds the modules with which the one in dir is built.
func (l *outsideModules) addBuild(dir string) {
	top, members, replacements := readWorkspace(dir, l.Env)
	if !slices.Contains(l.builds, top) {
		l.builds = append(l.builds, top)
		l.addReplacements(top, slices.Concat(replacements...))
	} else {
		members = nil
	}
	for _, member := range append(members, dir) {
		file := l.moduleAt(member)
		if file.Module == nil {
			continue
		}
		l.add(file.Module.Mod.Path, member)
		l.addReplacements(member, file.Replace)
		for _, required := range file.Require {
			l.addDownloaded(required.Mod.Path, replaced(required.Mod, append(replacements, file.Replace)))
		}
	}
}

func (l *outsideModules) addReplacements(dir string, directives []*modfile.Replace) {
	for _, directive := range directives {
		switch folder := directive.New.Path; {
		case directive.New.Version != "":
		case filepath.IsAbs(folder):
			l.add(directive.Old.Path, filepath.Clean(folder))
		default:
			l.add(directive.Old.Path, filepath.Join(dir, folder))
		}
	}
}

func (l *outsideModules) addDownloaded(name string, m module.Version) {
	folder := cachedFolder(moduleCache(l.Env), m)
	if folder == "" || slices.Contains(l.ownNames, name) {
		return
	}
	isOwn := func(required *modfile.Require) bool { return slices.Contains(l.ownNames, required.Mod.Path) }
	if slices.ContainsFunc(l.moduleAt(folder).Require, isOwn) {
		l.add(name, folder)
	}
}

func (l *outsideModules) add(name, folder string) {
	if !slices.Contains(l.folders[name], folder) {
		l.folders[name] = append(l.folders[name], folder)
		l.leadsOut = l.leadsOut || !l.Owns(filepath.Join(folder, "go.mod"))
	}
}

func (l *outsideModules) locate(_ string, imported facts.Import) []string {
	files, isKnown := l.found[imported.Module]
	if isKnown {
		return files
	}
	for name := imported.Module; name != "." && name != "/"; name = path.Dir(name) {
		for _, folder := range l.folders[name] {
			for _, file := range l.Disk.Entries(filepath.Join(folder, strings.TrimPrefix(imported.Module, name))) {
				if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
					files = append(files, l.Disk.Real(file))
				}
			}
		}
	}
	l.found[imported.Module] = files
	return files
}
