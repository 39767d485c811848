package pyenv

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
)

// assignedAttribute covers an attribute that is set from outside its class, and a value that may fit a declared one.
func assignedAttribute(r *quietReview, d model.Diagnostic) ruling {
	if strings.HasPrefix(d.Message, "Cannot delete") {
		return ruling{mayHold: r.isSpelledAgain(r.marked(d).Text())}
	}
	if !strings.HasPrefix(d.Message, "Cannot assign") {
		return ruling{}
	}
	if unknownAttribute.MatchString(d.Message) {
		return ruling{unknowable: "most objects take a new attribute"}
	}
	types := quoted(d, 1)
	isDeclared := len(types) == 2 && strings.Contains(d.Message, "is not assignable") && !isSignature(types[1])
	isDeclared = isDeclared && !slices.ContainsFunc(r.classesNamed(types[1]), isDescriptor)
	isDouble := r.isTest(r.Path) && (r.assignedValue(d).Is("none") || strings.Contains(d.Message, "Mock") ||
		len(types) == 2 && r.isOwnClass(types[0]) && r.isOwnClass(types[1]))
	return ruling{mayHold: !isDeclared || isDouble || r.mayFit(types[0], types[1], r.assignedValue(d))}
}

// abstractClasses are the standard ones of which values are never instances themselves.
var abstractClasses = strings.Fields("object Annotated AST expr stmt Awaitable Iterable Collection AbstractSet")

// baseClass matches the names of a library's classes that mostly stand for their subclasses.
var baseClass = lazy.MustCompile(`^(Base|Abstract)|(Base|Protocol)$|` +
	`^((Text|Binary)?IO|(Mutable)?(Mapping|Sequence|Set)|Iterator|Exception)$`)

var mockMember = lazy.MustCompile(`^(assert_(called|awaited)(_once)?(_with)?|assert_not_(called|awaited)|` +
	`assert_any_call|assert_has_calls|call_(args|args_list|count)|called|mock_calls|reset_mock|` +
	`return_value|side_effect)$`)

// guessedReceiver covers a value of which the checker knows only a part.
func guessedReceiver(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class := unknown[1], unknown[2]
	isFunction := class == "FunctionType" || class == "MethodType"
	isAbstract := slices.Contains(abstractClasses, bareClass(class))
	mayBeMock := (isFunction || mockMember.MatchString(name)) && r.isTest(r.Path)
	isBase := baseClass.MatchString(bareClass(class))
	isLibrarysBase := isBase && !r.isOwnClass(bareClass(class))
	isHidden := (isLibrarysBase || isBase && isReturned(r.receiver(d))) && strings.HasPrefix(name, "_")
	isUnset := class == "None" && r.receiver(d).Is("attribute")
	if isAbstract && calleeName(r.receiver(d)) != "super" || mayBeMock || isHidden || isUnset {
		return ruling{mayHold: true}
	}
	isVague := isFunction || isAbstract || strings.Contains(class, "Unknown") && r.receiver(d).Text() != "self"
	isVague = isVague || isLibrarysBase
	// An attribute's first value is often only a placeholder.
	isFirstValue := class == "tuple[()]" || strings.HasPrefix(class, "Literal[")
	isVague = isVague || isFirstValue && r.receiver(d).Is("attribute")
	// A name that stands nowhere else in a project is likelier a slip than a member of another type.
	return ruling{mayHold: isVague && r.isSpelledAgain(name)}
}

// bareClass is Order for type[Order], shop.Order*, Order[int] and Self@Order.
func bareClass(printed string) string {
	printed = strings.TrimPrefix(strings.TrimPrefix(printed, "type["), "SerializeAsAny[") // pydantic's marks any subclass
	if end := strings.IndexAny(printed, "[]*"); end >= 0 {
		printed = printed[:end]
	}
	return printed[strings.LastIndexAny(printed, ".@")+1:]
}

// suppliedElsewhere covers an attribute that a subclass has, or that is set where the checker does not look.
func suppliedElsewhere(r *quietReview, d model.Diagnostic) ruling {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return ruling{}
	}
	name, class := unknown[1], bareClass(unknown[2])
	if slices.Contains(r.module(r.Path).setFromOutside, name) {
		return ruling{unknowable: "this file sets it from outside a class"}
	}
	for _, path := range r.projectFilesWith("class " + class) {
		if r.setsAtRunTime(path, unknown[2], name) {
			return ruling{unknowable: "the attributes of " + class + " are set at run time"}
		}
	}
	subclasses := r.subclassesOf(class)
	for _, subclass := range subclasses {
		lineage, whole := r.finder().lineage(subclass)
		if slices.ContainsFunc(lineage, func(c *pythonClass) bool { return c.has(name) }) {
			return ruling{unknowable: "its subclass " + subclass.name + " has it"}
		}
		mayInherit := !whole && r.receiver(d).Text() == "self" && len(subclass.bases) > 1
		if mayInherit && (!hasLookAlike(lineage, name) || r.isSpelledAgain(name)) {
			return ruling{unknowable: "another base of " + subclass.name + " may have it"}
		}
	}
	isSlip := func() bool { return hasLookAlike(r.classesNamed(class), name) && !r.isSpelledAgain(name) }
	isLoneMixin := len(subclasses) == 0 && strings.HasSuffix(class, "Mixin") && !isSlip()
	isCompleted := r.receiver(d).Text() == "self" && r.isComposed(class) && len(r.filesDeclaring(name)) > 0
	if isLoneMixin || isCompleted {
		return ruling{unknowable: "a class that is built on " + class + " may have it"}
	}
	return ruling{}
}

// isComposed reports whether the project names a class among the bases in a call of type().
func (r *quietReview) isComposed(class string) bool {
	bases := lazy.Now(`\btype\([^()]*\([^()]*\b` + regexp.QuoteMeta(class) + `\b`)
	return slices.ContainsFunc(r.projectFilesWith(class, "type("), func(path string) bool {
		return bases.MatchString(r.source(path).text)
	})
}

// setsAtRunTime reports whether the file that declares a class may give it an attribute that the checker cannot see.
func (r *quietReview) setsAtRunTime(path, printed, name string) bool {
	declared, content := r.module(path).class(bareClass(printed)), r.source(path).text
	isType := func(base string) bool { return base == "type" || base == "ABCMeta" }
	isMetaclass := declared != nil && slices.ContainsFunc(declared.bases, isType)
	hasMetaclass := strings.HasPrefix(printed, "type[") && strings.Contains(content, "metaclass")
	switch {
	case slices.Contains(r.module(path).setFromOutside, name):
		return true
	case declared != nil && declared.isDynamic:
		return !hasLookAlike([]*pythonClass{declared}, name) || r.isSpelledAgain(name)
	case isMetaclass:
		return r.isSpelledAgain(name) || len(r.filesDeclaring(name)) > 0
	case hasMetaclass && slices.ContainsFunc(r.subclassesOf("type"), func(c *pythonClass) bool { return c.has(name) }):
		return true
	}
	return strings.Contains(content, "setattr(") && containsAny(content, `"`+name+`"`, `'`+name+`'`)
}

// resembles reports whether two names differ by no more than a slip: two letters, in one place.
func resembles(a, b string) bool {
	if min(len(a), len(b)) < 4 {
		return false
	}
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= 2
}
