package pynames

import (
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Classes implements names.Inheritance.
func (Rules) Classes(file *names.File) []names.Class {
	var classes []names.Class
	for _, class := range file.Tree.Find("class_definition") {
		classes = append(classes, names.Class{Node: class, Name: class.Child("name").Text(), Bases: bases(class)})
	}
	return classes
}

// bases lists the expressions that name what a class inherits code from.
func bases(class *syntax.Node) []*syntax.Node {
	all := class.Child("superclasses").All("identifier", "attribute", "subscript", "call")
	return slices.DeleteFunc(all, func(base *syntax.Node) bool {
		return names.Reads(lastName(base), "object", "Generic", "Protocol", "ABC")
	})
}

func isProtocol(class *syntax.Node) bool {
	return slices.ContainsFunc(class.Child("superclasses").All(), func(base *syntax.Node) bool {
		return lastName(base).Text() == "Protocol"
	})
}

// Overrides implements names.Inheritance. Every class has its own special methods, under Python's names.
func (Rules) Overrides(name string) bool { return !isDunder(name) }

// CommonMember implements names.Inheritance.
func (Rules) CommonMember() string { return "__init__" }

// Probe implements names.Inheritance. It is a function of one line, whose parameter has the base as its type.
func (Rules) Probe(file *names.File, class, base *syntax.Node, members []string) names.Probe {
	statement := class
	for statement.Up() != nil && !statement.Up().Is("module", "block") {
		statement = statement.Up()
	}
	probe := names.Probe{TextEdit: model.TextEdit{Start: statement.Start, End: statement.Start}}
	probe.Write(fmt.Sprintf("def _probe_%d(probed: ", base.Start))
	probe.Ask(strings.Join(strings.Fields(base.Text()), " "), lastName(base).Text())
	probe.Write("): ")
	for _, member := range members {
		probe.Write("probed.")
		probe.Ask(member+"; ", member)
	}
	indent, _ := file.IndentAt(statement.Start)
	probe.Write("\n" + indent)
	return probe
}

var builtinFile = lazy.MustCompile(`/(builtins|typing|abc)\.pyi?$`)

// IsBuiltin implements names.Inheritance.
func (Rules) IsBuiltin(path string) bool { return builtinFile.MatchString(path) }

// plainHeader is the start of a class that has at most one base, beyond doubt.
var plainHeader = lazy.MustCompile(`^class +\w+ *(\( *[\w.]*(\[[\w., ]*\])? *\))? *:`)

// mayJoinClasses reports whether a file may have a class with several bases, which joins members
// that know nothing of each other. It only spares files the parser: the tree decides about the rest.
func mayJoinClasses(content string) bool {
	for at := range text.Occurrences(content, "class") {
		before := strings.TrimRight(strings.TrimPrefix(content[:at], text.BOM), " \t\f")
		startsLine := before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r")
		if startsLine && !plainHeader.MatchString(content[at:]) {
			return true
		}
	}
	return false
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// isMangled reports whether, inside a class, a name stands for _Class__name.
func isMangled(name string) bool { return strings.HasPrefix(name, "__") && !isDunder(name) }
