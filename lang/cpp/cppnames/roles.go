// Package cppnames tells the refactorings what the syntax and customs of C and C++ say about names.
// It asks no server, and reads files only through the view.
package cppnames

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Rules are those of C and C++, which share their headers.
type Rules struct{}

var _ names.Rules = Rules{}

var (
	classTypes  = []string{"class_specifier", "struct_specifier", "union_specifier"}
	macroTypes  = []string{"preproc_def", "preproc_function_def"}
	stringTypes = []string{"string_literal", "raw_string_literal", "char_literal", "system_lib_string"}
	branchTypes = []string{"preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif", "preproc_elifdef"}
	longerNames = []string{"qualified_identifier", "template_function", "template_method", "template_type"}

	// Those of C. The server refuses the others where the file is C++.
	reserved = strings.Fields(`auto break case char const continue default do double else enum extern float for goto if
		inline int long register return short signed sizeof static struct switch typedef union unsigned void volatile
		while`)
	macroName = lazy.MustCompile(`^[A-Z_][A-Z_\d]+$`)
	lookups   = strings.Fields(`dlsym dlvsym GetProcAddress invokeMethod resolve g_module_symbol alias ifunc weakref`)
)

// Traits implements names.Rules.
func (Rules) Traits() names.Traits {
	return names.Traits{
		Family: "cpp", NameRunes: "$", BareMembers: true, ResolvesAll: true, ExactPaths: true,
		UnreadExtensions: strings.Fields(`.inc .inl .ipp .tpp .tcc .txx .def .cu .cuh .m .mm .ino .s .S .asm .y .l`),
	}
}

// Reserves implements names.Rules.
func (Rules) Reserves(name string, _ bool) bool { return slices.Contains(reserved, name) }

// Describe implements names.Rules.
func (Rules) Describe(use names.Use) names.Use {
	n := use.Node
	use.Literal = n.Within(stringTypes...)
	if n.Is(stringTypes...) {
		use.Literal = n
	}
	switch whole := wholeName(n); {
	case names.IsComment(n):
		use.Role = names.Prose
	case use.Literal.Up().Is("preproc_include"):
		use.Role, use.ImportPath = names.Prose, true
	case use.Literal != nil:
		use.Role = use.StringRole("LuU8R")
		tokens := names.Tokens(use.Literal.Within("call_expression").Child("function"))
		use.Callee = names.Nth(tokens, len(tokens)-1).Text()
		use.LookedUp = slices.Contains(lookups, use.Callee)
		use.Runs = use.Literal.Within("gnu_asm_expression") != nil
	case n.Is("preproc_arg"):
		return describeInDirective(use)
	case declares(whole) && whole == n && scopeOf(n).Is("field_declaration_list"):
		use.Role = names.Declared
	case whole != n, n.Is("field_identifier"):
		use.Role = names.Access
	default:
		use.Role = names.Variable
	}
	use.MacroArgument = slices.ContainsFunc(calleesAround(n), macroName.MatchString)
	use.Guessed = use.MacroArgument || n.Within("template_declaration") != nil || isConditional(n)
	return use
}

// wholeName is the qualified name or template of which a node is the last name.
func wholeName(n *syntax.Node) *syntax.Node {
	for n.Field == "name" && n.Up().Is(longerNames...) {
		n = n.Up()
	}
	return n
}

func declares(whole *syntax.Node) bool {
	return whole.Field == "declarator" || whole.Up().Is("reference_declarator", "parenthesized_declarator")
}

func scopeOf(n *syntax.Node) *syntax.Node {
	return n.Within("compound_statement", "field_declaration_list", "parameter_list", "template_parameter_list")
}

// isConditional reports whether a build may leave a node out. A header's guard does not count.
func isConditional(n *syntax.Node) bool {
	for branch := n.Within(branchTypes...); branch != nil; branch = branch.Within(branchTypes...) {
		guard := branch.Child("name").Text()
		if guard == "" || names.Nth(branch.All("preproc_def"), 0).Child("name").Text() != guard {
			return true
		}
	}
	return false
}

var (
	opensString  = lazy.MustCompile(`^(?:[^"]|"(?:\\.|[^"\\])*")*"(?:\\.|[^"\\])*$`)
	opensComment = lazy.MustCompile(`//[^\n]*$|/\*(?:[^*]|\*[^/])*$`)
	joinsBefore  = lazy.MustCompile(`(\.|->|::|##)\s*$`)
	joinsAfter   = lazy.MustCompile(`^\s*##`)
)

// describeInDirective reads the text of a macro's body or a pragma, which the grammar leaves in one piece.
func describeInDirective(use names.Use) names.Use {
	body, directive := use.Node, use.Node.Up()
	before, after := use.File.Text.Slice(body.Start, use.Start), use.File.Text.Slice(min(use.End, body.End), body.End)
	use.Node, use.Role = directive, names.Variable
	switch {
	case opensString.MatchString(before):
		use.Role, use.Literal = names.InString, body
	case opensComment.MatchString(before), names.Spells(directive.Child("parameters").Text(), use.Text()):
		use.Role = names.Prose
	case joinsBefore.MatchString(before), joinsAfter.MatchString(after):
		use.Role = names.Access
	}
	use.InMacro, use.Guessed = directive.Is(macroTypes...), true
	return use
}

// Declaration implements names.Rules.
func (Rules) Declaration(use names.Use) names.Declaration {
	d, n, whole := names.Declaration{Use: use}, use.Node, wholeName(use.Node)
	scope := scopeOf(n)
	isFunction := whole.Up().Is("function_declarator")
	switch {
	case isFunction:
		d.Definition = whole.Within("function_definition", "declaration", "field_declaration")
	case whole.Field == "name" && whole.Up().Is(classTypes...), n.Is("type_identifier") && scope == nil:
		d.Definition, d.IsClass = whole.Up(), true
	}
	switch qualifier := n.Within("qualified_identifier").Child("scope"); {
	case use.Role == names.Declared:
		d.Kind, d.Owner, d.OwnerName = names.Member, scope.Up(), lastName(scope.Up().Child("name"))
	case qualifier != nil && declares(whole):
		d.Kind, d.OwnerName = names.Member, lastName(qualifier)
	case scope == nil, isFunction, n.Up().Is(macroTypes...), scope.Is("field_declaration_list"),
		names.Spells(names.Nth(n.Within("declaration").All("storage_class_specifier"), 0).Text(), "extern"):
		d.Kind = names.Global
	default:
		d.Scope = outermostFunction(scope)
	}
	return d
}

// outermostFunction is all the code that can name what a block or a list of parameters declares.
func outermostFunction(scope *syntax.Node) *syntax.Node {
	found := scope.Up()
	for n := scope; n != nil; n = n.Up() {
		if n.Is("function_definition", "lambda_expression", "template_declaration") {
			found = n
		}
	}
	return found
}

// lastName is B in `a::B` and `B<T>`.
func lastName(n *syntax.Node) *syntax.Node {
	if n.Is(longerNames...) && n.Child("name") != nil {
		return lastName(n.Child("name"))
	}
	return n
}
