package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// hasUntypedFields reports whether a class's body makes a field of attrs with no annotation, which the checker misses.
func hasUntypedFields(body *syntax.Node) bool {
	return slices.ContainsFunc(assignments(body), func(assignment *syntax.Node) bool {
		maker := calleeName(assignment.Child("right"))
		return assignment.Child("type") == nil && slices.Contains([]string{"field", "ib", "attrib"}, maker)
	})
}

// attrsCall covers the constructor that attrs makes, in which a private field's name has no underscore.
func attrsCall(r *quietReview, d model.Diagnostic) ruling {
	call, names := r.callOf(d), quoted(d, 0)
	class := r.calledClass(call)
	isAttrs := func(dotted string) bool { return strings.HasPrefix(dotted, "attr") }
	if class == nil || class.hasInit || !slices.ContainsFunc(r.module(class.path).importedNames(), isAttrs) {
		return ruling{}
	}
	lineage, _ := r.finder().lineage(class)
	isUntyped := slices.ContainsFunc(lineage, func(c *pythonClass) bool { return c.hasUntypedFields })
	var isCovered func(name string) bool
	switch {
	case surplusArgument.MatchString(d.Message):
		return ruling{mayHold: isUntyped}
	case r.marked(d) == call: // the names are missing
		isCovered = func(name string) bool { return keyword(call, strings.TrimPrefix(name, "_")) != nil }
	default: // the name is an unknown keyword
		isCovered = func(name string) bool {
			takes := func(c *pythonClass) bool { return c.has("_"+name) || isUntyped && c.has(name) }
			return slices.ContainsFunc(lineage, takes)
		}
	}
	isLeft := func(name string) bool { return !isCovered(name) }
	return ruling{mayHold: len(names) > 0 && !slices.ContainsFunc(names, isLeft)}
}
