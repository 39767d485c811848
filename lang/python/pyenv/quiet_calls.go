package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

var notBorneOut = ruling{unknowable: "the callee's source does not bear this out"}

// unlikeItsSource reads the callee a second time. The checker may have gone by a stub, an
// interface or its guess at a decorator, and a call fails only if the code that runs rejects it.
func unlikeItsSource(r *quietReview, d model.Diagnostic) ruling {
	call := r.callOf(d)
	if call == nil || failedOperation.MatchString(d.Message) || containsAny(d.Message, `"__getitem__"`, `"__setitem__"`) {
		return ruling{}
	}
	callee := unsubscripted(call.Child("function"))
	switch {
	case callee == nil, strings.Contains(firstLine(d), `of type "Self@`) && callee.Is("identifier"):
		return notBorneOut // the keywords of a class, or a helper that a class's body calls
	case strings.Contains(firstLine(d), " positional") && call.Child("arguments").All("list_splat") != nil:
		return ruling{unknowable: "the number of arguments is known only when the code runs"}
	case r.isStandard(callee):
		return ruling{}
	case r.isMadeByMetaclass(r.calledClass(call)), namesKeyword(d) && r.isFieldOf(r.calledClass(call), quoted(d, 0)[0]):
		return notBorneOut
	}
	definitions, isNamed := r.definitionsOf(callee)
	if isNamed && d.Code == "reportCallIssue" && hasVariantThatFits(definitions, call) {
		return notBorneOut
	}
	if !isNamed && r.spreadOf(callee.Child("object"), 0).isMixed() && r.isOverriddenToFit(definitions, call) {
		return oneOfSeveral
	}
	if slices.ContainsFunc(definitions, func(f definition) bool { return r.rejects(f, d, call) && !r.isWrapped(f) }) {
		return ruling{}
	}
	if isNamed && len(definitions) > 0 || !isNamed && r.isMisread(callee, definitions, d) {
		return notBorneOut
	}
	return ruling{}
}

func firstLine(d model.Diagnostic) string {
	first, _, _ := strings.Cut(d.Message, "\n")
	return first
}

func namesKeyword(d model.Diagnostic) bool { return strings.HasPrefix(d.Message, "No parameter named") }

func lacksPositional(d model.Diagnostic) bool {
	return strings.Contains(firstLine(d), " more positional")
}

// hasVariantThatFits holds for a function that is defined under several conditions, such as TYPE_CHECKING.
func hasVariantThatFits(definitions []definition, call *syntax.Node) bool {
	fits := func(f definition) bool { return f.class == "" && f.misfit(call, f.filled).fits() }
	return len(definitions) > 1 && !slices.ContainsFunc(definitions, isOverload) && slices.ContainsFunc(definitions, fits)
}

func isOverload(f definition) bool {
	return strings.HasSuffix(strings.Join(f.decorators, ""), "overload")
}

// isMadeByMetaclass holds for a class with no constructor of its own, whose calls the project's own code answers.
func (r *quietReview) isMadeByMetaclass(class *pythonClass) bool {
	if class == nil || class.hasInit {
		return false
	}
	lineage, _ := r.finder().lineage(class)
	return slices.ContainsFunc(lineage, r.hasOwnMetaclass)
}

// rejects reports whether a function's parameters give the reason for a finding on a call.
func (r *quietReview) rejects(f definition, d model.Diagnostic, call *syntax.Node) bool {
	misfit, named := f.misfit(call, f.filled), quoted(d, 0)
	// A library's stub, or Unpack, says what becomes of the arguments that are collected.
	handsOn := f.hasTypedKeywords || !r.environment.request.Root.Owns(f.path)
	switch {
	case surplusArgument.MatchString(d.Message):
		return misfit.isSurplus || handsOn && f.takesAnyCount
	case lacksPositional(d):
		return slices.ContainsFunc(f.parameters, func(parameter pythonParameter) bool { return !parameter.byName })
	case namesKeyword(d):
		return slices.Contains(misfit.unknown, named[0]) || handsOn && !f.takes(named[0])
	case strings.Contains(firstLine(d), " missing for parameter"):
		return slices.Contains(misfit.missing, named[0]) || handsOn && !f.takes(named[0])
	case strings.HasPrefix(d.Message, "No overloads"):
		return true // failedOverloads goes by the findings on its arguments
	case d.Code == "reportArgumentType" && len(named) > 2:
		return f.takes(named[1]) || handsOn
	}
	return !misfit.fits() || strings.Contains(d.Message, "already assigned")
}

// isMisread judges the call of a method, of which the project's namesakes give no reason for the finding.
// It holds if one of those is meant, and else leaves a library's method to the checker.
func (r *quietReview) isMisread(callee *syntax.Node, namesakes []definition, d model.Diagnostic) bool {
	name, object := lastName(callee), callee.Child("object")
	around := callee.Within("class_definition")
	switch {
	case object == nil:
		return false
	case calleeName(object) == "super":
		// The checker takes object for the next base of a mixin, and for a base that is passed in.
		bases := operands(around.Child("superclasses"))
		return len(namesakes) > 0 || len(bases) == 0 || slices.ContainsFunc(bases, r.isVariable)
	case around != nil && (object.Text() == "self" || object.Text() == "cls"):
		return r.hasOwnMember(readClass(r.Path, around), name)
	case slices.Contains([]string{"fget", "fset", "fdel"}, name): // the stubs do not know their parameters' names
		return callee.Up().Child("arguments").All("keyword_argument") != nil
	}
	isMethod := func(f definition) bool { return f.class != "" }
	// The checker binds a function that a class's body stores, though attrs gives it to each object.
	isStored := lacksPositional(d) && len(r.filesDeclaring(name)) > 0
	if (isStored || slices.ContainsFunc(namesakes, isMethod)) && (r.isOfOwnClass(object) || !r.isCertain(object)) {
		return true
	}
	return r.usesZope() // its interfaces write their methods without self, so the checker is one argument out
}

func (r *quietReview) usesZope() bool { return r.environment.importable().has("zope.interface") }

// hasOwnMember reports whether a class gets a name from the body of one of the project's classes.
func (r *quietReview) hasOwnMember(class *pythonClass, name string) bool {
	lineage, _ := r.finder().lineage(class)
	declarer := slices.IndexFunc(lineage, func(base *pythonClass) bool { return slices.Contains(base.members, name) })
	return declarer >= 0 && r.environment.request.Root.Owns(lineage[declarer].path)
}

// isOverriddenToFit reports whether a call fits one of two methods that replace each other, and not the other.
func (r *quietReview) isOverriddenToFit(definitions []definition, call *syntax.Node) bool {
	for _, base := range definitions {
		differs := func(heir definition) bool {
			return heir.misfit(call, heir.filled).fits() != base.misfit(call, base.filled).fits() &&
				r.isHeir(heir.class, base.class)
		}
		if base.class != "" && slices.ContainsFunc(definitions, differs) {
			return true
		}
	}
	return false
}

// fitsItsImplementation reports whether a call has a named callee, which takes the number and names of its arguments.
func (r *quietReview) fitsItsImplementation(call *syntax.Node) bool {
	definitions, isNamed := r.definitionsOf(unsubscripted(call.Child("function")))
	definitions = slices.DeleteFunc(definitions, isOverload)
	return isNamed && len(definitions) > 0 && definitions[0].misfit(call, definitions[0].filled).fits()
}
