package pyenv

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// enclosing lists a node and those around it, as far as they run at the same time.
func enclosing(node *syntax.Node) (nodes []*syntax.Node) {
	for ; node != nil && !node.Is("function_definition"); node = node.Up() {
		nodes = append(nodes, node)
	}
	return nodes
}

// caught is what a handler names, or "BaseException" for a bare one.
func caught(handler *syntax.Node) string {
	parts := operands(handler)
	if len(parts) == 0 || parts[0].Is("block") {
		return "BaseException"
	}
	return parts[0].Text()
}

// handlerOf is the except clause or the `with suppress` that takes one of some exceptions from a node, or nil.
func handlerOf(node *syntax.Node, exceptions ...string) *syntax.Node {
	for _, body := range enclosing(node) {
		if body.Field != "body" {
			continue
		}
		for _, handler := range body.Up().All("except_clause", "with_clause") {
			isHandler := handler.Is("except_clause") || strings.Contains(handler.Text(), "suppress(")
			if isHandler && containsAny(caught(handler), exceptions...) {
				return handler
			}
		}
	}
	return nil
}

var environmentTest = lazy.MustCompile(`(?i)version(_info|__|.*[<>])|platform|os\.name|hasattr\(|` +
	`(\b|_)(py_?[23]\d*k?|pypy|win(32|dows)?|darwin|mac(os)?)(\b|_)`)

// isForSomeEnvironments reports whether a node runs only on some platforms or versions, or only if a first try fails.
func isForSomeEnvironments(node *syntax.Node) bool {
	for ; node != nil; node = node.Up() {
		var condition *syntax.Node
		switch outer := node.Up(); {
		case outer.Is("if_statement", "elif_clause"):
			condition = outer.Child("condition")
		case outer.Is("conditional_expression") && len(operands(outer)) == 3:
			condition = operands(outer)[1]
		case outer.Is("decorated_definition") && node.Field == "definition":
			if slices.ContainsFunc(outer.All("decorator"), skipsSomeEnvironments) {
				return true
			}
		case outer.Is("except_clause") && containsAny(caught(outer), "AttributeError", "ImportError", "NameError"):
			return true
		}
		if condition != node && environmentTest.MatchString(condition.Text()) {
			return true
		}
	}
	return false
}

func skipsSomeEnvironments(decorator *syntax.Node) bool {
	return strings.Contains(decoratorName(decorator), "skip") && environmentTest.MatchString(decorator.Text())
}

var platformFile = lazy.MustCompile(`(^|_)(win(32|api|dows)?|darwin|macos)[_.]`)

// inOtherEnvironment covers what a library may have or take elsewhere, in code that is written for that.
func inOtherEnvironment(r *quietReview, d model.Diagnostic) ruling {
	subject := cmp.Or(r.receiver(d), r.marked(d))
	isCall := d.Code != "reportAttributeAccessIssue"
	if isCall {
		subject = r.callOf(d).Child("function")
	}
	if !r.isLibrarys(subject) && !r.isOnLibrarysObject(d) {
		return ruling{}
	}
	if platformFile.MatchString(filepath.Base(r.Path)) && !isCall {
		return ruling{unknowable: "the file is for another platform"}
	}
	if isForSomeEnvironments(subject) {
		return ruling{unknowable: "the code is for some platforms or versions only"}
	}
	// A wide handler around much code says nothing about one name.
	tried := handlerOf(subject, "Exception").Up().Child("body")
	if len(operands(tried)) == 1 && absentFromModule.MatchString(d.Message) {
		return ruling{unknowable: "the code catches its absence"}
	}
	return ruling{}
}

// isOnLibrarysObject reports whether a finding is on an attribute or a method that cannot be the project's.
func (r *quietReview) isOnLibrarysObject(d model.Diagnostic) bool {
	if unknown := unknownAttribute.FindStringSubmatch(d.Message); unknown != nil {
		return !isBuiltIn(unknown[2]) && !r.isOwnClass(bareClass(unknown[2]))
	}
	call := r.callOf(d)
	isMethod := d.Code != "reportAttributeAccessIssue" && call.Child("function").Is("attribute")
	return isMethod && len(r.calleeSources(call)) == 0 && !r.isOwnClass(calleeName(call))
}

