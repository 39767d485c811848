package graph

import (
	"path"
	"strings"
)

// stemOf is the path by which imports name a file: without its extension, and its folder for an index file.
func stemOf(f *file) string {
	name, _, _ := strings.Cut(path.Base(f.path), ".")
	if name == "__init__" || name == "index" {
		return f.folder
	}
	return path.Join(f.folder, name)
}

// mayNeed lists the files that f's imports may name, by a search path or an alias that the graph does not know.
func (v *View) mayNeed(f *file, byName map[string][]*file) (files []*file) {
	for _, imported := range f.Imports {
		switch {
		case f.family == python && !strings.HasPrefix(imported.Module, "."):
			module := strings.ReplaceAll(imported.Module, ".", "/")
			for _, stem := range []string{module, path.Join(module, imported.Name)} {
				for _, other := range byName[path.Base(stem)] {
					root, ok := strings.CutSuffix("./"+stemOf(other), "/"+stem)
					if ok && other.family == python && v.packageFile(path.Clean(root)) == "" {
						files = append(files, other)
					}
				}
			}
		case f.family.byPath && f.family != python && f.family != golang && !v.locate(f, imported).known():
			name, _, _ := strings.Cut(strings.TrimLeft(path.Base(imported.Module), "#@~$"), ".")
			files = append(files, filter(byName[name], func(other *file) bool { return other.family == f.family })...)
		}
	}
	return files
}
