package goreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

func functionOf(f *file, name *node) (reshape.Function, bool) {
	definition := name.Up()
	if definition.Is("expression_list") && definition.Field == "left" && len(reshape.Parts(definition)) == 1 {
		definition = names.Nth(reshape.Parts(definition.Parent.Child("right")), 0)
	} else if name == nil || name.Field != "name" {
		return reshape.Function{}, false
	} else if definition.Is("var_spec") {
		definition = names.Nth(reshape.Parts(definition.Child("value")), 0)
	}
	if !isFunction(definition) && !definition.Is("method_elem", "method_spec") {
		return reshape.Function{}, false
	}
	fn := reshape.Function{
		File: f, Name: name, Node: definition, List: definition.Child("parameters"), Body: definition.Child("body"),
		IsMember: name.Is("field_identifier"),
	}
	for _, item := range reshape.Parts(fn.List) {
		p := reshape.Parameter{Node: item, Type: item.Child("type").Text(), Text: item.Text()}
		if item.Is("variadic_parameter_declaration") {
			p.Kind, p.Type = reshape.Rest, "..."+p.Type
		}
		declared := namesOf(item)
		if len(declared) == 0 {
			fn.Parameters = append(fn.Parameters, p)
		}
		for _, n := range declared {
			p.Pattern, p.Name, p.Text = n, n.Text(), n.Text()+" "+p.Type
			fn.Parameters = append(fn.Parameters, p)
		}
	}
	if definition.Is("function_declaration") && fn.Body == nil {
		fn.Doubts = append(fn.Doubts, reshape.Doubt{
			Node: name, Why: "its body lies in another language, which is not changed",
		})
	}
	return fn, true
}

func namesOf(item *node) []*node {
	return slices.DeleteFunc(reshape.Parts(item), func(n *node) bool { return n.Field != "name" })
}

// declare keeps parameters that shared a type together, and names all of them or none.
func declare(fn reshape.Function, parameters []reshape.Parameter) (items []reshape.Item) {
	unnamed := len(fn.Parameters) > 0 && fn.Parameters[0].Name == ""
	var taken []*node
	for i := 0; i < len(parameters); i++ {
		p := parameters[i]
		group := []string{p.Name}
		for ; i+1 < len(parameters) && p.Node != nil && parameters[i+1].Node == p.Node; i++ {
			group = append(group, parameters[i+1].Name)
		}
		item := reshape.Item{Text: strings.Join(group, ", ") + " " + p.Type}
		switch {
		case unnamed:
			item.Text = p.Type
		case p.Node != nil && slices.EqualFunc(group, namesOf(p.Node), func(a string, b *node) bool { return a == b.Text() }):
			item.Text = p.Node.Text() // with the comments among its names
		}
		if !slices.Contains(taken, p.Node) {
			item.From, taken = p.Node, append(taken, p.Node)
		}
		items = append(items, item)
	}
	return items
}

func callOf(d *reshape.Draft, f *file, name *node, fn reshape.Function) (reshape.Call, reshape.Usage) {
	callee := name
	if name.Field == "field" {
		callee = name.Parent
	}
	call := reshape.Call{Object: callee.Child("operand")}
	for callee.Up().Is("parenthesized_expression") || callee.Field == "operand" && callee.Up().Is("index_expression") {
		callee = callee.Parent
	}
	if callee.Field != "function" {
		if ref := f.Ref(name); names.IsComment(name) || ref != nil && ref.Scope != nil {
			return reshape.Call{}, reshape.Inert
		}
		return reshape.Call{}, reshape.HandedOn
	}
	call.Node, call.List = callee.Parent, callee.Parent.Child("arguments")
	for _, item := range reshape.Parts(call.List) {
		argument := reshape.Argument{Node: item, Value: item}
		if item.Is("variadic_argument") {
			argument.Spreads = reshape.Rest
		}
		call.Arguments = append(call.Arguments, argument)
	}
	isVariadic := slices.ContainsFunc(fn.Parameters, func(p reshape.Parameter) bool { return p.Kind == reshape.Rest })
	if fn.IsMember && (isVariadic || len(call.Arguments) > len(fn.Parameters)) && isType(d, f, call.Object) {
		call.Skip = 1
	}
	return call, reshape.Called
}

// countsArguments fails where the only argument is a call, which may give several values.
func countsArguments(_ *file, call reshape.Call, _ reshape.Function) bool {
	return len(call.Arguments) != 1 || !call.Arguments[0].Node.Is("call_expression", "parenthesized_expression")
}

// isType reports whether a method is taken from a type, so that its first argument is the receiver.
func isType(d *reshape.Draft, f *file, object *node) bool {
	named := object.Find("identifier", "field_identifier", "type_identifier")
	if len(named) == 0 || object.Is("call_expression", "composite_literal", "type_assertion_expression") ||
		len(object.Find("literal_value", "argument_list")) > 0 {
		return false
	}
	_, declared := d.Declared(f, named[len(named)-1])
	return declared != nil && declared.Field == "name" && declared.Up().Is("type_spec", "type_alias")
}
