package pynames

import (
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

func followArgument(s *names.Survey, v names.Value) []names.Step {
	given, keyword := v.Node, ""
	if given.Up().Is("keyword_argument") {
		given, keyword = given.Up(), given.Up().Child("name").Text()
	}
	call := given.Up().Up()
	callee := lastName(call.Child("function"))
	if callee == nil {
		return nil
	}
	v.Unchecked = v.Unchecked || isSilenced(v)
	steps := []names.Step{{
		Action: names.Passes, Value: v.At(callee),
		Call: call, Position: slices.Index(names.Parts(given.Up()), given), Keyword: keyword,
	}}
	if slices.Contains(adders, callee.Text()) {
		steps = append(steps, bind(v.Wrapped(names.Collected), call.Child("function").Child("object"))...)
	}
	return steps
}

// Enter implements names.Flow.
func (r Rules) Enter(s *names.Survey, call names.Step, callee names.Declaration) []names.Step {
	v, function := call.Value, callee.Definition
	v.File = callee.File
	switch {
	case call.Action == names.Inherits && callee.IsClass:
		steps := intoMethods(v, function)
		if s.First().IsClass {
			steps = append(steps, v.As(names.Ancestor).To(names.Binds, callee.Node)...)
		}
		return steps
	case call.Action == names.Inherits, function == nil:
		return nil
	case callee.IsClass:
		return construct(call, v, function)
	}
	receiver := parameterName(names.Nth(names.Parts(function.Child("parameters")), 0))
	object := call.Call.Child("function").Child("object")
	onClass := !object.Is("call") && lastName(object).Text() == callee.OwnerName.Text()
	if receiver.Text() == "cls" || receiver.Text() == "self" && !onClass {
		call.Position++
	}
	return pass(call, v, function)
}

// construct gives an argument to a class's __init__, or else to its field.
func construct(call names.Step, v names.Value, class *syntax.Node) []names.Step {
	var fields []*syntax.Node
	for _, statement := range class.Child("body").All() {
		if statement.Child("name").Text() == "__init__" {
			call.Position++
			return pass(call, v, statement)
		}
		for _, assignment := range statement.All("assignment") {
			fields = append(fields, assignment.Child("left"))
		}
	}
	if call.Keyword != "" {
		call.Position = slices.IndexFunc(fields, func(field *syntax.Node) bool { return field.Text() == call.Keyword })
	}
	return bind(v, names.Nth(fields, call.Position))
}

func pass(call names.Step, v names.Value, function *syntax.Node) []names.Step {
	for i, parameter := range names.Parts(function.Child("parameters")) {
		name := parameterName(parameter)
		takesRest := name.Up().Is("list_splat_pattern") && call.Keyword == "" && i <= call.Position ||
			name.Up().Is("dictionary_splat_pattern")
		switch {
		case takesRest:
			return bind(v.Wrapped(names.Collected), name)
		case parameter.Is("positional_separator"):
			call.Position++
		case call.Keyword == "" && i == call.Position, call.Keyword != "" && name.Text() == call.Keyword:
			v.Unchecked = v.Unchecked || silencer.MatchString(parameter.Text())
			return bind(v, name)
		}
	}
	return nil
}
