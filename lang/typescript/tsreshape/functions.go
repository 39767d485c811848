package tsreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// definitionOf is the function, signature or class that a name declares, or nil.
func definitionOf(name *node) *node {
	holder := name.Up()
	if holder.Is("member_expression") && name.Field == "property" && holder.Field == "left" {
		name, holder = holder, holder.Parent
	}
	if !slices.Contains([]string{"name", "key", "left", "property"}, name.Field) || holder.Is("member_expression") {
		return nil
	}
	candidates := []*node{holder, holder.Child("value"), names.Nth(reshape.Parts(holder.Child("type")), 0)}
	if holder.Is("assignment_expression") {
		candidates = []*node{holder.Child("right")}
	}
	for _, n := range candidates {
		if isCallable(n) || n.Is(classes...) {
			return n
		}
	}
	return nil
}

func functionOf(f *file, name *node) (reshape.Function, bool) {
	if name == nil {
		return reshape.Function{}, false
	}
	definition := definitionOf(name)
	for _, member := range definition.Child("body").All("method_definition") {
		if member.Child("name").Text() == "constructor" {
			return functionOf(f, member.Child("name"))
		}
	}
	if !isCallable(definition) || len(definition.All("'get'", "'set'")) > 0 {
		return reshape.Function{}, false
	}
	fn := reshape.Function{
		File: f, Name: name, Node: definition, List: definition.Child("parameters"), Body: definition.Child("body"),
		IsMember:      name.Is("property_identifier", "private_property_identifier"),
		IsConstructor: name.Text() == "constructor" && name.Parent.Up().Is("class_body"),
	}
	items := reshape.Parts(fn.List)
	if single := definition.Child("parameter"); single != nil {
		fn.List, items = single, []*node{single}
	}
	for _, item := range items {
		fn.Parameters = append(fn.Parameters, parameterOf(item))
	}
	fn.Doubts = doubtsAbout(fn)
	return fn, true
}

func doubtsAbout(fn reshape.Function) (doubts []reshape.Doubt) {
	if n := argumentsIn(fn.Node); n != nil {
		doubts = append(doubts, reshape.Doubt{Node: n, Why: "this sees the parameters by their places"})
	}
	if declared := fn.Name.Parent.Child("type"); declared != nil && fn.Node.Field == "value" {
		doubts = append(doubts, reshape.Doubt{
			Node: declared, Why: "this type has parameters of its own, which stay as they are",
		})
	}
	holder := fn.Name.Parent
	if fn.IsConstructor {
		holder = holder.Parent.Parent
	}
	siblings := holder.Parent.Children
	above := siblings[:slices.Index(siblings, holder)]
	decorators := slices.Concat(holder.All("decorator"), holder.Parent.All("decorator"))
	if holder.Up().Is("class_body") {
		decorators = append(holder.All("decorator"), above[len(above)-1:]...)
	}
	if i := slices.IndexFunc(decorators, func(n *node) bool { return n.Is("decorator") }); i >= 0 {
		doubts = append(doubts, reshape.Doubt{
			Node: decorators[i], Why: "this decorator may call it, or look at its parameters",
		})
	}
	return doubts
}

// argumentsIn finds a use of the `arguments` that a function has.
func argumentsIn(function *node) *node {
	return names.First(function, func(n *node) bool { return n.Text() == "arguments" && thisOf(n) == function })
}

func parameterOf(item *node) reshape.Parameter {
	p := reshape.Parameter{Node: item, Pattern: item, Text: item.Text(), Type: item.Child("type").Text()}
	switch {
	case item.Is("assignment_pattern"):
		p.Pattern, p.Default = item.Child("left"), item.Child("right")
	case item.Child("pattern") != nil:
		p.Pattern, p.Default = item.Child("pattern"), item.Child("value")
	}
	p.Optional = p.Default != nil || item.Is("optional_parameter")
	p.IsField = len(item.All("accessibility_modifier", "'readonly'", "override_modifier")) > 0
	p.Name = strings.TrimLeft(p.Pattern.Text(), ".")
	switch {
	case p.Pattern.Is("rest_pattern"):
		p.Kind = reshape.Rest
	case p.Name == "this":
		p.Kind = reshape.Receiver
	}
	return p
}

