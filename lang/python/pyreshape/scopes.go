// Package pyreshape tells the restructurings how Python scopes, evaluates, calls and imports.
// Its checkers offer none of them, so it also writes the extracted function. It reads
// files only through the draft.
package pyreshape

import (
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

type (
	node = reshape.Node
	file = reshape.File
)

// New describes the language, given a test for the modules of the standard library.
func New(isStandard func(module string) bool) *reshape.Language {
	return &reshape.Language{
		Scoping: reshape.Scoping{Ref: refOf, Sees: sees, IsFunction: isFunction, Assignment: assignmentOf},
		Evaluation: reshape.Evaluation{
			IsStatement: isStatement, IsExpression: isExpression, IsLoop: isLoop, IsGuard: isGuard,
			IsConditional: isConditional, Effects: effectsOf, Order: orderOf,
		},
		Calling: reshape.Calling{
			Function: functionOf, Call: callOf, CountsArguments: countsArguments,
			Declaration: "def f(%s): pass\n", Invocation: "f(%s)\n", Keyword: "%s=%s",
		},
		Writing: reshape.Writing{Strength: strengthOf, Fit: fit, Variable: variable, Filler: "pass"},
		Modules: func(d *reshape.Draft, home *file) reshape.Modules {
			return &modules{Draft: d, home: home, isStandard: isStandard}
		},
		Pieces: piecesOf, Move: move, ExtractFunction: extractFunction, Body: bodyOf,
	}
}

var (
	comprehensions = []string{
		"list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression",
	}
	scopes      = append([]string{"function_definition", "lambda", "class_definition", "module"}, comprehensions...)
	definitions = []string{"function_definition", "class_definition"}
	patterns    = []string{
		"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern",
	}
	importing = []string{"import_statement", "import_from_statement", "future_import_statement"}
)

// isFunction takes in a generator, unless the call that it is given to is likely to use it up.
func isFunction(n *node) bool {
	return n.Is("function_definition", "lambda") ||
		n.Is("generator_expression") && n.Field != "arguments" && !n.Up().Is("argument_list")
}

func sees(n, scope *node) bool {
	switch {
	case scope.Is(comprehensions...):
		return !reshape.Holds(n, scope.All("for_in_clause")[0].Child("right"))
	case scope.Is("class_definition"):
		return scopeAround(n) == scope
	}
	return reshape.Holds(n, scope.Child("body"))
}

// scopeAround is the scope in which code at a node runs.
func scopeAround(n *node) *node {
	for scope := n.Up(); ; scope = scope.Parent {
		switch {
		case scope.Up() == nil:
			return scope
		case scope.Is(comprehensions...) && sees(n, scope):
			return scope
		case scope.Is(scopes...) && !scope.Is(comprehensions...) && reshape.Holds(n, scope.Child("body")):
			return scope
		}
	}
}

func refOf(n *node) (reshape.Ref, bool) {
	parent := n.Parent
	switch {
	case !n.Is("identifier"), n.Field == "attribute", n.Field == "name" && parent.Is("keyword_argument"),
		parent.Is("keyword_pattern") && parent.Children[0] == n, parent.Is("member_type") && parent.Children[0] != n:
		return reshape.Ref{}, false
	case parent.Is("dotted_name", "aliased_import") && n.Within(importing...) != nil:
		return binding(n), isImported(n)
	case parent.Is("dotted_name") && parent.Children[0] != n:
		return reshape.Ref{}, false
	case parent.Is("global_statement", "nonlocal_statement"):
		return reshape.Ref{}, true
	case isParameter(n):
		return reshape.Ref{Writes: true, Scope: n.Within("function_definition", "lambda")}, true
	case n.Field == "left" && parent.Is("augmented_assignment"), isDeleted(n):
		ref := binding(n)
		ref.Reads = true
		return ref, true
	case isTarget(n):
		ref := binding(n)
		ref.Writes = !parent.Is("assignment") || parent.Child("right") != nil
		return ref, true
	}
	return reshape.Ref{Reads: true}, true
}

func isImported(n *node) bool {
	name := n.Parent
	return n.Field == "alias" || name.Field == "name" && name.Children[0] == n && !name.Up().Is("aliased_import")
}

func isParameter(n *node) bool {
	if n.Parent.Is("list_splat_pattern", "dictionary_splat_pattern") {
		n = n.Parent
	}
	return n.Parent.Is("parameters", "lambda_parameters", "typed_parameter") && n.Field != "type" ||
		n.Field == "name" && n.Parent.Is("default_parameter", "typed_default_parameter")
}

func isDeleted(n *node) bool {
	return n.Up().Is("delete_statement") || n.Up().Is("expression_list") && n.Up().Up().Is("delete_statement")
}

// isTarget reports whether a name, a member or an item is given a value.
func isTarget(n *node) bool {
	for n.Up().Is(patterns...) || n.Up().Is("tuple", "list") && n.Within("as_pattern_target") != nil {
		n = n.Parent
	}
	parent := n.Parent
	if parent.Is("dotted_name") && len(parent.Children) == 1 {
		return parent.Up().Is("case_pattern", "keyword_pattern")
	}
	before := names.Nth(parent.All(), slices.Index(parent.All(), n)-1)
	return n.Field == "left" && parent.Is("assignment", "augmented_assignment", "for_statement", "for_in_clause") ||
		n.Field == "name" && (parent.Is("named_expression") || parent.Is(definitions...)) ||
		parent.Is("as_pattern_target", "splat_pattern") || before.Is("'as'") ||
		parent.Is("type") && parent.Up().Is("type_alias_statement") && parent.Up().Children[1] == parent
}

// binding is the mention that gives a name a value.
func binding(n *node) reshape.Ref {
	scope := scopeAround(n)
	for n.Parent.Is("named_expression") && scope.Is(comprehensions...) {
		scope = scopeAround(scope)
	}
	ref := reshape.Ref{Writes: true, Scope: scope}
	switch {
	case scope.Up() == nil:
	case declares(scope, "global_statement", n.Text()):
		ref.Scope = reshape.Top(n).Parent
	case declares(scope, "nonlocal_statement", n.Text()):
		ref.Scope = nil
	case scope.Is("class_definition"): // until then, the name means what it does outside
		ref.From = reshape.Around(n, isStatement).End
	}
	return ref
}

// declares reports whether a scope has a global or nonlocal statement for a name.
func declares(scope *node, kind, name string) bool {
	var search func(n *node) bool
	search = func(n *node) bool {
		if n.Is(kind) {
			return slices.ContainsFunc(n.Children, func(child *node) bool { return child.Text() == name })
		}
		return !n.Is("expression_statement") && !n.Is(definitions...) && slices.ContainsFunc(n.All(), search)
	}
	return search(scope.Child("body"))
}

func assignmentOf(_ *file, name *node) (reshape.Assignment, bool) {
	assignment := name.Parent
	statement, value := assignment.Up(), assignment.Child("right")
	isOwn := name.Field == "left" && assignment.Is("assignment") && statement.Is("expression_statement") &&
		value != nil && !value.Is("assignment") && !scopeAround(name).Is("class_definition")
	if !isOwn {
		return reshape.Assignment{}, false
	}
	return reshape.Assignment{Statement: statement, Value: value}, true
}
