package golang

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var useRules = lang.UseRules{
	Name: describeName, Node: describeNode, CanName: canName, Exhaustive: true, Typed: true,
}

// canName holds a name that is not exported to its package's folder.
func canName(user, declaring, name string) bool {
	return token.IsExported(name) || filepath.Dir(user) == filepath.Dir(declaring)
}

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

var functionNodes = []string{"function_declaration", "method_declaration", "func_literal"}

func describeName(n *syntax.Node, o *lang.Occurrence) {
	parent := n.Parent
	switch {
	case n.Field == "name" && parent.Is("method_declaration", "method_spec", "method_elem", "field_declaration"):
		o.Declares = lang.OnObject
		o.Mark(lang.Callable, !parent.Is("field_declaration"))
		if types := parent.Child("receiver").Find("type_identifier"); len(types) > 0 {
			o.Marks |= lang.Owned
			o.Owner = types[0].Start
		}
	case n.Field == "name" && parent.Is("function_declaration"):
		o.Declares = lang.InProject
		o.Marks |= lang.Callable
	case n.Field == "name" && !parent.Is("qualified_type"), isNewVariable(n):
		o.Declares = lang.InProject
		if n.Within(functionNodes...) != nil {
			o.Declares = lang.InFunction
		}
	case n.Field == "field":
		o.Form = lang.Qualified
		describeValue(parent, o)
	default:
		if o.Form == lang.Member {
			o.Form = lang.Qualified
		}
		describeValue(n, o)
	}
}

func isNewVariable(n *syntax.Node) bool {
	return n.Parent.Field == "left" && n.Parent.Up().Is("short_var_declaration", "range_clause")
}

func describeValue(value *syntax.Node, o *lang.Occurrence) {
	for value.Up().Is("qualified_type", "parenthesized_expression") {
		value = value.Up()
	}
	parent := value.Up()
	isGeneric := parent.Is("index_expression", "generic_type") && parent.Children[0] == value
	o.Mark(lang.Called, value.Field == "function")
	o.Mark(lang.Called, isGeneric && parent.Up().Is("call_expression", "type_conversion_expression"))
	o.Mark(lang.Inert, value.Is("type_identifier", "qualified_type") || value.Field == "operand" && !isGeneric)
	declaration, position := parent.Up(), slices.Index(names.Parts(parent), value)
	switch {
	case parent.Field == "value" && declaration.Is("var_spec"):
		o.AliasTo(names.Nth(declaration.All("identifier"), position))
	case parent.Field == "right" && declaration.Is("short_var_declaration"):
		o.AliasTo(names.Nth(names.Parts(declaration.Child("left")), position))
	}
}

// foundAtRunTime are the methods that the standard library looks for in any value.
var foundAtRunTime = strings.Fields(`String GoString Format Error Unwrap Is As MarshalJSON UnmarshalJSON MarshalText
	UnmarshalText MarshalBinary UnmarshalBinary MarshalXML UnmarshalXML MarshalYAML UnmarshalYAML LogValue`)

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch {
	case n.Is(functionNodes...):
		t.AddFunction(n, n.Child("parameters"))
		name := n.Child("name")
		if n.Is("method_declaration") && slices.Contains(foundAtRunTime, name.Text()) {
			t.Implicit[name.Start] = lang.Implicit{UnseenCaller: "libraries look for this method in any value"}
		}
		if n.Is("function_declaration") && names.Reads(name, "init", "main") {
			t.Implicit[name.Start] = lang.Implicit{UnseenCaller: "the runtime calls it when the program starts"}
		}
	case n.Is("type_spec") && n.Child("type").Is("interface_type"):
		t.AddClass(n, n.Child("name"), nil, nil).Structural = true
	case n.Is("interpreted_string_literal", "raw_string_literal"):
		addString(n, t)
	}
}

var (
	templateAction = lazy.MustCompile(`(?s)\{\{.*?\}\}`)
	exportedMember = lazy.MustCompile(`\.(\p{Lu}[\pL\pN_]*)`)
)

// addString takes in the members that reflection looks up: by name, or for the actions of a template.
func addString(literal *syntax.Node, t *lang.Occurrences) {
	add := func(start, end model.Offset) {
		t.Add(lang.Occurrence{Start: start, End: end, Form: lang.Lookup, Marks: lang.OnValue})
	}
	if names.Reads(literal.Up().Up().Child("function").Child("field"), "MethodByName", "FieldByName") {
		add(literal.Start+1, literal.End-1)
	}
	written := literal.Text()
	if !strings.Contains(written, "{{") {
		return
	}
	for _, action := range templateAction.FindAllStringIndex(written, -1) {
		start := literal.Start + model.Offset(action[0])
		for _, member := range exportedMember.FindAllStringSubmatchIndex(written[action[0]:action[1]], -1) {
			add(start+model.Offset(member[2]), start+model.Offset(member[3]))
		}
	}
}
