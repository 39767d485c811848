package pyenv

import (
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

// reusedVariable covers a parameter that is given a value of another type, and the use of any variable after that.
func reusedVariable(r *quietReview, d model.Diagnostic) ruling {
	assignment := r.mismatchedAssignment(d)
	if parameterOf(assignment.Within("function_definition"), assignment.Child("left").Text()) != nil {
		return ruling{unknowable: "the parameter is reused for a value of another type"}
	}
	if assignment == nil && slices.ContainsFunc(r.marked(d).Find("identifier"), r.isRetyped) {
		return oneOfSeveral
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
	if !types.varies() && failing == 1 {
		return ruling{}
	}
	isDeclared := len(r.filesDeclaring(name)) > 0
	var mayHave bool
	switch {
	case len(types.members) > 1 && !isNarrowed(receiver) && r.acceptsOwnClasses(receiver, types.members):
		// The function itself says that each of them may come.
	case len(types.members) > 1 && !isNarrowed(receiver):
		// The checker has a finding for each member that lacks it.
		isBuiltIn := func(member string) bool { return !capitalized.MatchString(member) }
		isPlausible := isDeclared || !r.isOwnClass(class) || slices.ContainsFunc(types.members, isBuiltIn)
		mayHave = failing < len(types.members) && isPlausible
	default:
		// A name that stands nowhere else in a project is likelier a slip than a member of another type.
		mayHave = isDeclared || !r.isOwnClass(class) && r.isSpelledAgain(name)
	}
	if mayHave {
		return oneOfSeveral
	}
	return ruling{}
}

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
