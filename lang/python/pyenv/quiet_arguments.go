package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// containerMethods take an element, whose type the checker guesses from a container's first ones.
var containerMethods = []string{
	"__setitem__", "__getitem__", "append", "add", "extend", "insert", "update", "setdefault", "get",
}

// guessedParameter covers an argument that fits no type which anybody has declared.
func guessedParameter(r *quietReview, d model.Diagnostic) ruling {
	marked, parts := r.marked(d), quoted(d, 0)
	isSpread := marked.Up().Is("dictionary_splat", "list_splat") && (isLiteral(marked) || !isAnnotated(r.tree(), marked))
	if isSpread || marked.Up().Is("dictionary_splat") && r.siblings(d) > 0 {
		return ruling{unknowable: "the checker cannot tell which value goes to which parameter"}
	}
	if len(parts) < 4 {
		return ruling{}
	}
	parameter, function := parts[1], parts[3]
	callee := marked.Within("argument_list").Up().Child("function")
	if slices.Contains(containerMethods, function) {
		container := callee.Child("object")
		if strings.HasPrefix(function, "__") {
			container = subscripted(marked)
		}
		isBare := container.Is("identifier", "subscript") || container.Is("attribute") && !r.isLibrarys(container)
		if isBare && !isAnnotated(r.tree(), unsubscripted(container)) {
			return ruling{unknowable: "the checker guessed what " + unsubscripted(container).Text() + " holds"}
		}
	}
	if r.hasUntypedDefault(callee, function, parameter) {
		return ruling{unknowable: parameter + " has no annotation, so the checker guessed its type from its default"}
	}
	return ruling{}
}

// classForInstance covers a method that is called on a variable which the checker takes for a class.
func classForInstance(r *quietReview, d model.Diagnostic) ruling {
	holder := lastName(r.marked(d).Child("function").Child("object"))
	isVariable := holder != "" && holder != "cls" && (!capitalized.MatchString(holder) || holder == strings.ToUpper(holder))
	return ruling{mayHold: isVariable && slices.Contains(quoted(d, 0), "self")}
}

// subscripted is the container of the subscript that a finding marks, or marks a part of.
func subscripted(marked *syntax.Node) *syntax.Node {
	if marked.Is("subscript") {
		return marked.Child("value")
	}
	return marked.Within("subscript").Child("value")
}

// isAnnotated reports whether a file gives a type to anything of a variable's or an attribute's name.
func isAnnotated(tree, variable *syntax.Node) bool {
	isOfName := func(declaration *syntax.Node) bool {
		return declaration.Child("type") != nil && lastName(declaration.Children[0]) == lastName(variable)
	}
	return slices.ContainsFunc(tree.Find("typed_parameter", "typed_default_parameter", "assignment"), isOfName)
}

// hasUntypedDefault finds the function behind a call by imports or, for a method, by its name.
func (r *quietReview) hasUntypedDefault(callee *syntax.Node, function, parameter string) bool {
	declares := func(path string) bool {
		return slices.Contains(r.module(path).untypedDefaults, function+"."+parameter)
	}
	if r.isStandard(callee) {
		return false // stubs declare what the source does not
	}
	path, name := r.finder().definer(r.Path, callee.Text(), map[[2]string]bool{})
	if class := r.module(path).class(name); class != nil && function == "__init__" {
		lineage, _ := r.finder().lineage(class)
		i := slices.IndexFunc(lineage, func(base *pythonClass) bool { return base.hasInit })
		return i >= 0 && slices.Contains(lineage[i].untypedOptions, parameter)
	}
	if path != "" {
		return declares(path)
	}
	return declares(r.Path) || slices.ContainsFunc(r.projectFilesWith("def "+function+"(", parameter), declares)
}

// beyondStub covers an argument that a library may take, though its stub says no.
func beyondStub(r *quietReview, d model.Diagnostic) ruling {
	parts, call := quoted(d, 0), r.callOf(d)
	if len(parts) < 3 {
		// A class is known only when the code runs, unless it is written out.
		isPicked := calleeName(call) == "isinstance" &&
			(r.module(r.Path).conditions[r.marked(d).Text()] != "" || r.marked(d).Child("object").Text() == "self")
		return ruling{mayHold: calleeName(call) == "issubclass" && r.spreadOf(r.marked(d), 0).guessed || isPicked}
	}
	wanted := parts[2]
	// A type variable is solved from the other arguments, and one of several overloads is chosen by them.
	isOpen := func(other *syntax.Node) bool { return other != r.marked(d) && !isLiteral(other) }
	isSolved := strings.HasPrefix(wanted, "Supports") && strings.Contains(wanted, "@")
	isChosen := strings.HasPrefix(wanted, "Literal[") && r.isOverloaded(d) && r.isLibrarys(call.Child("function"))
	return ruling{mayHold: (isSolved || isChosen) && slices.ContainsFunc(operands(call.Child("arguments")), isOpen)}
}
