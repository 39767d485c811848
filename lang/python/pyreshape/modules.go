package pyreshape

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/project"
	"codeintel/internal/reshape"
	"codeintel/internal/root"
)

const packageMarker = "__init__.py"

// modules finds and names the project's modules, for an edit that is about the file home.
type modules struct {
	*reshape.Draft
	home       *file
	isStandard func(module string) bool
	// base is the folder from which home's absolute name starts, once that is known.
	base string
}

// stemOf is a module's path without its ending. That of a package is its folder.
func stemOf(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), "/__init__")
}

func (m *modules) isPackage(dir string) bool { return m.WillExist(filepath.Join(dir, packageMarker)) }

// fileAt is the module with some stem, or "".
func (m *modules) fileAt(stem string) string {
	for _, path := range []string{filepath.Join(stem, packageMarker), stem + ".py", stem + ".pyi"} {
		if stem != "" && m.WillExist(path) {
			return path
		}
	}
	return ""
}

// packageRoot is the folder that holds a file's top package.
func (m *modules) packageRoot(path string) string {
	dir := filepath.Dir(path)
	for root.Under(m.Root(), dir) && m.isPackage(dir) {
		dir = filepath.Dir(dir)
	}
	return dir
}

// roots lists the folders from which a file's absolute imports may start, likeliest first.
func (m *modules) roots(path string) (roots []string) {
	for _, from := range []string{path, m.home.Path} {
		for dir := m.packageRoot(from); ; dir = filepath.Dir(dir) {
			if !m.isPackage(dir) {
				roots = append(roots, dir)
			}
			if dir == m.Root() || !root.Under(m.Root(), dir) {
				break
			}
		}
	}
	return append(roots, m.Root(), filepath.Join(m.Root(), "src"))
}

// resolve gives the stem of what a file imports by some name, and for an absolute name the folder where that starts.
func (m *modules) resolve(path, module string) (stem, base string) {
	name := strings.TrimLeft(module, ".")
	relative := strings.ReplaceAll(name, ".", "/")
	if name != module {
		return filepath.Join(path, strings.Repeat("../", len(module)-len(name)), relative), ""
	}
	if top, _, _ := strings.Cut(name, "."); top == "" || m.isStandard(top) {
		return "", ""
	}
	roots := m.roots(path)
	i := slices.IndexFunc(roots, func(dir string) bool { return m.fileAt(filepath.Join(dir, relative)) != "" })
	if i < 0 { // a package needs no marker
		i = slices.IndexFunc(roots, func(dir string) bool { return m.Exists(filepath.Join(dir, relative)) })
	}
	if i < 0 {
		return "", ""
	}
	return filepath.Join(roots[i], relative), roots[i]
}

// Target implements reshape.Modules.
func (m *modules) Target(f *file, imported reshape.Import) string {
	stem, _ := m.resolve(f.Path, imported.Module)
	return m.fileAt(stem)
}

// homeBase goes by how the project imports home, or home its own package.
func (m *modules) homeBase() string {
	if m.base != "" {
		return m.base
	}
	m.base = m.packageRoot(m.home.Path)
	for _, path := range append([]string{m.home.Path}, m.Spelling(project.ModuleName(m.home.Path))...) {
		for _, imported := range m.Imports(m.Original(path)) {
			stem, base := m.resolve(path, imported.Module)
			isOwn := path == m.home.Path && base != "" && m.packageRoot(stem+".py") == m.base && stem != base
			if base != "" && (isOwn || m.fileAt(stem) == m.home.Path || m.fileAt(stem+"/"+imported.Name) == m.home.Path) {
				m.base = base
				return base
			}
		}
	}
	return m.base
}

var dottedName = lazy.MustCompile(`^\.*([\pL_][\pL\pN_]*(\.|$))*$`)

// spell names the module with some stem for the file at a path, in the manner of another name that it has.
func (m *modules) spell(path, like, stem string) string {
	inside := stem + ".py"
	if m.isPackage(stem) {
		inside = filepath.Join(stem, packageMarker)
	}
	top, dir := m.packageRoot(inside), filepath.Dir(path)
	topPackage := func(of string) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(of, top+"/"), "/")
		return first
	}
	inOnePackage := top == m.packageRoot(path) && dir != top && topPackage(path) == topPackage(inside)
	// A relative import shows that a folder is a package, even without a marker.
	if strings.HasPrefix(like, ".") && (inOnePackage || root.Under(dir, inside) && dir == filepath.Dir(m.home.Path)) {
		relative, _ := filepath.Rel(dir, stem) // both are absolute
		up := strings.Count(relative+"/", "../")
		name := strings.Trim(strings.ReplaceAll(relative+"/", "../", ""), "./")
		return strings.Repeat(".", up+1) + strings.ReplaceAll(name, "/", ".")
	}
	_, base := m.resolve(path, like)
	if base == "" {
		base = m.homeBase()
	}
	isApart := top != m.packageRoot(m.home.Path) && top != filepath.Dir(inside) && filepath.Base(top) == "src"
	name := strings.ReplaceAll(strings.TrimPrefix(stem, base+"/"), "/", ".")
	if isApart || !root.Under(base, stem) || !dottedName.MatchString(name) {
		name = strings.ReplaceAll(strings.TrimPrefix(stem, top+"/"), "/", ".")
	}
	return name
}

