package pynames

import (
	"slices"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Parameter implements names.NamedArguments.
func (Rules) Parameter(function names.Declaration, name string) *syntax.Node {
	return keywordParameter(function.Definition, name)
}

func keywordParameter(function *syntax.Node, name string) *syntax.Node {
	var found *syntax.Node
	for _, parameter := range function.Child("parameters").All() {
		if parameter.Is("typed_parameter", "default_parameter", "typed_default_parameter") {
			parameter = parameter.Children[0]
		}
		switch {
		case parameter.Is("positional_separator"):
			found = nil
		case parameter.Is("identifier") && parameter.Text() == name:
			found = parameter
		}
	}
	return found
}

// calledAs is the name by which callers call a function.
func calledAs(function *syntax.Node) string {
	if names.Reads(function.Child("name"), "__init__", "__new__") {
		return function.Within("class_definition").Child("name").Text()
	}
	return function.Child("name").Text()
}

// Overloads implements names.NamedArguments: the definitions of one name in one scope.
func (Rules) Overloads(parameter names.Declaration) []names.Use {
	around := func(n *syntax.Node) *syntax.Node { return n.Within("class_definition", "function_definition") }
	return slices.DeleteFunc(parameter.File.Uses(parameter.OwnerName.Text()), func(use names.Use) bool {
		return !namesDefinition(use.Node) || around(use.Node.Up()) != around(parameter.Owner)
	})
}

// Signatures implements names.Overloading.
func (r Rules) Signatures(function names.Declaration) []names.Use {
	all := r.Overloads(names.Declaration{Use: function.Use, Owner: function.Definition, OwnerName: function.Node})
	if len(all) < 2 || !hasDecorator(all[0].Node.Up(), "overload") {
		return nil
	}
	return all
}

func hasDecorator(definition *syntax.Node, name string) bool {
	return slices.ContainsFunc(definition.Up().All("decorator"), func(decorator *syntax.Node) bool {
		return lastName(decorator).Text() == name
	})
}

// InFunction implements names.NamedArguments.
func (Rules) InFunction(use names.Use, name string) bool {
	for n := use.Node.Within("function_definition"); n != nil; n = n.Within("function_definition") {
		if n.Child("name").Text() == name {
			return true
		}
	}
	return false
}

// TakesUnseenArguments implements names.NamedArguments.
func (Rules) TakesUnseenArguments(s *names.Survey) bool {
	name := s.First().OwnerName.Text()
	if s.Old == "self" || s.Old == "cls" {
		return false
	}
	if name == "" || isDunder(name) {
		return true
	}
	return slices.ContainsFunc(s.Files, func(file *names.File) bool {
		return slices.ContainsFunc(file.Uses(name), func(use names.Use) bool { return hidesArguments(s, use) })
	})
}

// hidesArguments reports whether a use of a function's name leads to a call whose keywords cannot be seen.
func hidesArguments(s *names.Survey, use names.Use) bool {
	if !s.InCode(use) {
		_, arguments := use.Around()
		return use.Role == names.Quoted || s.InUnreadCode(use) || isDoctest(use) && names.Spells(arguments, s.Old)
	}
	if use.Role == names.Imported || use.Role == names.Keyword || namesDefinition(use.Node) {
		return false
	}
	call := callOf(use)
	return lastName(call) != use.Node || len(call.Child("arguments").All("dictionary_splat")) > 0
}

// mayBeKeyword reports whether a whole string stands where the keys of **kwargs come from.
func mayBeKeyword(use names.Use) bool {
	holder := use.Literal.Up()
	switch {
	case isDictionaryKey(use), slices.Contains([]string{"setdefault", "add_argument", "Argument"}, use.Callee):
		return true
	case holder.Is("keyword_argument", "assignment"):
		return names.IsDistinctive(use.Text())
	}
	return holder.Is("list", "tuple", "set") && len(use.Text()) > 2
}

func isDictionaryKey(use names.Use) bool {
	return use.Literal != nil && (use.Literal.Field == "key" || use.Literal.Field == "subscript")
}
