package pyreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// The forms of import, beside reshape.Nested for `import a.b`.
const (
	formFrom    = "from"
	formAliased = "aliased"
)

const future = "__future__"

func compact(n *node) string { return strings.Join(strings.Fields(n.Text()), "") }

// isTypeChecking holds for the if statement whose block only a checker runs.
func isTypeChecking(n *node) bool {
	return n.Is("if_statement") && lastName(n.Child("condition")).Text() == "TYPE_CHECKING"
}

// Imports implements reshape.Modules.
func (m *modules) Imports(f *file) (all []reshape.Import) {
	for _, statement := range f.Tree.Find(importing...) {
		holder := statement.Parent.Up()
		common := reshape.Import{Statement: statement, Source: statement.Child("module_name"), Form: formFrom}
		common.TypeOnly = isTypeChecking(holder) && holder.Child("alternative") == nil
		common.Fixed = holder != nil && !common.TypeOnly && !holder.Is("function_definition")
		common.Module = compact(common.Source)
		if statement.Is("future_import_statement") {
			common.Module = future
		}
		for _, item := range statement.All("dotted_name", "aliased_import", "wildcard_import") {
			if item == common.Source {
				continue
			}
			imported, name := common, item
			if item.Is("aliased_import") {
				name = item.Child("name")
			}
			imported.Item, imported.Name, imported.Local = item, compact(name), item.Child("alias").Text()
			if statement.Is("import_statement") {
				imported.Module, imported.Name, imported.Form = imported.Name, "", formAliased
			}
			switch {
			case imported.Local != "" || item.Is("wildcard_import"):
			case imported.Name == "":
				imported.Local, imported.Form = name.Children[0].Text(), reshape.Nested
			default:
				imported.Local = imported.Name
			}
			all = append(all, imported)
		}
	}
	return all
}

// Uses implements reshape.Modules.
func (m *modules) Uses(f *file, imported reshape.Import) (uses []*node) {
	switch {
	case imported.Module == future && imported.Name == "annotations":
		return f.Tree.Find("type")
	case imported.Name == reshape.Everything:
		return m.usesOfEverything(f, imported)
	}
	v := f.Lookup(imported.Local, nil)
	if refs := f.Refs(imported.Item); len(refs) > 0 {
		v = refs[0].Variable
	}
	for _, ref := range v.Refs {
		if ref.Reads && (imported.Form != reshape.Nested || goesThrough(ref, imported.Module)) {
			uses = append(uses, ref.Node)
		}
	}
	for _, use := range f.Uses(imported.Local) {
		isOurs := use.Literal != nil && f.Lookup(v.Name, use.Literal) == v
		if before, _ := use.Around(); isOurs && !strings.HasSuffix(before, ".") && holdsCode(use.Literal) {
			uses = append(uses, use.Node)
		}
	}
	return uses
}

// goesThrough reports whether a use of a package needs the import of one of its modules: it names that
// module, or none of those that the file imports.
func goesThrough(ref *reshape.Ref, module string) bool {
	chain := ref.Node
	for chain.Field == "object" {
		chain = chain.Parent
	}
	names := func(module string) bool { return strings.HasPrefix(compact(chain)+".", module+".") }
	return names(module) || !ref.Variable.Any(func(o *reshape.Ref) bool {
		return o.Node.Within("import_statement") != nil && names(compact(o.Node.Parent))
	})
}

// holdsCode reports whether a string is a type, or an entry of __all__.
func holdsCode(literal *node) bool {
	holder := literal.Within("subscript", "generic_type", "call")
	head := lastName(names.Nth(holder.All(), 0)).Text()
	switch {
	case head == "Literal":
		return false
	case literal.Within("type") != nil || isListed(literal):
		return true
	case holder.Is("call"):
		return head == "cast" || head == "TypeVar" && literal.Up().Is("keyword_argument")
	}
	return slices.Contains([]string{"Optional", "Union", "List", "Dict", "Callable", "Type", "list", "dict", "type"}, head)
}

func isListed(literal *node) bool {
	return strings.HasPrefix(reshape.Around(literal, isStatement).Text(), "__all__")
}

func (m *modules) usesOfEverything(f *file, imported reshape.Import) (uses []*node) {
	target := m.Target(f, imported)
	for _, ref := range f.Refs(f.Tree) {
		name := ref.Variable.Name
		if ref.Variable.Scope != nil || slices.Contains(builtins, name) {
			continue
		}
		if target == "" || names.Spells(m.Original(target).Text.String(), name) ||
			len(m.Original(target).Tree.Find("wildcard_import")) > 0 {
			uses = append(uses, ref.Node)
		}
	}
	return uses
}

