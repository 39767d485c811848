package goreshape

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/internal/root"
)

// modules finds the project's packages. The Target of an import is a folder.
type modules struct{ *reshape.Draft }

// formNamed is an import that gives its package a name.
const formNamed = "named"

// moduleOf gives the folder and the path of the module that holds a folder.
func (m modules) moduleOf(dir string) (top, name string) {
	for ; root.Under(m.Root(), dir); dir = filepath.Dir(dir) {
		if content, err := m.Read(filepath.Join(dir, "go.mod")); err == nil {
			return dir, modfile.ModulePath([]byte(content.String()))
		}
	}
	return "", ""
}

// importPath is that of the package in a folder, or "".
func (m modules) importPath(dir string) string {
	top, name := m.moduleOf(dir)
	if name == "" {
		return ""
	}
	return name + strings.TrimPrefix(dir, top)
}

// Target implements reshape.Modules.
func (m modules) Target(f *file, imported reshape.Import) string {
	top, name := m.moduleOf(filepath.Dir(f.Path))
	if name == "" || !strings.HasPrefix(imported.Module+"/", name+"/") {
		return ""
	}
	return top + strings.TrimPrefix(imported.Module, name)
}

func packageOf(f *file) string {
	return names.Nth(reshape.Parts(names.Nth(f.Tree.All("package_clause"), 0)), 0).Text()
}

// packageIn is the name of the package in a folder, or "".
func (m modules) packageIn(dir string) (name string) {
	for _, other := range m.Beside(dir) {
		name = strings.TrimSuffix(packageOf(m.Original(other)), "_test")
		if !strings.HasSuffix(other, "_test.go") && constraintOf(m.Original(other)) == "" {
			break
		}
	}
	return name
}

var noise = lazy.MustCompile(`[/.]v\d+$|[-.]go$`)

// localName is what a file calls a package that it does not name.
func (m modules) localName(f *file, imported reshape.Import) string {
	last := path.Base(imported.Module)
	guess := path.Base(noise.ReplaceAllString(imported.Module, ""))
	guess = guess[strings.LastIndexAny(guess, "-.")+1:]
	for _, name := range []string{guess, last, strings.ReplaceAll(last, "-", "")} {
		if len(qualifiers(f, name)) > 0 {
			return name
		}
	}
	if dir := m.Target(f, imported); dir != "" && m.packageIn(dir) != "" {
		return m.packageIn(dir)
	}
	return guess
}

// Imports implements reshape.Modules.
func (m modules) Imports(f *file) (all []reshape.Import) {
	for _, statement := range f.Tree.All("import_declaration") {
		for _, spec := range statement.Find("import_spec") {
			imported := reshape.Import{Statement: statement, Source: spec.Child("path"), Item: spec, Form: formNamed}
			imported.Module, imported.Local = strings.Trim(imported.Source.Text(), "\"`"), spec.Child("name").Text()
			if imported.Local == "" {
				imported.Local, imported.Form = m.localName(f, imported), ""
			}
			all = append(all, imported)
		}
	}
	return all
}

func qualifiers(f *file, name string) (uses []*node) {
	if v := f.Lookup(name, nil); v.Scope == nil {
		for _, ref := range v.Refs {
			if ref.Node.Field == "package" || ref.Node.Field == "operand" && ref.Node.Up().Is("selector_expression") {
				uses = append(uses, ref.Node)
			}
		}
	}
	return uses
}

// Uses implements reshape.Modules.
func (m modules) Uses(f *file, imported reshape.Import) []*node {
	if imported.Module == "embed" && imported.Local == "_" {
		return slices.DeleteFunc(f.Tree.All("var_declaration"), func(n *node) bool { return !embeds(f, n) })
	}
	return qualifiers(f, imported.Local)
}

func embeds(f *file, declaration *node) bool {
	return strings.Contains(f.Text.Slice(f.Extent(declaration).Leading, declaration.End), "//go:embed")
}

// Accesses implements reshape.Modules.
func (m modules) Accesses(f *file, imported reshape.Import, path string) (found []reshape.Access) {
	if m.Target(f, imported) != filepath.Dir(path) || strings.HasSuffix(packageOf(m.File(path)), "_test") {
		return nil
	}
	for _, use := range qualifiers(f, imported.Local) {
		found = append(found, reshape.Access{
			Whole: use.Parent, Object: use, Name: use.Parent.Children[len(use.Parent.Children)-1],
		})
	}
	return found
}

// Respell implements reshape.Modules. A path is the same from everywhere.
func (m modules) Respell(_ *file, imported reshape.Import, _ string) reshape.Import { return imported }

// ImportOf implements reshape.Modules. Within a package there is nothing to import.
func (m modules) ImportOf(*file, *reshape.Variable, string) reshape.Import { return reshape.Import{} }

// Export implements reshape.Modules. Only a rename could do that.
func (m modules) Export(string, string) error { return nil }

func (m modules) group(f *file, imported reshape.Import) int {
	first, _, _ := strings.Cut(imported.Module, "/")
	isOwn := m.Target(f, imported) != ""
	return slices.Index([]bool{!isOwn && !strings.Contains(first, "."), !isOwn, true}, true)
}

func specOf(imported reshape.Import) string {
	if imported.Form == formNamed {
		return imported.Local + " " + strconv.Quote(imported.Module)
	}
	return strconv.Quote(imported.Module)
}

// Add implements reshape.Modules.
func (m modules) Add(p *reshape.Patch, wanted reshape.Import) {
	f, spec := p.File, specOf(wanted)
	all := slices.DeleteFunc(m.Imports(f), func(o reshape.Import) bool { return o.Module == "C" })
	if len(all) == 0 {
		p.InsertAfter(f.Tree.All("package_clause")[0], "\nimport "+spec)
		return
	}
	group := m.group(f, wanted)
	var previous, next *reshape.Import
	for i, o := range all {
		if rank := m.group(f, o); rank < group || rank == group && o.Module < wanted.Module {
			previous = &all[i]
		} else if next == nil || rank == group && m.group(f, *next) != group {
			next = &all[i]
		}
	}
	beside, follows := previous, true
	if previous == nil || m.group(f, *previous) != group && next != nil && m.group(f, *next) == group {
		beside, follows = next, false
	}
	space := ""
	if m.group(f, *beside) != group {
		space = "\n"
	}
	_, alone := f.IndentAt(beside.Item.Start)
	switch {
	case !alone && len(beside.Statement.Find("import_spec")) > 1:
		p.InsertAfter(beside.Statement, "import "+spec)
	case !alone && follows:
		p.Replace(beside.Statement, "import (\n\t"+beside.Item.Text()+space+"\n\t"+spec+"\n)")
	case !alone:
		p.Replace(beside.Statement, "import (\n\t"+spec+space+"\n\t"+beside.Item.Text()+"\n)")
	case follows:
		end, _ := f.LineEnd(beside.Item.End)
		p.Insert(end, space+"\n"+f.Indent(beside.Item.Start)+spec)
	default:
		p.InsertBefore(f.Extent(beside.Item).Leading, spec+space)
	}
}

// common are the standard packages that parameters and arguments mostly name.
var common = strings.Fields(`bufio bytes context errors fmt io io/fs log log/slog math net net/http net/url os regexp
	strconv strings sync testing time`)

// Standard implements reshape.Modules.
func (m modules) Standard(name string) reshape.Import {
	if i := slices.IndexFunc(common, func(module string) bool { return path.Base(module) == name }); i >= 0 {
		return reshape.Import{Module: common[i], Local: name}
	}
	return reshape.Import{}
}
