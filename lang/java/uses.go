package java

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var useRules = lang.UseRules{
	Name: describeName, Node: describeNode, BareMembers: true, Overloads: true, Typed: true,
	Heading: lazy.MustCompile(`\b(extends|implements)\s[^{};]*$`),
}

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

var (
	functionNodes = []string{"method_declaration", "constructor_declaration", "lambda_expression"}
	classNodes    = []string{
		"class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
		"annotation_type_declaration",
	}
	reflectors = strings.Fields("getMethod getDeclaredMethod getField getDeclaredField")
	baseLists  = []string{"superclass", "super_interfaces", "extends_interfaces"}
)

func describeName(n *syntax.Node, o *lang.Occurrence) {
	parent := n.Parent
	switch {
	case parent.Is("lambda_expression") && n.Field == "body":
		o.Form = lang.Plain
	case o.Form == lang.Member:
		o.Form = lang.Qualified
	}
	switch {
	case n.Within("import_declaration", "package_declaration") != nil:
		o.Marks |= lang.Inert
	case n.Field == "name" && parent.Is(functionNodes...):
		o.Declares = lang.OnObject
		o.Marks |= lang.Callable
		o.Mark(lang.Getter, parent.Is("constructor_declaration"))
	case n.Field == "name" && parent.Is(classNodes...):
		o.Declares = lang.InProject
		o.Marks |= lang.Callable
	case n.Field == "name" && parent.Is("variable_declarator", "formal_parameter", "enum_constant"):
		o.Declares = lang.OnObject
		if n.Within(append(classNodes, functionNodes...)...).Is(functionNodes...) {
			o.Declares = lang.InFunction
		}
	case n.Is("type_identifier"):
		describeType(n, o)
	case parent.Is("method_reference"):
		o.Mark(lang.Called, parent.Children[0] != n || strings.HasSuffix(parent.Text(), "new"))
	default:
		o.Mark(lang.Exact, n.Field != "object" && parent.Child("object").Is("super"))
		o.Mark(lang.Inert, n.Field == "object")
	}
}

func describeType(n *syntax.Node, o *lang.Occurrence) {
	for n.Up().Is("generic_type", "scoped_type_identifier", "type_list") {
		n = n.Up()
	}
	o.Mark(lang.Called, n.Up().Is("object_creation_expression"))
	o.Mark(lang.Base, n.Up().Is(baseLists...))
	o.Marks |= lang.Inert
}

// passive are the annotations that have no framework call a method.
var passive = lazy.MustCompile(
	`^@(Override|Deprecated|SuppressWarnings|SafeVarargs|Nullable|NonNull|NotNull|Nonnull)\b`)

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch {
	case n.Is(functionNodes...):
		t.AddFunction(n, n.Child("parameters"))
		addImplicit(n, t)
	case n.Is(classNodes...):
		var bases []*syntax.Node
		for _, list := range n.All(baseLists...) {
			bases = append(bases, typesIn(list)...)
		}
		t.AddClass(n, n.Child("name"), bases, methodsOf(n.Child("body")))
	case n.Is("class_body") && n.Up().Is("object_creation_expression"):
		t.AddClass(n, nil, []*syntax.Node{lastName(n.Up().Child("type"))}, methodsOf(n))
	case n.Is("string_fragment") && names.Reads(n.Up().Up().Up().Child("name"), reflectors...):
		t.Add(lang.Occurrence{Start: n.Start, End: n.End, Form: lang.Lookup})
	}
}

func addImplicit(method *syntax.Node, t *lang.Occurrences) {
	name := method.Child("name")
	if name == nil {
		return
	}
	var implicit lang.Implicit
	if names.Reads(name, "toString", "equals", "hashCode") {
		implicit.UnseenCaller = "Java's library also calls this method on any object"
	}
	for _, annotation := range names.Nth(method.All("modifiers"), 0).All("annotation", "marker_annotation") {
		implicit.Overrides = implicit.Overrides || annotation.Text() == "@Override"
		if !passive.MatchString(annotation.Text()) {
			implicit.UnseenCaller = "a framework may call it for its annotation"
		}
	}
	if implicit.Overrides || implicit.UnseenCaller != "" {
		t.Implicit[name.Start] = implicit
	}
}

func typesIn(list *syntax.Node) (types []*syntax.Node) {
	for _, part := range names.Parts(list) {
		if part.Is("type_list") {
			return typesIn(part)
		}
		types = append(types, lastName(part))
	}
	return types
}

// lastName is B in `a.B` and `B<T>`.
func lastName(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("generic_type"):
		return lastName(n.Children[0])
	case n.Is("scoped_type_identifier"):
		return n.Children[len(n.Children)-1]
	}
	return n
}

func methodsOf(body *syntax.Node) (methods []*syntax.Node) {
	for _, method := range body.All("method_declaration") {
		methods = append(methods, method.Child("name"))
	}
	return methods
}
