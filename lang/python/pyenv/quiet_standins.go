package pyenv

import (
	"regexp"
	"slices"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// testStandIn covers what a test passes in place of the real thing. That is a fault
// only among built-in types, or if the callee reads an attribute of it.
func testStandIn(r *quietReview, d model.Diagnostic) ruling {
	parts := quoted(d, 0)
	if len(parts) < 2 || !r.isTest(r.Path) {
		return ruling{}
	}
	call, given, wanted := r.callOf(d), parts[0], parts[min(2, len(parts)-1)]
	use := lazy.Now(`(?:^|[^\w.])` + regexp.QuoteMeta(parts[1]) + `\.\w`)
	switch {
	case given == "None", r.isThirdParty(call.Child("function")):
	case isBuiltIn(given) && isBuiltIn(wanted), slices.ContainsFunc(r.calleeSources(call), use.MatchString):
		return ruling{}
	case r.isStandard(call.Child("function")) && isBuiltIn(given):
		return ruling{}
	}
	return ruling{unknowable: "a test may pass a stand-in"}
}

var (
	literalValues = lazy.MustCompile(`Literal\[.*?['"\w]\]`)
	wordOfTyping  = lazy.MustCompile(`^(Any|Unknown|LiteralString|object)$`)
)

// isBuiltIn reports whether a printed type is made of plain types and their containers.
func isBuiltIn(printed string) bool {
	isClass := func(name string) bool {
		return !plainType.MatchString(name) && !collection.MatchString(name) && !mapping.MatchString(name) &&
			!wordOfTyping.MatchString(name)
	}
	return !slices.ContainsFunc(typeName.FindAllString(literalValues.ReplaceAllString(printed, ""), -1), isClass)
}

func (r *quietReview) isThirdParty(value *syntax.Node) bool {
	return r.isLibrarys(value) && !r.isStandard(value)
}
