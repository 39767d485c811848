package tsnames

import (
	"cmp"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var _ names.Flow = Rules{}

var (
	silencer  = lazy.MustCompile(`@ts-(ignore|expect-error|nocheck)|(\bas |: *|<)(any|unknown|never)\b`)
	primitive = lazy.MustCompile(`^:\s*(string|number|boolean|bigint)$`)
	// collections are the generic types whose values hold their argument as items.
	collections = lazy.MustCompile(`^(Readonly|Weak|Async)?(Array|Set|Map|Record|Iterable|Iterator|Generator)$`)
	// sameTypes stand for their argument, or for some of its members.
	sameTypes = strings.Fields(`Promise Partial Readonly Required Pick Omit NonNullable Awaited PropsWithChildren`)
	// Methods of collections and promises, by what they do with the items.
	takers  = strings.Fields(`get at pop shift find findLast`)
	viewers = strings.Fields(`values entries filter slice concat sort toSorted reverse flat`)
	callers = strings.Fields(`forEach map flatMap filter find findLast some every sort then`)
	adders  = strings.Fields(`push unshift add set`)
)

// Silences implements names.Flow.
func (Rules) Silences(code string) bool { return silencer.MatchString(code) }

// Holders implements names.Flow.
func (Rules) Holders(_ *names.Survey, d names.Declaration) (steps []names.Step) {
	v := names.Value{File: d.File, Held: names.Held{Form: names.Definition}}
	switch {
	case d.Role == names.Key:
		v = v.As(names.Instance)
		return append(v.To(names.Reaches, d.Node.Within("object")), intoComponent(v, optionOf(d.Node))...)
	case names.Reads(d.Node.Up().Child("object"), "exports", "module.exports"):
		return v.As(names.Module).To(names.Imports, d.File.Tree)
	case d.Kind == names.Member && d.Owner.Is("enum_declaration"):
		return v.As(names.Instance).To(names.Binds, d.OwnerName)
	case d.Kind == names.Member:
		return intoType(v, d.Owner)
	case d.IsClass:
		steps = intoType(v, d.Definition)
	case d.Definition != nil:
		steps = bind(v, d.Node)
	}
	if d.Kind == names.Global && !d.AnyName {
		steps = append(steps, v.As(names.Module).To(names.Imports, d.File.Tree)...)
	}
	return steps
}

// intoType takes a class or type that has the name to its uses, its methods and its bases.
func intoType(v names.Value, owner *syntax.Node) []names.Step {
	if owner.Is("object_type") {
		return v.To(names.Reaches, owner)
	}
	steps := v.To(names.Binds, nameOf(owner))
	if v.Wrap != names.Bare {
		return steps
	}
	return append(steps, intoMethods(v, owner)...)
}

func intoMethods(v names.Value, class *syntax.Node) (steps []names.Step) {
	for _, this := range class.Find("this") {
		member := this.Within("method_definition", "public_field_definition", "field_definition")
		switch {
		case member.Up().Up() != class:
		case len(member.All("'static'")) > 0:
			steps = append(steps, v.As(names.Definition).To(names.Reaches, this)...)
		default:
			steps = append(steps, v.As(names.Instance).To(names.Reaches, this)...)
		}
	}
	for _, target := range class.Find("meta_property") {
		if target.Text() == "new.target" {
			steps = append(steps, v.As(names.Definition).To(names.Reaches, target)...)
		}
	}
	for _, base := range bases(class) {
		steps = append(steps, v.To(names.Inherits, lastName(base))...)
	}
	return steps
}

// bind takes a value to the target of a declaration, an assignment, a loop or a call.
func bind(v names.Value, target *syntax.Node) (steps []names.Step) {
	switch {
	case !v.Unchecked && primitive.MatchString(target.Child("type").Text()):
		return nil // it got another part of a tuple or a union
	case target.Is("required_parameter", "optional_parameter"):
		steps = bind(v, target.Child("pattern"))
		if len(target.All("accessibility_modifier", "'readonly'")) > 0 {
			steps = append(steps, v.To(names.Binds, target.Child("pattern"))...)
		}
		return steps
	case target.Is("assignment_pattern"):
		return bind(v, target.Child("left"))
	case target.Is("member_expression"):
		return v.To(names.Binds, target.Child("property"))
	case target.Is("subscript_expression"):
		return bind(v.Wrapped(names.Collected), target.Child("object"))
	case target.Is("rest_pattern"):
		return bind(v, names.Nth(names.Parts(target), 0))
	case target.Is("object_pattern"):
		return bind(v, names.Nth(target.All("rest_pattern"), 0))
	case target.Is("array_pattern"):
		for _, part := range names.Parts(target) {
			steps = append(steps, bind(v.Wrapped(names.Bare), part)...)
		}
		return steps
	case target.Is("property_identifier", "private_property_identifier"):
		return v.To(names.Binds, target)
	case !target.Is("identifier"):
		return nil
	}
	if scope := v.File.UseOf(target).Declaration().Scope; scope != nil && !isAssigned(target) {
		return v.ToVariable(target.Text(), scope)
	}
	return v.To(names.Binds, target)
}

// Follow implements names.Flow.
func (Rules) Follow(s *names.Survey, v names.Value) []names.Step {
	if steps := followMarkup(s, v); steps != nil {
		return steps
	}
	n, parent := v.Node, v.Node.Up()
	switch {
	case n.Is("string_fragment"):
		return followSpecifier(s, v)
	case parent.Is("import_specifier") && n.Field == "name" && parent.Child("alias") != nil:
		return v.ToVariable(parent.Child("alias").Text(), v.File.Tree)
	case n.Field == "property" && parent.Is("member_expression"),
		n.Field == "name" && parent.Is("nested_type_identifier"):
		return v.To(names.Reaches, parent)
	case n.Is("shorthand_property_identifier_pattern"):
		return v.ToVariable(n.Text(), cmp.Or(n.Within(functionTypes...), v.File.Tree))
	case n.Is("type_identifier", "nested_type_identifier", "object_type"):
		return followType(s, v)
	case n.Field == "function" && v.Returned:
		v.Returned = false
		return v.To(names.Reaches, parent)
	case v.Returned, v.Form == names.Ancestor:
		return nil
	case n.Field == "constructor" && v.Form == names.Definition:
		return v.As(names.Instance).To(names.Reaches, parent)
	case parent.Is("extends_clause", "class_heritage") && v.Form == names.Definition:
		return intoType(v, n.Within(classTypes...))
	case n.Field == "object" && parent.Is("member_expression"):
		return followMember(s, v)
	case n.Field == "object", n.Field == "right" && parent.Is("for_in_statement", "binary_expression"):
		if steps := observeKeys(s, v); steps != nil {
			return steps
		}
	case parent.Is("arguments"):
		return followArgument(v)
	case parent.Is("spread_element") && parent.Up().Is("jsx_expression"):
		return passTo(v, n.Within("jsx_opening_element", "jsx_self_closing_element"), "name", 0)
	case parent.Is("jsx_expression") && parent.Up().Is("jsx_attribute"):
		element := n.Within("jsx_opening_element", "jsx_self_closing_element")
		return passTo(v.Wrapped(names.Enclosed), element, "name", 0)
	}
	return followExpression(v)
}

func followExpression(v names.Value) []names.Step {
	n, parent := v.Node, v.Node.Up()
	v.Unchecked = v.Unchecked || isSilenced(v)
	choice := parent.Is("binary_expression") && names.Reads(parent.Child("operator"), "??", "||", "&&")
	switch {
	case choice, parent.Is("ternary_expression") && n.Field != "condition",
		parent.Is("parenthesized_expression", "await_expression", "non_null_expression", "satisfies_expression"):
		return v.To(names.Reaches, parent)
	case parent.Is("as_expression", "type_assertion"):
		v.Unchecked = v.Unchecked || !strings.HasSuffix(parent.Text(), " const")
		return v.To(names.Reaches, parent)
	case parent.Is("spread_element"):
		return v.To(names.Reaches, parent.Up())
	case parent.Is("array"):
		return v.Wrapped(max(v.Wrap, names.Collected)).To(names.Reaches, parent)
	case parent.Is("pair") && n.Field == "value":
		return append(v.Wrapped(names.Enclosed).To(names.Reaches, parent.Up()), bind(v, parent.Child("key"))...)
	case parent.Is("object"):
		return v.Wrapped(names.Enclosed).To(names.Reaches, parent)
	case n.Field == "object" && v.Wrap != names.Bare:
		return v.Wrapped(names.Bare).To(names.Reaches, parent)
	case n.Field == "value" && parent.Is("variable_declarator", "public_field_definition", "field_definition"):
		return bind(v, cmp.Or(parent.Child("name"), parent.Child("property")))
	case n.Field == "right" && parent.Child("left").Text() == "module.exports":
		return exported(v)
	case n.Field == "right" && parent.Is("assignment_expression", "assignment_pattern"):
		return bind(v, parent.Child("left"))
	case n.Field == "right" && parent.Is("for_in_statement") && v.Wrap == names.Collected:
		return bind(v.Wrapped(names.Bare), parent.Child("left"))
	case parent.Is("return_statement"), n.Field == "body" && parent.Is("arrow_function"):
		return returned(v, n.Within(functionTypes...))
	}
	return nil
}

// exported serves module.exports = value, which is then what the module's importers get.
func exported(v names.Value) []names.Step {
	if v.Wrap != names.Bare {
		return nil
	}
	return v.To(names.Imports, v.File.Tree)
}

func isSilenced(v names.Value) bool {
	line := v.File.Text.Position(v.Node.Start).Line
	return line > 1 && strings.Contains(v.File.Text.Line(line-1), "@ts-")
}

func returned(v names.Value, function *syntax.Node) []names.Step {
	if function.Up().Is("arguments") && names.Reads(lastName(function.Up().Up()), "map", "flatMap") {
		return v.Wrapped(max(v.Wrap, names.Collected)).To(names.Reaches, function.Up().Up())
	}
	v.Returned = len(function.All("'get'")) == 0
	return bind(v, nameOf(function))
}

func followMember(s *names.Survey, v names.Value) (steps []names.Step) {
	access, member := v.Node.Up(), v.Node.Up().Child("property")
	name, call := member.Text(), access.Up()
	if access.Field == "function" && (v.Wrap == names.Collected || name == "then") {
		item := v.Wrapped(names.Bare)
		callback := names.Nth(names.Parts(call.Child("arguments")), 0)
		if slices.Contains(callers, name) {
			steps = bind(item, parameterAt(callback, 0))
		}
		if slices.Contains(callers, name) && callback.Is("identifier", "member_expression") {
			steps = append(steps, names.Step{Action: names.Passes, Value: item.At(lastName(callback)), Call: call})
		}
		if slices.Contains(takers, name) {
			steps = append(steps, item.To(names.Reaches, call)...)
		}
		if slices.Contains(viewers, name) {
			steps = append(steps, v.To(names.Reaches, call)...)
		}
		return steps
	}
	switch {
	case v.Wrap != names.Bare:
	case name == "constructor":
		return v.As(names.Definition).To(names.Reaches, access)
	case name == "prototype":
		return v.As(names.Instance).To(names.Reaches, access)
	case name == s.Old && s.Kind == names.Member:
		return v.To(names.Accesses, member)
	case name == "name" && s.ShowsOwnName(v) && access.Within("throw_statement") == nil:
		return v.Seen(access, "this reads its name")
	}
	return nil
}
