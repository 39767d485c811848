package pyreshape

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// countsArguments fails where something else may get the arguments, or the code expects the call to raise.
func countsArguments(f *file, call reshape.Call, fn reshape.Function) bool {
	if fn.IsConstructor && interceptsCalls(fn.Node.Within("class_definition")) {
		return false
	}
	return !isPatchedIn(f, fn) && !isPatchedIn(fn.File, fn) && !expectsTypeError(call)
}

var (
	// keepConstructors are the decorators that leave a class's own __init__ in force.
	keepConstructors = strings.Fields(`dataclass final total_ordering deprecated`)
	// To call an enumeration is to look up one of its members.
	enumeration = lazy.MustCompile(`(Enum|Flag|Choices)$`)
)

// interceptsCalls reports whether calling a class may do other than hand the arguments to its __init__.
func interceptsCalls(class *node) bool {
	mayWrap := func(decorator *node) bool { return !names.Reads(lastName(decorator), keepConstructors...) }
	intercepts := func(base *node) bool {
		if base.Is("keyword_argument") {
			return names.Reads(base.Child("name"), "metaclass") && !names.Reads(lastName(base.Child("value")), "ABCMeta")
		}
		return enumeration.MatchString(base.Text())
	}
	return slices.ContainsFunc(decoratorsOf(class), mayWrap) ||
		slices.ContainsFunc(reshape.Parts(class.Child("superclasses")), intercepts)
}

// isPatchedIn reports whether a file assigns to an attribute or a global of a function's name.
func isPatchedIn(f *file, fn reshape.Function) bool {
	code, name := f.Text.String(), fn.Name.Text()
	return strings.Contains(code, "."+name+" = ") || strings.Contains(code, "global "+name)
}

// expectsTypeError holds in a test of that error, and where the code falls back on another call.
func expectsTypeError(call reshape.Call) bool {
	for guard := reshape.Around(call.Node, isGuard); guard != nil; guard = reshape.Around(guard, isGuard) {
		if names.Spells(guard.Text(), "TypeError") {
			return true
		}
	}
	return false
}
