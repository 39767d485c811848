package pyenv

import (
	"slices"

	"codeintel/internal/syntax"
)

// readInferred says of a file's attributes, globals and functions whether the checker has
// to guess their types, or their results'. One annotation speaks for all of a name.
func readInferred(tree *syntax.Node) map[string]bool {
	inferred, values := map[string]bool{}, map[string][]*syntax.Node{}
	var annotated []string
	for _, assignment := range tree.Find("assignment") {
		target, scope := assignment.Child("left"), assignment.Within("function_definition", "class_definition")
		switch {
		case !target.Is("attribute") && scope.Is("function_definition"):
		case assignment.Child("type") != nil:
			annotated = append(annotated, lastName(target))
		case target.Is("identifier") && scope != nil && isReplaceable(assignment.Child("right")):
			values[target.Text()] = append(values[target.Text()], nil)
		case target.Is("identifier", "attribute"):
			values[lastName(target)] = append(values[lastName(target)], assignment.Child("right"))
		}
	}
	for name, given := range values {
		inferred[name] = len(origins(given)) != 1 || slices.ContainsFunc(given, isIndirect)
	}
	for _, function := range tree.Find("function_definition") {
		name := function.Child("name").Text()
		if function.Child("return_type") != nil {
			annotated = append(annotated, name)
		}
		isPlain := len(origins(results(function))) == 1 && !function.Up().Is("decorated_definition")
		inferred[name] = inferred[name] || !isPlain || hasGuessedResult(function)
	}
	for _, name := range annotated {
		inferred[name] = false
	}
	return inferred
}

// isReplaceable holds for a value in a class's body that objects may not give: a False that subclasses replace, or a
// field that a descriptor or a metaclass turns into something else. Django's stubs say what its fields give.
func isReplaceable(value *syntax.Node) bool {
	return value.Is("false") || isConstruction(value) && value.Child("function").Child("object").Text() != "models"
}

// isIndirect holds for a value whose type is written neither in it nor on the variable that it names.
// A None stands for such a value: which one replaces it depends on the class and the moment.
func isIndirect(value *syntax.Node) bool {
	if value.Is("identifier") {
		annotation, _ := bindings(value)
		return annotation == nil
	}
	return value == nil || value.Is("none") || !isLiteral(value) && !isConstruction(value)
}
