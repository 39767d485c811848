package pyenv

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// quietReview is for a project with no settings for the checker, where nobody has asked for
// strictness. An error stays one if there is good reason to think that the code fails.
type quietReview struct {
	*snapshot
	environment *Environment
	all         []model.Diagnostic
	files       func() []string
	searches    map[string][]string   // the results of projectFilesWith
	certain     map[*syntax.Node]bool // the results of isCertain
}

type quietRule func(r *quietReview, d model.Diagnostic) ruling

var argumentRules = []quietRule{
	modelArgument, partialMismatch, guessedParameter, placeholder, oneOfSeveralCallees, handledByCallee,
	defaultsToNone, beyondStub, triedFirst, guessedValue, testStandIn, inOtherEnvironment, unlikeItsSource,
}

// quietRules has the checker's rules that can show a failure, each with what may speak against that.
// Any other is about how types are written, or about a possible None.
var quietRules = map[string][]quietRule{
	"":                        {inTemplate}, // syntax
	"reportUndefinedVariable": {namedInHandler, boundAtRunTime, forwardReference},
	"reportUnboundVariable":   {boundAtRunTime, inClassBody},
	"reportAbstractUsage":     {onlyFormallyAbstract},
	"reportUnusedCoroutine":   nil,
	"reportMissingImports":    {optionalImport, onChangedPath, fromImportHook},
	"reportArgumentType":      argumentRules,
	"reportAssignmentType":    {partialMismatch, replacedDefinition, placeholder, reusedParameter, guessedValue},
	"reportReturnType":        {partialMismatch, implicitReturn, guessedValue},
	"reportOperatorIssue":     {partialMismatch, handledByOperand, guessedValue},
	"reportIndexIssue":        {guessedOperand},
	"reportGeneralTypeIssues": {aboutDeclarations, guessedOperand},
	"reportCallIssue": {
		modelCall, attrsCall, failedOverloads, guessedOperand, classForInstance, oneOfSeveralCallees,
		inOtherEnvironment, triedFirst, givenDefaults, choosesItsObject, unlikeItsSource,
	},
	"reportAttributeAccessIssue": {
		optionalImport, assignedAttribute, guessedReceiver, suppliedElsewhere, hiddenAttribute, inModuleAtRunTime,
		askedFor, inOtherEnvironment, throughAnotherObject, givenToBase,
		oneOfSeveralReceivers, inLibrarySubclass, inNamesake, guessedValue, inItsSource, notAsWritten, onOpenClass,
	},
}

func (e *Environment) quieten(file *snapshot, found, certain []model.Diagnostic) (kept []model.Diagnostic) {
	r := &quietReview{
		snapshot: file, environment: e, all: found,
		files: sync.OnceValue(e.request.Files), searches: map[string][]string{}, certain: map[*syntax.Node]bool{},
	}
	for _, d := range found {
		switch verdict := r.judge(d); {
		case slices.Contains(certain, d):
			kept = append(kept, d)
		case verdict.right:
		case verdict.unknowable != "":
			kept = append(kept, lowered(abridged(d), verdict.unknowable))
		case verdict.mayHold:
			d.Severity = model.Warning
			kept = append(kept, abridged(d))
		default:
			kept = append(kept, d)
		}
	}
	return kept
}

// abridged keeps of a message its first line and its last, which has the innermost cause.
func abridged(d model.Diagnostic) model.Diagnostic {
	if lines := strings.Split(d.Message, "\n"); len(lines) > 2 {
		d.Message = lines[0] + "\n" + lines[len(lines)-1]
	}
	return d
}

func (r *quietReview) judge(d model.Diagnostic) ruling {
	if d.Severity != model.Error {
		return ruling{}
	}
	if strings.HasPrefix(d.Code, "reportOptional") {
		return ruling{mayHold: !r.isDeclaredOptional(cmp.Or(r.receiver(d), r.marked(d)))}
	}
	rules, canFail := quietRules[d.Code]
	neverRuns := r.marked(d).Is("comment") || strings.HasSuffix(r.Path, ".pyi") && d.Code != ""
	if !canFail || neverRuns {
		return ruling{mayHold: true}
	}
	return r.apply(slices.Concat(rules, []quietRule{expectedToFail, onBundledStub, toldToIgnore}), d)
}

