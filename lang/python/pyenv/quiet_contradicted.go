package pyenv

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// className is str for Literal['a'], Color for Literal[Color.RED], and list for list[int].
func className(printed string) string {
	if member, found := strings.CutPrefix(widened(printed), "Literal["); found {
		class, _, _ := strings.Cut(member, ".")
		return class
	}
	return bareClass(widened(printed))
}

// testsFor reports whether a file asks if a variable, given as a pattern, is of a class, other than to reject it.
func (r *quietReview) testsFor(path, variable, class string) bool {
	content := r.source(path).text
	if !strings.Contains(content, "isinstance(") {
		return false
	}
	test := `isinstance\(` + variable + `, *(\(?[\w., |]*[., |(])?` + regexp.QuoteMeta(class) + `\b`
	withNextWord := lazy.Now(`.*` + test + `.*\s*\w*`)
	accepts := func(found string) bool {
		return !strings.HasSuffix(found, "raise") && !strings.Contains(found, "assert")
	}
	return slices.ContainsFunc(withNextWord.FindAllString(content, -1), accepts)
}

// handledByCallee covers an argument of a type that the callee's annotation leaves out, but that its code provides for.
func handledByCallee(r *quietReview, d model.Diagnostic) ruling {
	parts, name := quoted(d, 0), calleeName(r.callOf(d))
	if len(parts) < 3 || name == "" {
		return ruling{}
	}
	parameter, classes := regexp.QuoteMeta(parts[1]), []string{className(parts[0])}
	if r.isTest(r.Path) && !isUnion(parts[2]) {
		// Code that tests for its only declared type expects others, and its tests try them.
		classes = append(classes, className(parts[2]))
	}
	for _, path := range slices.Concat(r.projectFilesWith("def "+name+"("), r.projectFilesWith("class "+name)) {
		for _, class := range classes {
			if r.testsFor(path, parameter, class) {
				return ruling{unknowable: "the code that takes it tests for " + class}
			}
		}
	}
	return ruling{}
}

// handledByOperand is handledByCallee for the method behind an operator.
func handledByOperand(r *quietReview, d model.Diagnostic) ruling {
	parts := quoted(d, 0)
	if len(parts) < 3 {
		return ruling{}
	}
	right := className(parts[2])
	for _, class := range r.classesNamed(className(parts[1])) {
		if r.isOwnClass(right) && r.testsFor(class.path, `\w+`, right) {
			return ruling{unknowable: "the code that takes it tests for " + right}
		}
	}
	return ruling{}
}

// calleeSources lists the text of each function of the project that a call may go to, from its parameters on.
func (r *quietReview) calleeSources(call *syntax.Node) (sources []string) {
	name := calleeName(call)
	if name == "" {
		return nil
	}
	for _, path := range r.projectFilesWith("def " + name + "(") {
		sources = append(sources, strings.Split(r.source(path).text, "def "+name+"(")[1:]...)
	}
	for _, class := range r.classesNamed(name) {
		_, body, _ := strings.Cut(r.source(class.path).text, "class "+name)
		if _, rest, _ := strings.Cut(body, "def __init__("); class.hasInit {
			sources = append(sources, rest)
		}
	}
	for i, rest := range sources {
		sources[i], _, _ = strings.Cut(rest, "def ")
	}
	return sources
}

// defaultsToNone covers a None for a parameter whose default is None, though its annotation leaves that out.
func defaultsToNone(r *quietReview, d model.Diagnostic) ruling {
	parts := quoted(d, 0)
	if len(parts) < 3 || !slices.Contains(union(parts[0]), "None") || r.failsWholly(d) {
		return ruling{}
	}
	declaration := lazy.Now(`\b` + regexp.QuoteMeta(parts[1]) + `:[^=:]+= *None\b`)
	if slices.ContainsFunc(r.calleeSources(r.callOf(d)), declaration.MatchString) {
		return ruling{unknowable: "its default is None"}
	}
	return ruling{}
}
