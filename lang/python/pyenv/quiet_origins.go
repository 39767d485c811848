package pyenv

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

// maxOriginSteps ends the way back from a value to where it came from, which may be a circle.
const maxOriginSteps = 6

// spreadOf follows a value back through variables, and finds attributes and methods by their names.
func (r *quietReview) spreadOf(value *syntax.Node, steps int) spread {
	value = unwrapped(value)
	switch steps++; {
	case steps > maxOriginSteps:
		return spread{}
	case value.Is("identifier"):
		return r.variableSpread(value, steps)
	case value.Is("await"):
		return r.spreadOf(value.Children[len(value.Children)-1], steps)
	case value.Is("subscript"):
		return r.elementSpread(value.Child("value"), steps)
	case value.Is("call") && isComputed(value.Child("function")):
		return spread{guessed: true}
	case value.Is("call") && !isConstruction(value):
		return r.spreadOf(value.Child("function"), steps)
	case value.Is("attribute"):
		return r.memberSpread(value, steps)
	}
	return spread{guessed: len(origins([]*syntax.Node{value})) > 1}
}

// isComputed reports whether a callee is a value that the code works out, and not a definition that it names.
func isComputed(callee *syntax.Node) bool {
	if !callee.Is("identifier") {
		return callee.Is("call") || lastName(callee) == "__class__"
	}
	annotation, values := bindings(callee)
	isParameter := parameterOf(callee.Within("function_definition"), callee.Text()) != nil
	return callee.Text() == "type" || callee.Text() != "cls" && (annotation != nil || len(values) > 0 || isParameter)
}

func (r *quietReview) memberSpread(member *syntax.Node, steps int) spread {
	name, object := lastName(member), member.Child("object")
	if own, found := r.module(r.Path).spreads[name]; found && object.Text() == "self" {
		return own
	}
	if r.spreadOf(object, steps).isMixed() {
		return spread{guessed: true}
	}
	if r.isLibrarys(object) {
		return spread{}
	}
	// One of the namesakes is meant, so their unions cannot be counted on.
	return spread{guessed: slices.ContainsFunc(r.filesDeclaring(name), func(path string) bool {
		return r.module(path).spreads[name].isMixed()
	})}
}

// elementSpread is that of what a container holds, going by its annotation or its written elements.
func (r *quietReview) elementSpread(container *syntax.Node, steps int) spread {
	values, annotations := []*syntax.Node{container}, r.annotationsOf(container)
	if container.Is("identifier") && len(annotations) == 0 {
		_, values = bindings(container)
	}
	if len(annotations) == 0 && len(values) == 1 {
		annotations = r.annotationsOf(values[0])
	}
	if len(annotations) > 0 {
		return spread{guessed: slices.ContainsFunc(annotations, r.holdsUnion) || r.spreadOf(container, steps).isMixed()}
	}
	isWrittenOut := func(value *syntax.Node) bool { return value.Is("dictionary", "list", "tuple", "set") }
	isMixed := func(value *syntax.Node) bool { return isWrittenOut(value) && len(origins(operands(value))) > 1 }
	return spread{guessed: slices.ContainsFunc(values, isMixed) || r.spreadOf(container, steps).isMixed()}
}

// annotationsOf lists what is declared of a variable, or of the project's attributes or functions of that name.
func (r *quietReview) annotationsOf(value *syntax.Node) (annotations []string) {
	name, paths := lastName(value), []string(nil)
	switch {
	case value.Is("identifier"):
		if annotation, _ := bindings(value); annotation != nil {
			annotations = append(annotations, annotation.Text())
		}
	case value.Is("attribute"):
		paths = r.filesDeclaring(name)
	case value.Is("call"):
		name = calleeName(value)
		paths = r.projectFilesWith("def " + name + "(")
	}
	for _, path := range paths {
		annotations = append(annotations, r.module(path).spreads[name].members...)
	}
	return annotations
}

var typeName = lazy.MustCompile(`\w+`)

