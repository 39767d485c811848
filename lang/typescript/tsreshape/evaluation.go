package tsreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/internal/syntax"
)

func isStatement(n *node) bool {
	inBlock := n.Up().Is("program", "statement_block") || n.Up().Is("switch_case", "switch_default") && n.Field != "value"
	return inBlock && !names.IsComment(n) && !strings.HasPrefix(n.Type, "'") && !n.Is("hash_bang_line")
}

var expressions = strings.Fields(`member_expression subscript_expression call_expression new_expression
	await_expression binary_expression unary_expression update_expression ternary_expression arrow_function
	function_expression function class parenthesized_expression as_expression satisfies_expression
	non_null_expression assignment_expression string template_string regex number true false null undefined this
	array object jsx_element jsx_self_closing_element`)

func isExpression(n *node) bool {
	if n.Up() == nil || n.Field == "name" && strings.HasPrefix(n.Parent.Type, "jsx_") {
		return false
	}
	if n.Is("identifier", "shorthand_property_identifier") {
		ref, isVariable := refOf(n)
		return isVariable && ref.Reads && !ref.Writes
	}
	isSyntax := n.Is("parenthesized_expression") && strings.HasSuffix(n.Parent.Type, "_statement") && n.Field != "" ||
		n.Field == "source" || n.Field == "key" || n.Field == "arguments" || n.Up().Is("literal_type")
	return n.Is(expressions...) && !isAssigned(n) && !isSyntax
}

func isLoop(n *node) bool {
	return n.Is("for_statement", "for_in_statement", "while_statement", "do_statement")
}

// isOptional reports whether a chain of members and calls may stop early.
func isOptional(n *node) bool {
	for n.Is("member_expression", "subscript_expression", "call_expression", "non_null_expression") {
		if len(n.All("optional_chain", "'?.'")) > 0 {
			return true
		}
		n = n.Children[0]
	}
	return false
}

func isConditional(n *node) bool {
	parent := n.Parent
	switch parent.Type {
	case "binary_expression", "augmented_assignment_expression":
		return n.Field == "right" && names.Reads(parent.Child("operator"), "&&", "||", "??", "&&=", "||=", "??=")
	case "ternary_expression", "if_statement":
		return n.Field != "condition"
	case "for_statement":
		return n.Field != "initializer"
	case "for_in_statement", "assignment_pattern", "object_assignment_pattern":
		return (n.Field == "right") != parent.Is("for_in_statement")
	case "switch_statement":
		return n.Field == "body"
	case "try_statement":
		return n.Field == "handler"
	case "call_expression", "subscript_expression":
		return n != parent.Children[0] && isOptional(parent)
	}
	return parent.Is("while_statement", "do_statement", "class_body", "enum_body")
}

var (
	converters    = strings.Fields(`String Number Boolean BigInt parseInt parseFloat isNaN isFinite Array.isArray`)
	stringMethods = strings.Fields(`trim trimStart trimEnd toUpperCase toLowerCase startsWith endsWith padStart padEnd
		toFixed charAt charCodeAt substring repeat`)
)

func effectsOf(f *file, n *node) reshape.Effects {
	switch n.Type {
	case "call_expression":
		return effectsOfCall(f, n.Child("function"))
	case "new_expression", "await_expression", "yield_expression", "decorator":
		return reshape.Calls
	case "assignment_expression", "augmented_assignment_expression", "update_expression":
		if target := reshape.Parts(n)[0]; !target.Is("identifier") {
			return reshape.Mutates
		}
	case "unary_expression":
		if n.Child("operator").Text() == "delete" {
			return reshape.Mutates
		}
	case "member_expression":
		isConstant := n.Child("object").Text() == "Math"
		isTarget := n.Field == "left" && n.Up().Is("assignment_expression")
		if n.Field != "function" && !isConstant && !isTarget {
			return reshape.Loads
		}
	case "subscript_expression", "spread_element":
		return reshape.Loads
	case "return_statement", "throw_statement", "break_statement", "continue_statement":
		return reshape.Exits
	case "template_substitution":
		return reshape.Computes
	case "array", "object", "regex", "class", "jsx_element", "jsx_self_closing_element":
		if len(n.Children) > 0 {
			return reshape.Creates
		}
	}
	return 0
}

func effectsOfCall(f *file, callee *node) reshape.Effects {
	root := f.Ref(names.Tokens(callee)[0])
	isBuiltin := root != nil && root.Variable.Scope == nil
	object := callee.Child("object").Text()
	switch {
	case isBuiltin && object == "console":
		return reshape.Loads | reshape.Emits
	case isBuiltin && object == "Math" && callee.Text() != "Math.random":
		return 0
	case isBuiltin && slices.Contains(converters, callee.Text()):
		return reshape.Computes
	case slices.Contains(stringMethods, callee.Child("property").Text()):
		return 0
	}
	return reshape.Calls
}

// thisOf is the function or class whose `this` a node has, or nil.
func thisOf(n *node) *node {
	return reshape.Around(n, func(n *node) bool { return isFunction(n) && !n.Is("arrow_function") || n.Is("class_body") })
}

