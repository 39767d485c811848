// Package goreshape tells the restructurings how Go scopes, evaluates, calls and imports.
// Its server extracts functions and inlines calls. It reads files only through the draft.
package goreshape

import (
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

type (
	node = reshape.Node
	file = reshape.File
)

// New describes the language.
func New() *reshape.Language {
	return &reshape.Language{
		Scoping: reshape.Scoping{Ref: refOf, IsFunction: isFunction, Assignment: assignmentOf, Packaged: true},
		Evaluation: reshape.Evaluation{
			IsStatement: isStatement, IsExpression: isExpression, IsConditional: isConditional,
			IsLoop:  func(n *node) bool { return n.Is("for_statement") },
			IsGuard: func(*node) bool { return false },
			Effects: effectsOf, Misfit: misfit,
		},
		Calling: reshape.Calling{
			Function: functionOf, Call: callOf, CountsArguments: countsArguments, Declare: declare,
			Declaration: "package p\n\nfunc f(%s) {}\n", Invocation: "package p\n\nvar _ = f(%s)\n",
		},
		Writing: reshape.Writing{Strength: strengthOf, Fit: fit, Variable: variable, Format: formatted},
		Modules: func(d *reshape.Draft, _ *file) reshape.Modules { return modules{d} },
		Pieces:  piecesOf, Move: move, Extracting: extracting, Copies: copies,
		Scaffold: `_, _ = "scaffold of an extraction", %s`,
	}
}

var (
	cases  = []string{"expression_case", "type_case", "default_case", "communication_case"}
	blocks = append([]string{
		"block", "source_file", "if_statement", "for_statement", "expression_switch_statement", "type_switch_statement",
	}, cases...)
	specs = []string{"var_spec", "const_spec", "type_spec", "type_alias"}
)

func isFunction(n *node) bool {
	return n.Is("function_declaration", "method_declaration", "func_literal")
}

// blockAround is the scope of a declaration. The body of a function shares that of its parameters.
func blockAround(n *node) *node {
	block := n.Within(blocks...)
	if isFunction(block.Up()) {
		return block.Parent
	}
	return block
}

func refOf(n *node) (reshape.Ref, bool) {
	parent := n.Parent
	switch {
	case !n.Is("identifier", "type_identifier", "package_identifier"), n.Text() == "_",
		parent.Is("package_clause", "import_spec"), parent.Is("qualified_type") && n.Field == "name", isFieldKey(n):
		return reshape.Ref{}, false
	case n.Field == "name" && parent.Is("function_declaration"):
		return reshape.Ref{Writes: true, Scope: parent.Parent}, true
	case n.Field == "name" && parent.Is("parameter_declaration", "variadic_parameter_declaration"):
		owner := parent.Parent.Parent
		ref := reshape.Ref{Writes: true, Scope: owner, From: owner.End}
		if body := owner.Child("body"); body != nil {
			ref.From = body.Start
		}
		return ref, true
	case n.Field == "name" && parent.Is("type_parameter_declaration"):
		return reshape.Ref{Writes: true, Scope: parent.Parent.Parent}, true
	case n.Field == "name" && parent.Is(specs...):
		ref := reshape.Ref{Writes: true, Scope: blockAround(n)}
		if ref.Scope.Up() != nil && parent.Is("var_spec", "const_spec") {
			ref.From = parent.End
		}
		return ref, true
	case parent.Field == "alias":
		return reshape.Ref{Writes: true, Scope: parent.Parent, From: parent.Parent.Child("value").End}, true
	case parent.Field == "left" && parent.Is("expression_list") && len(parent.Parent.All("':='")) > 0:
		return reshape.Ref{Writes: true, Scope: blockAround(n), From: parent.Parent.End}, true
	case isTarget(n):
		return reshape.Ref{Writes: true, Reads: len(parent.Up().All("'='")) == 0 || !parent.Is("expression_list")}, true
	}
	whole := wholeOperand(n)
	return reshape.Ref{Reads: true, Modifies: isTarget(whole) || isAddressed(whole)}, true
}

// isFieldKey reports whether a key of a literal names a field, as it does unless the type is plainly no struct.
func isFieldKey(n *node) bool {
	element := n.Parent
	if element.Is("literal_element") {
		n, element = element, element.Parent
	}
	return element.Is("keyed_element") && element.Children[0] == n &&
		!element.Parent.Parent.Child("type").Is("map_type", "slice_type", "array_type", "implicit_length_array_type")
}

// wholeOperand is the field or element, at any depth, of which an expression is the root.
func wholeOperand(n *node) *node {
	for n.Field == "operand" && n.Up().Is("selector_expression", "index_expression") ||
		n.Up().Is("parenthesized_expression") {
		n = n.Parent
	}
	return n
}

func isTarget(n *node) bool {
	return n.Up().Is("inc_statement", "dec_statement") || n.Up().Is("expression_list") && n.Parent.Field == "left"
}

func isAddressed(n *node) bool {
	return n.Up().Is("unary_expression") && n.Parent.Child("operator").Text() == "&"
}

func assignmentOf(f *file, name *node) (reshape.Assignment, bool) {
	var statement, values *node
	switch parent := name.Parent; {
	case parent.Field == "left" && parent.Up().Is("short_var_declaration") && len(reshape.Parts(parent)) == 1:
		statement, values = parent.Parent, parent.Parent.Child("right")
	case parent.Is("var_spec", "const_spec") && len(parent.All("identifier")) == 1:
		statement, values = parent, parent.Child("value")
		if whole := parent.Within("var_declaration", "const_declaration"); len(specsOf(whole)) == 1 {
			statement = whole
		} else if dependsOnPlace(whole) {
			return reshape.Assignment{}, false
		}
	}
	if len(reshape.Parts(values)) != 1 || !isStatement(statement) && !statement.Is(specs...) {
		return reshape.Assignment{}, false
	}
	assignment := reshape.Assignment{Statement: statement, Value: reshape.Parts(values)[0]}
	declared := name.Parent.Child("type")
	switch {
	case declared.Is("pointer_type", "function_type", "channel_type"):
		assignment.Convert = "(" + declared.Text() + ")"
	case declared != nil:
		assignment.Convert = declared.Text()
	case !name.Up().Is("const_spec") && isWhole(assignment.Value) && f.Ref(name).Variable.Any(meetsFraction):
		assignment.Convert = "int"
	}
	return assignment, true
}

// isWhole reports whether an expression is made of whole numbers alone, and so has no type of its own.
func isWhole(n *node) bool {
	return len(n.Find("int_literal")) > 0 && len(n.Find("identifier", "float_literal", "composite_literal")) == 0
}

// meetsFraction reports whether a use is in arithmetic that would be exact if it had no type.
func meetsFraction(ref *reshape.Ref) bool {
	n := ref.Node
	for n.Up().Is("binary_expression", "parenthesized_expression", "unary_expression") {
		n = n.Parent
	}
	return len(n.Find("float_literal")) > 0
}

// specsOf lists the entries of a declaration.
func specsOf(declaration *node) []*node {
	all := declaration.All(specs...)
	for _, list := range declaration.All("var_spec_list") {
		all = append(all, list.All(specs...)...)
	}
	return all
}

// dependsOnPlace reports whether the constants of a group get their values from their order.
func dependsOnPlace(declaration *node) bool {
	return declaration.Is("const_declaration") && slices.ContainsFunc(specsOf(declaration), func(spec *node) bool {
		return spec.Child("value") == nil || names.Spells(spec.Child("value").Text(), "iota")
	})
}
