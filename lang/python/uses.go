package python

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var useRules = lang.UseRules{
	Name: describeName, Node: describeNode, Sites: sitesOf, Prefixes: prefixesOf, Prefers: prefers, Flows: flowsOf,
	Describes: func(path string) bool { return filepath.Ext(path) == ".pyi" },
	DuckTyped: true,
	Reflects:  reflects,
	Heading:   lazy.MustCompile(`\bclass\s+\w+(\[[^:]*\])?\s*\([^:]*$`),
}

// reflects matches a look-up of a name that is computed. One that starts with a string is pytest's, and has a path.
var reflects = lazy.MustCompile(
	`\b[gs]etattr\(\s*[^,()"'\s][^,()]*,\s*([^"'\s]|["'][^"']*["']\s*[%+.])|\bglobals\(\)`)

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

// copiers make a copy of an object, and take its fields as keywords.
var copiers = strings.Fields("replace _replace evolve")

func describeName(n *syntax.Node, o *lang.Occurrence) {
	parent := n.Parent
	if o.Form == lang.Member {
		o.Form = lang.Qualified
	}
	if n.Within("type") != nil && n.Field != "attribute" && !parent.Is("member_type") {
		o.Form = lang.Plain // after an arrow
	}
	switch {
	case parent.Is("dotted_name", "aliased_import") && n.Within("import_statement", "import_from_statement") != nil:
		describeImport(n, o)
	case n.Field == "name" && parent.Is("function_definition", "class_definition"):
		o.Declares = reachIn(parent)
		o.Marks |= lang.Callable
		o.Mark(lang.Getter, slices.ContainsFunc(decoratorsOf(parent), makesProperty))
	case n.Field == "name" && parent.Is("keyword_argument"):
		o.Form, o.Callee = lang.Keyword, strings.Clone(lastName(parent.Up().Up().Child("function")).Text())
		if slices.Contains(copiers, o.Callee) {
			o.Form = lang.Lookup
			o.Marks |= lang.OnValue
		}
	case isParameter(n):
		describeParameter(n, o)
	case n.Field == "attribute":
		describeAttribute(parent, o)
	case parent.Is("keyword_pattern") && parent.Children[0] == n:
		o.Form = lang.Member
	case isTarget(n):
		o.Declares = reachIn(n)
	default:
		describeValue(n, o)
	}
}

func describeImport(n *syntax.Node, o *lang.Occurrence) {
	statement, item := n.Within("import_statement", "import_from_statement"), n.Parent
	if item.Up().Is("aliased_import") {
		item = item.Up()
	}
	o.Form = lang.Plain
	o.Marks |= lang.Inert
	switch {
	case n.Field == "alias":
		o.Declares = reachIn(statement)
	case item.Field != "name" || statement.Is("import_statement"):
		o.Declares = lang.OnObject // a part of a module's path, which is no use of any other name
	default:
		o.Marks |= lang.Imports | lang.Refers
		o.Module = modulePathOf(statement.Child("module_name"))
		o.AliasTo(item.Child("alias"))
		if !o.Is(lang.Aliased) {
			o.Declares = reachIn(statement)
		}
	}
}

func modulePathOf(module *syntax.Node) string {
	dotted := strings.TrimLeft(module.Text(), ".")
	path := strings.Clone(strings.ReplaceAll(dotted, ".", "/"))
	if dotted != module.Text() {
		return "./" + path
	}
	return path
}

func isParameter(n *syntax.Node) bool {
	if n.Parent.Is("list_splat_pattern", "dictionary_splat_pattern") {
		n = n.Parent
	}
	return n.Parent.Is("parameters", "lambda_parameters", "typed_parameter") ||
		n.Field == "name" && n.Parent.Is("default_parameter", "typed_default_parameter")
}

func describeParameter(n *syntax.Node, o *lang.Occurrence) {
	function := n.Within("function_definition", "lambda")
	name := function.Child("name").Text()
	o.Declares = lang.InFunction
	o.Marks |= lang.Parameter
	o.Mark(lang.Injected, n.Field != "name" && takesFixture(function, n.Text()))
	if name == "__init__" {
		name = function.Within("class_definition").Child("name").Text()
	}
	o.Callee = strings.Clone(name)
}

func describeAttribute(attribute *syntax.Node, o *lang.Occurrence) {
	object := attribute.Child("object")
	o.Mark(lang.OnSelf, names.Reads(object, "self", "cls"))
	o.Mark(lang.Exact, object.Child("function").Text() == "super")
	if o.Is(lang.OnSelf | lang.Exact) {
		o.Form = lang.Member
	}
	o.Mark(lang.Inferred, isTypedByDefault(object))
	if o.Is(lang.OnSelf) && isTarget(attribute) {
		o.Declares = lang.OnObject
		o.Marks |= lang.Refers
	}
	describeValue(attribute, o)
}

// isTypedByDefault reports whether a name is that of a parameter with a default and no annotation.
func isTypedByDefault(name *syntax.Node) bool {
	if !name.Is("identifier") {
		return false
	}
	parameters := name.Within("function_definition").Child("parameters").All("default_parameter")
	return slices.ContainsFunc(parameters, func(p *syntax.Node) bool { return p.Child("name").Text() == name.Text() })
}

func isTarget(n *syntax.Node) bool {
	for n.Up().Is("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern") {
		n = n.Up()
	}
	return n.Field == "left" && n.Up().Is("assignment", "for_statement", "for_in_clause") ||
		n.Up().Is("as_pattern_target") || n.Field == "name" && n.Up().Is("named_expression")
}