// manner is "." if a file, or else home, or else its folder, prefers relative imports.
func (m *modules) manner(path string) string {
	for _, f := range []*file{m.Original(path), m.home} {
		balance := 0
		for _, imported := range m.Imports(f) {
			if strings.HasPrefix(imported.Module, ".") {
				balance++
			} else if m.Target(f, imported) != "" {
				balance--
			}
		}
		if balance > 0 {
			return "."
		} else if balance < 0 {
			return ""
		}
	}
	for _, other := range m.Beside(filepath.Dir(m.home.Path)) {
		isRelative := func(o reshape.Import) bool { return strings.HasPrefix(o.Module, ".") }
		if slices.ContainsFunc(m.Imports(m.Original(other)), isRelative) {
			return "."
		}
	}
	return ""
}

// Respell implements reshape.Modules.
func (m *modules) Respell(from *file, imported reshape.Import, to string) reshape.Import {
	stem, base := m.resolve(from.Path, imported.Module)
	there, _ := m.resolve(to, imported.Module)
	isRelative := stem != "" && base == ""
	if there != stem && (isRelative || imported.Form == formFrom && m.fileAt(stem) != "") {
		imported.Module = m.spell(to, imported.Module, stem)
	}
	return imported
}

// Redirect implements reshape.FileModules.
func (m *modules) Redirect(f *file, imported reshape.Import, path string) reshape.Import {
	imported.Module = m.spell(f.Path, imported.Module, stemOf(path))
	return imported
}

// ImportOf implements reshape.Modules.
func (m *modules) ImportOf(from *file, v *reshape.Variable, path string) reshape.Import {
	return reshape.Import{
		Module: m.spell(path, m.manner(path), stemOf(from.Path)), Name: v.Name, Local: v.Name, Form: formFrom,
	}
}

// ModuleImport implements reshape.FileModules.
func (m *modules) ModuleImport(f *file, like reshape.Import, path, name string) (reshape.Import, string) {
	full := m.spell(f.Path, like.Module, stemOf(path))
	cut := strings.LastIndex(full, ".")
	parent, last := full[:cut+1], full[cut+1:]
	if strings.Trim(parent, ".") != "" {
		parent = parent[:cut]
	}
	wanted := reshape.Import{Module: full, Local: name, Form: formAliased, TypeOnly: like.TypeOnly}
	switch {
	case last == "":
		wanted.Module = m.spell(f.Path, "", stemOf(path))
		wanted.Local = filepath.Base(stemOf(path)) + strings.TrimPrefix(name, filepath.Base(stemOf(path)))
	case name == "" && (parent == "" || like.Form == reshape.Nested && !strings.HasPrefix(full, ".")):
		wanted.Form = reshape.Nested
		wanted.Local, _, _ = strings.Cut(full, ".")
		return wanted, full
	case parent != "":
		wanted.Module, wanted.Name, wanted.Form = parent, last, formFrom
		if name == "" {
			wanted.Local = last
		}
	}
	return wanted, wanted.Local
}

// Export implements reshape.Modules. Any name can be imported.
func (m *modules) Export(string, string) error { return nil }

// Accesses implements reshape.Modules.
func (m *modules) Accesses(f *file, imported reshape.Import, path string) (found []reshape.Access) {
	for _, object := range m.moduleValues(f, imported, path) {
		if object.Field == "object" {
			found = append(found, reshape.Access{Whole: object.Parent, Object: object, Name: object.Parent.Child("attribute")})
		}
	}
	return found
}

// moduleValues lists the expressions that mean the module at a path by way of an import.
func (m *modules) moduleValues(f *file, imported reshape.Import, path string) (found []*node) {
	module := imported.Module
	if imported.Form == reshape.Nested {
		module = imported.Local
	}
	stem, _ := m.resolve(f.Path, module)
	if imported.Form == formFrom {
		stem = filepath.Join(stem, imported.Name)
	}
	if imported.Local == "" || !filepath.IsAbs(stem) || !root.Under(stem, stemOf(path)) {
		return nil
	}
	for _, use := range m.Uses(f, imported) {
		reached := stem
		for reached != stemOf(path) && use.Field == "object" {
			use = use.Parent
			reached = filepath.Join(reached, use.Child("attribute").Text())
		}
		if reached == stemOf(path) {
			found = append(found, use)
		}
	}
	return found
}

// Standard implements reshape.Modules.
func (m *modules) Standard(name string) reshape.Import {
	if !m.isStandard(name) || strings.HasPrefix(name, "_") {
		return reshape.Import{}
	}
	return reshape.Import{Module: name, Local: name, Form: reshape.Nested}
}
