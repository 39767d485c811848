package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/syntax"
)

var (
	// plainType matches the types whose values nothing else can stand in for.
	plainType = lazy.MustCompile(`^(None|bool|int|float|complex|str|bytes|bytearray)$`)
	// Most code that takes one kind of collection takes the others too.
	collection = lazy.MustCompile(`(?i)^(list|tuple|set|frozenset|deque|sequence|iterable|collection|abstractset)$`)
	mapping    = lazy.MustCompile(`(?i)^(dict|defaultdict|ordereddict|mapping|mutablemapping)$`)
)

// mayFit reports whether a value of one type can serve for another, though the checker says no.
func (r *quietReview) mayFit(given, wanted string, value *syntax.Node) bool {
	if isUnion(given) || given == "object" || given == wanted || strings.HasSuffix(given, "*") {
		return true
	}
	fits := func(part string) bool { return r.mayStandFor(given, part, value) }
	return slices.ContainsFunc(r.alternatives(wanted), fits) || r.isUnionAlias(given)
}

// alternatives are the members of a printed union, with those of the project's aliases among them.
func (r *quietReview) alternatives(printed string) (types []string) {
	for _, part := range union(printed) {
		types = append(types, part)
		if !capitalized.MatchString(part) || strings.Contains(part, "[") {
			continue
		}
		for _, path := range slices.Concat(r.projectFilesWith(part+" = "), r.projectFilesWith(part+": TypeAlias")) {
			types = append(types, r.module(path).spreads[part].members...)
		}
	}
	return types
}

// mayStandFor is mayFit for two types that are no unions.
func (r *quietReview) mayStandFor(given, wanted string, value *syntax.Node) bool {
	head, held, isGeneric := strings.Cut(strings.TrimSuffix(given, "]"), "[")
	wantedHead, wantedHeld, _ := strings.Cut(strings.TrimSuffix(wanted, "]"), "[")
	switch {
	case given == "str" && wantedHead == "Literal", given == "bytearray" && wanted == "bytes":
		return true
	case strings.HasPrefix(given, "Module("), strings.HasSuffix(given, "Mock"): // either may have any shape
		return !plainType.MatchString(wanted)
	case strings.HasPrefix(given, "_") && !strings.Contains(given, "[") && !r.isOwnClass(given): // a stub's alias
		return true
	case wanted == "bool" && (given == "Literal[0]" || given == "Literal[1]"):
		return true
	case widened(given) == "str" && wantedHead == "PathLike": // what takes one takes the other
		return true
	case plainType.MatchString(widened(given)) && r.isEnumerationOf(widened(given), wanted):
		return true
	case given == "float" && wanted == "int": // an int passes for a float, so the value may be one
		return value.Is("identifier", "attribute")
	case plainType.MatchString(widened(given)), plainType.MatchString(widened(wanted)):
		return false
	case strings.Contains(given+wanted, "@"), isSignature(given): // type variables, and functions
		return true
	case collection.MatchString(head) && collection.MatchString(wantedHead):
		return r.mayHoldSame(held, wantedHeld)
	case head == "CoroutineType": // a missing await
		return wantedHeld != ""
	case mapping.MatchString(head):
		return r.mayTakeMapping(wantedHead, held)
	case collection.MatchString(head):
		return !mapping.MatchString(wantedHead) && !r.isOwnClass(bareClass(wanted)) && !isLiteral(value)
	case head == "type" && wantedHead != "type": // a class in place of an instance, or of a stub's callable
		return !capitalized.MatchString(lastName(value)) || strings.HasPrefix(wanted, "_") && !r.isOwnClass(wanted)
	case head == "Literal": // a member of an enumeration
		class, _, _ := strings.Cut(held, ".")
		return wantedHead != "Literal" && r.mayPassFor(class, bareClass(wanted))
	}
	return isGeneric || r.mayPassFor(bareClass(given), bareClass(wanted)) || r.mayBeRelated(given, wanted, value)
}

// mayBeRelated holds for a mere base, and for two classes of libraries unless the value is made or declared as one.
func (r *quietReview) mayBeRelated(given, wanted string, value *syntax.Node) bool {
	if isBuiltIn(wanted) || isConstruction(value) {
		return false
	}
	annotation, values := bindings(value)
	isExact := annotation != nil || slices.ContainsFunc(values, isConstruction)
	isOwn := r.isOwnClass(bareClass(given)) || r.isOwnClass(bareClass(wanted))
	return baseClass.MatchString(given) || !isExact && !isOwn
}

