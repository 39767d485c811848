package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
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
	case d.Code == "reportCallIssue" && call.Child("arguments").All("list_splat") != nil && !namesKeyword(d):
		return ruling{unknowable: "the number of arguments is known only when the code runs"}
	case r.isStandard(callee):
		return ruling{}
	}
	definitions, isNamed := r.definitionsOf(callee)
	rejects := func(f definition) bool { return f.rejects(d, call) && !r.isWrapped(f) }
	switch {
	case !isNamed && !r.isCertain(callee.Child("object")) && r.isOverriddenToFit(definitions, call):
		return oneOfSeveral
	case slices.ContainsFunc(definitions, rejects):
		return ruling{}
	case isNamed && len(definitions) > 0, namesKeyword(d) && r.isFieldOf(r.calledClass(call), quoted(d, 0)[0]):
		return notBorneOut
	case isNamed, !callee.Is("attribute"):
		return ruling{}
	}
	// A stub takes no keywords where it does not know their names, and object stands in for a mixin's next base.
	isByPlace := strings.Contains(d.Message, " more positional") && call.Child("arguments").All("keyword_argument") != nil
	isObjects := calleeName(callee.Child("object")) == "super" && strings.HasPrefix(d.Message, "Expected 0 ")
	if isByPlace || isObjects || !r.isLibrarysMethod(callee) {
		return notBorneOut
	}
	return ruling{}
}

func firstLine(d model.Diagnostic) string {
	first, _, _ := strings.Cut(d.Message, "\n")
	return first
}

