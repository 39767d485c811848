package typescript

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
	"codeintel/lang/typescript/tsnames"
)

var useRules = lang.UseRules{
	IsScript: isScript,

	Name: describeName, Node: describeNode, Sites: constructionsIn, Describes: tsnames.Rules{}.OnlyDescribes,
	Templates: &lang.Templates{
		Clue: tsnames.NamesTemplate, Respelt: tsnames.InTemplates,
		MayBePage: tsnames.MayBePage, PageCode: tsnames.PageCode,
	},
	DuckTyped: true,
	Heading:   lazy.MustCompile(`\b(extends|implements)\s[^{};]*$`),
	Reflects:  lazy.MustCompile(`[\w)]\[[a-z]\w*\](!?\(|\?\.\(| as [^;\n]*\)\(|\.(call|apply|bind)\()`),
}

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

var (
	functionNodes = []string{
		"function_declaration", "function_expression", "arrow_function", "method_definition", "generator_function",
		"generator_function_declaration", "function_signature", "method_signature", "abstract_method_signature",
		"function_type", "call_signature", "construct_signature", "constructor_type",
	}
	classNodes  = []string{"class_declaration", "abstract_class_declaration", "class"}
	memberNodes = []string{
		"method_definition", "method_signature", "abstract_method_signature", "property_signature",
		"public_field_definition", "field_definition", "enum_assignment", "pair",
	}
	typeNodes = []string{
		"interface_declaration", "type_alias_declaration", "enum_declaration", "internal_module", "type_parameter",
	}
)

func describeName(n *syntax.Node, o *lang.Occurrence) {
	parent := n.Parent
	if o.Form == lang.Member {
		o.Form = lang.Qualified
	}
	o.Mark(lang.InMarkup, n.Is(string(markup.Attribute)) || n.Within(syntax.MarkupStatement) != nil)
	switch {
	case o.Is(lang.InMarkup) && strings.Contains(n.Text(), "-"): // no name in a script is spelt so
		o.Form = lang.Keyword
	case n.Is("property_identifier") && tsnames.NamesWatched(n):
		o.Form = lang.Lookup
		o.Marks |= lang.OnValue
	case parent.Is("import_specifier", "export_specifier", "import_clause", "namespace_import"):
		describeImport(n, o)
	case n.Is("shorthand_property_identifier_pattern"), n.Field == "key" && parent.Is("pair_pattern"):
		describeDestructuring(n, o)
	case n.Is("shorthand_property_identifier"):
		describeMember(n, o)
		o.Marks |= lang.Refers
		if isNamedObject(parent) {
			o.AliasTo(n)
		}
	case parent.Is(memberNodes...) && n.Field != "value" && n.Field != "type", parent.Is("enum_body"):
		describeMember(parent, o)
	case n.Field == "name" && (parent.Is(functionNodes...) || parent.Is(classNodes...)):
		o.Declares = reachOf(parent)
		o.Marks |= lang.Callable
		describeValue(parent, o)
	case n.Field == "name" && parent.Is(typeNodes...):
		o.Declares = reachOf(parent)
	case isVariable(n):
		describeVariable(n, o)
	case parent.Is("jsx_attribute"), n.Is("statement_identifier", string(markup.Attribute)):
		o.Form = lang.Keyword
	case n.Field == "property" && parent.Is("member_expression"):
		describeProperty(parent, o)
	case n.Text() == "require" && n.Field == "function":
		describeRequire(parent, o)
	case parent.Is("nested_type_identifier") && n.Field == "name":
		describeValue(parent, o)
	default:
		describeValue(n, o)
	}
}

func describeMember(member *syntax.Node, o *lang.Occurrence) {
	o.Declares = lang.OnObject
	if isModuleValue(member.Up()) {
		o.Declares = lang.InProject
		o.Marks |= lang.Refers | lang.Inert
	}
	declared := names.Nth(names.Parts(member.Child("type")), 0)
	o.Mark(lang.Callable, member.Is(functionNodes...) || isDefinition(member.Child("value")) || isDefinition(declared))
	o.Mark(lang.Getter, len(member.All("'get'", "'set'")) > 0)
}

func isDefinition(n *syntax.Node) bool { return n.Is(functionNodes...) || n.Is(classNodes...) }

