// Package tsreshape tells the restructurings how TypeScript and JavaScript scope, evaluate, call
// and import. It reads files only through the draft.
package tsreshape

import (
	"strings"
	"unicode"

	"codeintel/internal/reshape"
)

type (
	node = reshape.Node
	file = reshape.File
)

// New describes the languages.
func New() *reshape.Language {
	return &reshape.Language{
		Scoping: reshape.Scoping{Ref: refOf, IsFunction: isFunction, Assignment: assignmentOf, Hoists: true},
		Evaluation: reshape.Evaluation{
			IsStatement: isStatement, IsExpression: isExpression, IsLoop: isLoop, IsConditional: isConditional,
			IsGuard: func(n *node) bool { return n.Is("try_statement") }, Effects: effectsOf, Misfit: misfit,
		},
		Calling: reshape.Calling{
			Function: functionOf, Call: callOf, CountsArguments: countsArguments,
			Declaration: "class A { f(%s) {} }\n", Invocation: "f(%s);\n", Omitted: "undefined",
		},
		Writing: reshape.Writing{Strength: strengthOf, Fit: fit, Variable: variable},
		Modules: func(d *reshape.Draft, home *file) reshape.Modules {
			return &modules{Draft: d, home: home, aliases: map[string]string{}}
		},
		Pieces: piecesOf, Move: move, ExtractFunction: extractFunction, Body: bodyOf,
	}
}

var (
	functions = strings.Fields(`function_declaration function_expression function arrow_function method_definition
		generator_function generator_function_declaration`)
	signatures = strings.Fields(`function_signature method_signature abstract_method_signature function_type
		call_signature construct_signature constructor_type`)
	classes = []string{"class_declaration", "abstract_class_declaration", "class"}
	fields  = []string{"public_field_definition", "field_definition"}
	// declarations give their name to the block around them.
	declarations = strings.Fields(`function_declaration generator_function_declaration function_signature
		class_declaration abstract_class_declaration interface_declaration type_alias_declaration enum_declaration
		internal_module`)
	blocks = []string{"program", "statement_block", "switch_body", "for_statement", "for_in_statement"}
)

func isFunction(n *node) bool {
	return n.Is(functions...) && len(n.Children) > 0 || n.Is(fields...) && len(n.All("'static'")) == 0
}

func isCallable(n *node) bool {
	return n.Is(functions...) && len(n.Children) > 0 || n.Is(signatures...)
}

// blockAround is the scope of a let. The body of a function shares that of its parameters.
func blockAround(n *node) *node {
	block := n.Within(blocks...)
	if block.Up().Is(functions...) {
		return block.Parent
	}
	return block
}

func varScope(n *node) *node {
	if function := reshape.Around(n, isFunction); function != nil {
		return function
	}
	return reshape.Top(n).Parent
}

// wholePattern is the target of which a name is a part.
func wholePattern(n *node) *node {
	for {
		parent := n.Parent
		isPart := parent.Is("object_pattern", "array_pattern", "rest_pattern") ||
			parent.Is("pair_pattern") && n.Field == "value" ||
			parent.Is("assignment_pattern", "object_assignment_pattern") && n.Field == "left"
		if !isPart {
			return n
		}
		n = parent
	}
}

func isAssigned(n *node) bool {
	target := wholePattern(n)
	return target.Up().Is("update_expression") || target.Field == "left" &&
		target.Up().Is("assignment_expression", "augmented_assignment_expression", "for_in_statement")
}

func refOf(n *node) (reshape.Ref, bool) {
	parent := n.Parent
	isTag := n.Field == "name" && strings.HasPrefix(parent.Type, "jsx_")
	switch {
	case !n.Is("identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"),
		isTag && unicode.IsLower(rune(n.Text()[0])), parent.Is("index_signature", "namespace_export"),
		parent.Is("nested_type_identifier", "nested_identifier") && parent.Children[0] != n,
		parent.Is("export_specifier") && (n.Field == "alias" || n.Within("export_statement").Child("source") != nil),
		parent.Is("import_specifier") && n.Field == "name" && parent.Child("alias") != nil:
		return reshape.Ref{}, false
	}
	if scope := declaredIn(n); scope != nil {
		return reshape.Ref{Writes: true, Scope: scope}, true
	}
	if isAssigned(n) {
		return reshape.Ref{Writes: true, Reads: parent.Is("update_expression", "augmented_assignment_expression")}, true
	}
	// A type is not read while the program runs.
	isType := n.Is("type_identifier") || n.Within("type_query", "nested_type_identifier") != nil
	return reshape.Ref{Reads: !isType && !parent.Is("export_specifier")}, true
}

// declaredIn is the scope in which a leaf declares its name, or nil.
func declaredIn(n *node) *node {
	target := wholePattern(n)
	parent := target.Parent
	switch {
	case parent.Is("import_specifier", "import_clause", "namespace_import", "import_require_clause"):
		return reshape.Top(n).Parent
	case parent.Is("variable_declarator") && target.Field == "name" && parent.Up().Is("variable_declaration"):
		return varScope(n)
	case parent.Is("variable_declarator") && target.Field == "name":
		return blockAround(n)
	case parent.Is("for_in_statement") && target.Field == "left" && parent.Child("kind").Text() == "var":
		return varScope(n)
	case parent.Is("for_in_statement") && target.Field == "left" && parent.Child("kind") != nil,
		parent.Is("catch_clause", "arrow_function") && target.Field == "parameter":
		return parent
	case parent.Is("formal_parameters"):
		return parent.Parent
	case parent.Is("required_parameter", "optional_parameter") && (target.Field == "pattern" || target.Field == "name"):
		return parent.Parent.Parent
	case parent.Is("infer_type") && n == reshape.Parts(parent)[0]:
		return parent.Within("conditional_type")
	case n.Field != "name":
		return nil
	case parent.Is(declarations...):
		return blockAround(parent)
	case parent.Is("function_expression", "function", "generator_function", "class"):
		return parent
	case parent.Is("type_parameter"):
		return parent.Parent.Parent
	case parent.Is("mapped_type_clause"):
		return parent.Parent
	}
	return nil
}

// statementOf takes in the export before a declaration.
func statementOf(declaration *node) *node {
	if declaration.Up().Is("export_statement") {
		return declaration.Parent
	}
	return declaration
}

func assignmentOf(_ *file, name *node) (reshape.Assignment, bool) {
	declarator := name.Parent
	statement, value := statementOf(declarator.Up()), declarator.Child("value")
	isOwn := name.Field == "name" && declarator.Is("variable_declarator") && value != nil &&
		len(declarator.Parent.All("variable_declarator")) == 1 && isStatement(statement)
	if !isOwn {
		return reshape.Assignment{}, false
	}
	return reshape.Assignment{Statement: statement, Value: value}, true
}