func namesKeyword(d model.Diagnostic) bool { return strings.HasPrefix(d.Message, "No parameter named") }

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
	if !r.isVariable(callee) {
		path, global := r.finder().definer(r.Path, callee.Text(), map[[2]string]bool{})
		if class := r.module(path).class(global); class != nil {
			return r.constructorsOf(class), true
		}
		if path != "" {
			return r.definitionsIn(path, "", global, 0), true
		}
	}
	if !callee.Is("attribute") {
		if r.isVariable(callee) {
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
	if slices.ContainsFunc(lineage, r.hasOwnMetaclass) {
		return []definition{{pythonFunction: pythonFunction{takesAnyCount: true, takesAnyName: true}}}
	}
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

// isFieldOf reports whether a decorator may have made a parameter of one of a class's annotated members.
func (r *quietReview) isFieldOf(class *pythonClass, name string) bool {
	if class == nil || !class.isDecorated || !slices.Contains(class.members, name) {
		return false
	}
	// The checker knows the usual ones, unless the file picks one of several.
	return r.module(class.path).conditions["dataclass"] != "" || !containsAny(r.source(class.path).text, "dataclass", "attr")
}

// hasOwnMetaclass reports whether the project's own code decides what a class turns out to be, or what its calls give.
func (r *quietReview) hasOwnMetaclass(class *pythonClass) bool {
	decides := func(metaclass *pythonClass) bool { return metaclass.has("__call__") || metaclass.has("__new__") }
	return class.metaclass != "" && slices.ContainsFunc(r.classesNamed(class.metaclass), decides) && !class.hasInit
}

// isVariable reports whether a dotted name begins with a parameter or an assigned name.
func (r *quietReview) isVariable(value *syntax.Node) bool {
	for value.Is("attribute") {
		value = value.Child("object")
	}
	_, values := bindings(value)
	return !value.Is("identifier") || isParameter(value) || len(values) > 0
}

// rejects reports whether a function's parameters give the reason for a finding on a call.
func (f definition) rejects(d model.Diagnostic, call *syntax.Node) bool {
	misfit, named := f.misfit(call, f.filled), quoted(d, 0)
	switch {
	case f.name == "":
		return false
	case surplusArgument.MatchString(d.Message):
		return misfit.isSurplus
	case strings.Contains(d.Message, " more positional"):
		return slices.ContainsFunc(f.parameters, func(parameter pythonParameter) bool { return !parameter.byName })
	case namesKeyword(d):
		return slices.Contains(misfit.unknown, named[0])
	case strings.Contains(firstLine(d), " missing for parameter"):
		return slices.Contains(misfit.missing, named[0])
	case strings.HasPrefix(d.Message, "No overloads"):
		return true // failedOverloads goes by the findings on its arguments
	case d.Code == "reportArgumentType" && len(named) > 2:
		return f.takes(named[1])
	}
	return !misfit.fits() || strings.Contains(d.Message, "already assigned")
}

// isOverriddenToFit reports whether a call fits one of two methods that replace each other, and not the other.
func (r *quietReview) isOverriddenToFit(definitions []definition, call *syntax.Node) bool {
	for _, base := range definitions {
		differs := func(heir definition) bool {
			isHeir := func(class *pythonClass) bool { return class.name == heir.class }
			return heir.misfit(call, heir.filled).fits() != base.misfit(call, base.filled).fits() &&
				slices.ContainsFunc(r.subclassesOf(base.class), isHeir)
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
	isOverload := func(f definition) bool { return strings.HasSuffix(strings.Join(f.decorators, ""), "overload") }
	definitions = slices.DeleteFunc(definitions, isOverload)
	return isNamed && len(definitions) > 0 && definitions[0].misfit(call, definitions[0].filled).fits()
}

// forwarding is how a wrapper takes any arguments, and hands them on.
var forwarding = lazy.MustCompile(`\(\s*((self|cls),\s*)?\*\w+(:[^,]+)?,\s*\*\*\w+(:[^,)]+)?,?\s*\)`)

// reshaping matches the well-known decorators that supply arguments, or make a value of a function.
var reshaping = lazy.MustCompile(`property|\.[gs]etter$|(^|\.)(patch(\.\w+)?|composite|given|inject|pass_\w+|provide_\w+)$`)

// isWrapped reports whether a decorator may give a function other parameters. Most libraries' are left to the checker.
func (r *quietReview) isWrapped(f definition) bool {
	return slices.ContainsFunc(f.decorators, func(written string) bool {
		head, _, _ := strings.Cut(written, ".")
		if reshaping.MatchString(written) {
			return true
		}
		path, name := r.finder().definer(f.path, head, map[[2]string]bool{})
		if !r.environment.request.Root.Owns(path) {
			return false
		}
		if r.module(path).class(name) != nil {
			return true
		}
		body := topLevelBlock(r.source(path).text, "def "+name+"(")
		return strings.Contains(body, "def ") && len(forwarding.FindAllString(body, 2)) < 2
	})
}

var nextStatement = lazy.MustCompile(`\n[^\s)#]`)

// topLevelBlock is what follows the opening of one of a file's definitions, up to the next statement.
func topLevelBlock(content, opening string) string {
	_, rest, _ := strings.Cut(content, opening)
	if end := nextStatement.FindStringIndex(rest); end != nil {
		return rest[:end[0]]
	}
	return rest
}

// isLibrarysMethod reports whether a finding that none of the project's methods bears out may rest on a library's.
func (r *quietReview) isLibrarysMethod(callee *syntax.Node) bool {
	object := callee.Child("object")
	if object.Text() == "self" || object.Text() == "cls" || calleeName(object) == "super" {
		around := callee.Within("class_definition")
		return around == nil || r.inheritsFromLibrary(readClass(r.Path, around), callee)
	}
	if r.isOfOwnClass(object) && len(r.filesDeclaring(lastName(callee))) > 0 {
		return false
	}
	// Zope's interfaces write their methods without self, so the checker is one argument out.
	return r.isCertain(object) && !r.environment.importable().has("zope.interface")
}

func (r *quietReview) inheritsFromLibrary(class *pythonClass, callee *syntax.Node) bool {
	name := lastName(callee)
	lineage, isWhole := r.finder().lineage(class)
	if calleeName(callee.Child("object")) == "super" {
		lineage = lineage[1:]
	}
	declarer := slices.IndexFunc(lineage, func(base *pythonClass) bool { return base.has(name) })
	if declarer < 0 {
		return !isWhole
	}
	isStored := !slices.Contains(lineage[declarer].members, name) // which isStoredCallable has judged
	return isStored || !r.environment.request.Root.Owns(lineage[declarer].path)
}