func describeProperty(member *syntax.Node, o *lang.Occurrence) {
	object := member.Child("object")
	o.Mark(lang.OnSelf, object.Is("this"))
	o.Mark(lang.Exact, object.Is("super"))
	if o.Is(lang.Exact) || o.Is(lang.OnSelf) && member.Within(classNodes...) != nil {
		o.Form = lang.Member
	}
	if member.Field != "left" || !member.Up().Is("assignment_expression") {
		describeValue(member, o)
		return
	}
	o.Declares = lang.OnObject
	if names.Reads(object, "exports", "module.exports") {
		o.Declares = lang.InProject
	}
	if member.Text() == "module.exports" {
		o.Declares = lang.InFile
		o.Marks |= lang.WholeValue
	}
	o.Marks |= lang.Inert | lang.Refers
	describeAssigned(member.Up().Child("right"), o)
	if object.Child("property").Text() == "prototype" && object.Child("object").Is("identifier") {
		o.Marks |= lang.Owned
		o.Owner = object.Start
	}
	describeChain(member.Up(), o)
}

// describeValue says what becomes of the value of an expression.
func describeValue(value *syntax.Node, o *lang.Occurrence) {
	for value.Up().Is("parenthesized_expression", "non_null_expression", "await_expression") ||
		value.Up().Is("as_expression", "satisfies_expression", "generic_type") && value.Up().Children[0] == value {
		value = value.Up()
	}
	parent := value.Up()
	method := parent.Child("property").Text()
	switch {
	case value.Field == "function", value.Field == "constructor", parent.Is("decorator"),
		value.Field == "name" && parent.Is("jsx_opening_element", "jsx_self_closing_element"),
		value.Field == "object" && (method == "call" || method == "apply"):
		o.Marks |= lang.Called
	case parent.Is("class_heritage", "extends_clause", "implements_clause", "extends_type_clause"):
		o.Marks |= lang.Base | lang.Inert
	case value.Field == "object" && method == "bind" && parent.Field == "function":
		describeValue(parent.Up(), o)
	case value.Field == "value" && parent.Is("variable_declarator") && parent.Child("name").Is("identifier"):
		o.AliasTo(parent.Child("name"))
	case value.Field == "value" && parent.Is("pair") && isNamedObject(parent.Up()):
		o.AliasTo(parent.Child("key"))
	case value.Field == "right" && parent.Is("assignment_expression"):
		aliasByAssignment(parent, o)
	case parent.Is("export_statement", "jsx_closing_element", "type_query", "unary_expression", "if_statement"),
		value.Field == "object", value.Field == "left" && !parent.Is("binary_expression"), value.Is("type_identifier"),
		value.Is("nested_type_identifier", "generic_type"), parent.Child("name").Is("object_pattern"),
		slices.Contains(comparisons, parent.Child("operator").Text()):
		o.Marks |= lang.Inert
	}
}

var comparisons = strings.Fields("instanceof === !== == != in")

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch {
	case n.Is(functionNodes...):
		t.AddFunction(n, n.Child("parameters"))
		addImplicit(n, t)
	case n.Is(classNodes...):
		t.AddClass(n, nameOfValue(n), basesOf(n.All("class_heritage")), membersOf(n.Child("body")))
		addImplicit(n, t)
	case n.Is("interface_declaration"):
		bases := basesOf(n.All("extends_type_clause"))
		t.AddClass(n, n.Child("name"), bases, membersOf(n.Child("body"))).Structural = true
	case n.Is("object_type") && !n.Up().Is("interface_declaration"):
		t.AddClass(n, nameOfValue(n), nil, membersOf(n)).Structural = true
	case n.Is("object") && slices.ContainsFunc(n.Children, isMethod):
		t.AddClass(n, nameOfValue(n), nil, membersOf(n))
	case n.Is("string_fragment"):
		if tsnames.IsTemplate(n.Up()) {
			t.Templates = append(t.Templates, lang.SpanOf(n))
		}
		addString(n, t)
	case n.Is(string(markup.Unread)):
		for _, word := range lang.WordsOf(n) {
			t.Add(lang.Occurrence{Start: word.Start, End: word.End, Form: lang.Qualified, Marks: lang.Called})
		}
	}
}

func isMethod(member *syntax.Node) bool {
	return member.Is("method_definition") || isDefinition(member.Child("value"))
}

// nameOfValue is the name of a class, or that of the variable or type that a literal is the value of.
func nameOfValue(n *syntax.Node) *syntax.Node {
	if n.Field == "value" && n.Up().Is("variable_declarator", "type_alias_declaration") {
		return n.Up().Child("name")
	}
	return n.Child("name")
}

