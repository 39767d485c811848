// Package tsnames tells the refactorings what the syntax and customs of TypeScript and
// JavaScript say about names. It asks no server.
package tsnames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Rules are those of TypeScript and JavaScript.
type Rules struct{}

var (
	_ names.Rules       = Rules{}
	_ names.Inheritance = Rules{}
	_ names.Aliases     = Rules{}
	_ names.Assets      = Rules{}
)

var (
	functionTypes = []string{
		"function_declaration", "function_expression", "function", "arrow_function", "method_definition",
		"generator_function", "generator_function_declaration", "function_signature", "method_signature",
		"abstract_method_signature", "call_signature", "construct_signature", "function_type", "constructor_type",
	}
	memberTypes = []string{
		"method_definition", "method_signature", "abstract_method_signature", "property_signature",
		"public_field_definition", "field_definition", "enum_assignment",
	}
	classTypes = []string{"class_declaration", "abstract_class_declaration", "class"}
	ownerTypes = append([]string{"interface_declaration", "enum_declaration", "object_type"}, classTypes...)
)

var traits = names.Traits{
	NameRunes: "$", Sigil: "#", KeySeparator: ": ", Structural: true, Interpreter: "node",
}

// Traits implements names.Rules.
func (Rules) Traits() names.Traits { return traits }

// Modules are always strict, so the words that only strict code reserves count too.
var reserved = strings.Fields(`await break case catch class const continue debugger default delete do else enum
	export extends false finally for function if import in instanceof new null return super switch this throw true try
	typeof var void while with yield implements interface let package private protected public static
	arguments eval undefined`)

// Reserves implements names.Rules.
func (Rules) Reserves(name string, member bool) bool {
	if member {
		return name == "constructor"
	}
	return slices.Contains(reserved, name)
}

// reflectors are the functions that take the name of a member, or code.
var reflectors = strings.Fields(
	`eval exec spyOn defineProperty hasOwnProperty hasOwn getOwnPropertyDescriptor toHaveProperty`)

// Describe implements names.Rules.
func (Rules) Describe(use names.Use) names.Use {
	n, parent := use.Node, use.Node.Up()
	switch {
	case n.Is("string_fragment", "escape_sequence"):
		use.Literal = parent
	case n.Is("string", "template_string", "template_literal_type"):
		use.Literal = n
	}
	use.ImportPath = use.Literal != nil && use.Literal.Field == "source"
	use.Role = roleOf(use)
	use.Callee = lastName(callOf(use)).Text()
	use.LookedUp = slices.Contains(reflectors, use.Callee)
	use.Runs = use.Role == names.InString &&
		(strings.Contains(use.Literal.Text(), "import ") || IsTemplate(use.Literal))
	use.Shorthand = n.Is("shorthand_property_identifier", "shorthand_property_identifier_pattern")
	use.OnSelf = names.Reads(parent.Child("object"), "this", "self")
	if use.Role == names.Declared {
		use.Static = len(parent.All("'static'")) > 0
		use.Optional = len(parent.All("'?'")) > 0
	}
	if isComponent(use.File.Path) {
		return describeMarkup(use)
	}
	return use
}

func roleOf(use names.Use) names.Role {
	n, parent := use.Node, use.Node.Up()
	switch {
	case n.Is("comment", "jsx_text", "hash_bang_line"), use.ImportPath:
		return names.Prose
	case n.Is("regex_pattern"):
		return names.InString
	case use.Literal != nil:
		return use.StringRole("")
	case parent.Is("import_specifier", "export_specifier"):
		return names.Imported
	case n.Is("shorthand_property_identifier"), n.Field == "key" && parent.Is("pair"):
		return names.Key
	case n.Field == "name" && parent.Up().Is("object"):
		return names.Key
	case n.Is("shorthand_property_identifier_pattern"), n.Field == "key" && parent.Is("pair_pattern"):
		return names.Access
	case parent.Is("jsx_attribute"):
		return names.Keyword
	case declaresMember(use):
		return names.Declared
	case n.Field == "property", parent.Is("nested_type_identifier", "nested_identifier") && parent.Children[0] != n:
		return names.Access
	}
	return names.Variable
}

func declaresMember(use names.Use) bool {
	n, parent := use.Node, use.Node.Up()
	switch {
	case parent.Is(memberTypes...):
		return n.Field == "name" || n.Field == "property"
	case n.Field == "pattern": // a parameter of a constructor
		return len(parent.All("accessibility_modifier", "'readonly'", "override_modifier")) > 0
	case isAssigned(parent) && parent.Child("object").Is("this"):
		return syntax.LanguageOf(use.File.Path) == "javascript"
	}
	return parent.Is("enum_body")
}

