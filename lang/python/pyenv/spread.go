package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

// spread says whether a value may have several types, None aside. Pyright checks each
// in turn, and its finding names only the one that failed.
type spread struct {
	members []string // those of a declared union
	guessed bool     // nobody declared its type, and it has several origins or a computed one
}

func (s spread) isMixed() bool { return s.guessed || len(s.members) > 1 }

var typingUnion = lazy.MustCompile(`(?s)^(?:\w+\.)?(?:Union|Optional)\[(.*)\]$`)

// unionMembers are the types that an annotation allows, but for None.
func unionMembers(annotation string) (members []string) {
	for _, part := range splitOutsideBrackets(strings.Trim(annotation, `"'()`), "|") {
		part = strings.TrimSpace(part)
		if inner := typingUnion.FindStringSubmatch(part); inner != nil {
			for _, argument := range splitOutsideBrackets(inner[1], ",") {
				members = append(members, unionMembers(strings.TrimSpace(argument))...)
			}
		} else if part != "None" && part != "" {
			members = append(members, part)
		}
	}
	return members
}

// readSpreads finds the names that vary among a file's attributes, results of functions,
// and variables outside functions, of which aliases of unions are some.
func readSpreads(tree *syntax.Node) map[string]spread {
	spreads, values := map[string]spread{}, map[string][]*syntax.Node{}
	declare := func(name string, annotation *syntax.Node) {
		if members := unionMembers(annotation.Text()); len(members) > len(spreads[name].members) {
			spreads[name] = spread{members: members}
		}
	}
	for _, assignment := range tree.Find("assignment") {
		target, value := assignment.Child("left"), assignment.Child("right")
		isLocal := !target.Is("attribute") && assignment.Within("function_definition") != nil
		if isLocal || !target.Is("identifier", "attribute") {
			continue
		}
		name := lastName(target)
		values[name] = append(values[name], value)
		if !strings.HasSuffix(assignment.Child("type").Text(), "TypeAlias") {
			declare(name, assignment.Child("type"))
		}
		if target.Is("identifier") && value.Is("subscript", "binary_operator") && capitalized.MatchString(name) {
			declare(name, value)
		}
	}
	for name, given := range values {
		if _, isDeclared := spreads[name]; !isDeclared && len(origins(given)) > 1 {
			spreads[name] = spread{guessed: true}
		}
	}
	for _, function := range tree.Find("function_definition") {
		name := function.Child("name").Text()
		declare(name, function.Child("return_type"))
		if function.Child("return_type") == nil && hasGuessedResult(function) {
			spreads[name] = spread{guessed: true}
		}
	}
	return spreads
}

// hasGuessedResult holds unless all that a function returns is plainly of one type.
func hasGuessedResult(function *syntax.Node) bool {
	isNamed := func(result *syntax.Node) bool {
		return result.Is("call", "attribute", "subscript", "identifier") && result.Text() != "self" &&
			!isConstruction(result)
	}
	returned := results(function)
	return len(origins(returned)) > 1 || slices.ContainsFunc(returned, isNamed)
}

func results(function *syntax.Node) (values []*syntax.Node) {
	for _, statement := range function.Find("return_statement") {
		values = append(values, operands(statement)...)
	}
	return values
}

// origins tells values apart as far as their types may differ, and passes over None.
func origins(values []*syntax.Node) (found []string) {
	for _, value := range values {
		switch value = unwrapped(value); {
		case value == nil, value.Is("none"):
		case value.Is("call"):
			found = append(found, value.Child("function").Text())
		case value.Is("conditional_expression", "boolean_operator"):
			parts := operands(value)
			found = append(found, origins([]*syntax.Node{parts[0], parts[len(parts)-1]})...)
		case value.Is("true", "false"):
			found = append(found, "bool")
		case isLiteral(value):
			found = append(found, value.Type)
		default:
			found = append(found, value.Text())
		}
	}
	return distinct(found)
}

func isLiteral(value *syntax.Node) bool {
	return value.Is("string", "concatenated_string", "integer", "float", "true", "false", "none",
		"list", "tuple", "set", "dictionary")
}

var capitalized = lazy.MustCompile(`^_*[A-Z]`)

func isConstruction(value *syntax.Node) bool { return capitalized.MatchString(calleeName(value)) }
