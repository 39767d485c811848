package rust

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var useRules = lang.UseRules{
	Name: describeName, Node: describeNode,
	Conditional: lazy.MustCompile(`#!?\[cfg\((?:[^t]|t[^e])`),
}

// UseRules implements lang.Uses.
func (Language) UseRules() *lang.UseRules { return &useRules }

var (
	functionNodes = []string{"function_item", "function_signature_item", "closure_expression"}
	itemNodes     = []string{
		"function_item", "function_signature_item", "struct_item", "enum_item", "union_item", "trait_item", "type_item",
		"const_item", "static_item", "mod_item", "macro_definition", "associated_type",
	}
)

func describeName(n *syntax.Node, o *lang.Occurrence) {
	parent := n.Parent
	if n.Is("type_identifier") && o.Form == lang.Member {
		o.Form = lang.Plain // after an arrow
	}
	switch {
	case n.Within("attribute") != nil, parent.Is("tuple_struct_pattern") && n.Field == "type",
		parent.Field == "type" && parent.Up().Is("tuple_struct_pattern"):
		o.Marks &^= lang.Called
	case n.Within("use_declaration") != nil:
		describeImport(n, o)
	case n.Field == "name" && parent.Is(itemNodes...):
		o.Declares = reachOf(parent)
		o.Mark(lang.Callable, parent.Is(functionNodes...) || parent.Is("macro_definition"))
	case n.Field == "name" && parent.Is("field_declaration"):
		o.Declares = lang.OnObject
	case n.Field == "name" && parent.Is("enum_variant"):
		o.Declares = lang.InProject
	case n.Is("identifier") && isPattern(n):
		o.Declares = lang.InFunction
	case n.Is("field_identifier", "shorthand_field_identifier") && !parent.Is("field_expression"):
		o.Form = lang.Member
	case parent.Is("token_tree", "token_repetition"):
		o.Mark(lang.Macro, n.Within("macro_definition") != nil)
	case n.Field == "name" && parent.Is("scoped_identifier", "scoped_type_identifier"), n.Field == "field":
		o.Mark(lang.OnSelf, parent.Child("value").Is("self"))
		describeValue(parent, o)
	default:
		describeValue(n, o)
	}
}

func describeImport(n *syntax.Node, o *lang.Occurrence) {
	item := n
	if n.Field == "name" {
		item = n.Parent
	}
	o.Marks |= lang.Inert
	switch {
	case n.Field == "alias":
		o.Declares = lang.InProject
	case item.Up().Is("use_as_clause"):
		o.Marks |= lang.Imports
		o.AliasTo(item.Up().Child("alias"))
	case item.Up().Is("use_declaration", "use_list"):
		o.Declares = lang.InProject
		o.Marks |= lang.Imports | lang.Refers
	}
}

func reachOf(item *syntax.Node) lang.Reach {
	switch {
	case item.Up().Up().Is("impl_item", "trait_item"):
		return lang.OnObject
	case item.Within(functionNodes...) != nil:
		return lang.InFunction
	}
	return lang.InProject
}

func isPattern(n *syntax.Node) bool {
	for n.Field != "type" && n.Up().Is("tuple_pattern", "tuple_struct_pattern", "mut_pattern", "reference_pattern") {
		n = n.Up()
	}
	return n.Field == "pattern" || n.Up().Is("closure_parameters")
}

func describeValue(value *syntax.Node, o *lang.Occurrence) {
	if value.Up().Is("generic_function", "generic_type") && value.Up().Children[0] == value {
		value = value.Up()
	}
	parent := value.Up()
	o.Mark(lang.Called, value.Field == "function" || value.Field == "macro")
	o.Mark(lang.Base, value.Field == "trait")
	o.Mark(lang.Inert, value.Field == "path" || strings.Contains(value.Type, "type"))
	switch {
	case value.Field == "value" && parent.Is("const_item", "static_item"):
		o.AliasTo(parent.Child("name"))
	case value.Field == "value" && parent.Is("let_declaration") && parent.Child("pattern").Is("identifier"):
		o.AliasTo(parent.Child("pattern"))
	}
}

func describeNode(n *syntax.Node, t *lang.Occurrences) {
	switch {
	case n.Is(functionNodes...):
		t.AddFunction(n, n.Child("parameters"))
		addImplicit(n, t)
	case n.Is("impl_item", "trait_item"):
		var members []*syntax.Node
		for _, item := range n.Child("body").All(itemNodes...) {
			members = append(members, item.Child("name"))
		}
		name := n.Child("name")
		if name == nil {
			name = lastName(n.Child("type"))
		}
		t.AddClass(n, name, []*syntax.Node{lastName(n.Child("trait"))}, members)
	case n.Is("string_content", "string_literal") && len(n.All("string_content")) == 0:
		addAttributePath(n, t)
	}
}

var (
	// syntaxTraits are those whose methods an operator, a loop, a format or the end of a scope calls.
	syntaxTraits = lazy.MustCompile(`^((Add|Sub|Mul|Div|Rem|Sh[lr]|Bit(And|Or|Xor))(Assign)?|Neg|Not|` +
		`(Index|Deref)(Mut)?|Partial(Eq|Ord)|Drop|From|(Into)?(Iterator|Future)|Display|Debug)$`)
	// passive are the attributes that have nobody call a function.
	passive = lazy.MustCompile(`^#\[(inline|cold|must_use|deprecated|doc|cfg|cfg_attr|allow|expect|warn|deny|forbid|` +
		`track_caller|target_feature|rustfmt|clippy|(tracing::)?instrument)\b`)
)

func addImplicit(function *syntax.Node, t *lang.Occurrences) {
	name := function.Child("name")
	if name == nil {
		return
	}
	if trait := lastName(function.Up().Up().Child("trait")); syntaxTraits.MatchString(trait.Text()) {
		t.Implicit[name.Start] = lang.Implicit{Unseen: "Rust also calls this method without naming it"}
		return
	}
	siblings := function.Up().All()
	for _, before := range slices.Backward(siblings[:max(0, slices.Index(siblings, function))]) {
		if !before.Is("attribute_item") && !names.IsComment(before) {
			break
		}
		if before.Is("attribute_item") && !passive.MatchString(before.Text()) {
			t.Implicit[name.Start] = lang.Implicit{UnseenCaller: "other code may call it for its attribute"}
		}
	}
}

// addAttributePath takes a string such as that of #[serde(default = "fallback")], which a macro turns into a call.
func addAttributePath(literal *syntax.Node, t *lang.Occurrences) {
	attribute, words := literal.Within("attribute"), lang.WordsOf(literal)
	if attribute == nil || len(words) == 0 || strings.Contains(literal.Text(), " ") {
		return
	}
	if !slices.Contains([]string{"cfg", "doc", "path"}, attribute.Children[0].Text()) {
		last := words[len(words)-1]
		t.Add(lang.Occurrence{Start: last.Start, End: last.End, Form: lang.Lookup})
	}
}

// lastName is B in `a::B` and `B<T>`.
func lastName(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("generic_type", "reference_type"):
		return lastName(n.Child("type"))
	case n.Is("scoped_type_identifier"):
		return n.Child("name")
	}
	return n
}