func callOf(_ *reshape.Draft, _ *file, name *node, _ reshape.Function) (reshape.Call, reshape.Usage) {
	callee := name
	if name.Field == "property" {
		callee = name.Parent
	} else if literal := name.Up(); name.Is("string_fragment") && literal.Field == "index" {
		callee = literal.Parent
	}
	call := reshape.Call{Object: callee.Child("object")}
	for callee.Up().Is("parenthesized_expression", "non_null_expression") {
		callee = callee.Parent
	}
	if callee.Field == "object" && callee.Parent.Child("property").Text() == "call" && callee.Parent.Field == "function" {
		callee, call.Skip, call.Object = callee.Parent, 1, nil
	}
	// The grammar takes `await f<T>(x)` for a call of what await gives.
	if callee.Up().Is("await_expression") && callee.Parent.Field == "function" {
		callee = callee.Parent
	}
	call.Node, call.List = callee.Parent, callee.Parent.Child("arguments")
	if callee.Field != "function" && callee.Field != "constructor" || !call.List.Is("arguments") {
		return reshape.Call{}, usageOf(callee)
	}
	for _, item := range reshape.Parts(call.List) {
		argument := reshape.Argument{Node: item, Value: item}
		if item.Is("spread_element") {
			argument.Spreads = reshape.Rest
		}
		call.Arguments = append(call.Arguments, argument)
	}
	if call.Skip > 0 && (len(call.Arguments) == 0 || call.Arguments[0].Spreads != 0) {
		return reshape.Call{}, reshape.HandedOn
	}
	return call, reshape.Called
}

func usageOf(value *node) reshape.Usage {
	parent := value.Parent
	_, exports := commonExport(value)
	isInert := value.Is("type_identifier") || names.IsComment(value) || exports || declaredIn(value) != nil ||
		parent.Is("import_specifier", "export_specifier", "export_statement", "type_query", "unary_expression",
			"jsx_closing_element", "extends_clause", "class_heritage") ||
		value.Field == "key" && (parent.Is("pair_pattern") || isExportObject(parent.Up())) ||
		value.Field == "left" && isExportTarget(value) ||
		value.Field == "object" && names.Reads(parent.Child("property"), "name", "prototype") ||
		names.Reads(parent.Child("operator"), "===", "!==", "==", "!=", "instanceof") ||
		parent.Is("parenthesized_expression") && parent.Field == "condition" || value.Field == "condition"
	if isInert {
		return reshape.Inert
	}
	return reshape.HandedOn
}

var own = reshape.Owned(isFunction)

func bodyOf(d *reshape.Draft, fn reshape.Function) (reshape.Body, error) {
	f := fn.File
	body := reshape.Body{Result: fn.Body, Nothing: "undefined"}
	if fn.Body.Is("statement_block") {
		body.Statements, body.Result = f.Statements(fn.Body), nil
	}
	if last := names.Nth(body.Statements, len(body.Statements)-1); last.Is("return_statement") {
		body.Statements, body.Result = body.Statements[:len(body.Statements)-1], names.Nth(reshape.Parts(last), 0)
	}
	obstacles := slices.Concat(fn.Node.All("'async'", "'*'"),
		own(body.Statements, "return_statement", "variable_declaration"),
		fn.Body.Find("super", "meta_property"))
	for _, doubt := range fn.Doubts {
		obstacles = append(obstacles, doubt.Node)
	}
	for _, p := range fn.Parameters {
		if !p.Pattern.Is("identifier") {
			obstacles = append(obstacles, p.Node)
		}
	}
	for _, ref := range f.Refs(fn.Body) {
		if reshape.Holds(ref.Variable.Refs[0].Node, fn.Node.Child("type_parameters")) {
			obstacles = append(obstacles, ref.Node)
		}
	}
	for _, n := range fn.Body.Find("this") {
		switch owner := thisOf(n); {
		case owner != fn.Node && reshape.Holds(owner, fn.Node):
		case fn.IsMember && (owner == fn.Node || owner == fn.Node.Parent):
			body.Receivers = append(body.Receivers, n)
		default:
			obstacles = append(obstacles, n)
		}
	}
	holder := fn.Name.Parent
	if holder.Is("pair", "assignment_expression") || holder.Up().Is("object") ||
		len(holder.Up().All("variable_declarator")) > 1 {
		return body, d.Refuse(f, fn.Name, "%s has no statement of its own; inline it by hand", fn.Name.Text())
	}
	if len(obstacles) > 0 {
		first, _, _ := strings.Cut(obstacles[0].Text(), "\n")
		return body, d.Refuse(f, obstacles[0], "`%s` would not work the same in a caller; inline %s by hand",
			strings.TrimSpace(first), fn.Name.Text())
	}
	return body, nil
}
