package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// callOf is the call that a finding on a call or an argument is about.
func (r *quietReview) callOf(d model.Diagnostic) *syntax.Node {
	marked := r.marked(d)
	marksArgument := d.Code == "reportArgumentType" || surplusArgument.MatchString(d.Message)
	arguments := marked
	for arguments != nil && arguments.Field != "arguments" && arguments.Field != "superclasses" {
		arguments = arguments.Up()
	}
	if marked.Is("call") && (!marksArgument || arguments == nil) {
		return marked
	}
	return arguments.Up()
}

// calledClass is the class of which a call makes an object, or nil.
func (r *quietReview) calledClass(call *syntax.Node) *pythonClass {
	written := unsubscripted(call.Child("function")).Text()
	if written == "cls" {
		written = call.Within("class_definition").Child("name").Text()
	}
	return r.finder().class(r.Path, written)
}

var surplusArgument = lazy.MustCompile(`^Expected \d+ positional`)

// oneOfSeveralCallees covers a call or a subscript that goes to one of several functions, by the type of a value.
func oneOfSeveralCallees(r *quietReview, d model.Diagnostic) ruling {
	call := r.callOf(d)
	callee := call.Child("function")
	var varies bool
	switch {
	case containsAny(d.Message, `"__getitem__"`, `"__setitem__"`):
		varies = r.spreadOf(subscripted(r.marked(d)), 0).isMixed()
	case r.marked(d).Is("decorator") && r.marked(d).All("call") != nil: // what a factory gave is called
		varies = true
	case callee.Is("call"), lastName(callee) == "__class__", calleeName(callee.Child("object")) == "type":
		varies = true
	case r.isLeftToSubclass(callee), r.isStoredCallable(callee), r.isAnyClass(callee):
		varies = true
	case callee.Is("attribute"):
		varies = r.mayBeAnotherMethod(call)
	case callee.Text() == "cls":
		subclasses := r.subclassesOf(call.Within("class_definition").Child("name").Text())
		varies = slices.ContainsFunc(subclasses, func(class *pythonClass) bool { return class.hasInit || len(class.bases) > 1 })
	case callee.Is("identifier"):
		varies = r.hasGuessedSignature(call, d) || r.isFallbackImport(callee.Text())
	}
	if varies {
		return oneOfSeveral
	}
	return ruling{}
}

// mayBeAnotherMethod holds if a receiver's type is in doubt. That alone is not enough to doubt
// a finding on the project's own method.
func (r *quietReview) mayBeAnotherMethod(call *syntax.Node) bool {
	receiver, headings := call.Child("function").Child("object"), r.headingsOf(calleeName(call))
	types, isGuess := r.spreadOf(receiver, 0), !r.isCertain(receiver)
	switch {
	case len(types.members) > 1 && len(headings) != 1:
		return true
	case isGuess && r.hasFinding(call, "No parameter named") && r.fitsAnOverride(call):
		return true
	}
	isDoubtful := types.isMixed() || isGuess && r.hasFinding(call, "Argument of type")
	return isDoubtful && r.goesElsewhere(call, headings)
}

// hasFinding reports whether a call has a finding that begins with some words.
func (r *quietReview) hasFinding(call *syntax.Node, opening string) bool {
	return slices.ContainsFunc(r.all, func(d model.Diagnostic) bool {
		return strings.HasPrefix(d.Message, opening) && r.callOf(d) == call
	})
}

// givenDefaults covers the missing arguments of a named tuple whose defaults are set after it is made.
func givenDefaults(r *quietReview, d model.Diagnostic) ruling {
	name := calleeName(r.marked(d))
	if name != "" && len(r.projectFilesWith(name+".__new__.__defaults__")) > 0 {
		return ruling{unknowable: "its defaults are set at run time"}
	}
	return ruling{}
}

// choosesItsObject covers the call of a class that may give an object of another: by a __new__
// beside its __init__, or by a __class_getitem__.
func choosesItsObject(r *quietReview, d model.Diagnostic) ruling {
	call := r.callOf(d)
	class := r.calledClass(call)
	if class == nil {
		return ruling{}
	}
	lineage, _ := r.finder().lineage(class)
	chooses := func(base *pythonClass) bool {
		bySubscript := call.Child("function").Is("subscript") && base.has("__class_getitem__")
		return r.environment.request.Root.Owns(base.path) && (bySubscript || base.hasInit && base.has("__new__"))
	}
	if slices.ContainsFunc(lineage, chooses) {
		return ruling{unknowable: "the class may make an object of another"}
	}
	return ruling{}
}