func itemOf(imported reshape.Import) string {
	name := imported.Name
	if imported.Form != formFrom {
		name = imported.Module
	}
	if imported.Form == reshape.Nested || imported.Local == name || imported.Local == "" {
		return name
	}
	return name + " as " + imported.Local
}

// Statement implements reshape.FileModules.
func (m *modules) Statement(_ *file, imports []reshape.Import) string {
	var items []string
	for _, imported := range imports {
		items = append(items, itemOf(imported))
	}
	if imports[0].Form != formFrom {
		return "import " + strings.Join(items, ", ")
	}
	return "from " + imports[0].Module + " import " + strings.Join(items, ", ")
}

// Literal implements reshape.FileModules.
func (m *modules) Literal(_ reshape.Import, module string) string { return module }

// group is an import's section, in the usual order of those.
func (m *modules) group(f *file, imported reshape.Import) int {
	top, _, _ := strings.Cut(imported.Module, ".")
	stem, _ := m.resolve(f.Path, imported.Module)
	return slices.Index([]bool{top == future, m.isStandard(top), stem == "" && top != "", top != "", true}, true)
}

// heading lists the statements with which a file opens: its docstring, and its imports up to the first other code.
func heading(f *file) (docstring *node, imports []*node) {
	for i, statement := range f.Statements(f.Tree) {
		switch {
		case i == 0 && statement.Is("expression_statement") && statement.Children[0].Is("string"):
			docstring = statement
		case statement.Is(importing...):
			imports = append(imports, statement)
		case !strings.HasPrefix(statement.Text(), "__") && !isTypeChecking(statement):
			return docstring, imports
		}
	}
	return docstring, imports
}

// Add implements reshape.Modules.
func (m *modules) Add(p *reshape.Patch, wanted reshape.Import) {
	f, code := p.File, m.Statement(p.File, []reshape.Import{wanted})
	docstring, statements := heading(f)
	if wanted.TypeOnly {
		m.addForChecker(p, code)
		return
	}
	present := slices.DeleteFunc(m.Imports(f), func(o reshape.Import) bool {
		return !slices.Contains(statements, o.Statement)
	})
	var items []*node
	for _, o := range present {
		joins := o.Form == formFrom && wanted.Form == formFrom && o.Module == wanted.Module &&
			o.Name != reshape.Everything && wanted.Name != reshape.Everything
		if joins && (items == nil || items[0].Parent == o.Statement) {
			items = append(items, o.Item)
		}
	}
	if items != nil {
		p.AddItem(items, itemOf(wanted))
		return
	}
	group := m.group(f, wanted)
	key := func(o reshape.Import) string {
		return strings.Replace(o.Form, formFrom, "z", 1)[:1] + strings.ToLower(o.Module)
	}
	var previous, next *reshape.Import
	for i, o := range present {
		if rank := m.group(f, o); rank < group || rank == group && key(o) <= key(wanted) {
			previous, next = &present[i], nil
		} else if next == nil {
			next = &present[i]
		}
	}
	switch first := names.Nth(f.Statements(f.Tree), 0); {
	case previous != nil && m.group(f, *previous) == group:
		p.InsertAfter(previous.Statement, code)
	case next != nil && m.group(f, *next) == group:
		p.InsertBefore(next.Statement.Start, code)
	case previous != nil:
		p.InsertAfter(previous.Statement, "\n"+code)
	case next != nil:
		p.InsertBefore(next.Statement.Start, code+"\n")
	case docstring != nil:
		p.InsertAfter(docstring, "\n"+code)
	case first.Is(definitions...) || first.Is("decorated_definition"):
		p.Insert(f.Extent(first).Leading, code+"\n\n\n")
	case first != nil:
		p.Insert(f.Extent(first).Leading, code+"\n\n")
	default:
		p.Insert(f.Tree.End, code+"\n")
	}
}

func (m *modules) addForChecker(p *reshape.Patch, code string) {
	f := p.File
	if i := slices.IndexFunc(f.Tree.Children, isTypeChecking); i >= 0 {
		block := f.Statements(f.Tree.Children[i].Child("consequence"))
		p.InsertAfter(block[len(block)-1], code)
		return
	}
	code = "if TYPE_CHECKING:\n" + m.home.Unit() + code
	if f.Lookup("TYPE_CHECKING", nil).Scope == nil {
		// The block goes below the imports, so that one comes first.
		m.Import(m, f.Path, reshape.Import{Module: "typing", Name: "TYPE_CHECKING", Local: "TYPE_CHECKING", Form: formFrom})
		*p = *m.File(f.Path).Patch()
	}
	_, statements := heading(p.File)
	if len(statements) == 0 {
		statements = []*node{reshape.Top(p.File.Lookup("TYPE_CHECKING", nil).Refs[0].Node)}
	}
	p.InsertAfter(statements[len(statements)-1], "\n"+code)
}
