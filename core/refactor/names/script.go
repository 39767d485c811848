package names

import (
	"slices"

	"codeintel/internal/syntax"
)

var (
	scriptFunctions = []string{
		"function_declaration", "function_expression", "function", "arrow_function", "method_definition",
		"generator_function", "generator_function_declaration", "function_signature", "method_signature",
		"abstract_method_signature", "call_signature", "construct_signature", "function_type", "constructor_type",
	}
	scriptMembers = []string{
		"method_definition", "method_signature", "abstract_method_signature", "property_signature",
		"public_field_definition", "field_definition", "enum_assignment",
	}
	classTypes = []string{"class_definition", "class_declaration", "abstract_class_declaration", "class"}
)

func scriptRole(use Use) Role {
	n, parent := use.Node, use.Node.Up()
	switch {
	case n.Is("comment", "jsx_text", "hash_bang_line"):
		return Prose
	case n.Is("regex_pattern"):
		return InString
	case n.Is("string_fragment", "escape_sequence"):
		n = parent
		fallthrough
	case n.Is("string", "template_string", "template_literal_type"):
		if n.Field == "source" {
			return Prose // a module's path
		}
		return stringRole(use, n)
	case parent.Is("import_specifier", "export_specifier"):
		return Imported
	case n.Is("shorthand_property_identifier"), n.Field == "key" && parent.Is("pair"), n.Field == "name" && parent.Up().Is("object"):
		return Key
	case n.Is("shorthand_property_identifier_pattern"), n.Field == "key" && parent.Is("pair_pattern"):
		return Access
	case parent.Is("jsx_attribute"):
		return Keyword
	case (n.Field == "name" || n.Field == "property") && parent.Is(scriptMembers...), parent.Is("enum_body"), isParameterProperty(n):
		return Declared
	case isAssigned(parent) && parent.Child("object").Is("this") && syntax.LanguageOf(use.File.Path) == "javascript":
		return Declared
	case n.Field == "property", parent.Is("nested_type_identifier", "nested_identifier") && parent.Children[0] != n:
		return Access
	}
	return Variable
}

func isAssigned(n *syntax.Node) bool {
	return n.Up().Is("assignment_expression", "augmented_assignment_expression") && n.Field == "left"
}

func isParameterProperty(n *syntax.Node) bool {
	return n.Field == "pattern" && len(n.Up().All("accessibility_modifier", "'readonly'", "override_modifier")) > 0
}

// IsOptional reports whether a member is declared with a question mark.
func (u Use) IsOptional() bool { return u.Role == Declared && len(u.Node.Up().All("'?'")) > 0 }

// Supplies reports whether the use gives an object its member, and does not only describe or read it.
func (u Use) Supplies() bool {
	if u.Role == Declared {
		return !u.Node.Up().Is("property_signature", "method_signature", "abstract_method_signature")
	}
	return u.Role != Access || isAssigned(u.Node.Up())
}

// IsStatic reports whether a TypeScript or JavaScript member belongs to the class itself.
func (u Use) IsStatic() bool { return u.Role == Declared && len(u.Node.Up().All("'static'")) > 0 }

func scriptDeclaration(use Use) Declaration {
	n, parent, d := use.Node, use.Node.Up(), Declaration{Use: use}
	if value := parent.Child("value"); n.Field != "value" && (value.Is(scriptFunctions...) || value.Is(classTypes...)) {
		d.Definition = value
	} else if n.Field == "name" && (parent.Is(scriptFunctions...) || parent.Is(classTypes...)) {
		d.Definition = parent
	}
	outer := n
	if n.Field == "name" {
		outer = parent
	}
	switch {
	case use.Role == Key || use.Role == Quoted:
		d.Kind = Member
	case use.Role == Declared || use.Role == Access && !use.IsShorthand():
		d.Kind = Member
		d.Owner = n.Within(slices.Concat(classTypes, []string{"interface_declaration", "enum_declaration", "object_type"})...)
		if d.Owner.Is("object_type") && d.Owner.Up().Is("interface_declaration") {
			d.Owner = d.Owner.Up()
		}
	case parent.Is("type_parameter"):
		d.Scope = parent.Up().Up()
	case outer.Within(scriptFunctions...) != nil:
		// A parameter's scope is its function, and var is hoisted to one.
		d.Scope = outer.Within(scriptFunctions...)
	case isPrivateToModule(use):
		d.Scope = use.File.Tree
	default:
		d.Kind = Global
	}
	return d
}

// isPrivateToModule reports whether a top-level name of an ES module is never exported.
func isPrivateToModule(use Use) bool {
	if len(use.File.Tree.All("import_statement", "export_statement")) == 0 || use.Node.Within("ambient_declaration") != nil {
		return false
	}
	return use.Node.Within("export_statement") == nil && !slices.ContainsFunc(use.File.Uses(use.Node.Text()), func(other Use) bool {
		return other.Node.Up().Is("export_specifier", "export_statement")
	})
}
