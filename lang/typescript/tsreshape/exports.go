package tsreshape

import (
	"cmp"
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

const commonExports = "module.exports"

func isModule(f *file) bool { return len(f.Tree.All("import_statement", "export_statement")) > 0 }

// isCommon reports whether a file is a CommonJS module.
func (m *modules) isCommon(f *file) bool {
	return !isModule(f) && slices.ContainsFunc([]string{"module", "exports", "require"}, func(name string) bool {
		return len(f.Lookup(name, nil).Refs) > 0 && f.Lookup(name, nil).Scope == nil
	})
}

func isExportObject(n *node) bool {
	return n.Is("object") && n.Field == "right" && n.Parent.Child("left").Text() == commonExports
}

func isExportTarget(n *node) bool { return names.Reads(n.Child("object"), "exports", commonExports) }

// export is one place at which a file offers a variable.
type export struct {
	name string
	// entry is the item of a list, or the statement, that does nothing else. It is nil for a declaration.
	entry *node
}

// commonExport reads a mention that hands a variable to CommonJS.
func commonExport(n *node) (export, bool) {
	parent := n.Parent
	switch {
	case n.Is("shorthand_property_identifier") && isExportObject(parent):
		return export{n.Text(), n}, true
	case n.Field == "value" && parent.Is("pair") && isExportObject(parent.Parent):
		return export{parent.Child("key").Text(), parent}, true
	case n.Field != "right" || !parent.Is("assignment_expression") || !isStatement(parent.Parent):
	case isExportTarget(parent.Child("left")):
		return export{parent.Child("left").Child("property").Text(), parent.Parent}, true
	case parent.Child("left").Text() == commonExports:
		return export{"", parent.Parent}, true
	}
	return export{}, false
}

// exportAt reads a mention that offers its variable.
func exportAt(ref *reshape.Ref) (export, bool) {
	n, statement := ref.Node, reshape.Top(ref.Node)
	switch {
	case n.Up().Is("export_specifier"):
		return export{cmp.Or(n.Parent.Child("alias"), n).Text(), n.Parent}, true
	case !statement.Is("export_statement"):
		return commonExport(n)
	case len(statement.All("'default'")) > 0 && n.Parent == statement:
		return export{"default", statement}, true
	case len(statement.All("'default'")) > 0:
		return export{name: "default"}, ref.Scope != nil
	}
	return export{name: n.Text()}, ref.Scope != nil
}

// exportedAs is a name under which a file offers a variable: its own if it can, and "" if there is none.
func exportedAs(v *reshape.Variable) (name string) {
	for _, ref := range v.Refs {
		if found, exports := exportAt(ref); exports && name != v.Name {
			name = found.name
		}
	}
	return name
}

// Export implements reshape.Modules.
func (m *modules) Export(path, name string) error {
	f := m.File(path)
	v, p := f.Lookup(name, nil), f.Patch()
	if exportedAs(v) != "" {
		return nil
	}
	if !m.isCommon(m.home) {
		for _, ref := range v.Refs {
			if statement := reshape.Top(ref.Node); ref.Scope != nil {
				start := slices.IndexFunc(statement.Children, func(n *node) bool { return !n.Is("decorator", "comment") })
				p.Insert(statement.Children[start].Start, "export ")
			}
		}
		m.Apply(p)
		return nil
	}
	ending, statements := terminator(m.style(f)), f.Statements(f.Tree)
	last := statements[len(statements)-1]
	switch whole := wholeExport(f); {
	case whole == nil && !names.Spells(f.Text.String(), "exports"):
		p.InsertAfter(last, "\n"+commonExports+" = { "+name+" }"+ending)
	case whole == nil:
		p.InsertAfter(last, commonExports+"."+name+" = "+name+ending)
	case !whole.Is("object"):
		return m.Refuse(f, whole, "this is all that the file exports, so it cannot offer %s too; make it an object first",
			name)
	case v.Refs[0].Node.Start > whole.Start && !v.Refs[0].Node.Up().Is("function_declaration"):
		p.InsertAfter(last, commonExports+"."+name+" = "+name+ending)
	case len(reshape.Parts(whole)) == 0:
		p.Replace(whole, "{ "+name+" }")
	default:
		p.AddItem(reshape.Parts(whole), name)
	}
	m.Apply(p)
	return nil
}

// wholeExport is the value that a file gives module.exports, or nil.
func wholeExport(f *file) (value *node) {
	for _, statement := range f.Tree.All("expression_statement") {
		if assignment := statement.Children[0]; assignment.Child("left").Text() == commonExports {
			value = assignment.Child("right")
		}
	}
	return value
}

// withdraw removes some entries of a file's exports.
func withdraw(p *reshape.Patch, entries []*node) {
	var lists, statements []*node
	for _, entry := range entries {
		if isStatement(entry) {
			statements = append(statements, entry)
		} else if !slices.Contains(lists, entry.Parent) {
			lists = append(lists, entry.Parent)
		}
	}
	for _, list := range lists {
		all := reshape.Parts(list)
		switch {
		case slices.ContainsFunc(all, func(n *node) bool { return !slices.Contains(entries, n) }):
			p.RemoveItems(all, entries)
		case list.Is("object"):
			p.Replace(list, "{}")
		default:
			statements = append(statements, list.Parent)
		}
	}
	p.Remove(statements...)
}
