// Package javanames tells the refactorings what Java's syntax and customs say about names.
// It asks no server, and reads files only through the view.
package javanames

import (
	"slices"
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Rules are Java's.
type Rules struct{}

var (
	_ names.Rules    = Rules{}
	_ names.Packages = Rules{}
)

var (
	classTypes = []string{
		"class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
		"annotation_type_declaration",
	}
	methodTypes = []string{"method_declaration", "annotation_type_element_declaration"}
	scopeTypes  = []string{
		"method_declaration", "constructor_declaration", "compact_constructor_declaration", "static_initializer",
		"field_declaration", "enum_constant", "class_body",
	}

	reserved = strings.Fields(`abstract assert boolean break byte case catch char class const continue default do double
		else enum extends false final finally float for goto if implements import instanceof int interface long native
		new null package private protected public return short static strictfp super switch synchronized this throw
		throws transient true try void volatile while _`)
	// lookups take the name of a member or a class.
	lookups = strings.Fields(`getMethod getDeclaredMethod getField getDeclaredField forName loadClass findVirtual
		findStatic findGetter findSetter findVarHandle newUpdater setField invokeMethod readField writeField getBean`)
)

// Traits implements names.Rules.
func (Rules) Traits() names.Traits {
	return names.Traits{
		NameRunes: "$", BareMembers: true, ResolvesAll: true, HidesLibraries: true, CluesInText: true,
		UnreadExtensions: []string{".groovy", ".jsp", ".aj"},
	}
}

// Reserves implements names.Rules.
func (Rules) Reserves(name string, _ bool) bool { return slices.Contains(reserved, name) }

// Describe implements names.Rules.
func (Rules) Describe(use names.Use) names.Use {
	n, parent := use.Node, use.Node.Up()
	use.Literal = n.Within("string_literal")
	if n.Is("string_literal", "character_literal") {
		use.Literal = n
	}
	switch {
	case names.IsComment(n):
		use.Role = names.Prose
	case use.Literal != nil:
		use.Role = use.StringRole("")
		if use.Literal.Up().Is("argument_list") {
			use.Callee = use.Literal.Up().Up().Child("name").Text()
		}
		use.LookedUp = slices.Contains(lookups, use.Callee)
		// The strings of annotations hold queries and expressions.
		annotation := use.Literal.Within("annotation")
		use.Runs = annotation != nil && !isPassive(annotation)
	case n.Within("import_declaration", "package_declaration") != nil:
		use.Role = names.Imported
	case memberOf(n) != nil:
		use.Role = names.Declared
	case n.Field == "field", n.Field == "key", n.Field == "name" && parent.Child("object") != nil,
		parent.Is("method_reference", "scoped_type_identifier", "scoped_identifier") && parent.Children[0] != n:
		use.Role = names.Access
	default:
		use.Role = names.Variable
	}
	return use
}

// memberOf is the declaration of the method, field, constant or component that a node names, or nil.
func memberOf(n *syntax.Node) *syntax.Node {
	parent := n.Up()
	switch {
	case n.Field != "name":
	case parent.Is(methodTypes...), parent.Is("enum_constant"),
		parent.Is("formal_parameter") && parent.Up().Up().Is("record_declaration"):
		return parent
	case parent.Up().Is("field_declaration", "constant_declaration"):
		return parent.Up()
	}
	return nil
}

// Declaration implements names.Rules.
func (Rules) Declaration(use names.Use) names.Declaration {
	d, n, parent := names.Declaration{Use: use}, use.Node, use.Node.Up()
	switch {
	case use.Role == names.Declared:
		d.Kind, d.Owner = names.Member, parent.Within(append([]string{"object_creation_expression"}, classTypes...)...)
		d.OwnerName = nameOf(d.Owner)
		if parent.Is(methodTypes...) {
			d.Definition = parent
		}
	case n.Field == "name" && parent.Is("constructor_declaration", "compact_constructor_declaration"):
		d.Kind, d.Definition, d.IsClass = names.Global, parent.Within(classTypes...), true
	case n.Field == "name" && parent.Is(classTypes...):
		d.Kind, d.Definition, d.IsClass = names.Global, parent, true
	case n.Within(scopeTypes...) != nil:
		d.Scope = n.Within(scopeTypes...)
	case parent.Is("type_parameter"):
		d.Scope = parent.Up().Up()
	default:
		d.Kind = names.Global
	}
	return d
}

// nameOf is a class's name, or for one without a name its base's.
func nameOf(class *syntax.Node) *syntax.Node {
	if class.Is("object_creation_expression") {
		return lastName(class.Child("type"))
	}
	return class.Child("name")
}

// lastName is B in `a.B` and `B<T>`.
func lastName(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is("generic_type"):
		return lastName(n.Children[0])
	case n.Is("scoped_type_identifier", "scoped_identifier"):
		return n.Children[len(n.Children)-1]
	}
	return n
}

func basesOf(class *syntax.Node) (bases []string) {
	for _, list := range class.All("superclass", "super_interfaces", "extends_interfaces") {
		if inner := names.Nth(list.All("type_list"), 0); inner != nil {
			list = inner
		}
		for _, base := range names.Parts(list) {
			bases = append(bases, lastName(base).Text())
		}
	}
	return bases
}

func modifiersOf(declaration *syntax.Node) *syntax.Node {
	return names.Nth(declaration.All("modifiers"), 0)
}

func has(declaration *syntax.Node, modifier string) bool {
	return len(modifiersOf(declaration).All("'"+modifier+"'")) > 0
}
