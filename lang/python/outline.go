package python

import (
	"context"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var _ interface {
	lang.Bases
	lang.Statements
} = Language{}

// Inheritance reads the bases of a file's classes, and the aliases that may hide some.
func (Language) Inheritance(ctx context.Context, f lang.SourceFile) (lang.Inheritance, error) {
	return lang.FromTree(ctx, f, "inheritance", readInheritance)
}

func readInheritance(tree *syntax.Node) lang.Inheritance {
	found := lang.Inheritance{
		Subclass:   map[model.Offset]model.Offset{},
		Structural: map[model.Offset]bool{},
		Renamed:    map[model.Offset]bool{},
	}
	for _, class := range tree.Find("class_definition") {
		name := class.Child("name")
		for _, argument := range class.Child("superclasses").All() {
			base := classNamedBy(argument)
			if base == nil || name == nil {
				continue
			}
			found.Subclass[base.Start] = name.Start
			if base.Text() == "Protocol" {
				found.Structural[name.Start] = true
			}
		}
	}
	for _, imported := range tree.Find("aliased_import") {
		name := classNamedBy(imported.Child("name"))
		if name != nil && name.Text() != imported.Child("alias").Text() { // references follow `A as A`
			found.Renamed[name.Start] = true
		}
	}
	for _, assignment := range tree.Find("assignment") {
		if name := classNamedBy(assignment.Child("right")); name != nil {
			found.Renamed[name.Start] = true
		}
	}
	return found
}

// classNamedBy is the name Base in `Base`, `module.Base`, `Base[T]` and `(Base)`, and nil in anything else.
func classNamedBy(expression *syntax.Node) *syntax.Node {
	switch {
	case expression.Is("identifier"):
		return expression
	case expression.Is("attribute"):
		return expression.Child("attribute")
	case expression.Is("subscript"):
		return classNamedBy(expression.Child("value"))
	case expression.Is("dotted_name", "parenthesized_expression"):
		if parts := expression.All("identifier", "attribute", "subscript"); len(parts) > 0 {
			return classNamedBy(parts[len(parts)-1])
		}
	}
	return nil
}

// StatementEnd is the end of the assignment that binds a name. Any other binding ends with its name.
func (Language) StatementEnd(ctx context.Context, f lang.SourceFile, name model.Offset) (model.Offset, error) {
	ends, err := lang.FromTree(ctx, f, "assignments", assignmentEnds)
	return max(name, ends[name]), err
}

func assignmentEnds(tree *syntax.Node) map[model.Offset]model.Offset {
	ends := map[model.Offset]model.Offset{}
	for _, assignment := range tree.Find("assignment", "augmented_assignment", "type_alias_statement") {
		target := assignment.Child("left")
		if target == nil {
			target = assignment
		}
		for _, name := range target.Find("identifier") {
			ends[name.Start] = assignment.End
		}
	}
	return ends
}
