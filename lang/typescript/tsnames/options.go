package tsnames

import (
	"cmp"
	"slices"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Vue's options API joins names in ways that its types do not show.

var _ names.Settler = Rules{}

var (
	definesComponent = lazy.MustCompile(
		`^(define(Nuxt)?Component|create(SSR)?App|Vue(\.extend)?|(app|Vue)\.component)$`)
	// memberOptions declare the members of a component's instance.
	memberOptions = []string{"props", "data", "setup", "computed", "methods"}
)

// option is one key of a component's options, such as methods. The zero value is none.
type option struct {
	name string
	// all is the object of the options.
	all *syntax.Node
}

func keyOf(member *syntax.Node) *syntax.Node {
	return cmp.Or(member.Child("key"), member.Child("name"))
}

// optionOf is the option whose object has a key, or whose function returns that object.
func optionOf(key *syntax.Node) option {
	object := key.Up()
	if key != nil && key == keyOf(object) {
		object = object.Up()
	}
	if !object.Is("object") {
		return option{}
	}
	value := object
	for value.Up().Is("parenthesized_expression", "as_expression", "satisfies_expression") {
		value = value.Up()
	}
	if value.Up().Is("return_statement") || value.Field == "body" {
		value = value.Within(functionTypes...)
	}
	member := value
	if !value.Is("method_definition") {
		member = value.Up()
	}
	if !member.Is("pair", "method_definition") || !isOptions(member.Up()) {
		return option{}
	}
	return option{keyOf(member).Text(), member.Up()}
}

func isOptions(object *syntax.Node) bool {
	call := object.Up().Up()
	callee := cmp.Or(call.Child("function"), call.Child("constructor"))
	isHanded := object.Up().Is("arguments") && definesComponent.MatchString(callee.Text())
	return object.Is("object") && (isHanded || object.Up().Is("export_statement"))
}

func (o option) declaresMembers() bool { return slices.Contains(memberOptions, o.name) }

// inherits reports whether the component takes members from others, which its own then override by name.
func (o option) inherits() bool {
	return o.declaresMembers() && slices.ContainsFunc(o.all.Children, func(member *syntax.Node) bool {
		return names.Reads(keyOf(member), "mixins", "extends")
	})
}

// isHandedTo reports whether a call gives the option to Vue, all of whose uses of its keys are known.
func (o option) isHandedTo(call *syntax.Node) bool {
	isKnown := o.declaresMembers() || o.name == "components" || o.name == "directives"
	return isKnown && o.all.Up().Up() == call
}

// intoComponent takes the holder of a member to the instance, and that of a property to the parameter of setup.
func intoComponent(v names.Value, o option) (steps []names.Step) {
	if !o.declaresMembers() {
		return nil
	}
	for _, this := range o.all.Find("this") {
		steps = append(steps, v.To(names.Reaches, this)...)
	}
	for _, member := range o.all.Children {
		if o.name == "props" && keyOf(member).Text() == "setup" {
			steps = append(steps, bind(v, parameterAt(cmp.Or(member.Child("value"), member), 0))...)
		}
	}
	return steps
}

// watcherOf gives the options of the component whose member a key or a string names, in order to watch or call it.
func watcherOf(n *syntax.Node) *syntax.Node {
	if n.Up().Is("arguments") && n.Up().Up().Child("function").Text() == "this.$watch" && names.Parts(n.Up())[0] == n {
		object := n.Within("object")
		for object != nil && !isOptions(object) {
			object = object.Within("object")
		}
		return object
	}
	key := n
	if n.Is("string") && n.Field == "value" {
		key = keyOf(n.Up())
		if watched := n.Up().Up().Up(); key.Text() == "handler" && optionOf(key).name != "watch" {
			key = keyOf(watched)
		}
	}
	if o := optionOf(key); o.name == "watch" && key.Field != "" {
		return o.all
	}
	return nil
}

// NamesWatched reports whether a key or a string starts with the name of a member, for one of Vue's watchers.
func NamesWatched(n *syntax.Node) bool { return watcherOf(n) != nil }

// Settle implements names.Settler. A watcher names a member of its own component.
func (Rules) Settle(s *names.Survey) (same, other []names.Use) {
	o := optionOf(s.First().Node)
	if s.Kind != names.Member || !o.declaresMembers() {
		return nil, nil
	}
	for _, use := range s.OldUses {
		isFirst := use.Literal == nil || use.Start == use.Literal.Start+1
		if use.File == s.First().File && !s.Edits(use) && isFirst && watcherOf(cmp.Or(use.Literal, use.Node)) == o.all {
			same = append(same, use)
		}
	}
	return same, nil
}