// mayTakeMapping reports whether a type may be met by a mapping with some keys and values.
func (r *quietReview) mayTakeMapping(wanted, held string) bool {
	if wanted == "Iterable" || mapping.MatchString(wanted) || containsAny(wanted, "Dict", "Map", "Keys", "Item") {
		return true
	}
	if collection.MatchString(wanted) || !capitalized.MatchString(wanted) {
		return false
	}
	// A name may stand for a TypedDict, whose keys are strings, or for a class that is built on dict.
	key, _, _ := strings.Cut(held, ", ")
	isPlainClass := func(class *pythonClass) bool { return len(class.bases) == 0 && !class.has("__getitem__") }
	isOwnObject := slices.ContainsFunc(r.classesNamed(wanted), isPlainClass) && !r.isTest(r.Path)
	return (key == "str" || !plainType.MatchString(key)) && !isOwnObject
}

// isEnumerationOf reports whether the members of one of the project's enumerations equal values of a plain type.
func (r *quietReview) isEnumerationOf(plain, name string) bool {
	return slices.ContainsFunc(r.classesNamed(name), func(class *pythonClass) bool {
		bases := strings.ToLower(strings.Join(class.bases, ""))
		return bases == plain+"enum"
	})
}

// mayHoldSame compares the elements of two collections, which the checker holds to exactly the same type.
func (r *quietReview) mayHoldSame(given, wanted string) bool {
	elements, places := splitOutsideBrackets(given, ", "), splitOutsideBrackets(wanted, ", ")
	isOpen := func(types []string) bool { return len(types) == 1 || types[len(types)-1] == "..." }
	if !isOpen(elements) && !isOpen(places) && len(elements) != len(places) {
		return false
	}
	for i, element := range elements {
		place := places[0]
		if !isOpen(places) {
			place = places[min(i, len(places)-1)]
		}
		isVague := func(printed string) bool { return slices.Contains(vagueTypes, printed) }
		isRecord := strings.HasPrefix(element, "tuple[") && !isBuiltIn(place) // a row may serve for an object
		isNarrower := capitalized.MatchString(place) && r.isHeir(element, place)
		fits := isRecord || isNarrower || isVague(element) || isVague(place) || slices.Contains(union(place), widened(element)) ||
			widened(element) == "int" && place == "float" || r.mayFit(element, place, nil)
		if !fits {
			return false
		}
	}
	return true
}

var vagueTypes = []string{"", "()", "...", "Any", "Unknown", "object"}

var literalType = lazy.MustCompile(`^Literal\[(?:(['"])|(b['"])|([-\d])|(True|False))`)

// widened is str for Literal['a'].
func widened(printed string) string {
	if printed == "LiteralString" {
		return "str"
	}
	if match := literalType.FindStringSubmatch(printed); match != nil {
		kind := slices.IndexFunc(match[1:], func(group string) bool { return group != "" })
		return []string{"str", "bytes", "int", "bool"}[kind]
	}
	return printed
}

// mayPassFor reports whether an instance of one class may be of another, or made to look like one.
func (r *quietReview) mayPassFor(given, wanted string) bool {
	classes, wantsOwn := r.classesNamed(given), r.isOwnClass(wanted)
	isStubsOwn := strings.HasPrefix(given, "_") && len(classes) == 0 || strings.HasPrefix(wanted, "_") && !wantsOwn
	isLookAlike := func(class *pythonClass) bool {
		// What a library needs of an object is often less than its stubs say.
		servesLibrary := !wantsOwn && capitalized.MatchString(wanted) && len(class.bases) > 0
		return servesLibrary || r.isTest(class.path) || class.has("__getattr__")
	}
	isStream := strings.HasSuffix(wanted, "IO") && (len(classes) > 0 || containsAny(given, "Stream", "File", "IO"))
	isNestedDouble := len(classes) == 0 && r.isTest(r.Path) && spells(r.Text.String(), "class "+given)
	return given == wanted || isStubsOwn || isNestedDouble || isStream ||
		slices.ContainsFunc(classes, isLookAlike) || r.isHeir(wanted, given)
}
