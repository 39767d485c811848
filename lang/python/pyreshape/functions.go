package pyreshape

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/reshape"
)

// transparent decorators leave a function's parameters and callers as they are.
var transparent = strings.Fields(`staticmethod classmethod abstractmethod overload override final cache lru_cache
	contextmanager asynccontextmanager deprecated no_type_check`)

var constructing = strings.Fields(`__new__ __reduce__ __reduce_ex__ __getnewargs__ __getnewargs_ex__`)

// lastName is the final name of an expression such as a.b.c or @a.b(x).
func lastName(n *node) *node {
	switch {
	case n.Is("decorator"):
		return lastName(names.Nth(reshape.Parts(n), 0))
	case n.Is("call"):
		return lastName(n.Child("function"))
	case n.Is("attribute"):
		return n.Child("attribute")
	}
	return n
}

func decoratorsOf(definition *node) []*node { return definition.Up().All("decorator") }

func hasDecorator(definition *node, wanted ...string) bool {
	return slices.ContainsFunc(decoratorsOf(definition), func(n *node) bool { return names.Reads(lastName(n), wanted...) })
}

func functionOf(f *file, name *node) (reshape.Function, bool) {
	definition := name.Up()
	if name == nil || name.Field != "name" || !definition.Is(definitions...) {
		return reshape.Function{}, false
	}
	if definition.Is("class_definition") {
		for _, method := range definition.Find("function_definition") {
			if method.Child("name").Text() == "__init__" && scopeAround(method) == definition {
				return functionOf(f, method.Child("name"))
			}
		}
		return reshape.Function{}, false
	}
	if hasDecorator(definition, "property", "cached_property", "setter", "deleter") {
		return reshape.Function{}, false
	}
	fn := reshape.Function{
		File: f, Name: name, Node: definition, List: definition.Child("parameters"), Body: definition.Child("body"),
		IsMember: scopeAround(definition).Is("class_definition"), IsConstructor: name.Text() == "__init__",
	}
	for _, item := range reshape.Parts(fn.List) {
		fn.Parameters = append(fn.Parameters, parameterOf(item))
	}
	hasReceiver := fn.IsMember && !hasDecorator(definition, "staticmethod")
	if hasReceiver && len(fn.Parameters) > 0 && fn.Parameters[0].Kind == reshape.Plain {
		fn.Parameters[0].Kind = reshape.Receiver
	}
	fn.Doubts = doubtsAbout(fn)
	return fn, true
}

func doubtsAbout(fn reshape.Function) (doubts []reshape.Doubt) {
	for _, decorator := range decoratorsOf(fn.Node) {
		if !slices.Contains(transparent, lastName(decorator).Text()) {
			doubts = append(doubts, reshape.Doubt{Node: decorator, Why: "this decorator may call it, or look at its parameters"})
		}
	}
	for _, call := range fn.Body.Find("call") {
		if names.Reads(call, "locals()", "vars()") {
			doubts = append(doubts, reshape.Doubt{Node: call, Why: "this sees the parameters without naming them"})
		}
	}
	if fn.IsConstructor {
		doubts = append(doubts, doubtsAboutConstructing(fn.Node.Within("class_definition"))...)
	}
	name := fn.Name.Text()
	isSpecial := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__") && !fn.IsConstructor
	if isSpecial || strings.HasPrefix(name, "test") && strings.Contains(fn.File.Path, "test") {
		doubts = append(doubts, reshape.Doubt{Node: fn.Name, Why: "Python or a test runner calls this by its name"})
	}
	return doubts
}

func doubtsAboutConstructing(class *node) (doubts []reshape.Doubt) {
	for _, method := range class.Find("function_definition") {
		if other := method.Child("name"); slices.Contains(constructing, other.Text()) {
			const why = "this takes or gives the constructor's arguments too"
			doubts = append(doubts, reshape.Doubt{Node: other, Why: why})
		}
	}
	return doubts
}

func parameterOf(item *node) reshape.Parameter {
	p := reshape.Parameter{Node: item, Text: item.Text(), Type: item.Child("type").Text(), Default: item.Child("value")}
	p.Optional = p.Default != nil
	p.Pattern = names.First(item, func(n *node) bool { return n.Is("identifier") })
	p.Name = p.Pattern.Text()
	switch {
	case p.Text == "/":
		p.Kind, p.Name = reshape.EndsPositional, p.Text
	case p.Text == "*":
		p.Kind, p.Name = reshape.StartsKeywords, p.Text
	case strings.HasPrefix(p.Text, "**"):
		p.Kind = reshape.RestKeywords
	case strings.HasPrefix(p.Text, "*"):
		p.Kind = reshape.Rest
	}
	return p
}

