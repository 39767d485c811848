package pyenv

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

var oneOfSeveral = ruling{unknowable: "the value may have another type"}

// mismatchedAssignment is the assignment of which a finding says that it breaks a declared type, or nil.
func (r *quietReview) mismatchedAssignment(d model.Diagnostic) *syntax.Node {
	if d.Code != "reportAssignmentType" {
		return nil
	}
	return r.marked(d).Within("assignment")
}

// isRetyped reports whether a variable has been given a value of another type. The checker goes on with the old one.
func (r *quietReview) isRetyped(variable *syntax.Node) bool {
	return slices.ContainsFunc(r.all, func(d model.Diagnostic) bool {
		assignment := r.mismatchedAssignment(d)
		return assignment != nil && assignment.End <= variable.Start &&
			assignment.Child("left").Text() == variable.Text() &&
			assignment.Within("function_definition") == variable.Within("function_definition")
	})
}

// reusedParameter covers a parameter that is given a value of another type.
func reusedParameter(r *quietReview, d model.Diagnostic) ruling {
	assignment := r.mismatchedAssignment(d)
	if parameterOf(assignment.Within("function_definition"), assignment.Child("left").Text()) != nil {
		return ruling{unknowable: "the parameter is reused for a value of another type"}
	}
	return ruling{}
}

// oneOfSeveralReceivers covers an attribute that another of a value's types may have.
func oneOfSeveralReceivers(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class, receiver := unknown[1], bareClass(unknown[2]), r.receiver(d)
	types, failing := r.spreadOf(receiver, 0), r.siblings(d)+1
	isDeclaredUnion := len(types.members) > 1 && !isNarrowed(receiver)
	var mayHave bool
	switch {
	case isDeclaredUnion && r.acceptsOwnClasses(receiver, types.members):
		// The function itself says that each of them may come.
	case isDeclaredUnion:
		// The checker has a finding for each member that lacks it.
		isBuiltIn := func(member string) bool { return !capitalized.MatchString(member) }
		isPlausible := len(r.filesDeclaring(name)) > 0 || !r.isOwnClass(class) || slices.ContainsFunc(types.members, isBuiltIn)
		mayHave = failing < len(types.members) && isPlausible
	case !r.isCertain(receiver), r.isTest(r.Path) && r.isLibrarysMember(receiver) && !isBuiltIn(unknown[2]):
		mayHave = !r.isSlip(name, className(unknown[2]))
	case types.isMixed(), failing > 1, slices.ContainsFunc(r.classesNamed(class), isProtocol):
		mayHave = r.isMemberOfAnother(name, class)
	case isReturned(receiver) && capitalized.MatchString(class) && !r.isOwnClass(class):
		// A library declares what its results have at least.
		mayHave = r.isMemberOfAnother(name, class)
	}
	if mayHave {
		return oneOfSeveral
	}
	return ruling{}
}

// isLibrarysMember holds for an attribute that none of the project's classes declares.
func (r *quietReview) isLibrarysMember(value *syntax.Node) bool {
	return value.Is("attribute") && len(r.filesDeclaring(lastName(value))) == 0
}

// isMemberOfAnother reports whether there is a sign of a class that has what one class lacks.
// A name that stands nowhere else in a project is likelier a slip.
func (r *quietReview) isMemberOfAnother(name, class string) bool {
	return len(r.filesDeclaring(name)) > 0 || !r.isOwnClass(class) && r.isSpelledAgain(name)
}

// isSlip reports whether a name is wrong even if the class is a wrong guess: no class
// has it, and the guess is one of the project's or has a member that is spelled like it.
func (r *quietReview) isSlip(name, class string) bool {
	builtIns := r.stubOf("builtins")
	has := func(builtIn *pythonClass) bool { return builtIn.has(name) }
	if r.isMemberOfAnother(name, class) || slices.ContainsFunc(builtIns.classes, has) {
		return false
	}
	if r.isOwnClass(class) {
		return true
	}
	declared := cmp.Or(builtIns.class(class), r.libraryClass(class))
	return declared != nil && hasLookAlike([]*pythonClass{declared}, name)
}

// isReturned reports whether a value may come from a function, and so be of a subclass.
func isReturned(value *syntax.Node) bool {
	_, values := bindings(value)
	isResult := func(origin *syntax.Node) bool { return origin.Is("call") && !isConstruction(origin) }
	return isResult(value) || slices.ContainsFunc(values, isResult)
}

func isProtocol(class *pythonClass) bool { return slices.Contains(class.bases, "Protocol") }

// acceptsOwnClasses reports whether a value is a parameter whose types are all classes of the project.
func (r *quietReview) acceptsOwnClasses(value *syntax.Node, types []string) bool {
	isForeign := func(name string) bool { return !r.isOwnClass(name) }
	return parameterOf(value.Within("function_definition"), value.Text()) != nil && !slices.ContainsFunc(types, isForeign)
}

// isNarrowed reports whether a function may have ruled out some of a value's declared types.
func isNarrowed(value *syntax.Node) bool {
	written := regexp.QuoteMeta(value.Text())
	narrowing := lazy.Now(`(isinstance\(|type\(|match )` + written + `\b|\b` + written + ` = `)
	before, _, _ := strings.Cut(value.Within("function_definition").Text(), value.Up().Text())
	return narrowing.MatchString(before)
}
