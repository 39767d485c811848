package nodeenv

import (
	"cmp"
	"path/filepath"
	"strings"

	"codeintel/internal/root"
)

// extendsLimit ends a chain of settings that extend each other in a circle.
const extendsLimit = 10

// settings is what we read of a tsconfig.json. Its folders are absolute.
type settings struct {
	CheckJS                         *bool
	OutDir, DeclarationDir, RootDir string
	bases                           []string // the packages whose settings these extend
}

func readSettings(path string, depth int) settings {
	var file struct {
		Extends         any
		CompilerOptions settings
	}
	if depth > extendsLimit || !readJSON(path, &file) {
		return settings{}
	}
	own, dir := file.CompilerOptions, filepath.Dir(path)
	for _, folder := range []*string{&own.OutDir, &own.DeclarationDir, &own.RootDir} {
		if *folder != "" {
			*folder = filepath.Join(dir, *folder)
		}
	}
	bases, isList := file.Extends.([]any)
	if !isList {
		bases = []any{file.Extends}
	}
	for i := len(bases) - 1; i >= 0; i-- {
		if name, isName := bases[i].(string); isName {
			base := readSettings(findBase(dir, name), depth+1)
			own = settings{
				cmp.Or(own.CheckJS, base.CheckJS), cmp.Or(own.OutDir, base.OutDir),
				cmp.Or(own.DeclarationDir, base.DeclarationDir), cmp.Or(own.RootDir, base.RootDir), append(own.bases, base.bases...),
			}
			if !strings.HasPrefix(name, ".") {
				own.bases = append(own.bases, packageOf(name))
			}
		}
	}
	return own
}

func findBase(dir, name string) string {
	path := filepath.Join(dir, name)
	if !strings.HasPrefix(name, ".") {
		for above := range upward(dir, "/") {
			if path = filepath.Join(above, "node_modules", name); exists(path) || exists(path+".json") {
				break
			}
		}
	}
	for _, candidate := range []string{path + ".json", filepath.Join(path, "tsconfig.json")} {
		if exists(candidate) {
			return candidate
		}
	}
	return path
}

// ConfigOf is the nearest tsconfig.json or jsconfig.json above a file, or "".
func ConfigOf(path, checkout string) string {
	dir, found := root.Nearest(filepath.Dir(path), checkout, "tsconfig.json", "jsconfig.json")
	switch {
	case !found:
		return ""
	case exists(filepath.Join(dir, "tsconfig.json")):
		return filepath.Join(dir, "tsconfig.json")
	}
	return filepath.Join(dir, "jsconfig.json")
}

// SyntaxOnly reports whether a file is JavaScript whose types TypeScript does not check.
func SyntaxOnly(path, content, checkout string) bool {
	if !strings.Contains(filepath.Ext(path), "js") || strings.Contains(content, "@ts-check") {
		return false
	}
	checks := readSettings(ConfigOf(path, checkout), 0).CheckJS
	return checks == nil || !*checks
}
