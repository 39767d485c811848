package golang

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// awaitedModules maps each module of a build to the folder that a download would make.
// That is "" for one that needs no download.
type awaitedModules map[string]string

// readModules reads the go.mod in dir, or those of its workspace. A file that the go
// command would reject requires nothing, so the server's errors stay.
func readModules(dir string, env root.Env) awaitedModules {
	top, dirs, replacements := readWorkspace(dir, env)
	if root.Exists(filepath.Join(top, "vendor", "modules.txt")) {
		return nil
	}
	versions, own := map[string]string{}, []string{}
	for _, dir := range dirs {
		file, err := modfile.Parse("go.mod", readManifest(filepath.Join(dir, "go.mod")), nil)
		if err != nil || file.Module == nil {
			continue
		}
		own = append(own, file.Module.Mod.Path)
		replacements = append(replacements, file.Replace)
		for _, required := range file.Require {
			if semver.Compare(required.Mod.Version, versions[required.Mod.Path]) > 0 {
				versions[required.Mod.Path] = required.Mod.Version
			}
		}
	}
	awaited := awaitedModules{}
	for name, version := range versions {
		awaited[name] = awaitedFolder(moduleCache(env), replaced(module.Version{Path: name, Version: version}, replacements))
	}
	for _, name := range own {
		awaited[name] = ""
	}
	return awaited
}

// readWorkspace gives the folder of the go.work that applies, its modules and its replacements.
// A module outside any is a workspace by itself.
func readWorkspace(dir string, env root.Env) (top string, dirs []string, replacements [][]*modfile.Replace) {
	file := env.Get("GOWORK")
	if above, found := root.Nearest(dir, "/", "go.work"); found && (file == "" || file == "auto") {
		file = filepath.Join(above, "go.work")
	}
	if !filepath.IsAbs(file) {
		return dir, []string{dir}, nil
	}
	work, err := modfile.ParseWork(file, readManifest(file), nil)
	if err != nil {
		return dir, nil, nil
	}
	top = filepath.Dir(file)
	for _, use := range work.Use {
		if filepath.IsAbs(use.Path) {
			dirs = append(dirs, use.Path)
		} else {
			dirs = append(dirs, filepath.Join(top, use.Path))
		}
	}
	return top, dirs, [][]*modfile.Replace{work.Replace}
}

// replaced applies the first file that replaces a module. There, a directive for the very version wins.
func replaced(required module.Version, files [][]*modfile.Replace) module.Version {
	for _, directives := range files {
		for _, old := range []module.Version{required, {Path: required.Path}} {
			if i := slices.IndexFunc(directives, func(r *modfile.Replace) bool { return r.Old == old }); i >= 0 {
				return directives[i].New
			}
		}
	}
	return required
}

func awaitedFolder(cache string, m module.Version) string {
	folder := cachedFolder(cache, m)
	if folder == "" || root.Exists(folder) {
		return ""
	}
	return folder
}

// cachedFolder is where a module is once it is downloaded, or "".
func cachedFolder(cache string, m module.Version) string {
	if m.Version == "" { // replaced by a folder
		return ""
	}
	name, nameErr := module.EscapePath(m.Path)
	version, versionErr := module.EscapeVersion(m.Version)
	if nameErr != nil || versionErr != nil {
		return ""
	}
	return filepath.Join(cache, name+"@"+version)
}

func moduleCache(env root.Env) string {
	first, _, _ := strings.Cut(env.Get("GOPATH"), string(filepath.ListSeparator))
	gopath := cmp.Or(first, filepath.Join(env.Get("HOME"), "go"))
	return cmp.Or(env.Get("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))
}

// folders are to be watched, since `go mod download` changes no file of the project.
func (a awaitedModules) folders() []string {
	var folders []string
	for _, folder := range a {
		if folder != "" {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return folders
}

// explains reports whether a finding is a failed import from a module that is not downloaded.
// gopls words a mistyped import alike.
func (a awaitedModules) explains(d model.Diagnostic) bool {
	rest, failed := strings.CutPrefix(d.Message, "could not import ")
	if !failed {
		return false
	}
	imported, _, _ := strings.Cut(rest, " ")
	// The module with the longest name holds the package.
	for name := imported; name != "." && name != "/"; name = path.Dir(name) {
		if folder, known := a[name]; known {
			return folder != ""
		}
	}
	return false
}

func readManifest(path string) []byte {
	content, _ := text.ReadBytes(path, text.MaxFileBytes)
	return content
}