func misfit(_ *reshape.Draft, _ *file, value, place *node) string {
	for value.Is("parenthesized_expression", "non_null_expression") {
		value = reshape.Parts(value)[0]
	}
	for place.Up().Is("parenthesized_expression", "non_null_expression") {
		place = place.Parent
	}
	isMember := value.Is("member_expression", "subscript_expression")
	// Only a variable's value comes from around its place, and keeps its `this`.
	usesThis := value.Up().Is("variable_declarator") && slices.ContainsFunc(value.Find("this"), func(n *node) bool {
		return thisOf(n) == thisOf(value) && thisOf(n) != thisOf(place)
	})
	switch {
	case isMember && place.Field == "function":
		return "a method that is called through a variable has no `this`"
	case isMember && place.Up().Child("operator").Text() == "delete":
		return "delete needs the member itself"
	case isOptional(value) && (place.Field == "object" || place.Field == "function") && !isOptional(place.Parent),
		isOptional(value) && value == place && place.Field == "object" && len(place.Parent.All("optional_chain")) == 0:
		return "an optional chain skips the rest of itself, and a variable does not"
	case usesThis:
		return "`this` is another object there"
	}
	return ""
}

var operatorStrengths = map[string]int{
	"??": 3, "||": 3, "&&": 4, "|": 5, "^": 6, "&": 7, "==": 8, "!=": 8, "===": 8, "!==": 8,
	"<": 9, ">": 9, "<=": 9, ">=": 9, "in": 9, "instanceof": 9, "<<": 10, ">>": 10, ">>>": 10,
	"+": 11, "-": 11, "*": 12, "/": 12, "%": 12, "**": 14,
}

func strengthOf(n *node) int {
	switch n.Type {
	case "sequence_expression":
		return 0
	case "arrow_function", "yield_expression", "assignment_expression", "augmented_assignment_expression":
		return 1
	case "ternary_expression":
		return 2
	case "binary_expression":
		return operatorStrengths[n.Child("operator").Text()]
	case "as_expression", "satisfies_expression":
		return 9
	case "unary_expression", "await_expression", "type_assertion", "update_expression":
		return 13
	case "number", "function_expression", "function":
		return reshape.Primary - 1
	case "new_expression":
		if n.Child("arguments") == nil {
			return reshape.Primary - 1
		}
	}
	return reshape.Primary
}

func fit(text string, value, place *node) (fitted, refusal string) {
	parent := place.Parent
	leads := place
	for leads.Up() != nil && leads.Parent.Start == leads.Start && !leads.Up().Is("expression_statement") {
		leads = leads.Parent
	}
	opensStatement := leads.Up().Is("expression_statement") && leads.Parent.Start == leads.Start
	opensBody := leads.Field == "body" && leads.Up().Is("arrow_function")
	mixes := value.Is("binary_expression") && parent.Is("binary_expression") &&
		(value.Child("operator").Text() == "??") != (parent.Child("operator").Text() == "??")
	isBare := text[0] != '('
	switch {
	case place.Is("shorthand_property_identifier", "shorthand_property_identifier_pattern"):
		return place.Text() + ": " + text, ""
	case isBare && mixes, text[0] == '{' && (opensStatement || opensBody),
		isBare && (place.Field == "constructor" || parent.Is("non_null_expression")) && strengthOf(value) < reshape.Primary,
		isBare && place.Field == "constructor" && len(value.Find("call_expression")) > 0:
		text = "(" + text + ")"
	}
	// Without semicolons, such a line would continue the one before.
	if opensStatement && strings.ContainsAny(text[:1], "([`+-/") && !strings.HasSuffix(leads.Parent.Text(), ";") {
		return ";" + text, ""
	}
	return text, ""
}

// terminator is ";" unless a file's statements go without.
func terminator(f *file) string {
	balance := 0
	for _, n := range f.Tree.Find("import_statement", "expression_statement", "lexical_declaration", "return_statement") {
		if strings.HasSuffix(n.Text(), ";") {
			balance++
		} else {
			balance--
		}
	}
	if balance < 0 {
		return ""
	}
	return ";"
}

func isTyped(f *file) bool { return syntax.LanguageOf(f.Path) != "javascript" }

func variable(f *file, name, text string, value, before *node, p *reshape.Parameter) (code, refusal string) {
	keyword := "const "
	if p != nil && p.Pattern != nil && !p.Pattern.Is("identifier") {
		return "", "its parameter is a pattern"
	}
	if p != nil && p.Pattern != nil && len(reshape.Around(p.Pattern, isFunction).Find("assignment_expression",
		"augmented_assignment_expression", "update_expression")) > 0 {
		keyword = "let "
	}
	if value.Is("sequence_expression") {
		text = "(" + text + ")"
	}
	if value.Up().Is("jsx_attribute", "jsx_element") || before.Is("import_statement") {
		return "", "only an expression in braces can become a variable here"
	}
	return keyword + name + " = " + text + terminator(f), ""
}
