package tsreshape

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// The forms of import.
const (
	formImport  = "import"
	formExport  = "export"
	formEquals  = "import require"
	formRequire = "require"
	formAwait   = "await import"
)

func unquote(literal *node) string { return strings.Trim(literal.Text(), "\"'`") }

// loaded is the string of a call that loads a module, with the form of that call.
func loaded(call *node) (source *node, form string) {
	form = formRequire
	if call.Is("await_expression") {
		call, form = reshape.Parts(call)[0], formAwait
	}
	source = names.Nth(reshape.Parts(call.Child("arguments")), 0)
	if !source.Is("string") || !strings.HasSuffix(form, call.Child("function").Text()) ||
		!names.Reads(call.Child("function"), "require", "import") {
		return nil, ""
	}
	return source, form
}

// Imports implements reshape.Modules.
func (m *modules) Imports(f *file) (all []reshape.Import) {
	for _, n := range f.Tree.Find("import_statement", "export_statement", "variable_declarator") {
		if n.Is("variable_declarator") {
			all = append(all, loadsOf(n)...)
		} else {
			all = append(all, importsOf(n)...)
		}
	}
	return all
}

func importsOf(statement *node) (all []reshape.Import) {
	common := reshape.Import{Statement: statement, Source: statement.Child("source"), Form: formImport}
	if clause := names.Nth(statement.All("import_require_clause"), 0); clause != nil {
		common.Source, common.Form = clause.Child("source"), formEquals
		common.Module, common.Item, common.Local = unquote(common.Source), clause, clause.Children[0].Text()
		return []reshape.Import{common}
	}
	if common.Source == nil {
		return nil
	}
	common.Module, common.TypeOnly = unquote(common.Source), len(statement.All("'type'")) > 0
	if statement.Is("export_statement") {
		common.Form, common.Offers = formExport, true
	}
	add := func(item *node, name, local string) {
		imported := common
		imported.Item, imported.Name, imported.Local = item, name, local
		imported.TypeOnly = common.TypeOnly || len(item.All("'type'")) > 0
		all = append(all, imported)
	}
	for _, clause := range statement.All("import_clause") {
		for _, name := range clause.All("identifier") {
			add(name, "default", name.Text())
		}
	}
	for _, item := range statement.Find("namespace_import", "namespace_export", "import_specifier", "export_specifier") {
		if name := item.Child("name"); name != nil {
			add(item, name.Text(), cmp.Or(item.Child("alias"), name).Text())
		} else {
			add(item, "", item.Children[len(item.Children)-1].Text())
		}
	}
	if star := names.Nth(statement.All("'*'"), 0); star != nil {
		add(star, reshape.Everything, "")
	}
	if all == nil {
		return []reshape.Import{common}
	}
	return all
}

// loadsOf reads a declaration whose value is a module, or one of its members.
func loadsOf(declarator *node) (all []reshape.Import) {
	value, pattern := declarator.Child("value"), declarator.Child("name")
	member := value.Child("property")
	if member != nil {
		value = value.Child("object")
	}
	common := reshape.Import{Statement: declarator.Parent}
	common.Source, common.Form = loaded(value)
	if common.Source == nil || len(declarator.Parent.All("variable_declarator")) > 1 || !isStatement(common.Statement) {
		return nil
	}
	common.Module = unquote(common.Source)
	if pattern.Is("identifier") {
		common.Item, common.Name, common.Local = pattern, member.Text(), pattern.Text()
		return []reshape.Import{common}
	}
	for _, item := range reshape.Parts(pattern) {
		local := cmp.Or(item.Child("value"), item)
		if member != nil || !local.Is("identifier", "shorthand_property_identifier_pattern") || pattern.Is("array_pattern") {
			return nil
		}
		common.Item, common.Name, common.Local = item, cmp.Or(item.Child("key"), item).Text(), local.Text()
		all = append(all, common)
	}
	return all
}

// Uses implements reshape.Modules.
func (m *modules) Uses(f *file, imported reshape.Import) (uses []*node) {
	if imported.Offers || imported.Local == "" {
		return nil
	}
	v := f.Lookup(imported.Local, nil)
	if refs := f.Refs(imported.Item); len(refs) > 0 {
		v = refs[0].Variable
	}
	for _, ref := range v.Refs {
		if ref.Scope == nil {
			uses = append(uses, ref.Node)
		}
	}
	if imported.Local == "React" || imported.Local == "h" { // markup may be compiled to calls of it
		uses = append(uses, f.Tree.Find("jsx_opening_element", "jsx_self_closing_element")...)
	}
	return uses
}