func isAssigned(n *syntax.Node) bool {
	return n.Up().Is("assignment_expression", "augmented_assignment_expression") && n.Field == "left"
}

// Declaration implements names.Rules.
func (Rules) Declaration(use names.Use) names.Declaration {
	d := names.Declaration{Use: use, Definition: definitionOf(use.Node)}
	d.IsClass = d.Definition.Is(classTypes...)
	parent, named := use.Node.Up(), use.Node
	if use.Node.Field == "name" {
		named = parent
	}
	switch {
	case use.Role == names.Key || use.Role == names.Quoted:
		d.Kind = names.Member
	case use.Role == names.Declared || use.Role == names.Access && !use.Shorthand:
		d.Kind, d.Owner = names.Member, ownerOf(use.Node)
	case parent.Is("type_parameter"):
		d.Scope = parent.Up().Up()
	case named.Within(functionTypes...) != nil:
		// A parameter's scope is its function, and var is hoisted to one.
		d.Scope = named.Within(functionTypes...)
	case isPrivateToModule(use):
		d.Scope = use.File.Tree
	default:
		d.Kind = names.Global
		d.AnyName = len(named.Up().All("'default'")) > 0
	}
	d.OwnerName = d.Owner.Child("name")
	madePartial := d.Owner != nil && strings.Contains(use.File.Text.String(), "Partial<"+d.OwnerName.Text()+">")
	o := optionOf(use.Node)
	d.MayBeAbsent = use.Optional || madePartial || o.name == "props" || o.inherits()
	return d
}

// definitionOf is the function or class that a name names, or nil.
func definitionOf(name *syntax.Node) *syntax.Node {
	defines := func(n *syntax.Node) bool { return n.Is(functionTypes...) || n.Is(classTypes...) }
	value := name.Up().Child("value")
	switch {
	case name.Field != "value" && defines(value):
		return value
	case name.Field == "name" && defines(name.Up()):
		return name.Up()
	}
	return nil
}

func ownerOf(member *syntax.Node) *syntax.Node {
	owner := member.Within(ownerTypes...)
	if owner.Is("object_type") && owner.Up().Is("interface_declaration") {
		return owner.Up()
	}
	return owner
}

// isPrivateToModule reports whether a top-level name of an ES module is never exported.
func isPrivateToModule(use names.Use) bool {
	isModule := len(use.File.Tree.All("import_statement", "export_statement")) > 0 || isComponent(use.File.Path)
	if !isModule || use.Node.Within("ambient_declaration", "export_statement") != nil {
		return false
	}
	return !slices.ContainsFunc(use.File.Uses(use.Node.Text()), func(other names.Use) bool {
		return other.Node.Up().Is("export_specifier", "export_statement")
	})
}

// IsImported implements names.Aliases.
func (Rules) IsImported(use names.Use) bool {
	return slices.ContainsFunc(use.File.Uses(use.Node.Text()), func(other names.Use) bool {
		destructured := other.Shorthand && other.Role == names.Access
		return destructured || other.Role == names.Imported && other.Node.Field == "name"
	})
}

// IsExported implements names.Aliases.
func (Rules) IsExported(use names.Use) bool { return use.Node.Up().Is("export_specifier") }

// OnlyDescribes implements names.Aliases.
func (Rules) OnlyDescribes(path string) bool { return declarationFile.MatchString(path) }

// lastName is the final name of an expression such as a.b.c, new a.B() or @a.b(x).
func lastName(expression *syntax.Node) *syntax.Node {
	switch {
	case len(expression.All()) == 0:
		return expression
	case expression.Is("decorator"):
		return lastName(names.Nth(names.Parts(expression), 0))
	}
	for _, field := range []string{"property", "function", "constructor", "value", "name"} {
		if next := expression.Child(field); next != nil {
			return lastName(next)
		}
	}
	return nil
}

// callOf is the call that calls the use, or that has it as a direct argument.
func callOf(use names.Use) *syntax.Node {
	n := use.Node
	if !use.Role.IsCode() {
		n = use.Literal
	}
	if n.Up().Is("member_expression") && n.Field != "object" {
		n = n.Up()
	}
	if n.Up().Is("arguments") {
		n = n.Up()
	}
	if n.Up().Is("call_expression", "new_expression") {
		return n.Up()
	}
	return nil
}
