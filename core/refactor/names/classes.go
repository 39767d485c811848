package names

import (
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
)

// Classes lists the classes of a file.
func (f *File) Classes() []*syntax.Node { return f.Tree.Find(classTypes...) }

// Bases lists the expressions that name what a class inherits code from.
func Bases(class *syntax.Node) []*syntax.Node {
	bases := slices.Clone(class.Child("superclasses").All())
	for _, heritage := range class.All("class_heritage") {
		bases = append(bases, heritage.All()...)
		for _, clause := range heritage.All("extends_clause") {
			bases = append(bases, clause.Child("value"))
		}
	}
	return slices.DeleteFunc(bases, func(base *syntax.Node) bool {
		return !base.Is("identifier", "attribute", "subscript", "call", "member_expression", "call_expression") ||
			slices.Contains([]string{"object", "Generic", "Protocol", "ABC"}, LastName(base).Text())
	})
}

// IsProtocol reports whether a class is a Python protocol, which others match by their members' names.
func IsProtocol(class *syntax.Node) bool {
	return slices.ContainsFunc(class.Child("superclasses").All(), func(base *syntax.Node) bool { return LastName(base).Text() == "Protocol" })
}

// Probe is code to insert ahead of a class, so that a server can be asked which
// members of certain names one of its bases has.
type Probe struct {
	model.TextEdit
	// Places are offsets within NewText: the base's own name, then the members in the order given.
	Places []model.Offset
}

// CommonMember is a name that every class of a language has, unless it is unknown.
func CommonMember(language Language) string {
	if language == Python {
		return "__init__"
	}
	return "toString"
}

// Probe writes the probe for one base of a class. It is one line, or one statement and a line break.
func (f *File) Probe(class, base *syntax.Node, members ...string) Probe {
	statement := class
	for !statement.Up().Is("module", "block", "program", "statement_block") && statement.Up() != nil {
		statement = statement.Up()
	}
	expression := strings.Join(strings.Fields(base.Text()), " ")
	opening, closing, receiver, ending := ";(", "); ", "("+expression+").prototype", ""
	if LanguageOf(f.Path) == Python {
		indent, _ := Use{File: f, Start: statement.Start, End: statement.Start}.Around()
		opening, closing, receiver = fmt.Sprintf("def _probe_%d(probed: ", base.Start), "): ", "probed"
		ending = "\n" + strings.TrimPrefix(indent, "\ufeff")
	}
	probe := Probe{
		TextEdit: model.TextEdit{Start: statement.Start, End: statement.Start, NewText: opening + expression + closing},
		Places:   []model.Offset{model.Offset(len(opening)) + append(Words(expression, LastName(base).Text()), 0)[0]},
	}
	for _, member := range members {
		probe.NewText += receiver + "."
		probe.Places = append(probe.Places, model.Offset(len(probe.NewText)))
		probe.NewText += member + "; "
	}
	probe.NewText += ending
	return probe
}