// knownFactories give a callable whose parameters the checker works out exactly.
var knownFactories = []string{"namedtuple", "NamedTuple", "TypedDict", "NewType", "partial"}

// hasGuessedSignature reports whether a call goes through a variable of which the checker knows too little.
func (r *quietReview) hasGuessedSignature(call *syntax.Node, d model.Diagnostic) bool {
	annotation, values := bindings(call.Child("function"))
	if annotation != nil {
		// A Callable has no way to name its parameters.
		return strings.Contains(annotation.Text(), "Callable") && call.Child("arguments").All("keyword_argument") != nil
	}
	isGuess := func(value *syntax.Node) bool {
		isExact := slices.Contains(knownFactories, calleeName(value)) && r.isLibrarys(value.Child("function"))
		isMade := value.Is("call") && !isConstruction(value) && !isExact && value.Up().Is("assignment")
		isBound := value.Is("attribute") && value.Child("object").Is("call")
		isElement := value.Up().Is("for_statement", "for_in_clause")
		return isMade || isBound || isElement || value.Is("lambda") && d.Code == "reportArgumentType"
	}
	return len(origins(values)) > 1 || slices.ContainsFunc(values, isGuess)
}

// isAnyClass holds for a value that is declared as several classes, or as any heir of a library's. Their constructors differ.
func (r *quietReview) isAnyClass(callee *syntax.Node) bool {
	annotations := slices.Concat(r.annotationsOf(callee), r.globalSpread(callee.Text()).members)
	return slices.ContainsFunc(annotations, func(annotation string) bool {
		return (annotation == "type" || strings.HasPrefix(annotation, "type[")) && !r.isOwnClass(bareClass(annotation))
	})
}

// isStoredCallable holds for an attribute of self that is neither a method nor an object of one known class.
func (r *quietReview) isStoredCallable(callee *syntax.Node) bool {
	name := lastName(callee)
	if callee.Child("object").Text() != "self" || len(r.headingsOf(name)) > 0 || len(r.filesDeclaring(name)) == 0 {
		return false
	}
	given := slices.DeleteFunc(r.tree().Find("assignment"), func(assignment *syntax.Node) bool {
		return lastName(assignment.Child("left")) != name
	})
	return len(given) != 1 || !isConstruction(given[0].Child("right"))
}

// isLeftToSubclass holds for a method of self that is not implemented, and that subclasses declare otherwise.
func (r *quietReview) isLeftToSubclass(callee *syntax.Node) bool {
	if callee.Child("object").Text() != "self" {
		return false
	}
	for _, method := range definitions(callee.Within("class_definition").Child("body"), "function_definition") {
		if method.Child("name").Text() == lastName(callee) {
			onlyRaises := strings.Contains(method.Child("body").Text(), "raise NotImplementedError")
			return onlyRaises && len(distinct(r.headingsOf(lastName(callee)))) > 1
		}
	}
	return false
}

// fitsAnOverride reports whether a call has keywords, all of which a method of the project of that name takes.
func (r *quietReview) fitsAnOverride(call *syntax.Node) bool {
	keywords := call.Child("arguments").All("keyword_argument")
	takesAll := func(heading string) bool {
		lacks := func(given *syntax.Node) bool { return !spells(heading, given.Child("name").Text()) }
		return !slices.ContainsFunc(keywords, lacks)
	}
	return len(keywords) > 0 && slices.ContainsFunc(r.headingsOf(calleeName(call)), takesAll)
}

var namedParameter = lazy.MustCompile(`(?:to|for) parameters? "(\w+)"`)

// goesElsewhere reports whether a call's findings are about a function that has none of some headings.
func (r *quietReview) goesElsewhere(call *syntax.Node, headings []string) bool {
	return len(headings) == 0 || slices.ContainsFunc(r.all, func(d model.Diagnostic) bool {
		named := namedParameter.FindStringSubmatch(d.Message)
		return named != nil && r.callOf(d) == call && !spells(strings.Join(headings, " "), named[1])
	})
}

// isFallbackImport reports whether a name is imported from another place when a first import fails.
func (r *quietReview) isFallbackImport(name string) bool {
	return slices.ContainsFunc(r.tree().Find("import_statement", "import_from_statement"), func(statement *syntax.Node) bool {
		isNamed := func(part *syntax.Node) bool { return part.Text() == name }
		return statement.Within("except_clause") != nil && slices.ContainsFunc(statement.Find("identifier"), isNamed)
	})
}
