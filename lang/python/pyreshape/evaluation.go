package pyreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

func isStatement(n *node) bool {
	return n.Up().Is("block", "module") && !names.IsComment(n) && !n.Is("case_clause", "';'")
}

var expressions = strings.Fields(`identifier attribute subscript call await binary_operator boolean_operator
	unary_operator not_operator comparison_operator conditional_expression lambda named_expression
	parenthesized_expression string concatenated_string integer float true false none list tuple set dictionary
	expression_list list_comprehension set_comprehension dictionary_comprehension generator_expression`)

func isExpression(n *node) bool {
	if n.Is("identifier") {
		ref, isVariable := refOf(n)
		return isVariable && ref.Reads && !ref.Writes && n.Within("case_pattern") == nil
	}
	return n.Is(expressions...) && !isTarget(n) && !isDeleted(n) && n.Within("case_pattern") == nil &&
		!n.Up().Is("concatenated_string")
}

func isLoop(n *node) bool { return n.Is("for_statement", "while_statement") || n.Is(comprehensions...) }

func isGuard(n *node) bool {
	suppresses := func(clause *node) bool {
		return strings.Contains(clause.Text(), "suppress") || strings.Contains(strings.ToLower(clause.Text()), "raises")
	}
	return n.Is("try_statement") || n.Is("with_statement") && slices.ContainsFunc(n.All("with_clause"), suppresses)
}

func isConditional(n *node) bool {
	parent := n.Parent
	place := func() int { return slices.Index(reshape.Parts(parent), n) }
	switch parent.Type {
	case "boolean_operator", "assert_statement":
		return place() > 0
	case "comparison_operator":
		return place() > 1
	case "conditional_expression":
		return place() != 1
	case "if_statement":
		return n.Field != "condition"
	case "for_statement", "for_in_clause":
		return n.Field != "right"
	case "match_statement":
		return n.Field != "subject"
	case "try_statement":
		return n.Field != "body" && !n.Is("finally_clause")
	case "with_clause":
		return place() > 0
	case "while_statement", "class_definition":
		return true
	}
	return parent.Is(comprehensions...) && n != parent.All("for_in_clause")[0]
}

func orderOf(n *node) []*node {
	parts := reshape.Parts(n)
	switch {
	case n.Is("assignment"):
		slices.Reverse(parts)
	case n.Is("conditional_expression") && len(parts) == 3:
		parts[0], parts[1] = parts[1], parts[0]
	case n.Is(comprehensions...):
		parts = append(parts[1:], parts[0])
	}
	return parts
}