func callOf(d *reshape.Draft, f *file, name *node, fn reshape.Function) (reshape.Call, reshape.Usage) {
	callee := name
	if name.Field == "attribute" {
		callee = name.Parent
	}
	object := callee.Child("object")
	for callee.Up().Is("parenthesized_expression") ||
		fn.IsConstructor && callee.Field == "value" && callee.Up().Is("subscript") {
		callee = callee.Parent
	}
	if fn.IsConstructor && callee.Up().Text() == "type(self)" {
		callee = callee.Parent
	}
	if callee.Field != "function" {
		return reshape.Call{}, usageOf(name, callee)
	}
	call := reshape.Call{Node: callee.Parent, List: callee.Parent.Child("arguments")}
	items := reshape.Parts(call.List)
	if call.List.Is("generator_expression") {
		items = []*node{call.List}
	}
	for _, item := range items {
		argument := reshape.Argument{Node: item, Value: item}
		switch item.Type {
		case "keyword_argument":
			argument.Keyword, argument.Value = item.Child("name").Text(), item.Child("value")
		case "list_splat":
			argument.Spreads = reshape.Rest
		case "dictionary_splat":
			argument.Spreads = reshape.RestKeywords
		}
		call.Arguments = append(call.Arguments, argument)
	}
	if fn.IsMember && name.Text() == fn.Name.Text() {
		call.Object = object
		if len(items) > 0 && takesObject(fn) && (object == nil && scopeAround(name).Is("class_definition") ||
			isClass(d, f, object)) {
			call.Skip = 1
		}
	}
	return call, reshape.Called
}

func takesObject(fn reshape.Function) bool {
	return !hasDecorator(fn.Node, "staticmethod", "classmethod")
}

// isClass reports whether a method is taken from a class, so that its first argument is the object.
func isClass(d *reshape.Draft, f *file, object *node) bool {
	if names.Reads(object, "cls", "type(self)", "self.__class__") {
		return true
	}
	if !object.Is("identifier", "attribute") || object.Text() == "self" {
		return false
	}
	_, declared := d.Declared(f, lastName(object))
	return declared != nil && declared.Field == "name" && declared.Up().Is("class_definition")
}

func usageOf(name, value *node) reshape.Usage {
	parent := value.Parent
	isInert := !name.Is("identifier") && name.Within("call") == nil || name.Within(importing...) != nil ||
		name.Within("type") != nil || parent.Is("comparison_operator", "global_statement") ||
		value.Field == "left" && value == name ||
		value.Field == "object" && names.Reads(parent.Child("attribute"), "__name__", "__doc__", "cache_clear", "cache_info")
	if isInert {
		return reshape.Inert
	}
	return reshape.HandedOn
}

var own = reshape.Owned(func(n *node) bool { return n.Is("function_definition", "lambda") })

// tiedToPlace finds a name that means something else in another function or class.
func tiedToPlace(statements []*node, leavesClass bool) *node {
	for _, n := range own(statements, "identifier") {
		isPrivate := strings.HasPrefix(n.Text(), "__") && !strings.HasSuffix(n.Text(), "__")
		isCalled := n.Field == "function"
		switch {
		case isCalled && (names.Reads(n.Parent, "locals()", "vars()") || names.Reads(n, "eval", "exec")):
			return n
		case leavesClass && (isPrivate || isCalled && n.Parent.Text() == "super()" ||
			n.Text() == "__class__" && n.Field != "attribute"):
			return n
		}
	}
	return nil
}

func bodyOf(d *reshape.Draft, fn reshape.Function) (reshape.Body, error) {
	f := fn.File
	body := reshape.Body{Statements: f.Statements(fn.Body), Nothing: "None"}
	first := body.Statements[0]
	if first.Is("expression_statement") && first.Children[0].Is("string") || first.Is("pass_statement") {
		body.Statements = body.Statements[1:]
	}
	obstacles := own(body.Statements, "yield", "global_statement", "nonlocal_statement", "import_statement",
		"import_from_statement", "delete_statement")
	if n := tiedToPlace(body.Statements, fn.IsMember); n != nil {
		obstacles = append(obstacles, n)
	}
	if !hasDecorator(fn.Node, "staticmethod") || len(decoratorsOf(fn.Node)) > 1 {
		obstacles = append(obstacles, decoratorsOf(fn.Node)...)
	}
	if last := names.Nth(body.Statements, len(body.Statements)-1); last.Is("return_statement") {
		body.Statements, body.Result = body.Statements[:len(body.Statements)-1], names.Nth(reshape.Parts(last), 0)
	}
	obstacles = slices.Concat(obstacles, fn.Node.All("'async'"), own(body.Statements, "return_statement"))
	for _, p := range fn.Parameters {
		if p.Kind == reshape.Rest || p.Kind == reshape.RestKeywords {
			obstacles = append(obstacles, p.Node)
		}
	}
	if len(obstacles) > 0 {
		line, _, _ := strings.Cut(obstacles[0].Text(), "\n")
		return body, d.Refuse(f, obstacles[0], "`%s` would not work the same in a caller; inline %s by hand",
			strings.TrimSpace(line), fn.Name.Text())
	}
	return body, nil
}
