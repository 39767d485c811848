package pyenv

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// guessedValue covers a mismatch of which one side is only the checker's guess.
func guessedValue(r *quietReview, d model.Diagnostic) ruling {
	values := []*syntax.Node{r.marked(d)}
	switch d.Code {
	case "reportOperatorIssue":
		values = operands(r.marked(d))
	case "reportAttributeAccessIssue":
		values[0] = r.assignedValue(d)
	}
	if r.areCertain(values...) {
		return ruling{}
	}
	return ruling{unknowable: "the value's type is only inferred"}
}

// assignedValue is what the attribute of a finding is given, or nil.
func (r *quietReview) assignedValue(d model.Diagnostic) *syntax.Node {
	if !strings.HasPrefix(d.Message, "Cannot assign") {
		return nil
	}
	return r.marked(d).Within("assignment").Child("right")
}

func (r *quietReview) areCertain(values ...*syntax.Node) bool {
	return !slices.ContainsFunc(values, func(value *syntax.Node) bool { return !r.isCertain(value) })
}

// isCertain reports whether a value's type goes back to literals, constructors and declarations alone.
func (r *quietReview) isCertain(value *syntax.Node) bool {
	certain, found := r.certain[value]
	if !found {
		r.certain[value] = true // ends a circle
		certain = r.traceCertainty(unwrapped(value))
		r.certain[value] = certain
	}
	return certain
}

// isOfOwnClass reports whether a value is declared or made as an object of one of the project's classes.
func (r *quietReview) isOfOwnClass(value *syntax.Node) bool {
	origins := []*syntax.Node{value}
	if value.Is("identifier") {
		_, values := bindings(value)
		origins = append(origins, values...)
	}
	if value.Child("object").Text() == "self" {
		for _, assignment := range value.Within("class_definition").Find("assignment") {
			if assignment.Child("left").Text() == value.Text() {
				origins = append(origins, assignment.Child("right"))
			}
		}
	}
	isOwn := func(annotation string) bool { return r.isOwnClass(bareClass(strings.Trim(annotation, `"'`))) }
	return slices.ContainsFunc(origins, func(origin *syntax.Node) bool {
		return isConstruction(origin) && r.isOwnClass(calleeName(origin)) || slices.ContainsFunc(r.annotationsOf(origin), isOwn)
	})
}

func (r *quietReview) traceCertainty(value *syntax.Node) bool {
	parts := operands(value)
	switch {
	case value.Is("identifier"):
		return r.isCertainVariable(value)
	case value.Is("attribute"):
		return r.isCertainMember(value)
	case value.Is("subscript"):
		return r.holdsCertain(value.Child("value")) && !r.isOfOwnClass(value.Child("value"))
	case value.Child("function").Text() == "sum": // the checker takes a sum of unknown things for an int
		return len(r.annotationsOf(argument(value, 0))) > 0 && !argument(value, 0).Is("call")
	case value.Is("call"):
		callee := value.Child("function")
		return !isComputed(callee) && (isConstruction(value) || r.isCertain(callee))
	case value.Is("comparison_operator"): // a query builder's gives an expression
		return !slices.ContainsFunc(parts, func(part *syntax.Node) bool { return part.Is("attribute") })
	case value.Is("conditional_expression"):
		return r.areCertain(parts[0], parts[len(parts)-1])
	case value.Is("binary_operator") && isLiteral(value.Child("left")):
		return true
	case value.Is("binary_operator", "boolean_operator", "unary_operator", "await", "return_statement"):
		return r.areCertain(parts...)
	}
	return true
}

func (r *quietReview) isCertainVariable(variable *syntax.Node) bool {
	name := variable.Text()
	annotation, values := bindings(variable)
	switch {
	case r.isRetyped(variable):
		return false
	case name == "self", name == "cls":
		return true
	case annotation != nil:
		// An assignment narrows a union to what the checker makes of the value.
		return len(unionMembers(annotation.Text())) < 2 || r.areCertain(values...)
	case isParameter(variable), isSetElsewhere(variable):
		return false
	case len(values) > 0:
		return !slices.ContainsFunc(values, func(value *syntax.Node) bool { return !r.bindsCertain(value) })
	}
	if named := namedValues(variable); len(named) > 0 {
		return r.areCertain(named...)
	}
	return r.isCertainGlobal(name)
}