func (r *quietReview) apply(rules []quietRule, d model.Diagnostic) ruling {
	for _, rule := range rules {
		if verdict := rule(r, d); verdict != (ruling{}) {
			return verdict
		}
	}
	return ruling{}
}

// quotation passes over the quotes inside a literal type, and around a module's name.
var quotation = lazy.MustCompile(`"((?:Module\("[\w.]+"\)|[\[ ]b"[^"]*"|[\[ ]'(?:[^'\\]|\\.)*'|[^"])*)"`)

// quoted lists the names and types in one line of a message.
func quoted(d model.Diagnostic, line int) (parts []string) {
	lines := strings.Split(d.Message, "\n")
	if line >= len(lines) {
		return nil
	}
	for _, match := range quotation.FindAllStringSubmatch(lines[line], -1) {
		parts = append(parts, match[1])
	}
	return parts
}

// replacedDefinition covers `__hash__ = None`, a value for a class or a base's property, and an import for a definition.
func replacedDefinition(r *quietReview, d model.Diagnostic) ruling {
	types := quoted(d, 0)
	isMethod := len(types) > 1 && (isSignature(types[1]) || containsAny(types[1], "property", "Property"))
	annotation, _ := bindings(r.marked(d).Within("assignment").Child("left"))
	isClass := len(types) > 1 && strings.HasPrefix(types[1], "type[") && (annotation == nil || r.marked(d).Is("none"))
	return ruling{mayHold: isMethod || isClass || r.marked(d).Within("import_from_statement", "import_statement") != nil}
}

// onlyFormallyAbstract covers a call through super(), and a class that leaves out a protocol's method. Both run.
func onlyFormallyAbstract(r *quietReview, d model.Diagnostic) ruling {
	if !strings.Contains(firstLine(d), "instantiate") {
		return ruling{mayHold: true}
	}
	missing := quoted(d, 1)
	if len(missing) == 0 {
		return ruling{}
	}
	holder, method, _ := strings.Cut(missing[0], ".")
	isLenient := func(class *pythonClass) bool {
		isMarked := func(f pythonFunction) bool { return strings.Contains(strings.Join(f.decorators, " "), "abstract") }
		return isProtocol(class) && !slices.ContainsFunc(r.module(class.path).functionsNamed(method), isMarked)
	}
	return ruling{mayHold: slices.ContainsFunc(r.classesNamed(holder), isLenient)}
}

// inClassBody covers `Name = Name` in a class, where Python goes on to the module's.
func inClassBody(r *quietReview, d model.Diagnostic) ruling {
	name := r.marked(d)
	isInClass := name.Within("class_definition", "function_definition").Is("class_definition")
	return ruling{mayHold: isInClass && r.module(r.Path).binds(name.Text())}
}

var suppression = lazy.MustCompile(`#.*\b((ty|pyrefly|zuban): *ignore|pyre-(ignore|fixme)|pytype: *disable|noqa:.*F821|` +
	`pylint: *disable.*(no-member|no-name-in|no-value-for|too-many-function|unexpected-keyword|not-callable|undefined-var|E[01][16]))`)

// toldToIgnore covers a line on which the project has overruled another checker.
func toldToIgnore(_ *quietReview, d model.Diagnostic) ruling {
	if d.Code != "" && suppression.MatchString(d.Text) {
		return ruling{unknowable: "the line tells another checker to ignore it"}
	}
	return ruling{}
}

// forwardReference covers a class of the project that an annotation names in quotes, which needs no import to run.
func forwardReference(r *quietReview, d model.Diagnostic) ruling {
	isQuoted := r.marked(d).Within("string") != nil && r.marked(d).Within("interpolation") == nil
	if names := quoted(d, 0); isQuoted && len(names) > 0 && r.isOwnClass(names[0]) {
		return ruling{unknowable: "it stands in quotes, and the project has such a class"}
	}
	return ruling{}
}

