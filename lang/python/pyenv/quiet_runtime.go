package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// hiddenAttribute covers one that a checker is never shown.
func hiddenAttribute(r *quietReview, d model.Diagnostic) ruling {
	if strings.Contains(d.Message, "Could not bind method") {
		return ruling{unknowable: "a built-in function is not bound as a method"}
	}
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class := unknown[1], bareClass(unknown[2])
	if r.isSetByAnotherFile(r.receiver(d), name) {
		return ruling{unknowable: "another file sets it"}
	}
	classes := r.classesNamed(class)
	if strings.HasPrefix(name, "_") && r.mayBePrivateToLibrary(classes, class, name) {
		return ruling{unknowable: "stubs leave out a library's private names"}
	}
	if slices.ContainsFunc(r.projectFilesWith(class, "."+name+" = "), r.setter(name)) {
		return ruling{unknowable: "another file sets it"}
	}
	isDouble := func(declared *pythonClass) bool { return r.isTest(declared.path) }
	if slices.ContainsFunc(classes, isDouble) && slices.ContainsFunc(r.projectFilesWith("."+name+" = "), r.setter(name)) {
		return ruling{unknowable: "the code under test may set it"}
	}
	if len(classes) == 1 && r.module(classes[0].path).conditions[class] != "" && r.module(classes[0].path).imported[class] != "" {
		return ruling{unknowable: class + " only stands in for an import that has failed"}
	}
	if slices.ContainsFunc(classes, r.isDefinedTwice) && len(r.filesDeclaring(name)) > 0 {
		return ruling{unknowable: "another definition of " + class + " may have it"}
	}
	isStubbed := func(declared *pythonClass) bool { return declared.has(name) && r.exists(declared.path+"i") }
	if slices.ContainsFunc(classes, isStubbed) {
		return ruling{unknowable: "the class has it, but not its stub"}
	}
	// The checker undoes no mangling, and misses what a nested function assigns.
	name = strings.TrimPrefix(name, "_"+strings.TrimLeft(class, "_"))
	return ruling{mayHold: len(classes) == 1 && slices.Contains(classes[0].assigned, name)}
}

func (r *quietReview) isDefinedTwice(class *pythonClass) bool {
	isOther := func(other *pythonClass) bool { return other != class && other.same(class) }
	return slices.ContainsFunc(r.module(class.path).classes, isOther)
}

// setter tells the files that set an attribute from outside its class. A test's doing so is no help to other code.
func (r *quietReview) setter(name string) func(path string) bool {
	return func(path string) bool {
		return slices.Contains(r.module(path).setFromOutside, name) && (!r.isTest(path) || r.isTest(r.Path))
	}
}

// mayBePrivateToLibrary looks in the source of a library's class, or of the bases of the project's classes.
func (r *quietReview) mayBePrivateToLibrary(own []*pythonClass, class, name string) bool {
	if len(own) == 0 {
		isSpelledElsewhere := slices.ContainsFunc(r.projectFilesWith("."+name), func(path string) bool {
			return path != r.Path && spells(r.source(path).text, name)
		})
		return isSpelledElsewhere || len(r.importedFilesWith("class "+class, "."+name)) > 0
	}
	return slices.ContainsFunc(own, func(declared *pythonClass) bool {
		lineage, _ := r.finder().lineage(declared)
		return slices.ContainsFunc(lineage, func(base *pythonClass) bool {
			return !r.environment.request.Root.Owns(base.path) && base.has(name)
		})
	})
}

// inItsSource covers an attribute that a second reading of the code finds, or for which it cannot vouch.
func inItsSource(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, printed := unknown[1], bareClass(unknown[2])
	sets := func(path string) bool {
		return r.setter(name)(path) && slices.Contains(r.module(path).setOnAny, name)
	}
	isSet := slices.ContainsFunc(r.projectFilesWith("."+name+" = "), sets) ||
		len(r.projectFilesWith(`["`+name+`"] = `, "(type)")) > 0 // in the namespace that a metaclass is given
	if isSet && len(r.filesDeclaring(name)) == 0 {
		return ruling{unknowable: "no class declares it, and the project sets it from outside"}
	}
	classes := r.classesNamed(printed)
	if len(classes) == 0 && capitalized.MatchString(printed) {
		if class := r.libraryClass(printed); class != nil {
			classes = append(classes, class)
		}
	}
	if len(classes) == 0 {
		return ruling{}
	}
	// Of several namesakes, the checker's class is one that lacks it.
	mayLack := func(class *pythonClass) bool { return !r.mayHave(class, name, unknown[2]) }
	if slices.ContainsFunc(classes, mayLack) {
		return ruling{}
	}
	return ruling{unknowable: "the source of " + printed + " may give it"}
}

