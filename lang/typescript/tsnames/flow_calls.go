package tsnames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

func followArgument(v names.Value) []names.Step {
	call, position := v.Node.Up().Up(), slices.Index(names.Parts(v.Node.Up()), v.Node)
	v.Unchecked = v.Unchecked || isSilenced(v)
	steps := append(passTo(v, call, "function", position), passTo(v, call, "constructor", position)...)
	if function := call.Child("function"); slices.Contains(adders, function.Child("property").Text()) {
		steps = append(steps, bind(v.Wrapped(max(v.Wrap, names.Collected)), function.Child("object"))...)
	}
	return steps
}

// passTo gives a value to the callee that a call or an element has in some field.
func passTo(v names.Value, call *syntax.Node, field string, position int) []names.Step {
	callee := lastName(call.Child(field))
	if callee == nil {
		return nil
	}
	return []names.Step{{Action: names.Passes, Value: v.At(callee), Call: call, Position: position}}
}

func parameterAt(function *syntax.Node, position int) *syntax.Node {
	if only := function.Child("parameter"); only != nil && position == 0 {
		return only
	}
	return names.Nth(names.Parts(function.Child("parameters")), position)
}

// Enter implements names.Flow.
func (r Rules) Enter(s *names.Survey, call names.Step, callee names.Declaration) []names.Step {
	v, function := call.Value, callee.Definition
	v.File = callee.File
	isForeign := callee.Node.Within("ambient_declaration", "import_statement") != nil ||
		r.OnlyDescribes(callee.File.Path)
	switch {
	case isForeign, callee.Node.Up().Child("value").Child("function").Text() == "require":
		return r.Leave(s, call, callee.File)
	case call.Action == names.Inherits && callee.IsClass:
		steps := intoMethods(v, function)
		if s.First().IsClass {
			steps = append(steps, v.As(names.Ancestor).To(names.Binds, callee.Node)...)
		}
		return steps
	case call.Action == names.Inherits:
		return nil
	case callee.IsClass:
		function = names.First(function.Child("body"), func(n *syntax.Node) bool {
			return n.Is("method_definition") && n.Child("name").Text() == "constructor"
		})
	}
	for position := range call.Position + 1 {
		if parameter := parameterAt(function, position); strings.HasPrefix(parameter.Text(), "...") {
			return bind(v.Wrapped(max(v.Wrap, names.Collected)), parameter)
		}
	}
	return bind(v, parameterAt(function, call.Position))
}