// holdsUnion reports whether an annotation has a union anywhere in it, None aside.
func (r *quietReview) holdsUnion(annotation string) bool {
	hasBar := strings.Contains(strings.ReplaceAll(annotation, "| None", ""), "|")
	isUnionName := func(name string) bool { return name == "Union" || r.isUnionAlias(name) }
	return hasBar || slices.ContainsFunc(typeName.FindAllString(annotation, -1), isUnionName)
}

func (r *quietReview) variableSpread(variable *syntax.Node, steps int) spread {
	annotation, values := bindings(variable)
	switch {
	case r.isRetyped(variable), parameterOf(variable.Within("lambda"), variable.Text()) != nil:
		return spread{guessed: true}
	case annotation != nil:
		members := unionMembers(annotation.Text())
		if len(members) == 1 {
			return r.globalSpread(members[0]) // an alias, perhaps
		}
		return spread{members: members}
	case parameterOf(variable.Within("function_definition"), variable.Text()).Is("default_parameter"):
		return spread{guessed: true}
	case len(values) == 0:
		return r.globalSpread(variable.Text())
	case len(origins(values)) > 1:
		return spread{guessed: true}
	}
	value := values[max(0, slices.IndexFunc(values, func(v *syntax.Node) bool { return !v.Is("none") }))]
	if value.Up().Is("for_statement", "for_in_clause") || value.Up().Child("left").Is("pattern_list", "tuple_pattern") {
		return r.elementSpread(value, steps)
	}
	return r.spreadOf(value, steps)
}

// globalSpread is that of a name of the project, or of what a function of that name returns.
func (r *quietReview) globalSpread(written string) spread {
	holder, name := r.ownDefiner(written)
	return holder.spreads[name]
}

// ownDefiner is the project's module that defines a dotted name, and the name there. Both are empty if none does.
func (r *quietReview) ownDefiner(written string) (holder *module, name string) {
	own := classFinder{resolver{roots: r.environment.ownRoots(), exists: r.exists}, r.module}
	path, name := own.definer(r.Path, written, map[[2]string]bool{})
	if path == "" {
		return new(module), ""
	}
	return r.module(path), name
}

// bindings are a variable's annotation, if it has one, and the values that it is given before
// this use, whole or element by element. The nearest function that binds it counts, or else the file.
func bindings(variable *syntax.Node) (annotation *syntax.Node, values []*syntax.Node) {
	isNamesake := func(name *syntax.Node) bool { return name.Text() == variable.Text() }
	for scope := variable.Within("function_definition", "module"); scope != nil; {
		parameter := parameterOf(scope, variable.Text())
		annotation = parameter.Child("type")
		for _, binding := range ownBindings(scope) {
			target, value := binding.Child("left"), binding.Child("right")
			binds := isNamesake(target) ||
				target.Is("pattern_list", "tuple_pattern") && slices.ContainsFunc(unpacked(target), isNamesake)
			if !binds {
				continue
			}
			annotation = cmp.Or(annotation, binding.Child("type"))
			if value != nil && (value.End <= variable.Start || binding.Is("for_in_clause")) {
				values = append(values, value)
			}
		}
		if parameter != nil || annotation != nil || len(values) > 0 {
			break
		}
		scope = scope.Within("function_definition", "module")
	}
	return annotation, values
}

// unpacked lists the targets of a pattern, at any depth.
func unpacked(pattern *syntax.Node) (targets []*syntax.Node) {
	for _, part := range pattern.All() {
		if part.Is("tuple_pattern", "list_pattern", "list_splat_pattern") {
			targets = append(targets, unpacked(part)...)
		}
		targets = append(targets, part)
	}
	return targets
}

// ownBindings are the assignments and loops of a scope, without those of the definitions in it.
func ownBindings(scope *syntax.Node) (found []*syntax.Node) {
	for _, child := range scope.All() {
		if child.Is("assignment", "for_statement", "for_in_clause") {
			found = append(found, child)
		}
		if !child.Is("function_definition", "class_definition") {
			found = append(found, ownBindings(child)...)
		}
	}
	return found
}

func parameterOf(function *syntax.Node, name string) *syntax.Node {
	for _, parameter := range function.Child("parameters").All() {
		if parameter.Text() == name || len(parameter.Children) > 0 && parameter.Children[0].Text() == name {
			return parameter
		}
	}
	return nil
}
