package tsreshape

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/internal/root"
)

// modules finds and names the project's modules, for an edit that is about the file home.
type modules struct {
	*reshape.Draft
	home *file
	// aliases has the file that the server gives for each name that is no path, by folder and name.
	aliases map[string]string
}

var (
	endings = []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"}
	// builtEndings are what a file is called once it is compiled.
	builtEndings = map[string]string{".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}
	isModuleType = lazy.MustCompile(`"type"\s*:\s*"module"`)
)

func isRelative(module string) bool {
	return module == "." || module == ".." || strings.HasPrefix(module, "./") || strings.HasPrefix(module, "../")
}

// endingOf is that of a script, or "".
func endingOf(path string) string {
	if ending := filepath.Ext(path); slices.Contains(endings, ending) {
		return ending
	}
	return ""
}

func stemOf(path string) string { return strings.TrimSuffix(path, endingOf(path)) }

// Target implements reshape.Modules.
func (m *modules) Target(f *file, imported reshape.Import) string {
	if !isRelative(imported.Module) {
		return m.aliased(f, imported.Module)
	}
	target := filepath.Join(filepath.Dir(f.Path), imported.Module)
	if endingOf(target) != "" && m.WillExist(target) {
		return target
	}
	for _, stem := range []string{stemOf(target), target + "/index"} {
		for _, ending := range endings {
			if m.WillExist(stem + ending) {
				return stem + ending
			}
		}
	}
	return ""
}

// aliased asks the server, which knows the project's settings, where a name leads.
func (m *modules) aliased(f *file, module string) string {
	key := filepath.Dir(f.Path) + "\x00" + module
	if known, asked := m.aliases[key]; asked || strings.HasPrefix(module, "node:") {
		return known
	}
	for _, imported := range m.Imports(m.Original(f.Path)) {
		if imported.Module == module {
			place, _ := m.Definition(reshape.Place{Path: f.Path, At: imported.Source.Start + 1})
			if place.Path == f.Path || !root.Under(m.Root(), place.Path) || strings.Contains(place.Path, "/node_modules/") {
				place.Path = ""
			}
			m.aliases[key] = place.Path
			break
		}
	}
	return m.aliases[key]
}

// packageOf is the manifest that a file belongs to, or "".
func (m *modules) packageOf(path string) string {
	for dir := filepath.Dir(path); root.Under(m.Root(), dir); dir = filepath.Dir(dir) {
		if manifest := filepath.Join(dir, "package.json"); m.Exists(manifest) {
			return manifest
		}
	}
	return ""
}

func (m *modules) manifest(path string) string {
	content, err := m.Read(m.packageOf(path))
	if err != nil {
		return ""
	}
	return content.String()
}

// manner is a relative import of a script, from a file or else from home, to go by. Without one it makes one up.
func (m *modules) manner(path string) string {
	for _, f := range []*file{m.Original(path), m.home} {
		for _, imported := range m.Imports(f) {
			if isRelative(imported.Module) && m.Target(f, imported) != "" {
				return imported.Module
			}
		}
	}
	for _, other := range m.Beside(filepath.Dir(m.home.Path)) {
		f := m.Original(other)
		for _, imported := range m.Imports(f) {
			if isRelative(imported.Module) && m.Target(f, imported) != "" {
				return imported.Module
			}
		}
	}
	if strings.HasPrefix(endingOf(path), ".m") || isModuleType.MatchString(m.manifest(path)) {
		return "./any.js"
	}
	return "./any"
}

// withEnding writes the end of a path as another module's name has it.
func withEnding(target, like string) string {
	ending := endingOf(target)
	built, isCompiled := builtEndings[ending]
	switch written := endingOf(like); {
	case builtEndings[written] != "":
		return target
	case written == "" && !strings.HasPrefix(ending, ".m") && !strings.HasPrefix(ending, ".c"):
		return strings.TrimSuffix(stemOf(target), "/index")
	case isCompiled:
		return stemOf(target) + built
	}
	return target
}

func relative(from, target string) string {
	path, _ := filepath.Rel(filepath.Dir(from), target) // both are absolute
	if isRelative(path) {
		return path
	}
	return "./" + path
}

// spell names a file for another, in the manner of one of that one's imports. It is "" if that cannot be done.
func (m *modules) spell(f *file, like reshape.Import, target string) string {
	if isRelative(like.Module) {
		return relative(f.Path, withEnding(target, like.Module))
	}
	// An alias stands for a folder, which is what remains when the parts that they share are taken off.
	written := stemOf(like.Module)
	alias, dir := written, stemOf(m.Target(f, like))
	if filepath.Base(alias) != "index" {
		dir = strings.TrimSuffix(dir, "/index")
	}
	for strings.Contains(alias, "/") && filepath.Base(alias) == filepath.Base(dir) {
		alias, dir = filepath.Dir(alias), filepath.Dir(dir)
		if root.Under(dir, target) && m.packageOf(f.Path) == m.packageOf(target) {
			return alias + strings.TrimPrefix(withEnding(target, like.Module), dir)
		}
	}
	if m.packageOf(f.Path) != m.packageOf(target) {
		return ""
	}
	return relative(f.Path, withEnding(target, m.manner(f.Path)))
}

// Respell implements reshape.Modules.
func (m *modules) Respell(from *file, imported reshape.Import, to string) reshape.Import {
	if isRelative(imported.Module) {
		imported.Module = relative(to, filepath.Join(filepath.Dir(from.Path), imported.Module))
	}
	return imported
}

// Redirect implements reshape.FileModules.
func (m *modules) Redirect(f *file, imported reshape.Import, path string) reshape.Import {
	imported.Module = m.spell(f, imported, path)
	return imported
}

// ModuleImport implements reshape.FileModules.
func (m *modules) ModuleImport(f *file, like reshape.Import, path, name string) (reshape.Import, string) {
	if name == "" {
		words := strings.FieldsFunc(filepath.Base(strings.TrimSuffix(stemOf(path), "/index")), func(r rune) bool {
			return !f.Traits().IsIdentifier("a" + string(r))
		})
		for i, word := range words {
			if i > 0 {
				word = strings.ToUpper(word[:1]) + word[1:]
			}
			name += word
		}
		if f.Validate(name, false) != nil {
			name = "moved" + name
		}
	}
	like = m.Redirect(f, like, path)
	like.Name, like.Local = "", name
	return like, name
}

// ImportOf implements reshape.Modules.
func (m *modules) ImportOf(from *file, v *reshape.Variable, path string) reshape.Import {
	wanted := reshape.Import{Module: relative(path, withEnding(from.Path, m.manner(path))), Name: v.Name, Local: v.Name}
	if name := exportedAs(v); name != "" {
		wanted.Name = name
	}
	wanted.Form = formImport
	if m.isCommon(m.home) {
		wanted.Form = formRequire
	}
	wanted.TypeOnly = !v.Any(func(ref *reshape.Ref) bool {
		return ref.Scope != nil && !ref.Node.Up().Is("interface_declaration", "type_alias_declaration")
	})
	return wanted
}

// Accesses implements reshape.Modules.
func (m *modules) Accesses(f *file, imported reshape.Import, path string) (found []reshape.Access) {
	isWhole := imported.Name == "" || imported.Name == "default" && m.isCommon(m.Original(path))
	if !isWhole || imported.Local == "" || imported.Offers || m.Target(f, imported) != path {
		return nil
	}
	for _, use := range m.Uses(f, imported) {
		if name := memberAfter(use); name != nil {
			found = append(found, reshape.Access{Whole: use.Parent, Object: use, Name: name})
		}
	}
	return found
}

// memberAfter is the name that follows an expression and a dot, or nil.
func memberAfter(object *node) *node {
	parent := object.Up()
	if !parent.Is("member_expression", "nested_type_identifier", "nested_identifier") || parent.Children[0] != object {
		return nil
	}
	return names.Nth(parent.Children, len(parent.Children)-1)
}

// Standard implements reshape.Modules. What the language has is global.
func (m *modules) Standard(string) reshape.Import { return reshape.Import{} }
