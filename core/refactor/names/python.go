package names

import (
	"slices"

	"codeintel/internal/syntax"
)

var pythonScopes = []string{
	"function_definition", "lambda", "class_definition",
	"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
}

func pythonRole(use Use) Role {
	n, parent := use.Node, use.Node.Up()
	if n.Is("comment") {
		return Prose
	}
	if literal := n.Within("string"); literal != nil && !n.Is("identifier") {
		if literal.Up().Is("expression_statement") {
			return Prose
		}
		return stringRole(use, literal)
	}
	switch {
	case n.Within("import_statement", "import_from_statement") != nil:
		return Imported
	case n.Field == "attribute" && !assignsToSelf(parent), parent.Is("keyword_pattern"):
		return Access
	case parent.Is("dotted_name") && parent.Children[0] != n:
		return Access
	case n.Field == "name" && parent.Is("keyword_argument"):
		return Keyword
	case n.Field == "attribute", pythonBinds(n) && pythonScope(n).Is("class_definition"):
		return Declared
	}
	return Variable
}

func assignsToSelf(attribute *syntax.Node) bool {
	return slices.Contains([]string{"self", "cls"}, attribute.Child("object").Text()) && pythonBinds(attribute)
}

// pythonBinds reports whether n is the name of a definition or the target of an assignment.
func pythonBinds(n *syntax.Node) bool {
	for n.Up().Is("pattern_list", "tuple_pattern", "list_pattern") {
		n = n.Up()
	}
	return n.Field == "left" && n.Up().Is("assignment", "for_statement") || n.Up().Is("as_pattern_target") ||
		n.Field == "name" && n.Up().Is("function_definition", "class_definition")
}

// pythonScope is the function, class or comprehension in which n binds its name.
func pythonScope(n *syntax.Node) *syntax.Node {
	if n.Field == "name" && n.Up().Is("function_definition", "class_definition") {
		n = n.Up()
	}
	if n.Field == "name" && n.Up().Is("named_expression") {
		return n.Within("function_definition", "lambda", "class_definition")
	}
	return n.Within(pythonScopes...)
}

// parameterName is the identifier that a child of a parameter list declares, unless
// it is *args or **kwargs.
func parameterName(parameter *syntax.Node) *syntax.Node {
	if parameter.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
		parameter = parameter.Children[0]
	}
	if parameter.Is("identifier") {
		return parameter
	}
	return nil
}

// KeywordParameter finds the parameter of a Python function that callers can pass by this name.
func KeywordParameter(function *syntax.Node, name string) *syntax.Node {
	var found *syntax.Node
	for _, parameter := range function.Child("parameters").All() {
		if parameter.Is("positional_separator") {
			found = nil
		} else if n := parameterName(parameter); n.Text() == name {
			found = n
		}
	}
	return found
}

func pythonDeclaration(use Use) Declaration {
	n, d := use.Node, Declaration{Use: use}
	if n.Field == "name" && n.Up().Is("function_definition", "class_definition") {
		d.Definition = n.Up()
	}
	scope := pythonScope(n)
	switch {
	case n.Field == "attribute" || scope.Is("class_definition"):
		d.Kind, d.Owner = Member, scope
		if !scope.Is("class_definition") {
			d.Owner = n.Within("class_definition")
		}
	case scope == nil || declaredGlobal(scope, n.Text()):
		d.Kind = Global
	case KeywordParameter(scope, n.Text()) == n:
		d.Kind, d.Scope, d.Owner = Parameter, scope, scope
	default:
		d.Kind, d.Scope = Local, scope
		for outer := scope; outer != nil && len(scope.Find("nonlocal_statement")) > 0; outer = outer.Within("function_definition") {
			d.Scope = outer
		}
	}
	return d
}

func declaredGlobal(scope *syntax.Node, name string) bool {
	return slices.ContainsFunc(scope.Find("global_statement"), func(statement *syntax.Node) bool {
		return len(Words(statement.Text(), name)) > 0
	})
}

var selfNaming = []string{"TypeVar", "TypeVarTuple", "ParamSpec", "NewType", "NamedTuple", "TypedDict", "TypeAliasType"}

// Repeats is the variable whose name a string must repeat, as in T = TypeVar("T"), or nil.
func (u Use) Repeats() *syntax.Node {
	if u.Role != Quoted {
		return nil
	}
	call := u.Call()
	target := call.Up().Child("left")
	if !slices.Contains(selfNaming, LastName(call).Text()) || call.Field != "right" || target.Text() != u.File.Text.Slice(u.Start, u.End) ||
		call.Child("arguments").Children[1] != u.Node.Within("string") {
		return nil
	}
	return target
}