var comprehensions = []string{
	"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
}

var scopes = append([]string{"function_definition", "lambda", "class_definition"}, comprehensions...)

// reachIn is the reach of a name that a node binds.
func reachIn(n *syntax.Node) lang.Reach {
	scope := n.Within(scopes...)
	switch {
	case scope == nil:
		return lang.InProject
	case scope.Is("class_definition"):
		return lang.OnObject
	}
	for _, statement := range scope.Child("body").All("global_statement") {
		if slices.ContainsFunc(statement.Children, func(name *syntax.Node) bool { return name.Text() == n.Text() }) {
			return lang.InProject
		}
	}
	return lang.InFunction
}

var (
	// inspectors look at a class or function, and do not call it.
	inspectors = strings.Fields("isinstance issubclass super TypeVar hasattr wraps assertIsInstance")
	// typeTakers do so with their first argument. They call a later one, or return it.
	typeTakers = strings.Fields("raises warns cast assertRaises assertRaisesRegex")
)

// isInspected reports whether an expression is an argument that is only looked at.
func isInspected(argument *syntax.Node) bool {
	if !argument.Up().Is("argument_list") {
		return false
	}
	callee := lastName(argument.Up().Up().Child("function")).Text()
	isFirst := names.Nth(names.Parts(argument.Up()), 0) == argument
	return slices.Contains(inspectors, callee) || isFirst && slices.Contains(typeTakers, callee)
}

// describeValue says what becomes of the value of a name or an attribute.
func describeValue(value *syntax.Node, o *lang.Occurrence) {
	for value.Up().Is("parenthesized_expression") || value.Field == "value" && value.Up().Is("subscript") {
		value = value.Up()
	}
	parent := value.Up()
	whole := value
	if parent.Is("tuple", "binary_operator") {
		whole = parent
	}
	switch {
	case value.Field == "object" && parent.Child("attribute").Text() == "__call__":
		describeValue(parent, o)
	case value.Field == "function", parent.Is("decorator"),
		parent.Is("raise_statement") && isCapitalized(lastName(value)):
		o.Marks |= lang.Called
	case parent.Field == "superclasses":
		o.Marks |= lang.Base | lang.Inert
	case value.Field == "right" && parent.Is("assignment") && parent.Child("left").Is("identifier"):
		o.AliasTo(parent.Child("left"))
	case value.Field == "object", value.Field == "left" && !parent.Is("boolean_operator"), value.Field == "condition",
		value.Within("type") != nil, isInspected(whole),
		whole.Up().Is("comparison_operator", "except_clause", "as_pattern", "not_operator", "dotted_name"):
		o.Marks |= lang.Inert
	}
}

func isCapitalized(name *syntax.Node) bool { return name.Text() != strings.ToLower(name.Text()) }

// lastName is the name Base in `Base`, `module.Base`, `Base[T]` and `(Base)`, and nil in anything else.
func lastName(expression *syntax.Node) *syntax.Node {
	switch {
	case expression.Is("identifier"):
		return expression
	case expression.Is("attribute"):
		return expression.Child("attribute")
	case expression.Is("subscript"):
		return lastName(expression.Child("value"))
	case expression.Is("parenthesized_expression"):
		return lastName(names.Nth(names.Parts(expression), 0))
	}
	return nil
}

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch n.Type {
	case "function_definition":
		t.AddFunction(n, n.Child("parameters"))
		addImplicit(n, t)
	case "lambda", "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		t.AddFunction(n, nil)
	case "class_definition":
		addClass(n, t)
		addImplicit(n, t)
	case "import_from_statement":
		t.Modules = append(t.Modules, modulePathOf(n.Child("module_name")))
	case "import_statement":
		for _, module := range n.Find("dotted_name") {
			t.Modules = append(t.Modules, modulePathOf(module))
		}
	case "assignment":
		addModelField(n, t)
		addAssignedSpecial(n, t)
	case "keyword_argument":
		addQueryKeyword(n.Child("name"), t)
	case "string_content":
		addString(n, t)
	}
}

func addClass(class *syntax.Node, t *lang.Occurrences) {
	var bases, members []*syntax.Node
	for _, argument := range class.Child("superclasses").All() {
		bases = append(bases, lastName(argument))
	}
	for _, function := range class.Child("body").Find("function_definition") {
		if function.Within(scopes...) == class {
			members = append(members, function.Child("name"))
		}
	}
	isProtocol := slices.ContainsFunc(bases, func(base *syntax.Node) bool { return base.Text() == "Protocol" })
	added := t.AddClass(class, class.Child("name"), bases, members)
	added.Structural, added.Forwards = isProtocol, slices.Contains(added.Members, "__getattr__")
}

// prefers knows that a checker has one list of roots for a whole workspace, while each member runs with its own first.
func prefers(exists func(path string) bool, importer string, modules []string, a, b string) bool {
	for rootA, rootB := a, b; filepath.Base(rootA) == filepath.Base(rootB) && rootA != rootB; {
		head := strings.TrimSuffix(filepath.Base(rootA), ".py")
		rootA, rootB = filepath.Dir(rootA), filepath.Dir(rootB)
		imported := slices.ContainsFunc(modules, func(m string) bool { return strings.HasPrefix(m+"/", head+"/") })
		nearer := root.Under(rootA, importer) && (!root.Under(rootB, importer) || len(rootA) > len(rootB))
		if imported && nearer && !exists(filepath.Join(rootA, "__init__.py")) {
			return true
		}
	}
	return false
}
