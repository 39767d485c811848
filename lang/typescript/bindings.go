package typescript

import (
	"strings"

	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

func describeImport(n *syntax.Node, o *lang.Occurrence) {
	statement, specifier := n.Within("import_statement", "export_statement"), n.Parent
	reach := lang.InFile
	if statement.Is("export_statement") {
		reach = lang.InProject
	}
	o.Marks |= lang.Inert
	if n.Field != "name" {
		o.Declares = reach
		o.Mark(lang.Refers, reach == lang.InProject)
		describeLoad(statement.Child("source"), specifier.Is("import_clause"), o)
		return
	}
	o.Marks |= lang.Refers
	o.Mark(lang.Imports, statement.Child("source") != nil)
	o.Module = unquoted(statement.Child("source"))
	o.AliasTo(specifier.Child("alias"))
	if !o.Is(lang.Aliased) {
		o.Declares = reach
		o.AliasTo(n)
	}
}

func unquoted(literal *syntax.Node) string {
	return strings.Clone(strings.Trim(literal.Text(), "\"'`"))
}

func describeLoad(source *syntax.Node, loads bool, o *lang.Occurrence) {
	if loads && source.Is("string") {
		o.Marks |= lang.Loads
		o.Module, o.ModuleAt = unquoted(source), source.Start+1
	}
}

func describeRequire(call *syntax.Node, o *lang.Occurrence) {
	o.Marks &^= lang.Called
	describeLoad(names.Nth(names.Parts(call.Child("arguments")), 0), true, o)
	describeValue(call, o)
}

// describeDestructuring takes the key of `{ key }` or `{ key: variable }`.
func describeDestructuring(key *syntax.Node, o *lang.Occurrence) {
	o.Form = lang.Qualified
	o.Marks |= lang.Imports | lang.Refers
	value := key.Within("object_pattern").Up().Child("value")
	if value.Is("await_expression") {
		value = names.Nth(names.Parts(value), 0)
	}
	if names.Reads(value.Child("function"), "require", "import") {
		source := names.Nth(names.Parts(value.Child("arguments")), 0)
		if source.Is("string") {
			o.Module = unquoted(source)
		}
	}
	variable := key.Parent.Child("value")
	if variable.Is("assignment_pattern") {
		variable = variable.Child("left")
	}
	switch {
	case key.Field != "key":
		o.Declares = reachOf(key)
		o.AliasTo(key)
	case variable.Is("identifier"):
		o.AliasTo(variable)
	}
}

// isVariable reports whether a name is that of a new variable or parameter.
func isVariable(n *syntax.Node) bool {
	switch n.Parent.Type {
	case "formal_parameters", "array_pattern", "rest_pattern", "import_require_clause":
		return true
	case "variable_declarator":
		return n.Field == "name"
	case "pair_pattern":
		return n.Field == "value"
	case "assignment_pattern", "for_in_statement":
		return n.Field == "left"
	}
	return n.Field == "pattern" || n.Field == "parameter"
}

func describeVariable(n *syntax.Node, o *lang.Occurrence) {
	o.Declares = reachOf(n)
	if len(n.Parent.All("accessibility_modifier", "'readonly'")) > 0 {
		o.Declares = lang.OnObject
	}
	if n.Parent.Is("variable_declarator") {
		describeAssigned(n.Parent.Child("value"), o)
	}
}

// describeAssigned takes the value of a declared name. In `a = module.exports = function () {}` both are names for it.
func describeAssigned(value *syntax.Node, o *lang.Occurrence) {
	if value.Is("assignment_expression") {
		aliasByAssignment(value, o)
	}
	for value.Is("assignment_expression") {
		value = value.Child("right")
	}
	o.Mark(lang.Callable, isDefinition(value))
	if isDefinition(value) && !o.Is(lang.Aliased) {
		o.AliasTo(value.Child("name"))
	}
}

// describeChain follows an assignment whose value is assigned again.
func describeChain(assignment *syntax.Node, o *lang.Occurrence) {
	if assignment.Field == "right" || assignment.Field == "value" {
		describeValue(assignment, o)
	}
}

func aliasByAssignment(assignment *syntax.Node, o *lang.Occurrence) {
	target := assignment.Child("left")
	switch {
	case target.Text() == "module.exports":
		o.Marks |= lang.WholeValue | lang.Inert
		describeChain(assignment, o)
	case target.Text() == "exports":
		if next := assignment.Child("right"); next.Is("assignment_expression") && next.Start > o.Start {
			o.Mark(lang.WholeValue, next.Child("left").Text() == "module.exports")
		}
		describeChain(assignment, o)
	case target.Is("member_expression") && isNamespace(target.Child("object")):
		o.AliasTo(target.Child("property"))
	}
}

// isNamespace reports whether an object's members are declared by assigning to them.
func isNamespace(object *syntax.Node) bool {
	return names.Reads(object, "exports", "module.exports", "this") || object.Child("property").Text() == "prototype"
}

func isModuleValue(n *syntax.Node) bool {
	return n.Is("object") && n.Field == "right" && n.Up().Child("left").Text() == "module.exports"
}

// isNamedObject reports whether an object literal is a module, or is there to be used like one.
func isNamedObject(object *syntax.Node) bool {
	for object.Up().Is("as_expression", "satisfies_expression") {
		object = object.Up()
	}
	isConstant := object.Up().Is("variable_declarator") && object.Within(functionNodes...) == nil
	return isModuleValue(object) || isConstant || object.Up().Is("export_statement")
}

// reachOf is the reach of the name that a node declares.
func reachOf(n *syntax.Node) lang.Reach {
	if n.Within(functionNodes...) != nil {
		return lang.InFunction
	}
	if n.Within("export_statement", "ambient_declaration") == nil {
		return lang.InFile
	}
	return lang.InProject
}

// isScript reports whether a file is no module, so that other files see its top level.
func isScript(program *syntax.Node) bool {
	return len(program.All("import_statement", "export_statement")) == 0 &&
		!strings.Contains(program.Text(), "require(") && !strings.Contains(program.Text(), "exports")
}
