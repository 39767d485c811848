package cpp

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var useRules = lang.UseRules{
	Name: describeName, Node: describeNode, BareMembers: true, Overloads: true,
	Heading:     lazy.MustCompile(`\b(class|struct)\s[^{};]*:[^{};]*$`),
	Conditional: lazy.MustCompile(`(?m)^\s*#\s*(if|ifdef|elif|else)\b`),
}

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

var (
	classNodes    = []string{"class_specifier", "struct_specifier", "union_specifier"}
	functionNodes = []string{"function_definition", "lambda_expression"}
	macroNodes    = []string{"preproc_def", "preproc_function_def"}
	longerNames   = []string{"qualified_identifier", "template_function", "template_method", "template_type"}
	// uncompiled are the places where clangd may not know a name, and then offers any that is spelt alike.
	uncompiled = []string{"template_declaration", "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"}
	// factories call the constructor of their template's argument.
	factories = strings.Fields("make_unique make_shared allocate_shared make_optional")
)

func describeName(n *syntax.Node, o *lang.Occurrence) {
	o.Mark(lang.Guessed, n.Within(uncompiled...) != nil || takesAuto(n.Within(functionNodes...)))
	whole := n
	for whole.Field == "name" && whole.Up().Is(longerNames...) || whole.Up().Is("destructor_name") {
		whole = whole.Up()
	}
	parent := whole.Up()
	switch {
	case parent.Is("preproc_params"):
		o.Declares, o.Marks = lang.InFunction, 0
	case isCleanup(n):
		o.Form = lang.Lookup
	case n.Field == "name" && parent.Is(macroNodes...):
		o.Declares = lang.InProject
		o.Marks |= lang.Callable
	case whole.Field == "name" && parent.Child("body") != nil,
		n.Field == "name" && parent.Is("enumerator", "alias_declaration"):
		o.Declares = lang.InProject
	case whole.Field == "declarator", parent.Is("reference_declarator", "parenthesized_declarator"):
		describeDeclarator(n, whole, o)
	case parent.Is("base_class_clause"):
		o.Marks |= lang.Base | lang.Inert
	case n.Is("type_identifier", "namespace_identifier"), parent.Is("using_declaration"):
		o.Marks |= lang.Inert
		factory := parent.Up().Up().Child("name")
		o.Mark(lang.Forwarded, parent.Is("type_descriptor") && slices.Contains(factories, factory.Text()))
	case parent.Is("field_initializer", "field_designator"):
		o.Form = lang.Member
	default:
		o.Mark(lang.Exact, whole.Is("qualified_identifier"))
		o.Mark(lang.Called, whole.Field == "function" || whole.Field == "field" && parent.Field == "function")
	}
}

// isCleanup reports whether a name stands in `__attribute__((cleanup(name)))`, which the grammar may misread.
func isCleanup(n *syntax.Node) bool {
	declaration := n.Within("declaration")
	return declaration != nil && strings.HasSuffix(declaration.Text()[:n.Start-declaration.Start], "(cleanup(")
}

func takesAuto(function *syntax.Node) bool {
	return names.Spells(function.Child("declarator").Text(), "auto")
}

func describeDeclarator(n, whole *syntax.Node, o *lang.Occurrence) {
	isFunction := whole.Up().Is("function_declarator")
	scope := whole.Within("compound_statement", "field_declaration_list", "parameter_list")
	owner := n.Within("qualified_identifier").Child("scope")
	className := scope.Up().Child("name")
	o.Mark(lang.Callable, isFunction)
	switch {
	case owner != nil:
		className = lastName(owner)
		o.Declares, o.Owner = lang.OnObject, className.Start
		o.Marks |= lang.Owned
	case scope.Is("field_declaration_list"):
		o.Declares = lang.OnObject
	case scope == nil || isFunction:
		o.Declares = lang.InProject
	default:
		o.Declares = lang.InFunction
	}
	o.Mark(lang.Getter, isFunction && className.Text() == n.Text())
}