// isSetElsewhere reports whether another function may have replaced a variable's value, which the checker overlooks.
func isSetElsewhere(variable *syntax.Node) bool {
	sharing := variable.Within("function_definition").Find("nonlocal_statement")
	if _, values := bindings(variable); len(values) == 0 || values[0].Within("function_definition") == nil {
		sharing = variable.Within("module").Find("global_statement")
	}
	return slices.ContainsFunc(sharing, func(statement *syntax.Node) bool { return spells(statement.Text(), variable.Text()) })
}

// namedValues are what `with … as` and `:=` give a variable before this use.
func namedValues(variable *syntax.Node) (values []*syntax.Node) {
	for _, binding := range variable.Within("function_definition", "module").Find("as_pattern", "named_expression") {
		name, value := binding.Child("name"), binding.Child("value")
		if binding.Up().Is("with_item") {
			name, value = binding.Child("alias"), operands(binding)[0]
		}
		if name.Text() == variable.Text() && binding.End <= variable.Start {
			values = append(values, value)
		}
	}
	return values
}

// isCertainGlobal takes a library at its word, and goes by the definition of a name of the project.
func (r *quietReview) isCertainGlobal(name string) bool {
	if holder, global := r.ownDefiner(name); global != "" {
		return !holder.inferred[global]
	}
	own := r.module(r.Path)
	if origin := cmp.Or(own.imported[name], own.importedInMethods[name]); origin != "" {
		holder, global := r.finder().resolver.locate(r.Path, origin)
		return r.isForeign(origin) || !r.module(holder).inferred[global]
	}
	return !own.inferred[name]
}

// isParameter reports whether a function or a lambda around a name takes one of that name.
func isParameter(variable *syntax.Node) bool {
	for scope := variable; scope != nil; scope = scope.Within("function_definition", "lambda") {
		if parameterOf(scope, variable.Text()) != nil {
			return true
		}
	}
	return false
}

// bindsCertain is isCertain for the names that an assignment or a loop takes from a value.
func (r *quietReview) bindsCertain(value *syntax.Node) bool {
	isUnpacked := value.Up().Child("left").Is("pattern_list", "tuple_pattern")
	switch {
	case isUnpacked && value.Is("expression_list"):
		return r.areCertain(operands(value)...)
	case isUnpacked:
		// Only a tuple's type says what is in each place.
		annotations := r.annotationsOf(value)
		isNoTuple := func(annotation string) bool { return !containsAny(annotation, "tuple", "Tuple") }
		return len(annotations) > 0 && !slices.ContainsFunc(annotations, isNoTuple) && r.holdsCertain(value)
	case value.Up().Is("for_statement", "for_in_clause"):
		return r.holdsCertain(value)
	}
	return r.isCertain(value)
}

// holdsCertain is isCertain for a container's elements. One that is stored without an annotation may be given any.
func (r *quietReview) holdsCertain(container *syntax.Node) bool {
	isOpen := container.Is("identifier", "attribute") && len(r.annotationsOf(container)) == 0
	isMapped := container.Is("list_comprehension", "set_comprehension", "generator_expression")
	return !isOpen && !isMapped && r.isCertain(container) && !r.elementSpread(container, 0).guessed
}

// isCertainMember goes by the member's name, since a finding does not say whose it is.
func (r *quietReview) isCertainMember(member *syntax.Node) bool {
	name, object := lastName(member), member.Child("object")
	if holder, global := r.ownDefiner(member.Text()); global != "" {
		return !holder.inferred[global]
	}
	if r.isLibrarys(object) {
		return true
	}
	if isInferred, found := r.module(r.Path).inferred[name]; isInferred || found && object.Text() == "self" {
		return !isInferred
	}
	paths := r.filesDeclaring(name)
	if len(paths) == 0 && (object.Text() == "self" || r.isOfOwnClass(object)) {
		return false
	}
	isInferred := func(path string) bool { return r.module(path).inferred[name] }
	return r.isCertain(object) && !slices.ContainsFunc(paths, isInferred)
}