func basesOf(clauses []*syntax.Node) (bases []*syntax.Node) {
	for _, clause := range clauses {
		for _, part := range names.Parts(clause) {
			switch {
			case part.Is("extends_clause", "implements_clause"):
				bases = append(bases, basesOf([]*syntax.Node{part})...)
			case !part.Is("type_arguments"):
				bases = append(bases, lastName(part))
			}
		}
	}
	return bases
}

// lastName is B in `a.B` and `B<T>`. Any other expression stands for itself.
func lastName(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("member_expression"):
		return n.Child("property")
	case n.Is("generic_type", "nested_type_identifier"):
		return lastName(n.Child("name"))
	}
	return n
}

// membersOf names the members that cannot be absent, with those that a constructor declares.
func membersOf(body *syntax.Node) (members []*syntax.Node) {
	for _, member := range body.All() {
		if member.Is("shorthand_property_identifier") {
			members = append(members, member)
		}
		if member.Is(memberNodes...) && len(member.All("'?'")) == 0 {
			members = append(members, member.Child("name"), member.Child("property"), member.Child("key"))
		}
		if member.Child("name").Text() != "constructor" {
			continue
		}
		for _, parameter := range member.Child("parameters").All() {
			members = append(members, parameter.Child("pattern"))
		}
		for _, assignment := range member.Find("assignment_expression") {
			members = append(members, assignment.Child("left").Child("property"))
		}
	}
	return members
}

// constructionsIn finds `new this()` and `super()`.
func constructionsIn(tree *syntax.Node) (sites []lang.Site) {
	for _, n := range tree.Find("this", "super") {
		if n.Is("this") && n.Field == "constructor" || n.Is("super") && n.Field == "function" {
			sites = append(sites, lang.Site{Span: lang.SpanOf(n), Self: n.Is("this")})
		}
	}
	return sites
}

// calledByTheLanguage are the methods that the runtime calls in conversions and in await.
var calledByTheLanguage = strings.Fields("toString valueOf toJSON then")

func addImplicit(definition *syntax.Node, t *lang.Occurrences) {
	name := definition.Child("name")
	if name == nil {
		return
	}
	var implicit lang.Implicit
	if definition.Is("method_definition") {
		implicit.Constructor = name.Text() == "constructor"
		if slices.Contains(calledByTheLanguage, name.Text()) {
			implicit.Unseen = "JavaScript also calls this method without naming it"
		}
	}
	decorators := definition.All("decorator")
	if definition.Up().Is("export_statement", "class_body") {
		siblings := definition.Up().Children
		for _, before := range slices.Backward(siblings[:slices.Index(siblings, definition)]) {
			if !before.Is("decorator", "'export'", "'default'", "comment") {
				break
			}
			decorators = append(decorators, before.Find("decorator")...)
		}
	}
	for _, decorator := range decorators {
		implicit.Decorators = append(implicit.Decorators, lang.SpanOf(decorator))
	}
	if implicit.Constructor || implicit.Unseen != "" || len(decorators) > 0 {
		t.Implicit[name.Start] = implicit
	}
}

var reflectors = strings.Fields(`spyOn stub spy method defineProperty getOwnPropertyDescriptor`)

func addString(fragment *syntax.Node, t *lang.Occurrences) {
	words, literal := lang.WordsOf(fragment), fragment.Up()
	if len(words) > 0 && tsnames.NamesWatched(literal) {
		for _, word := range words {
			t.Add(lang.Occurrence{Start: word.Start, End: word.End, Form: lang.Lookup, Marks: lang.OnValue})
		}
		return
	}
	if len(words) != 1 || words[0] != lang.SpanOf(fragment) {
		return
	}
	o := lang.Occurrence{Start: fragment.Start, End: fragment.End, Form: lang.Quoted}
	switch {
	case literal.Field == "index":
		o.Form = lang.Qualified
		describeValue(literal.Up(), &o)
	case literal.Up().Is("arguments") &&
		slices.Contains(reflectors, lastName(literal.Up().Up().Child("function")).Text()):
		o.Form = lang.Lookup
		describeHolder(literal, &o)
	}
	t.Add(o)
}

// describeHolder notes on what a second argument is looked up, if the first is a name.
func describeHolder(literal *syntax.Node, o *lang.Occurrence) {
	arguments := names.Parts(literal.Up())
	if names.Nth(arguments, 1) != literal || !arguments[0].Is("identifier", "member_expression") {
		return
	}
	if holder := lastName(arguments[0]); holder != nil {
		o.Marks |= lang.Targeted
		o.Owner = holder.Start
	}
}