// Literal implements reshape.FileModules.
func (m *modules) Literal(like reshape.Import, module string) string {
	quote := like.Source.Text()[:1]
	return quote + strings.NewReplacer(quote, `\`+quote, `\`, `\\`).Replace(module) + quote
}

// style is the file to go by for quotes and semicolons.
func (m *modules) style(f *file) *file {
	if len(m.Imports(f)) > 0 {
		return f
	}
	return m.home
}

func itemOf(imported reshape.Import, marksType bool) string {
	item := imported.Name
	switch {
	case imported.Local == imported.Name:
	case imported.Form == formRequire || imported.Form == formAwait:
		item += ": " + imported.Local
	default:
		item += " as " + imported.Local
	}
	if marksType && imported.TypeOnly {
		return "type " + item
	}
	return item
}

// Statement implements reshape.FileModules.
func (m *modules) Statement(f *file, imports []reshape.Import) string {
	first, style := imports[0], m.style(f)
	source := `"` + first.Module + `"`
	if literal := names.Nth(style.Tree.Find("string"), 0); literal != nil {
		source = m.Literal(reshape.Import{Source: literal}, first.Module)
	}
	isType := !slices.ContainsFunc(imports, func(o reshape.Import) bool { return !o.TypeOnly })
	var items []string
	for _, imported := range imports {
		items = append(items, itemOf(imported, !isType))
	}
	clause := "{ " + strings.Join(items, ", ") + " }"
	list := names.Nth(style.Tree.Find("named_imports"), 0)
	if list != nil && !strings.ContainsAny(list.Text()[1:2], " \r\n") {
		clause = "{" + strings.Join(items, ", ") + "}"
	}
	isCall := first.Form == formRequire || first.Form == formAwait
	switch {
	case first.Name == "" && (isCall || first.Form == formEquals),
		first.Name == "default" && len(imports) == 1 && first.Form == formImport:
		clause = first.Local
	case first.Name == "":
		clause = "* as " + first.Local
	}
	switch {
	case isCall:
		return "const " + clause + " = " + first.Form + "(" + source + ")" + terminator(style)
	case first.Form == formEquals:
		return "import " + clause + " = require(" + source + ")" + terminator(style)
	case isType:
		clause = "type " + clause
	}
	for _, attribute := range first.Statement.All("import_attribute") {
		source += " " + attribute.Text()
	}
	return first.Form + " " + clause + " from " + source + terminator(style)
}

// Add implements reshape.Modules.
func (m *modules) Add(p *reshape.Patch, wanted reshape.Import) {
	f := p.File
	all := m.Imports(f)
	isNamed := func(o reshape.Import) bool { return o.Item.Up().Is("named_imports", "export_clause", "object_pattern") }
	for _, o := range all {
		if o.Statement.Parent == f.Tree && o.Module == wanted.Module && o.Name == wanted.Name && o.Local == wanted.Local &&
			o.Offers == wanted.Offers {
			p.Drop(all, []reshape.Import{o}) // it had only the type
			*p = *m.Apply(p).Patch()
			m.Add(p, wanted)
			return
		}
	}
	for _, o := range all {
		isOfTypes := len(o.Statement.All("'type'")) > 0
		if o.Statement.Parent == f.Tree && o.Module == wanted.Module && o.Form == wanted.Form && isNamed(o) &&
			isOfTypes == wanted.TypeOnly && wanted.Name != "" && wanted.Name != "default" {
			p.AddItem(reshape.Parts(o.Item.Parent), itemOf(wanted, false))
			return
		}
	}
	code := m.Statement(f, []reshape.Import{wanted})
	var prologue, previous, next *node
	for _, statement := range f.Statements(f.Tree) {
		i := slices.IndexFunc(all, func(o reshape.Import) bool { return o.Statement == statement })
		isDirective := statement.Is("expression_statement") && statement.Children[0].Is("string")
		switch {
		case next != nil:
		case isDirective:
			prologue = statement
		case i >= 0 && (isRelative(wanted.Module) || !isRelative(all[i].Module) || all[i].Local == ""):
			previous = statement
		default:
			next = statement
		}
	}
	startsImports := slices.ContainsFunc(all, func(o reshape.Import) bool { return o.Statement == next })
	switch {
	case previous != nil:
		p.InsertAfter(previous, code)
	case startsImports:
		p.InsertBefore(next.Start, code)
	case prologue != nil:
		p.InsertAfter(prologue, "\n"+code)
	case next != nil:
		p.Insert(f.Extent(next).Leading, code+"\n\n")
	default:
		p.Insert(f.Tree.End, code+"\n")
	}
}
