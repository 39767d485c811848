package graph

import (
	"path"
	"slices"
	"strings"

	"codeintel/internal/facts"
)

func (v *View) locatePython(f *file, imported facts.Import) values {
	name := strings.TrimLeft(imported.Module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if dots := len(imported.Module) - len(name); dots > 0 {
		folder := path.Join(f.folder, strings.Repeat("../", dots-1))
		if name == "" {
			return moduleValue(module{family: python, folder: folder, path: v.packageFile(folder)})
		}
		return v.pythonModule(path.Join(folder, relative)).or(unknownValue)
	}
	// A script's own folder is on the path, and often so is one above it.
	roots := slices.Clone(v.importRoots["python"])
	for folder := range upward(f.folder) {
		if folder == "." || v.packageFile(folder) == "" {
			roots = append(roots, folder, path.Join(folder, "src"))
		}
	}
	var bare values // a folder without __init__.py yields to any real module
	for _, root := range roots {
		if found := v.pythonModule(path.Join(root, relative)); found != nil && found[0].module.path != "" {
			return found
		} else if bare == nil {
			bare = found
		}
	}
	var elsewhere values
	for _, root := range v.pythonRoots() {
		head, _, _ := strings.Cut(relative, "/")
		if v.packageFile(path.Join(root, head)) != "" {
			elsewhere = elsewhere.with(v.pythonModule(path.Join(root, relative)))
		}
	}
	// Where the project is itself the package, its root has the first name.
	if _, rest, ok := strings.Cut(relative, "/"); ok && len(elsewhere) == 0 && v.packageFile(".") != "" && bare == nil {
		return v.pythonModule(rest).guess().or(foreignValue)
	}
	if len(elsewhere) > 1 {
		return elsewhere.guess()
	}
	return elsewhere.or(bare).or(foreignValue)
}

func (v *View) packageFile(folder string) string {
	return v.firstFile(folder, "/__init__.py", "/__init__.pyi")
}

func (v *View) pythonModule(stem string) values {
	if init := v.packageFile(stem); init != "" {
		return moduleValue(module{family: python, folder: stem, path: init})
	}
	if name := v.firstFile(stem, ".py", ".pyi"); name != "" {
		return moduleValue(module{family: python, path: name})
	}
	if v.isFolder(stem) {
		return moduleValue(module{family: python, folder: stem})
	}
	return nil
}

// pythonRoots lists the folders that hold an outermost package.
func (v *View) pythonRoots() []string {
	if v.layout.roots == nil {
		roots := []string{}
		for folder := range v.folders {
			if parent := path.Dir(folder); v.packageFile(folder) != "" && v.packageFile(parent) == "" {
				roots = append(roots, parent)
			}
		}
		slices.Sort(roots)
		v.layout.roots = slices.Compact(roots)
	}
	return v.layout.roots
}

func (v *View) submodule(m module, name string) values {
	if m.folder == "" {
		return nil
	}
	return v.pythonModule(path.Join(m.folder, name))
}

func (v *View) exportOfPython(m module, name string) values {
	f := v.files[m.path]
	if f == nil {
		return v.submodule(m, name).or(foreignValue)
	}
	if found := distinct(v.topLevel(f, name)).with(v.boundByImport(f, name)); len(found) > 0 {
		return found
	}
	if sub := v.submodule(m, name); sub != nil {
		return sub
	}
	return v.fromWildcards(f, name)
}
