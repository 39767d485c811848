package rewrite

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/core/refactor/names"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
)

// Move is a Python module that changes its path.
type Move struct {
	From, To string
	// PackageRoot is the folder that holds the top package of a file, present or planned.
	PackageRoot func(path string) string
}

// ModuleName is the last part of a module's dotted name.
func ModuleName(path string) string {
	return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// dotted names a path from a folder, as a relative import would if dots is set.
func dotted(base, path string, dots bool) string {
	rel, _ := filepath.Rel(base, path) // both are absolute
	parts, prefix := strings.Split(rel, "/"), "."
	for len(parts) > 0 && (parts[0] == ".." || parts[0] == ".") {
		parts, prefix = parts[1:], prefix+parts[0][1:]
	}
	if !dots {
		prefix = ""
	}
	return prefix + strings.Join(parts, ".")
}

// spell names a module or package for a file that used a relative import.
func (m Move) spell(importer, target, member string) string {
	if top := m.PackageRoot(member); top == m.PackageRoot(importer) && filepath.Dir(importer) != top && filepath.Dir(member) != top {
		return dotted(filepath.Dir(importer), target, true)
	}
	return dotted(m.PackageRoot(member), target, false)
}

// respell names target (the new module or its package) for an importer that named the
// old one, at oldTarget, as written.
func (m Move) respell(importer, written, oldTarget, target string) string {
	if strings.HasPrefix(written, ".") {
		return m.spell(importer, target, m.To)
	}
	base := oldTarget
	for range strings.SplitSeq(written, ".") {
		base = filepath.Dir(base)
	}
	if !root.Under(base, m.To) || root.Under(base, m.PackageRoot(m.To)) && m.PackageRoot(m.To) != filepath.Dir(m.To) && base == m.PackageRoot(m.From) {
		base = m.PackageRoot(m.To)
	}
	return dotted(base, target, false)
}

func replace(n *syntax.Node, with string) model.TextEdit {
	return model.TextEdit{Start: n.Start, End: n.End, NewText: with}
}

func compact(n *syntax.Node) string { return strings.Join(strings.Fields(n.Text()), "") }

// Importer rewrites one other file, given the uses in it that mean the module.
func (m Move) Importer(file *names.File, uses []names.Use) []model.TextEdit {
	oldModule, newModule := withoutExtension(m.From), withoutExtension(m.To)
	newName := ModuleName(m.To)
	// The name by which the file knows the module follows it, unless that could clash or is offered to others.
	follows := len(file.Uses(newName)) == 0 && ModuleName(file.Path) != "__init__" && !strings.Contains(file.Text.String(), "__all__")
	var edits []model.TextEdit
	spelt := map[string]string{} // what code calls the module, before and after
	for _, use := range uses {
		path, statement := use.Node.Up(), use.Node.Within("import_statement", "import_from_statement")
		if use.Role != names.Imported || !path.Is("dotted_name") {
			continue
		}
		source, aliased := statement.Child("module_name"), path.Up().Is("aliased_import")
		switch {
		case source == path || source == path.Up():
			edits = append(edits, replace(source, m.respell(file.Path, compact(source), oldModule, newModule)))
		case source == nil:
			moved := m.respell(file.Path, compact(path), oldModule, newModule)
			if top, _, _ := strings.Cut(moved, "."); !aliased && len(path.Children) == 1 && (!follows || top != moved && len(file.Uses(top)) > 0) {
				moved += " as " + path.Text()
			} else if !aliased {
				spelt[compact(path)] = moved
			}
			edits = append(edits, replace(path, moved))
		default:
			item, entry := path, newName
			if aliased {
				item, entry = path.Up(), newName+" as "+path.Up().Child("alias").Text()
			} else if follows {
				spelt[path.Text()] = newName
			} else if newName != path.Text() {
				entry += " as " + path.Text()
			}
			home := m.respell(file.Path, compact(source), filepath.Dir(m.From), filepath.Dir(m.To))
			edits = append(edits, rehome(file, statement, item, home, entry)...)
		}
	}
	for _, use := range uses {
		chain := use.Node
		if use.Role == names.Access {
			chain = chain.Up()
		}
		if moved, known := spelt[compact(chain)]; known && use.Role != names.Imported {
			edits = append(edits, replace(chain, moved))
		} else if use.Role == names.Access && filepath.Dir(m.From) == filepath.Dir(m.To) && !m.keptAsAlias(use) {
			edits = append(edits, replace(use.Node, newName))
		}
	}
	return edits
}

// keptAsAlias reports whether a.name reaches the module through something other than its package.
func (m Move) keptAsAlias(use names.Use) bool {
	return names.LastName(use.Node.Up().Child("object")).Text() != filepath.Base(filepath.Dir(m.From))
}

// rehome makes one item of a from-import come from another package, which may be "" for none.
func rehome(file *names.File, statement, item *syntax.Node, home, entry string) []model.TextEdit {
	source := statement.Child("module_name")
	if home == compact(source) {
		return []model.TextEdit{replace(item, entry)}
	}
	moved := "from " + home + " import " + entry
	if home == "" {
		moved = "import " + entry
	}
	items := slices.DeleteFunc(statement.All("dotted_name", "aliased_import"), func(n *syntax.Node) bool { return n == source })
	i := slices.Index(items, item)
	if len(items) == 1 {
		return []model.TextEdit{replace(statement, moved)}
	}
	removal := model.TextEdit{Start: items[max(i, 1)-1].End, End: item.End}
	if i == 0 {
		removal = model.TextEdit{Start: item.Start, End: items[1].Start}
	}
	separator := "; "
	if indent, alone := (Declaration{file: file}).indentAt(statement.Start); alone {
		separator = "\n" + indent
	}
	return []model.TextEdit{{Start: statement.Start, End: statement.Start, NewText: moved + separator}, removal}
}

// Own rewrites the relative imports of the moved file itself.
func (m Move) Own(file *names.File) []model.TextEdit {
	if filepath.Dir(m.From) == filepath.Dir(m.To) {
		return nil
	}
	var edits []model.TextEdit
	for _, source := range file.Tree.Find("relative_import") {
		written := compact(source)
		rest := strings.TrimLeft(written, ".")
		target := filepath.Join(m.From, strings.Repeat("../", len(written)-len(rest)), strings.ReplaceAll(rest, ".", "/"))
		if spelt := m.spell(m.To, target, m.From); spelt != "" {
			edits = append(edits, replace(source, spelt))
		}
	}
	return edits
}
