package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// packageFile is what we read of a package.json.
type packageFile struct {
	Version         string
	Dependencies    map[string]string
	DevDependencies map[string]string
}

func readPackage(dir string) (packageFile, bool) {
	var manifest packageFile
	content, err := text.Read(filepath.Join(dir, "package.json"))
	if err != nil {
		return manifest, false
	}
	_ = json.Unmarshal([]byte(content.For(text.Dialect{})), &manifest) // fields of the wrong type stay empty
	return manifest, true
}

var leadingMajor = regexp.MustCompile(`^(?:npm:.+@)?[\^~=v>\s]*(\d+)`)

// holds looks upward from a file for the package: as installed, else as declared.
func (w *Workspace) holds(when catalog.Condition, path string) bool {
	if when.Package == "" {
		return true
	}
	checkout := w.Root.Checkout(path)
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		installed, _ := readPackage(filepath.Join(dir, "node_modules", when.Package))
		declared, _ := readPackage(dir)
		for _, version := range []string{installed.Version, declared.DevDependencies[when.Package], declared.Dependencies[when.Package]} {
			if match := leadingMajor.FindStringSubmatch(version); match != nil {
				major, _ := strconv.Atoi(match[1])
				return major >= when.MinMajor
			}
		}
		if dir == checkout || dir == "/" {
			return false
		}
	}
}

// nodeEnvironment notices package installs, which happen in folders that are not watched.
func (w *Workspace) nodeEnvironment(_ catalog.Server, dir string) (*environment, error) {
	env := &environment{Configured: func(path string) bool {
		_, found := root.Nearest(filepath.Dir(path), dir, "tsconfig.json", "jsconfig.json")
		return found
	}}
	dirs := []string{}
	for above := dir; above != "/"; above = filepath.Dir(above) {
		dirs = append(dirs, above)
	}
	language, _ := catalog.Named("typescript")
	for _, manifest := range w.manifestsOf(language, w.Root.Checkout(dir)) {
		if filepath.Base(manifest) == "package.json" {
			dirs = append(dirs, filepath.Dir(manifest))
		}
	}
	for _, dir := range dirs {
		modules := filepath.Join(dir, "node_modules")
		env.Watch = append(env.Watch, modules)
		entries, _ := os.ReadDir(modules)
		for _, entry := range entries {
			if name := entry.Name(); strings.HasPrefix(name, "@") || name == ".package-lock.json" || name == ".modules.yaml" || name == ".yarn-integrity" {
				env.Watch = append(env.Watch, filepath.Join(modules, name))
			}
		}
	}
	return env, nil
}
