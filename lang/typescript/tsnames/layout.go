package tsnames

import (
	"slices"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Layout is that of TypeScript and JavaScript.
type Layout struct{}

var containers = []string{
	"program", "statement_block", "class_body", "interface_body", "object_type", "object", "enum_body",
}

// directive is a comment about the whole file.
var directive = lazy.MustCompile(`^///|@ts-(no)?check`)

// Extent implements names.Layout.
func (Layout) Extent(d names.Declaration) (names.Extent, bool) {
	statement, head := d.Node, d.Node
	for !statement.Up().Is(containers...) {
		if isShared(statement) {
			return names.Extent{}, false
		}
		statement = statement.Up()
		if !statement.Is("export_statement") {
			head = statement
		}
	}
	extent := names.Extent{Start: statement.Start, Head: head.Start, End: statement.End}
	siblings := statement.Up().Children
	at := slices.Index(siblings, statement)
	next := names.Nth(siblings, at+1)
	if next.Is("';'", "','") {
		extent.End = next.End
	}
	if next.Is("','") {
		extent.Separator = ","
	}
	above := decoratorsBefore(statement)
	if len(above) > 0 {
		extent.Start = above[0].Start
	}
	extent.Leading = d.File.CommentsAbove(extent.Start, siblings[:at-len(above)], directive)
	if body := d.Definition.Child("body"); body != nil {
		extent.Body = &names.Body{Start: body.Start, End: body.End, Open: "{", Close: "}"}
	}
	extent.Compact = extent.Body == nil
	return extent, true
}

// isShared reports whether the statement around a node declares or does more than that node.
func isShared(n *syntax.Node) bool {
	return n.Up() == nil || n.Is("formal_parameters", "object_pattern", "array_pattern") ||
		len(n.Up().All("variable_declarator")) > 1 || n.Up().Is("for_statement", "for_in_statement", "import_statement")
}

// Snippet implements names.Layout.
func (Layout) Snippet(code string, d names.Declaration, parse names.Parser) (names.Snippet, error) {
	tree, err := parse(code)
	if err != nil {
		return names.Snippet{}, err
	}
	// A member is valid only within a class.
	wrapped, err := parse("class Wrapper {\n" + code + "\n}")
	if err != nil {
		return names.Snippet{}, err
	}
	tokens := names.Tokens(tree)
	first, last := names.Nth(tokens, 0), names.Nth(tokens, len(tokens)-1)
	snippet := names.PlainSnippet(code, tree)
	snippet.Prefixed = names.Reads(first, "@", "export")
	snippet.Bracketed = first.Text() == "{" && last.Text() == "}"
	if d.IsClass && !names.IsBroken(wrapped) && len(tree.Find(classTypes...)) == 0 {
		snippet.Statements = true
	} else {
		snippet.Statements = !startsWithName(tokens, d.Text()) && !isMember(wrapped, tree, d.Text()) &&
			!declares(tree, d.Text())
	}
	return snippet, nil
}

// startsWithName holds for `const name = …`, `name: …` and the like.
func startsWithName(tokens []*syntax.Node, name string) bool {
	if names.Reads(names.Nth(tokens, 0), "const", "let", "var", "readonly") {
		tokens = tokens[1:]
	}
	return names.Nth(tokens, 0).Text() == name && names.Reads(names.Nth(tokens, 1), "=", ":", "?")
}

// isMember reports whether code is a method of some name, or else makes sense only within a class.
func isMember(wrapped, tree *syntax.Node, name string) bool {
	body := names.Nth(wrapped.Find("class_body"), 0)
	first := names.Nth(names.Parts(body), 0)
	if first.Is("method_definition") && first.Child("name").Text() == name {
		return true
	}
	return !names.IsBroken(wrapped) && names.IsBroken(tree)
}

// declares tells a whole declaration from the statements of a body: it defines the name, or has only definitions.
func declares(tree *syntax.Node, name string) bool {
	statements, definitions := names.Parts(tree), 0
	for _, statement := range statements {
		if !statement.Is(functionTypes...) && !statement.Is(classTypes...) && !statement.Is("export_statement") {
			continue
		}
		if statement.Child("name").Text() == name || statement.Is("export_statement") {
			return true
		}
		definitions++
	}
	if !names.IsBroken(tree) {
		return definitions > 0 && definitions == len(statements)
	}
	return names.Reads(names.Nth(names.Tokens(tree), 0), name,
		"@", "export", "function", "async", "class", "abstract", "public", "private", "protected", "static")
}

// Signatures implements names.Overloading.
func (Rules) Signatures(function names.Declaration) []names.Use {
	around := function.Node.Within(containers...)
	all := slices.DeleteFunc(function.File.Uses(function.Text()), func(use names.Use) bool {
		return use.Node.Field != "name" || !use.Node.Up().Is(functionTypes...) ||
			use.Node.Within(containers...) != around || use.Static != function.Static
	})
	if len(all) < 2 || all[0].Node.Up().Child("body") != nil {
		return nil
	}
	return all
}
