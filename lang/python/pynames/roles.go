// Package pynames tells the refactorings what Python's syntax and customs say about names.
// It asks no server and reads no file.
package pynames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Rules are Python's.
type Rules struct{}

var (
	_ names.Rules          = Rules{}
	_ names.Inheritance    = Rules{}
	_ names.NamedArguments = Rules{}
)

var traits = names.Traits{UnreadExtensions: []string{".pyx", ".pxd", ".pyw"}, Interpreter: "python"}

// Traits implements names.Rules.
func (Rules) Traits() names.Traits { return traits }

var reserved = strings.Fields(`False None True and as assert async await break class continue def del elif else except
	finally for from global if import in is lambda nonlocal not or pass raise return try while with yield __debug__`)

// Reserves implements names.Rules.
func (Rules) Reserves(name string, _ bool) bool { return slices.Contains(reserved, name) }

// Reflectors are the functions that take the name of a member or of a module's global, or code.
var Reflectors = strings.Fields(`getattr setattr hasattr delattr attrgetter methodcaller patch object import_string
	eval exec run_line_magic run_cell_magic`)

// Describe implements names.Rules.
func (Rules) Describe(use names.Use) names.Use {
	if !use.Node.Is("identifier") {
		use.Literal = use.Node.Within("string")
	}
	use.Role = roleOf(use)
	if isDoctest(use) {
		use.Role = names.Example
	}
	use.Callee = lastName(callOf(use)).Text()
	use.LookedUp = slices.Contains(Reflectors, use.Callee)
	use.Runs = use.Role == names.InString && strings.Contains(use.Literal.Text(), "import ")
	use.OnSelf = isSelf(use.Node.Up().Child("object"))
	use.Repeats = repeated(use)
	return use
}

func roleOf(use names.Use) names.Role {
	n, parent := use.Node, use.Node.Up()
	switch {
	case n.Is("comment"), isDocstring(use.Literal):
		return names.Prose
	case use.Literal != nil:
		return use.StringRole("rRbBuUfF")
	case n.Within("import_statement", "import_from_statement") != nil:
		return names.Imported
	case n.Field == "attribute" && !assignsToSelf(parent), parent.Is("keyword_pattern"):
		return names.Access
	case parent.Is("dotted_name") && parent.Children[0] != n:
		return names.Access
	case n.Field == "name" && parent.Is("keyword_argument"):
		return names.Keyword
	case n.Field == "attribute", binds(n) && scopeOf(n).Is("class_definition"):
		return names.Declared
	}
	return names.Variable
}

func isDocstring(literal *syntax.Node) bool { return literal.Up().Is("expression_statement") }

func isSelf(n *syntax.Node) bool { return names.Reads(n, "self", "cls") }

func assignsToSelf(attribute *syntax.Node) bool {
	return isSelf(attribute.Child("object")) && binds(attribute)
}

// namesDefinition reports whether n is the name after def or class.
func namesDefinition(n *syntax.Node) bool {
	return n.Field == "name" && n.Up().Is("function_definition", "class_definition")
}

// binds reports whether n is the name of a definition or the target of an assignment.
func binds(n *syntax.Node) bool {
	for n.Up().Is("pattern_list", "tuple_pattern", "list_pattern") {
		n = n.Up()
	}
	assigned := n.Field == "left" && n.Up().Is("assignment", "for_statement")
	return assigned || n.Up().Is("as_pattern_target") || namesDefinition(n)
}

// scopeOf is the function, class or comprehension in which n binds its name.
func scopeOf(n *syntax.Node) *syntax.Node {
	switch {
	case namesDefinition(n):
		n = n.Up()
	case n.Field == "name" && n.Up().Is("named_expression"):
		return n.Within("function_definition", "lambda", "class_definition")
	}
	return n.Within("function_definition", "lambda", "class_definition",
		"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
}

// Declaration implements names.Rules.
func (Rules) Declaration(use names.Use) names.Declaration {
	n, scope := use.Node, scopeOf(use.Node)
	d := names.Declaration{Use: use, Assigned: n.Field == "attribute"}
	if namesDefinition(n) {
		d.Definition = n.Up()
		d.IsClass = d.Definition.Is("class_definition")
	}
	switch {
	case scope.Is("class_definition"):
		d.Kind, d.Owner = names.Member, scope
	case d.Assigned:
		d.Kind, d.Owner = names.Member, n.Within("class_definition")
	case scope == nil || declaredGlobal(scope, n.Text()):
		d.Kind = names.Global
	case keywordParameter(scope, n.Text()) == n:
		d.Kind, d.Scope, d.Owner = names.Parameter, scope, scope
		d.CalledAs = calledAs(scope)
	default:
		d.Kind, d.Scope = names.Local, widestScope(scope)
	}
	d.OwnerName = d.Owner.Child("name")
	d.InProtocol = isProtocol(d.Owner)
	return d
}

// widestScope allows for nonlocal, by which a name can belong to any function around.
func widestScope(scope *syntax.Node) *syntax.Node {
	if len(scope.Find("nonlocal_statement")) == 0 {
		return scope
	}
	for scope.Within("function_definition") != nil {
		scope = scope.Within("function_definition")
	}
	return scope
}

func declaredGlobal(scope *syntax.Node, name string) bool {
	return names.First(scope, func(n *syntax.Node) bool {
		return n.Up().Is("global_statement") && n.Text() == name
	}) != nil
}

var selfNaming = strings.Fields(`TypeVar TypeVarTuple ParamSpec NewType NamedTuple TypedDict TypeAliasType`)

// repeated is the variable or field whose name a string must repeat, as in T = TypeVar("T"), or nil.
func repeated(use names.Use) *syntax.Node {
	if isSlot(use) {
		return slotted(use)
	}
	if use.Role != names.Quoted || !slices.Contains(selfNaming, use.Callee) {
		return nil
	}
	call := callOf(use)
	variable := call.Up().Child("left")
	if call.Field != "right" || variable.Text() != use.Text() || argument(call, 0) != use.Literal {
		return nil
	}
	return variable
}

// lastName is the final name of an expression such as a.b.c, a.b[T] or @a.b(x).
func lastName(expression *syntax.Node) *syntax.Node {
	switch {
	case len(expression.All()) == 0:
		return expression
	case expression.Is("decorator"):
		return lastName(names.Nth(names.Parts(expression), 0))
	}
	for _, field := range []string{"attribute", "function", "value", "name"} {
		if next := expression.Child(field); next != nil {
			return lastName(next)
		}
	}
	return nil
}

// callOf is the call that calls the use, or that has it as a direct argument or keyword.
func callOf(use names.Use) *syntax.Node {
	n := use.Node
	if !use.Role.IsCode() {
		n = use.Literal
	}
	if n.Up().Is("attribute") && n.Field != "object" || n.Up().Is("keyword_argument") {
		n = n.Up()
	}
	if n.Up().Is("argument_list") {
		n = n.Up()
	}
	if n.Up().Is("call") {
		return n.Up()
	}
	return nil
}

func argument(call *syntax.Node, i int) *syntax.Node {
	return names.Nth(names.Parts(call.Child("arguments")), i)
}
