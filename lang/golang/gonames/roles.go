// Package gonames tells the refactorings what Go's syntax and customs say about names.
// It asks no server and reads no file.
package gonames

import (
	"go/token"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Rules are Go's.
type Rules struct{}

var (
	_ names.Rules    = Rules{}
	_ names.Flow     = Rules{}
	_ names.Packages = Rules{}
)

var (
	functionTypes   = []string{"function_declaration", "method_declaration", "func_literal"}
	interfaceMethod = []string{"method_elem", "method_spec"}
	stringTypes     = []string{"interpreted_string_literal", "raw_string_literal"}
)

// Traits implements names.Rules.
func (Rules) Traits() names.Traits {
	return names.Traits{Structural: true, ErrorsHideWarnings: true, UnreadExtensions: []string{".s"}}
}

// Reserves implements names.Rules.
func (Rules) Reserves(name string, _ bool) bool { return token.IsKeyword(name) }

// Describe implements names.Rules.
func (Rules) Describe(use names.Use) names.Use {
	use.Literal = use.Node.Within(stringTypes...)
	if use.Node.Is(stringTypes...) {
		use.Literal = use.Node
	}
	use.ImportPath = use.Literal.Up().Is("import_spec")
	use.Role = roleOf(use)
	if use.Literal.Up().Is("argument_list") {
		use.Callee = lastName(use.Literal.Up().Up().Child("function")).Text()
	}
	use.LookedUp = use.Callee == "FieldByName" || use.Callee == "MethodByName" || use.Callee == "Lookup"
	return use
}

func roleOf(use names.Use) names.Role {
	n, parent := use.Node, use.Node.Up()
	switch {
	case n.Is("comment"), use.ImportPath:
		return names.Prose
	case use.Literal != nil:
		return use.StringRole("")
	case n.Field == "field", n.Field == "name" && parent.Is("qualified_type"):
		return names.Access
	case n.Field == "name" && (parent.Is("method_declaration", "field_declaration") || parent.Is(interfaceMethod...)):
		return names.Declared
	case parent.Up().Is("keyed_element") && parent.Up().Children[0] == parent:
		return names.Keyword
	}
	return names.Variable
}

// Declaration implements names.Rules.
func (Rules) Declaration(use names.Use) names.Declaration {
	d, parent := names.Declaration{Use: use}, use.Node.Up()
	declared := use.Node
	definesCode := parent.Is(functionTypes...) || parent.Is(interfaceMethod...)
	if use.Node.Field == "name" && (definesCode || parent.Is("type_spec")) {
		d.Definition, d.IsClass, declared = parent, parent.Is("type_spec"), parent
	}
	switch {
	case use.Role == names.Declared && parent.Is("method_declaration"):
		d.Kind, d.OwnerName = names.Member, names.Nth(parent.Child("receiver").Find("type_identifier"), 0)
	case use.Role == names.Declared:
		d.Kind, d.Owner = names.Member, parent.Within("struct_type", "interface_type")
		d.OwnerName, d.InProtocol = d.Owner.Up().Child("name"), d.Owner.Is("interface_type")
	case declared.Within(functionTypes...) != nil:
		d.Scope = declared.Within(functionTypes...)
	case parent.Is("parameter_declaration", "type_parameter_declaration"):
		d.Scope = parent.Up().Up()
	case parent.Is("import_spec"):
		d.Scope = use.File.Tree
	default:
		d.Kind = names.Global
	}
	return d
}

// lastName is the final name of an expression such as a.b.c or f[T].
func lastName(expression *syntax.Node) *syntax.Node {
	if len(expression.All()) == 0 {
		return expression
	}
	for _, field := range []string{"field", "name", "operand", "type"} {
		if next := expression.Child(field); next != nil {
			return lastName(next)
		}
	}
	return nil
}
