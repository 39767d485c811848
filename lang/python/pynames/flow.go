package pynames

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var _ names.Flow = Rules{}

var (
	silencer = regexp.MustCompile(`(type|pyright|ty): *ignore|\bcast\(|: *(\w+\.)?Any\b`)
	// sameTypes stand for their argument, and not for a collection of it.
	sameTypes = strings.Fields(`Optional Union Annotated Final ClassVar Mapped Awaitable Coroutine`)
	// Methods of collections, by what they do with the items.
	takers  = strings.Fields(`get pop popleft setdefault`)
	viewers = strings.Fields(`values items copy`)
	adders  = strings.Fields(`append appendleft add insert extend update put setdefault`)
)

// Silences implements names.Flow.
func (Rules) Silences(code string) bool { return silencer.MatchString(code) }

// Holders implements names.Flow.
func (Rules) Holders(s *names.Survey, d names.Declaration) (steps []names.Step) {
	v := names.Value{File: d.File, Held: names.Held{Form: names.Definition}}
	switch {
	case d.Kind == names.Member:
		return intoClass(v, d.Owner)
	case d.Kind == names.Parameter && s.Old != "self" && isDunder(d.OwnerName.Text()):
		return intoClass(v, d.Owner.Within("class_definition"))
	case d.Kind == names.Parameter && s.Old != "self":
		return v.To(names.Binds, d.OwnerName)
	case d.IsClass:
		steps = intoClass(v, d.Definition)
	case d.Definition != nil:
		steps = bind(v, d.Node)
	}
	if d.Kind == names.Global {
		steps = append(steps, v.As(names.Module).To(names.Imports, d.File.Tree)...)
	}
	return steps
}

// intoClass takes a class that has the name to its uses, its methods and its bases.
func intoClass(v names.Value, class *syntax.Node) []names.Step {
	steps := v.To(names.Binds, class.Child("name"))
	if v.Wrap != names.Bare {
		return steps
	}
	return append(steps, intoMethods(v, class)...)
}

func intoMethods(v names.Value, class *syntax.Node) (steps []names.Step) {
	for _, method := range class.Find("function_definition") {
		receiver := parameterName(names.Nth(names.Parts(method.Child("parameters")), 0))
		switch {
		case method.Within("class_definition") != class:
		case receiver.Text() == "self":
			steps = append(steps, v.As(names.Instance).ToVariable("self", method.Child("body"))...)
		case receiver.Text() == "cls":
			steps = append(steps, v.As(names.Definition).ToVariable("cls", method.Child("body"))...)
		}
	}
	for _, base := range bases(class) {
		steps = append(steps, v.To(names.Inherits, lastName(base))...)
	}
	for _, option := range class.Child("superclasses").All("keyword_argument") {
		if option.Child("name").Text() == "metaclass" && lastName(option.Child("value")).Text() != "ABCMeta" {
			steps = append(steps, v.Seen(option, "this metaclass sees the names of the class and its members")...)
		}
	}
	return steps
}

func parameterName(parameter *syntax.Node) *syntax.Node {
	return names.First(parameter, func(n *syntax.Node) bool { return n.Is("identifier") })
}

// bind takes a value to the target of an assignment, a loop or a call.
func bind(v names.Value, target *syntax.Node) (steps []names.Step) {
	switch {
	case target.Is("attribute"):
		return v.To(names.Binds, target.Child("attribute"))
	case target.Is("subscript"):
		return bind(v.Wrapped(names.Collected), target.Child("value"))
	case target.Is("pattern_list", "tuple_pattern", "list_pattern", "as_pattern_target"):
		if v.Wrap == names.Collected {
			v.Wrap = names.Bare
		}
		for _, part := range names.Parts(target) {
			steps = append(steps, bind(v, part)...)
		}
		return steps
	case !target.Is("identifier"):
		return nil
	}
	if scope := scopeOf(target); scope != nil && !scope.Is("class_definition") {
		return v.ToVariable(target.Text(), scope)
	}
	return v.To(names.Binds, target)
}

// Follow implements names.Flow.
func (Rules) Follow(s *names.Survey, v names.Value) []names.Step {
	n, parent := v.Node, v.Node.Up()
	switch {
	case n.Is("string_content", "string") && n.Within("type") == nil:
		return followModuleName(s, v)
	case n.Within("import_statement", "import_from_statement") != nil:
		return followImport(v)
	case n.Field == "attribute":
		return v.To(names.Reaches, parent)
	case n.Within("type") != nil:
		return followType(s, v)
	case n.Field == "function" && (v.Returned || v.Form == names.Definition && holdsClass(s)):
		if !v.Returned {
			v.Form = names.Instance
		}
		v.Returned = false
		return v.To(names.Reaches, parent)
	case v.Returned:
		return nil
	case n.Field == "object":
		return followAttribute(s, v)
	case parent.Field == "superclasses" && v.Form == names.Definition:
		return intoClass(v, parent.Up())
	case v.Form == names.Ancestor:
		return nil
	case parent.Is("argument_list"), parent.Is("keyword_argument") && n.Field == "value":
		return followArgument(s, v)
	case parent.Is("interpolation"):
		return printed(s, v, parent)
	}
	return followExpression(v)
}

