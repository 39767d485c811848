package pyenv

import (
	"slices"

	"codeintel/internal/syntax"
)

// definition is a function that a call may go to.
type definition struct {
	pythonFunction
	path string
	// filled counts the parameters that the call does not spell: its receiver.
	filled int
}

// definitionsOf finds a callee by imports and bases, in which case it is named, or else by its last name.
func (r *quietReview) definitionsOf(callee *syntax.Node) (found []definition, isNamed bool) {
	name, object := lastName(callee), callee.Child("object")
	isVariable := r.isVariable(callee)
	if !isVariable {
		path, global := r.finder().definer(r.Path, callee.Text(), map[[2]string]bool{})
		if class := r.module(path).class(global); class != nil {
			return r.constructorsOf(class), true
		}
		if path != "" {
			return r.definitionsIn(path, "", global, 0), true
		}
	}
	if !callee.Is("attribute") {
		if isVariable {
			return nil, false
		}
		return r.definitionsIn(r.Path, "", name, 0), true // one that is nested in a function
	}
	if calleeName(object) == "super" {
		return r.inheritedDefinitions(callee), false
	}
	// Through a class, the object is the first argument.
	filled := 1
	if capitalized.MatchString(lastName(object)) && !object.Is("call") && r.finder().class(r.Path, object.Text()) != nil {
		filled = 0
	}
	for _, path := range r.projectFilesWith("def " + name + "(") {
		for _, f := range r.module(path).functionsNamed(name) {
			found = append(found, f.calledIn(path, filled))
		}
	}
	return found, false
}

// inheritedDefinitions lists what the bases of the class around a callee have of its name.
func (r *quietReview) inheritedDefinitions(callee *syntax.Node) (found []definition) {
	lineage, _ := r.finder().lineage(readClass(r.Path, callee.Within("class_definition")))
	filled := 1
	if lastName(callee) == "__new__" {
		filled = 0
	}
	for _, base := range lineage[1:] {
		found = append(found, r.definitionsIn(base.path, base.name, lastName(callee), filled)...)
	}
	return found
}

func (f pythonFunction) calledIn(path string, filled int) definition {
	switch {
	case slices.Contains(f.decorators, "classmethod"):
		filled = 1
	case !f.isMethod():
		filled = 0
	}
	return definition{f, path, filled}
}

func (r *quietReview) definitionsIn(path, class, name string, filled int) (found []definition) {
	for _, f := range r.module(path).functionsNamed(name) {
		if f.class == class {
			found = append(found, f.calledIn(path, filled))
		}
	}
	return found
}

// constructorsOf is empty for a class whose constructor is not written out, such as a dataclass.
func (r *quietReview) constructorsOf(class *pythonClass) (found []definition) {
	lineage, _ := r.finder().lineage(class)
	for _, base := range lineage {
		if base != class && base.isBuiltByCode() { // such as pydantic's, whose heirs take their own fields
			break
		}
		found = slices.Concat(
			r.definitionsIn(base.path, base.name, "__init__", 1), r.definitionsIn(base.path, base.name, "__new__", 1))
		// Beyond these, the order of the bases or what is added to them cannot be read.
		if len(found) > 0 || len(base.bases) > 1 || base.isBuiltByCode() {
			break
		}
	}
	return found
}

// hasOwnMetaclass reports whether the project's own code decides what a class turns out to be, or what its calls give.
func (r *quietReview) hasOwnMetaclass(class *pythonClass) bool {
	decides := func(metaclass *pythonClass) bool { return metaclass.has("__call__") || metaclass.has("__new__") }
	return class.metaclass != "" && slices.ContainsFunc(r.classesNamed(class.metaclass), decides)
}

// isVariable reports whether a dotted name begins with a parameter or an assigned name.
func (r *quietReview) isVariable(value *syntax.Node) bool {
	for value.Is("attribute") {
		value = value.Child("object")
	}
	_, values := bindings(value)
	return !value.Is("identifier") || isParameter(value) || len(values) > 0
}
