package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// notAsWritten covers a missing attribute of a class that the source never gives the value. The checker
// worked that class out, as one member of a union or from a first value, so only a slip is sure to be wrong.
func notAsWritten(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil || r.receiver(d) == nil {
		return ruling{}
	}
	name, class := unknown[1], className(unknown[2])
	written := r.writtenTypes(r.receiver(d), 0)
	if slices.ContainsFunc(written, func(one string) bool { return spells(strings.ToLower(one), strings.ToLower(class)) }) {
		return ruling{}
	}
	isOthers := len(written) > 0 && len(r.filesDeclaring(name)) > 0
	// A library's result is trusted if it has one type.
	isDoubtful := !isBuiltIn(class) && !r.isOwnClass(class) && (len(written) > 0 || r.siblings(d) > 0)
	if isOthers || isDoubtful && !r.isSlip(name, class) {
		return oneOfSeveral
	}
	return ruling{}
}

// writtenTypes lists the annotations and constructors that a value goes back to.
func (r *quietReview) writtenTypes(value *syntax.Node, steps int) (written []string) {
	value = unwrapped(value)
	var origins []*syntax.Node
	switch {
	case steps > maxOriginSteps:
		return nil
	case (value.Text() == "self" || value.Text() == "cls") && value.Within("class_definition") != nil:
		return []string{value.Within("class_definition").Child("name").Text()}
	case isConstruction(value):
		return []string{calleeName(value)}
	case value.Is("await", "expression_list"):
		origins = operands(value)
	case value.Is("subscript"):
		origins = append(origins, value.Child("value"))
	case value.Is("identifier"):
		_, origins = bindings(value)
	}
	written = r.annotationsOf(value)
	if value.Is("identifier") && isParameter(value) {
		written = append(written, r.spreadOf(value, 0).members...) // those of an alias
	}
	for _, origin := range origins {
		written = append(written, r.writtenTypes(origin, steps+1)...)
	}
	return written
}

// onOpenClass covers an attribute of a class that is given members by name, and the key
// or private member that a library's metaclass may add.
func onOpenClass(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, printed := unknown[1], bareClass(unknown[2])
	for _, class := range r.classesNamed(printed) {
		lineage, _ := r.finder().lineage(class)
		isOpen := func(base *pythonClass) bool {
			isImplied := base.metaclass != "" && !r.isOwnClass(base.metaclass) && (name == "id" || name[0] == '_')
			return isImplied && strings.HasPrefix(unknown[2], "type[") || r.isGivenMembers(base)
		}
		if slices.ContainsFunc(lineage, isOpen) && !hasLookAlike(lineage, name) {
			return ruling{unknowable: "the attributes of " + printed + " are set at run time"}
		}
	}
	return ruling{}
}

// hasLookAlike reports whether one of some classes has a member for which a name may be a slip.
func hasLookAlike(classes []*pythonClass, name string) bool {
	isMeant := func(member string) bool { return resembles(member, name) }
	return slices.ContainsFunc(classes, func(class *pythonClass) bool {
		return slices.ContainsFunc(slices.Concat(class.members, class.assigned), isMeant)
	})
}

// isGivenMembers reports whether the project sets attributes on a class under names that it works out.
func (r *quietReview) isGivenMembers(class *pythonClass) bool {
	opening := "setattr(" + class.name + ", "
	return slices.ContainsFunc(r.projectFilesWith(opening), func(path string) bool {
		isComputed := func(rest string) bool { return rest != "" && rest[0] != '"' && rest[0] != '\'' }
		return slices.ContainsFunc(strings.Split(r.source(path).text, opening)[1:], isComputed)
	})
}
