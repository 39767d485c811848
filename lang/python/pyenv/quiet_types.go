package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// partialMismatch covers a value that may fit after all, going by the types in the message.
func partialMismatch(r *quietReview, d model.Diagnostic) ruling {
	types, value := quoted(d, 0), r.marked(d)
	if len(types) < 2 || strings.Contains(d.Message, "to target tuple") {
		isUnpacked := strings.Contains(d.Message, "to target tuple")
		whole := value.Within("assignment").Child("right")
		isGuess := isUnpacked && !whole.Is("call") && !r.isCertain(whole)
		return ruling{mayHold: isGuess || len(types) > 0 && isUnion(types[0])}
	}
	if d.Code == "reportOperatorIssue" {
		// The details name the members of a union, also of one that has an alias.
		return ruling{mayHold: slices.ContainsFunc(types[1:], isUnion) || len(quoted(d, 1)) > 2}
	}
	given, wanted := types[0], types[1]
	if d.Code == "reportArgumentType" && len(types) > 2 {
		wanted = types[2]
	}
	if r.failsWholly(d) && !r.isOverloaded(d) || strings.HasSuffix(given, "| None") && r.isDeclaredOptional(value) {
		return ruling{}
	}
	// An attribute's None is mostly a first value, which other methods replace.
	isFirstValue := given == "None" && unwrapped(value).Is("attribute")
	// For arguments of unknown type, the checker takes the result of a function's first overload.
	isFirstOverload := strings.HasPrefix(given, `Literal[b""`) && value.Is("call")
	// A library may narrow str to some literals, and nothing shows that this one is not among them.
	mayBeLiteral := given == "str" && containsAny(d.Message, `"Literal[`, `"LiteralString"`)
	// A class meets one of Zope's interfaces by a declaration that the checker does not know.
	isFormal := zopeInterface.MatchString(wanted) && r.usesZope()
	isFlag := (given == "Literal[0]" || given == "Literal[1]") && strings.HasPrefix(wanted, "_") // an alias with bool in it
	isVague := isFlag || isFormal && !isBuiltIn(given) || isFirstValue || isFirstOverload || mayBeLiteral || isAliasOfUnion(d, given)
	return ruling{mayHold: isVague || r.mayFit(given, wanted, value)}
}

var zopeInterface = lazy.MustCompile(`^I[A-Z][a-z]\w+( \| None)?$`)

var failedMember = lazy.MustCompile(`\n[\s\x{a0}]*Type "(\w+)" is not assignable to type "[^"]+"` +
	`\n[\s\x{a0}]*(?:Type )?"([^"]+)" is not assignable`)

// isAliasOfUnion reports whether a message goes on from a type's name to another type: one of its members.
func isAliasOfUnion(d model.Diagnostic, given string) bool {
	failed := failedMember.FindStringSubmatch(d.Message)
	isName := capitalized.MatchString(given) && !plainType.MatchString(widened(given))
	return isName && failed != nil && failed[1] == given && !strings.Contains(failed[2], given)
}

// failsWholly holds for an optional value whose type does not fit even where it is not None.
func (r *quietReview) failsWholly(d model.Diagnostic) bool {
	failed := failedUnion.FindStringSubmatch(d.Message)
	return failed != nil && failed[1] == quoted(d, 0)[0] && failed[1] == failed[3]+" | None" &&
		!r.mayFit(failed[3], failed[2], r.marked(d))
}

// isDeclaredOptional reports whether an annotation says that a value may be None: that of a parameter
// which still has its first value, or of the project's function that gave it. A test knows what it gets.
func (r *quietReview) isDeclaredOptional(value *syntax.Node) bool {
	if value.Is("identifier") {
		annotation, values := bindings(value)
		if len(values) != 1 {
			// The checker forgets in a closure what was tested before it.
			return len(values) == 0 && admitsNone(annotation) && value.Within("lambda") == nil
		}
		value = values[0]
	}
	if !value.Is("call") || r.isTest(r.Path) {
		return false
	}
	path, name := r.finder().definer(r.Path, value.Child("function").Text(), map[[2]string]bool{})
	return r.environment.request.Root.Owns(path) && slices.Contains(r.module(path).optionalResults, name)
}

func admitsNone(annotation *syntax.Node) bool {
	return containsAny(annotation.Text(), "Optional[", "| None", "None |")
}

func isUnion(printed string) bool { return len(union(printed)) > 1 }

func isSignature(printed string) bool { return strings.HasPrefix(printed, "(") }

// placeholder covers a None that stands for a declared value until that is set, and a default that is converted.
func placeholder(r *quietReview, d model.Diagnostic) ruling {
	marked := r.marked(d)
	isDeclaration := marked.Up().Is("typed_default_parameter", "default_parameter") || marked.Up().Child("type") != nil ||
		strings.Contains(d.Text, "# type:")
	return ruling{mayHold: marked.Is("none") && isDeclaration || keyword(marked, "converter") != nil}
}