// holdsClass reports whether a value of the form Definition is a class, and no function.
func holdsClass(s *names.Survey) bool {
	d := s.First()
	return d.IsClass || d.Kind == names.Member || d.Kind == names.Parameter && isDunder(d.OwnerName.Text())
}

func followExpression(v names.Value) []names.Step {
	n, parent := v.Node, v.Node.Up()
	item := v
	if v.Wrap == names.Collected {
		item.Wrap = names.Bare
	}
	switch {
	case parent.Is("parenthesized_expression", "await", "boolean_operator", "conditional_expression", "list_splat"):
		return v.To(names.Reaches, parent)
	case parent.Is("list", "tuple", "set", "expression_list"), n.Field == "body" && !parent.Is("lambda"):
		return v.Wrapped(max(v.Wrap, names.Collected)).To(names.Reaches, parent)
	case parent.Is("pair") && n.Field == "value":
		return v.Wrapped(max(v.Wrap, names.Collected)).To(names.Reaches, parent.Up())
	case parent.Is("subscript") && n.Field == "value" && (v.Wrap == names.Collected || v.Form == names.Definition):
		return item.To(names.Reaches, parent)
	case parent.Is("assignment") && n.Field == "right":
		v.Unchecked = v.Unchecked || isSilenced(v)
		return bind(v, parent.Child("left"))
	case parent.Is("named_expression", "default_parameter", "typed_default_parameter") && n.Field == "value":
		return append(bind(v, parent.Child("name")), v.To(names.Reaches, parent)...)
	case parent.Is("for_statement", "for_in_clause") && n.Field == "right" && v.Wrap == names.Collected:
		return bind(item, parent.Child("left"))
	case parent.Is("as_pattern"):
		return bind(v, parent.Child("alias"))
	case parent.Is("return_statement"):
		v.Unchecked = v.Unchecked || isSilenced(v)
		return returned(v, n.Within("function_definition"))
	case parent.Is("yield"):
		return returned(v.Wrapped(names.Collected), n.Within("function_definition"))
	}
	return nil
}

func isSilenced(v names.Value) bool {
	before, after := v.File.UseOf(v.Node).Around()
	return silencer.MatchString(before + after)
}

func returned(v names.Value, function *syntax.Node) []names.Step {
	name := function.Child("name")
	v.Returned = !slices.ContainsFunc(function.Up().All("decorator"), func(decorator *syntax.Node) bool {
		return strings.HasSuffix(lastName(decorator).Text(), "property")
	})
	if name == nil || isDunder(name.Text()) {
		return nil
	}
	return bind(v, name)
}

// followType takes the objects of a class to what is declared to hold them.
func followType(s *names.Survey, v names.Value) []names.Step {
	if v.Form != names.Definition && v.Form != names.Ancestor || v.Returned {
		return nil
	}
	v.Form = names.Instance
	annotation := v.Node
	for ; annotation.Within("type") != nil; annotation = annotation.Up() {
		generic := annotation.Up()
		if !generic.Is("generic_type", "subscript") || generic.Children[0] == annotation {
			continue
		}
		switch name := lastName(generic.Children[0]).Text(); {
		case name == "Callable":
			return nil
		case strings.EqualFold(name, "type"):
			v.Form = names.Definition
		case !slices.Contains(sameTypes, name):
			v.Wrap = max(v.Wrap, names.Collected)
		}
	}
	declared := annotation.Up()
	switch {
	case declared.Is("function_definition"):
		return returned(v, declared)
	case !declared.Is("assignment"):
		return bind(v, parameterName(declared))
	}
	steps := bind(v, declared.Child("left"))
	if owner := scopeOf(declared); owner.Is("class_definition") && s.ShowsData(v) {
		steps = append(steps, intoClass(v.As(names.Definition).Wrapped(names.Enclosed), owner)...)
	}
	return steps
}

func followImport(v names.Value) []names.Step {
	path, statement := v.Node.Up(), v.Node.Within("import_statement", "import_from_statement")
	isSource := path.Field == "module_name" || path.Up().Field == "module_name"
	switch {
	case v.Node.Field == "alias", path.End != v.Node.End:
		return nil
	case isSource && len(statement.All("wildcard_import")) > 0:
		return v.To(names.Imports, v.File.Tree)
	case isSource:
		return nil
	case path.Up().Is("aliased_import"):
		return v.ToVariable(path.Up().Child("alias").Text(), v.File.Tree)
	case v.Form == names.Module:
		return v.To(names.Binds, v.Node)
	}
	return nil
}