// implicitReturn covers a path without a return, which may never be taken, and the annotation of a generator.
func implicitReturn(r *quietReview, d model.Diagnostic) ruling {
	marked := r.marked(d)
	return ruling{mayHold: !marked.Is("return_statement") && marked.Within("return_statement") == nil}
}

// failedOverloads goes by the finding on the argument that did not fit, where there is one.
func failedOverloads(r *quietReview, d model.Diagnostic) ruling {
	if !strings.HasPrefix(d.Message, "No overloads") {
		return ruling{}
	}
	call := r.marked(d)
	if !call.Is("call", "subscript") {
		call = call.Up()
	}
	arguments := slices.DeleteFunc(slices.Clone(r.all), func(other model.Diagnostic) bool {
		return other.Code != "reportArgumentType" || !slices.Contains(enclosing(r.marked(other)), call)
	})
	if len(arguments) == 0 { // no overload takes that number of arguments, or those keywords
		isUnpacked := call.Child("arguments").All("list_splat", "dictionary_splat") != nil
		return ruling{mayHold: isUnpacked || r.makesLibrarysDictionary(call) || r.fitsAnOverride(call) || r.fitsItsImplementation(call)}
	}
	fails := func(other model.Diagnostic) bool {
		return cmp.Or(r.apply(argumentRules, other), onBundledStub(r, other)) == ruling{}
	}
	return ruling{mayHold: !slices.ContainsFunc(arguments, fails)}
}

// isOverloaded reports whether a finding on an argument is about only one of its callee's overloads.
func (r *quietReview) isOverloaded(d model.Diagnostic) bool {
	return d.Code == "reportArgumentType" && slices.ContainsFunc(r.all, func(other model.Diagnostic) bool {
		return strings.HasPrefix(other.Message, "No overloads") && r.marked(other) == r.callOf(d)
	})
}

var failedOperation = lazy.MustCompile(`is not (iterable|callable|awaitable|subscriptable)|method not defined`)

// vagueOperand matches the types that say next to nothing of a value.
var vagueOperand = lazy.MustCompile(`"(None|object|type|Never|NoReturn|Final|ClassVar|Annotated)\*?"`)

// guessedOperand covers an operation on a value whose type rests on nothing but inference.
func guessedOperand(r *quietReview, d model.Diagnostic) ruling {
	if strings.HasPrefix(d.Message, "Argument expression after") {
		return ruling{mayHold: true}
	}
	if !failedOperation.MatchString(d.Message) {
		return ruling{}
	}
	operand := r.marked(d)
	isClass := calleeName(operand) == "cls" || operand.Text() == "cls"
	isVague := vagueOperand.MatchString(d.Message) || isClass || r.siblings(d) > 0 || !r.isCertain(operand)
	if class, _, found := strings.Cut(d.Message[1:], `" is not iterable`); found {
		// The checker also objects to the annotation of an __iter__ that is there.
		iterates := func(declared *pythonClass) bool { return declared.has("__iter__") }
		isVague = isVague || slices.ContainsFunc(r.classesNamed(class), iterates)
	}
	return ruling{mayHold: isVague}
}

// aboutDeclarations covers the general findings, other than on an operation or a key that does not exist.
func aboutDeclarations(_ *quietReview, d model.Diagnostic) ruling {
	fails := failedOperation.MatchString(d.Message) || containsAny(d.Message, "defined key", "allowed only within")
	return ruling{mayHold: !fails}
}

// siblings counts the findings of this rule and place for other types, which are then members of a union.
func (r *quietReview) siblings(d model.Diagnostic) (count int) {
	for _, other := range r.all {
		if other.Location == d.Location && other.Code == d.Code && other.Message != d.Message {
			count++
		}
	}
	return count
}