// lastName is B in `a::B` and `B<T>`.
func lastName(n *syntax.Node) *syntax.Node {
	if n.Is("qualified_identifier", "template_type") && n.Child("name") != nil {
		return lastName(n.Child("name"))
	}
	return n
}

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch {
	case n.Is(functionNodes...):
		t.AddFunction(n, names.Nth(n.Child("declarator").Find("parameter_list"), 0))
	case n.Is(classNodes...) && n.Child("body") != nil:
		var bases, members []*syntax.Node
		clause := names.Nth(n.All("base_class_clause"), 0)
		for _, base := range clause.All("type_identifier", "qualified_identifier", "template_type") {
			bases = append(bases, lastName(base))
		}
		for _, declarator := range n.Child("body").Find("function_declarator") {
			members = append(members, declarator.Child("declarator"))
		}
		t.AddClass(n, lastName(n.Child("name")), bases, members)
	case n.Is("function_declarator"):
		addImplicit(n, t)
	case n.Is("destructor_name") && len(n.Children) > 1:
		unseen := lang.Implicit{Unseen: "C++ calls a destructor wherever an object's life ends"}
		t.Implicit[n.Start], t.Implicit[n.Children[1].Start] = unseen, unseen
	case n.Is("preproc_arg") && n.Up().Is(macroNodes...):
		addMacroBody(n, t)
	}
}

// runsUnasked matches the attributes that have the loader call a function, or offer it to other programs.
var runsUnasked = lazy.MustCompile(`\b(constructor|destructor|used|interrupt|dllexport)\b`)

func addImplicit(declarator *syntax.Node, t *lang.Occurrences) {
	declared, declaration := declarator.Child("declarator"), declarator.Up()
	name := lastName(declared)
	for declaration.Is("pointer_declarator", "reference_declarator") {
		declaration = declaration.Up()
	}
	owner := declarator.Within(classNodes...).Child("name")
	if declared.Is("qualified_identifier") {
		owner = name.Up().Child("scope")
	}
	attributes := declaration.All("attribute_specifier", "attribute_declaration", "ms_declspec_modifier")
	required := len(declarator.Child("parameters").All("parameter_declaration"))
	var caller string
	switch {
	case name == nil:
	case slices.ContainsFunc(attributes, func(a *syntax.Node) bool { return runsUnasked.MatchString(a.Text()) }):
		caller = "other code may call it for its attribute"
	case owner != nil && names.Reads(name, "begin", "end"):
		caller = "a loop over a range calls it without naming it"
	case lastName(owner).Text() == name.Text() && required == 0:
		caller = "C++ also calls this constructor without naming it: for a base or a member"
	}
	if caller != "" {
		t.Implicit[name.Start] = lang.Implicit{UnseenCaller: caller}
	}
}

// notCode matches the strings and comments of a macro's body, which the grammar leaves as one piece of text.
var notCode = lazy.MustCompile(`"(\\.|[^"\\])*"|//.*|/\*[\s\S]*?\*/`)

// addMacroBody takes a macro for another name of what it calls, or of the one name that it stands for.
func addMacroBody(body *syntax.Node, t *lang.Occurrences) {
	macro := body.Up()
	code := notCode.ReplaceAllStringFunc(body.Text(), func(s string) string { return strings.Repeat(" ", len(s)) })
	for _, word := range lang.WordsOf(body) {
		start, end := word.Start-body.Start, word.End-body.Start
		name := code[start:end]
		if name[0] == ' ' || names.Spells(macro.Child("parameters").Text(), name) {
			continue
		}
		o := lang.ByTokens(word, strings.TrimRight(code[:start], " \t"), code[end:])
		o.Marks |= lang.Macro
		if o.Is(lang.Called) || strings.TrimSpace(code) == name {
			o.AliasTo(macro.Child("name"))
		}
		t.Add(o)
	}
}