// mayHave goes by the source of a class and its bases, of which the checker may have read only stubs.
func (r *quietReview) mayHave(class *pythonClass, name, printed string) bool {
	lineage, _ := r.finder().lineage(class)
	isOfClass := strings.HasPrefix(printed, "type[")
	return slices.ContainsFunc(lineage, func(base *pythonClass) bool {
		isOwn := r.environment.request.Root.Owns(base.path)
		if slices.Contains(base.members, name) || !isOfClass && base.has(name) {
			return true
		}
		if base.metaclass != "" && strings.HasPrefix(name, "__") && isOfClass {
			return true
		}
		givesAnother := isOwn && base.hasInit && base.has("__new__") && len(r.filesDeclaring(name)) > 0
		content := r.source(base.path).text
		takesKeywords := !isOwn && base == class && strings.Contains(content, "self.__dict__.update(kw")
		return givesAnother || takesKeywords && strings.Contains(content, name+"=")
	})
}

// givenToBase covers an attribute that the project patches into a class's base, or that a base sets by name.
func givenToBase(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class := unknown[1], bareClass(unknown[2])
	isAnywhere := func(spellings ...string) bool {
		return slices.ContainsFunc(spellings, func(one string) bool { return len(r.projectFilesWith(one)) > 0 })
	}
	holders := []string{class}
	for _, declared := range r.classesNamed(class) {
		lineage, _ := r.finder().lineage(declared)
		for _, base := range lineage {
			holders = append(holders, base.bases...)
			setsByName := base.isDynamic && r.environment.request.Root.Owns(base.path)
			if setsByName && isAnywhere(name+"=", `"`+name+`"`, `'`+name+`'`) {
				return ruling{unknowable: "the attributes of " + base.name + " are set at run time"}
			}
		}
	}
	if slices.Contains(holders[1:], "type") && r.isSpelledAgain(name) {
		return ruling{unknowable: "the classes that " + class + " makes may have it"}
	}
	for _, holder := range distinct(holders) {
		if isAnywhere(holder+"."+name+" = ", "setattr("+holder+`, "`+name+`"`, "setattr("+holder+`, '`+name+`'`) {
			return ruling{unknowable: "the project sets it on " + holder}
		}
	}
	return ruling{}
}

// throughAnotherObject covers an attribute that is looked up on something other than the class which the checker names.
func throughAnotherObject(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class, receiver := unknown[1], bareClass(unknown[2]), r.receiver(d)
	around := receiver.Within("class_definition")
	switch {
	case calleeName(receiver) == "super":
		// Another base may come next in the order of a subclass.
		isMixin := len(operands(around.Child("superclasses"))) == 0
		return ruling{mayHold: isMixin || strings.HasPrefix(name, "__") && class == "object" || name == "__getattr__"}
	case receiver.Text() == "self" && r.isTest(r.Path):
		// A test runner may lend a nested class the members of those around it.
		for outer := around.Up().Up(); outer.Is("class_definition"); outer = outer.Up().Up() {
			if readClass(r.Path, outer).has(name) {
				return ruling{unknowable: "the class around this one has it"}
			}
		}
	case receiver.Is("attribute") && r.module(r.finder().resolver.find(r.Path, receiver.Text())).binds(name):
		// The checker went by the package's __getattr__.
		return ruling{unknowable: "the module " + receiver.Text() + " has it"}
	case isReached(receiver) && slices.ContainsFunc(r.classesNamed(class), isDescriptor):
		return ruling{unknowable: class + " is a descriptor, which may give another value"}
	}
	return ruling{}
}

// isReached reports whether a value is an attribute, or a variable that was given one.
func isReached(value *syntax.Node) bool {
	_, values := bindings(value)
	return value.Is("attribute") || len(values) == 1 && values[0].Is("attribute")
}

func isDescriptor(class *pythonClass) bool { return class.has("__get__") }

// isSetByAnotherFile looks for an assignment to a namesake of the receiver, or for a fixture's to its test.
func (r *quietReview) isSetByAnotherFile(receiver *syntax.Node, attribute string) bool {
	holders := []string{lastName(receiver)}
	if holders[0] == "self" || holders[0] == "cls" {
		holders = []string{"request.cls", "request.instance"}
	}
	return slices.ContainsFunc(holders, func(holder string) bool {
		return holder != "" && len(r.projectFilesWith(holder+"."+attribute+" = ")) > 0
	})
}