// askedFor covers an attribute whose absence the code allows for.
func askedFor(r *quietReview, d model.Diagnostic) ruling {
	name, receiver := r.marked(d).Text(), r.receiver(d)
	asked := `(has|get)attr\(\s*` + regexp.QuoteMeta(receiver.Text()) + `,\s*["']` + regexp.QuoteMeta(name) + `["']`
	switch {
	case receiver != nil && lazy.Now(asked).MatchString(r.Text.String()):
		return ruling{unknowable: "the code asks whether it is there"}
	case isTestedForAnother(receiver, quoted(d, 0)):
		return ruling{unknowable: "the code has tested for another class"}
	case handlerOf(r.marked(d), "AttributeError") != nil:
		return ruling{unknowable: "the code catches its absence"}
	}
	return ruling{}
}

// isTestedForAnother holds under `if isinstance(value, Class)`, where the checker did not narrow the value to that.
func isTestedForAnother(value *syntax.Node, names []string) bool {
	for _, body := range enclosing(value) {
		test := body.Up().Child("condition")
		if body.Field == "consequence" && calleeName(test) == "isinstance" && argument(test, 0).Text() == value.Text() {
			return len(names) > 1 && baseClass.MatchString(bareClass(names[1])) && !spells(test.Text(), bareClass(names[1]))
		}
	}
	return false
}

// triedFirst covers a call that is made again in another form if it raises a TypeError.
func triedFirst(r *quietReview, d model.Diagnostic) ruling {
	call := r.callOf(d)
	isAgain := func(other *syntax.Node) bool { return calleeName(other) == calleeName(call) }
	inHandler := call.Within("except_clause")
	isSecond := strings.Contains(caught(inHandler), "TypeError") &&
		slices.ContainsFunc(inHandler.Up().Child("body").Find("call"), isAgain)
	if isSecond || slices.ContainsFunc(handlerOf(call, "TypeError").Find("call"), isAgain) {
		return ruling{unknowable: "the code tries the call in two forms"}
	}
	return ruling{}
}

var environmentNames = []string{"WindowsError", "get_ipython"}

// namedInHandler covers a name that code tries, or catches, because only some platforms or versions have it.
func namedInHandler(r *quietReview, d model.Diagnostic) ruling {
	if r.guard(d, "NameError") != nil || slices.Contains(environmentNames, r.marked(d).Text()) {
		return ruling{unknowable: "only some platforms or versions have it"}
	}
	return ruling{}
}

// expectedToFail covers what a test does wrong on purpose.
func expectedToFail(r *quietReview, d model.Diagnostic) ruling {
	var exceptions []string
	switch d.Code {
	case "reportArgumentType": // a wrong value may raise anything
		exceptions = []string{""}
	case "reportMissingImports":
		exceptions = []string{"ImportError", "ModuleNotFoundError"}
	case "reportUndefinedVariable":
		exceptions = []string{"NameError"}
	default:
		exceptions = []string{"TypeError", "AttributeError"}
	}
	for _, decorator := range r.marked(d).Within("decorated_definition").All("decorator") {
		if strings.HasSuffix(decoratorName(decorator), "raises") && containsAny(decorator.Text(), exceptions...) {
			return ruling{unknowable: "the test expects it to fail"}
		}
	}
	for _, node := range enclosing(r.marked(d)) {
		var expectation string
		switch {
		case node.Is("with_statement"):
			expectation = strings.TrimSuffix(node.Text(), node.Child("body").Text())
		case node.Is("call"):
			expectation = node.Text()
		}
		if containsAny(expectation, "raises(", "assertRaises") && containsAny(expectation, exceptions...) {
			return ruling{unknowable: "the test expects it to fail"}
		}
	}
	return ruling{}
}

var templateStatement = lazy.MustCompile(`^\s*\{%.*%\}\s*$`)

// inTemplate covers a line that a template engine takes out before the file is Python.
func inTemplate(_ *quietReview, d model.Diagnostic) ruling {
	if templateStatement.MatchString(d.Text) {
		return ruling{unknowable: "the file is a template"}
	}
	return ruling{}
}