var (
	// These only look at their arguments. The makers use up an iterator too, so they are left out.
	inspectors = strings.Fields(`len str int float bool repr abs round isinstance issubclass hasattr getattr callable
		type id ord chr divmod pow format range`)
	stringMethods = strings.Fields(`strip lstrip rstrip lower upper title casefold startswith endswith format encode
		decode isdigit isalpha zfill ljust rjust removeprefix removesuffix`)
	builtins = strings.Fields(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
		compile complex delattr dict dir divmod enumerate eval exec filter float format frozenset getattr globals hasattr
		hash help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open
		ord pow print property range repr reversed round set setattr slice sorted staticmethod str sum super tuple type
		vars zip Exception BaseException ValueError TypeError KeyError IndexError RuntimeError OSError AttributeError
		NotImplemented NotImplementedError StopIteration ImportError __name__ __file__`)
)

func effectsOf(f *file, n *node) reshape.Effects {
	switch n.Type {
	case "call":
		return effectsOfCall(f, n.Child("function"))
	case "await", "yield", "with_item", "import_statement", "import_from_statement", "decorator":
		return reshape.Calls
	case "assignment":
		return mutatesIf(len(n.Child("left").Find("attribute", "subscript")) > 0)
	case "augmented_assignment":
		return mutatesIf(!n.Child("left").Is("identifier") || !isScalar(f, n.Child("right"), 0))
	case "return_statement", "raise_statement", "break_statement", "continue_statement", "assert_statement":
		return reshape.Exits
	case "delete_statement":
		return reshape.Mutates
	case "attribute":
		if isTarget(n) && !n.Up().Is("augmented_assignment") || namesCallee(f, n) {
			return 0
		}
		return reshape.Loads
	case "subscript", "list_splat", "dictionary_splat":
		return reshape.Loads
	case "list", "set", "dictionary":
		return reshape.Creates
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return reshape.Creates | reshape.Loads
	case "binary_operator", "comparison_operator", "boolean_operator", "not_operator", "interpolation",
		"conditional_expression":
		if n.Is("binary_operator") && isScalar(f, n, 0) || !slices.ContainsFunc(reshape.Parts(n), isOpaque(f)) {
			return 0
		}
		return reshape.Computes
	}
	return 0
}

func mutatesIf(holds bool) reshape.Effects {
	if holds {
		return reshape.Mutates
	}
	return 0
}

func effectsOfCall(f *file, callee *node) reshape.Effects {
	isBuiltin := callee.Is("identifier") && f.Ref(callee).Variable.Scope == nil
	switch {
	case isBuiltin && callee.Text() == "print":
		return reshape.Loads | reshape.Emits
	case isBuiltin && slices.Contains(inspectors, callee.Text()):
		return reshape.Loads
	case slices.Contains(stringMethods, callee.Child("attribute").Text()):
		return reshape.Computes
	}
	return reshape.Calls
}

// namesCallee reports whether a member is the method that is called, or a module on the way to that.
func namesCallee(f *file, attribute *node) bool {
	if attribute.Field == "function" {
		return true
	}
	ref := f.Ref(names.Tokens(attribute)[0])
	isModule := ref != nil && ref.Variable.Any(func(o *reshape.Ref) bool {
		return o.Node.Within("import_statement") != nil
	})
	return isModule && attribute.Field == "object" && namesCallee(f, attribute.Parent)
}

func isOpaque(f *file) func(*node) bool {
	return func(n *node) bool { return isExpression(n) && !isScalar(f, n, 0) }
}

// isScalar reports whether an expression's value is surely one that nothing can change.
func isScalar(f *file, n *node, depth int) bool {
	switch n.Type {
	case "integer", "float", "string", "concatenated_string", "true", "false", "none", "comparison_operator",
		"not_operator", "unary_operator":
		return true
	case "parenthesized_expression":
		return isScalar(f, reshape.Parts(n)[0], depth)
	case "binary_operator":
		left, right := isScalar(f, n.Child("left"), depth), isScalar(f, n.Child("right"), depth)
		return left && right || n.Child("operator").Text() != "*" && (left || right) ||
			names.Reads(n.Child("operator"), "/", "//", "**")
	case "identifier":
		ref := f.Ref(n)
		if ref == nil || len(ref.Variable.Writes()) == 0 {
			return false
		}
		writes := ref.Variable.Writes()
		declared, value := writes[0].Node.Parent.Child("type"), writes[0].Node.Parent.Child("right")
		isAssigned := len(writes) == 1 && writes[0].Node.Parent.Is("assignment") && depth < 4
		return names.Reads(declared, "int", "float", "str", "bool", "bytes") || isAssigned && isScalar(f, value, depth+1)
	}
	return false
}

var operatorStrengths = map[string]int{
	"or": 3, "and": 4, "|": 7, "^": 8, "&": 9, "<<": 10, ">>": 10, "+": 11, "-": 11,
	"*": 12, "/": 12, "//": 12, "%": 12, "@": 12, "**": 14,
}

func strengthOf(n *node) int {
	switch n.Type {
	case "expression_list", "yield", "named_expression":
		return 0
	case "lambda":
		return 1
	case "conditional_expression", "for_in_clause", "if_clause":
		return 2
	case "boolean_operator", "binary_operator":
		return operatorStrengths[n.Child("operator").Text()]
	case "not_operator":
		return 5
	case "comparison_operator", "list_splat", "dictionary_splat":
		return 6
	case "unary_operator":
		return 13
	case "await":
		return 15
	case "integer", "float":
		return reshape.Primary - 1
	}
	return reshape.Primary
}

// breaksLine reports whether an expression has a line break that no bracket of its own covers.
func breaksLine(value *node) bool {
	if value.Is("string") || len(value.Children) == 0 || names.Reads(value.Children[0], "(", "[", "{") {
		return false
	}
	for i, child := range value.Children {
		if child.Is("'['") {
			break
		}
		between := ""
		if i > 0 {
			between = value.Text()[value.Children[i-1].End-value.Start : child.Start-value.Start]
		}
		if strings.Contains(between, "\n") && !strings.Contains(between, "\\") || breaksLine(child) {
			return true
		}
	}
	return false
}

func fit(text string, value, place *node) (fitted, refusal string) {
	field := place.Within("interpolation")
	switch {
	case field == nil && breaksLine(value) && !strings.HasPrefix(text, "("):
		return "(" + text + ")", ""
	case field == nil:
		return text, ""
	case len(field.All("'='")) > 0:
		return "", "this f-string prints the expression itself, which would be another; change it by hand first"
	case strings.ContainsAny(text, "\\\n#"+strings.TrimLeft(field.Within("string").Children[0].Text(), "fFrR")):
		return "", "the value cannot stand in this f-string before Python 3.12; change its quotes first"
	case value.Is("lambda") || strings.HasPrefix(text, "{"):
		return "(" + text + ")", ""
	}
	return text, ""
}

func variable(_ *file, name, text string, value, before *node, _ *reshape.Parameter) (code, refusal string) {
	switch {
	case scopeAround(before).Is("class_definition"):
		return "", "a variable here would be a member of the class; put it above the class by hand"
	case value.Within("type") != nil || value.Up().Is("expression_statement") && value.Is("string"):
		return "", "an annotation or a docstring cannot become a variable"
	case value.Is("named_expression") || breaksLine(value):
		text = "(" + text + ")"
	}
	return name + " = " + text, ""
}
