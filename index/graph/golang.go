package graph

import (
	"path"
	"strings"

	"codeintel/internal/facts"
)

func (v *View) locateGo(f *file, imported facts.Import) values {
	var provider *file
	folder, best := "", -1
	for _, mod := range v.manifestsOf("go.mod") {
		name := mod.setting(facts.PackageName)
		rest, ok := strings.CutPrefix(imported.Module+"/", name+"/")
		if name == "std" {
			rest, ok, name = imported.Module, true, ""
		}
		// The longest module path wins, and among equals the importer's own.
		score := 2 * len(name)
		if within(f.folder, mod.folder) {
			score++
			if vendored := path.Join(mod.folder, "vendor", imported.Module); !ok && v.goPackage(vendored) != "" {
				rest, ok, score = "vendor/"+imported.Module, true, 0
			}
		}
		if candidate := path.Join(mod.folder, rest); ok && score > best && v.goPackage(candidate) != "" {
			provider, folder, best = mod, candidate, score
		}
	}
	own := v.nearest(f, "go.mod")
	if provider != nil {
		found := moduleValue(module{family: golang, folder: folder, name: v.goPackage(folder)})
		// Another module is built from here only by arrangement, and else from a published version.
		if name := provider.setting(facts.PackageName); own != nil && own != provider && name != "std" && v.nearest(f, "go.work") == nil &&
			len(matching(own, facts.PathAlias, name)) == 0 {
			return found.guess()
		}
		return found
	}
	if own != nil {
		return foreignValue
	}
	// The root lies inside a module, so only the end of the path can be compared.
	for rest, more := imported.Module, true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more && v.goPackage(rest) != "" {
			return moduleValue(module{family: golang, folder: rest, name: v.goPackage(rest)}).guess()
		}
	}
	return foreignValue
}

// nearest finds the manifest of this name in f's folder or above it, or returns nil.
func (v *View) nearest(f *file, name string) *file {
	for folder := range upward(f.folder) {
		if found := v.files[path.Join(folder, name)]; found != nil {
			return found
		}
	}
	return nil
}

// within reports whether name is folder or lies below it.
func within(name, folder string) bool {
	return folder == "." || strings.HasPrefix(name, folder) && (len(name) == len(folder) || name[len(folder)] == '/')
}

// goPackage names the package that importing a folder gives, or returns "".
func (v *View) goPackage(folder string) (name string) {
	for _, f := range v.folders[folder] {
		switch {
		case f.family != golang || strings.HasSuffix(f.Package, "_test"):
		case f.Package != "main" && f.Package != "":
			return f.Package
		default:
			name = "main"
		}
	}
	return name
}

func (v *View) exportOfGo(m module, name string) values {
	found := filter(v.defs[name], func(n Node) bool {
		return n.file.folder == m.folder && n.file.family == golang && n.file.Package == m.name && isTopLevel(n)
	})
	return distinct(found)
}

func (v *View) freeInGo(f *file, name string) values {
	if found := v.export(module{family: golang, folder: f.folder, name: f.Package}, name); len(found) > 0 {
		return found
	}
	// A package need not be named as its folder is.
	for _, imported := range f.Imports {
		if found := v.locate(f, imported); found[0].shape == namespace && found[0].module.name == name {
			return found
		}
	}
	return v.fromWildcards(f, name)
}
