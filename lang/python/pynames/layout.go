package pynames

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

// Layout is Python's.
type Layout struct{}

// directive is a comment about the whole file.
var directive = lazy.MustCompile(`^#!|^#.*coding[:=]`)

// Extent implements names.Layout.
func (Layout) Extent(d names.Declaration) (names.Extent, bool) {
	statement := d.Node
	for !statement.Up().Is("module", "block") {
		if isShared(statement) {
			return names.Extent{}, false
		}
		statement = statement.Up()
	}
	block := statement.Up()
	extent := names.Extent{Start: statement.Start, Head: undecorated(statement).Start, End: statement.End}
	at := slices.Index(block.Children, statement)
	if next := names.Nth(block.Children, at+1); next.Is("';'") {
		extent.End = next.End
	}
	before := block.Children[:at]
	if at == 0 && block.Is("block") { // a block's first comments lie outside it
		outer := block.Up().Children
		before = outer[:slices.Index(outer, block)]
	}
	extent.Leading = d.File.CommentsAbove(extent.Start, before, directive)
	if block.Is("block") && len(names.Parts(block)) == 1 {
		extent.Filler = "pass"
	}
	body, colons := d.Definition.Child("body"), d.Definition.All("':'")
	if body != nil && len(colons) > 0 {
		extent.Body = &names.Body{Start: colons[len(colons)-1].End, End: body.End}
	}
	indent, _ := d.File.IndentAt(extent.Start)
	extent.Compact, extent.Spacious = extent.Body == nil, indent == ""
	return extent, true
}

// isShared reports whether the statement around a node declares or does more than that node.
func isShared(n *syntax.Node) bool {
	return n.Up() == nil || n.Is("parameters", "pattern_list", "tuple_pattern") || n.Child("right").Is("assignment") ||
		n.Up().Is("for_statement", "with_statement", "import_statement", "import_from_statement")
}

func undecorated(statement *syntax.Node) *syntax.Node {
	if definition := statement.Child("definition"); definition != nil {
		return definition
	}
	return statement
}

// Snippet implements names.Layout.
func (Layout) Snippet(code string, d names.Declaration, parse names.Parser) (names.Snippet, error) {
	tree, err := parse(code)
	if err != nil {
		return names.Snippet{}, err
	}
	tokens := names.Tokens(tree)
	snippet := names.PlainSnippet(code, tree)
	snippet.Literals = slices.DeleteFunc(snippet.Literals, isDocstring)
	snippet.Prefixed = names.Nth(tokens, 0).Text() == "@"
	snippet.Statements = !declares(tree, d.Text())

	firstLine, _, _ := strings.Cut(code, "\n")
	for _, token := range tokens {
		if int(token.Start) < len(firstLine) {
			snippet.OpensBlock = token.Is("':'")
		}
	}
	return snippet, nil
}

// declares tells a whole declaration from the statements of a body: it defines the name, or has only definitions.
func declares(tree *syntax.Node, name string) bool {
	statements, definitions := names.Parts(tree), 0
	for _, statement := range statements {
		definition := undecorated(statement)
		if !definition.Is("function_definition", "class_definition") {
			continue
		}
		if definition.Child("name").Text() == name {
			return true
		}
		definitions++
	}
	if !names.IsBroken(tree) {
		return definitions > 0 && definitions == len(statements)
	}
	tokens := names.Tokens(tree)
	return names.Reads(names.Nth(tokens, 0), "@", "def", "class") || names.Nth(tokens, 1).Text() == "def"
}