// followModuleName serves import_module("a.b").
func followModuleName(s *names.Survey, v names.Value) []names.Step {
	use := v.File.UseOf(v.Node)
	if v.Form != names.Module || use.Callee != "import_module" ||
		!endsIn(withoutExtension(s.First().File.Path), v.Node.Text()) {
		return nil
	}
	return v.To(names.Reaches, callOf(use))
}

func followAttribute(s *names.Survey, v names.Value) []names.Step {
	access, member := v.Node.Up(), v.Node.Up().Child("attribute")
	name, isCalled := member.Text(), access.Field == "function"
	switch {
	case v.Wrap == names.Collected && isCalled && slices.Contains(takers, name):
		return v.Wrapped(names.Bare).To(names.Reaches, access.Up())
	case v.Wrap == names.Collected && isCalled && slices.Contains(viewers, name):
		return v.To(names.Reaches, access.Up())
	case v.Wrap != names.Collected && s.ShowsData(v) && slices.Contains(dumpers, name):
		return v.Seen(access, "this turns the names of the fields into data")
	case v.Wrap != names.Bare:
		return nil
	case name == "__subclasses__" && v.Form != names.Instance:
		return v.As(names.Definition).Wrapped(names.Collected).To(names.Reaches, access.Up())
	case name == "__class__":
		return v.As(names.Definition).To(names.Reaches, access)
	case name == s.Old && s.Kind == names.Member:
		return v.To(names.Accesses, member)
	case s.Kind == names.Parameter && name == s.First().OwnerName.Text():
		return v.As(names.Definition).To(names.Reaches, access)
	}
	return observeAttribute(s, v, access)
}

func followArgument(s *names.Survey, v names.Value) []names.Step {
	given, keyword := v.Node, ""
	if given.Up().Is("keyword_argument") {
		given, keyword = given.Up(), given.Up().Child("name").Text()
	}
	call := given.Up().Up()
	callee := lastName(call.Child("function"))
	if callee == nil {
		return nil
	}
	v.Unchecked = v.Unchecked || isSilenced(v)
	steps := []names.Step{{
		Action: names.Passes, Value: v.At(callee),
		Call: call, Position: slices.Index(names.Parts(given.Up()), given), Keyword: keyword,
	}}
	if slices.Contains(adders, callee.Text()) {
		steps = append(steps, bind(v.Wrapped(names.Collected), call.Child("function").Child("object"))...)
	}
	return steps
}

// Enter implements names.Flow.
func (r Rules) Enter(s *names.Survey, call names.Step, callee names.Declaration) []names.Step {
	v, function := call.Value, callee.Definition
	v.File = callee.File
	switch {
	case call.Action == names.Inherits && callee.IsClass:
		steps := intoMethods(v, function)
		if s.First().IsClass {
			steps = append(steps, v.As(names.Ancestor).To(names.Binds, callee.Node)...)
		}
		return steps
	case call.Action == names.Inherits, function == nil:
		return nil
	case callee.IsClass:
		return construct(call, v, function)
	}
	receiver := parameterName(names.Nth(names.Parts(function.Child("parameters")), 0))
	object := call.Call.Child("function").Child("object")
	onClass := !object.Is("call") && lastName(object).Text() == callee.OwnerName.Text()
	if receiver.Text() == "cls" || receiver.Text() == "self" && !onClass {
		call.Position++
	}
	return pass(call, v, function)
}

// construct gives an argument to a class's __init__, or else to its field.
func construct(call names.Step, v names.Value, class *syntax.Node) []names.Step {
	var fields []*syntax.Node
	for _, statement := range class.Child("body").All() {
		if statement.Child("name").Text() == "__init__" {
			call.Position++
			return pass(call, v, statement)
		}
		for _, assignment := range statement.All("assignment") {
			fields = append(fields, assignment.Child("left"))
		}
	}
	if call.Keyword != "" {
		call.Position = slices.IndexFunc(fields, func(field *syntax.Node) bool { return field.Text() == call.Keyword })
	}
	return bind(v, names.Nth(fields, call.Position))
}

func pass(call names.Step, v names.Value, function *syntax.Node) []names.Step {
	for i, parameter := range names.Parts(function.Child("parameters")) {
		name := parameterName(parameter)
		takesRest := name.Up().Is("list_splat_pattern") && call.Keyword == "" && i <= call.Position ||
			name.Up().Is("dictionary_splat_pattern")
		switch {
		case takesRest:
			return bind(v.Wrapped(names.Collected), name)
		case parameter.Is("positional_separator"):
			call.Position++
		case call.Keyword == "" && i == call.Position, call.Keyword != "" && name.Text() == call.Keyword:
			v.Unchecked = v.Unchecked || silencer.MatchString(parameter.Text())
			return bind(v, name)
		}
	}
	return nil
}
