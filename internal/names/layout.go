package names

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Layout is how a language lays out declarations, for the edits of a whole one.
type Layout interface {
	// Extent finds the statement of a declaration, unless it shares one with others.
	Extent(d Declaration) (Extent, bool)
	// Snippet reads code that is to replace a declaration, or to stand beside it.
	Snippet(code string, d Declaration, parse Parser) (Snippet, error)
}

// Parser gives the tree of some code in a file's language.
type Parser func(code string) (*syntax.Node, error)

// Extent is the whole text of one declaration.
type Extent struct {
	// Its comments begin at Leading, its decorators or export keyword at Start, and the rest at Head.
	Leading, Start, Head, End model.Offset
	// Body is nil unless it is a function or class.
	Body *Body
	// Separator ends it, and must end whatever replaces it.
	Separator string
	// Filler must take its place when it is deleted.
	Filler string
	// Compact: a neighbour of one line needs no blank line. Spacious: any other takes two.
	Compact, Spacious bool
}

// Body is the inside of a function or class, with the brackets around it if it has any.
type Body struct {
	Start, End  model.Offset
	Open, Close string
}

// Snippet is code from a caller, at whatever indentation the caller gave it.
type Snippet struct {
	// Text has "\n" between its lines, and no blank line at either end.
	Text string
	// CodeStart is where its first comments end.
	CodeStart model.Offset
	// Literals are the strings whose lines must keep their indentation.
	Literals []*syntax.Node
	// Statements: it is the inside of a body, and no declaration. Bracketed: it has the body's brackets.
	Statements, Bracketed bool
	// Prefixed: it brings its own decorators or export keyword.
	Prefixed bool
	// OpensBlock: the lines after its first lie deeper, and no bracket closes them.
	OpensBlock bool
}

// PlainSnippet reads code as far as any grammar tells. The tree may be nil.
func PlainSnippet(code string, tree *syntax.Node) Snippet {
	snippet := Snippet{Text: code, Literals: stringsOf(tree)}
	if first := Nth(Tokens(tree), 0); first != nil {
		snippet.CodeStart = first.Start
	}
	return snippet
}

// stringsOf goes by the word that all grammars have in their types of string.
func stringsOf(n *syntax.Node) []*syntax.Node {
	if n != nil && strings.Contains(n.Type, "string") && !n.Is("concatenated_string") {
		return []*syntax.Node{n}
	}
	var found []*syntax.Node
	for _, child := range n.All() {
		found = append(found, stringsOf(child)...)
	}
	return found
}

// IndentAt is the white space that starts an offset's line; alone, if nothing else precedes the offset.
func (f *File) IndentAt(at model.Offset) (indent string, alone bool) {
	before, _ := f.Text.Around(at, at)
	before = strings.TrimPrefix(before, text.BOM)
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

// LineEnd is the end of an offset's line, if at most a comment follows it there; else the offset.
func (f *File) LineEnd(at model.Offset) (end model.Offset, alone bool) {
	_, after := f.Text.Around(at, at)
	rest := strings.TrimSpace(after)
	next := f.Tree.At(at + model.Offset(strings.Index(after, rest)))
	for IsComment(next.Up()) {
		next = next.Up()
	}
	if rest == "" || IsComment(next) && strings.TrimSpace(next.Text()) == rest {
		return at + model.Offset(len(after)), true
	}
	return at, false
}

var licence = lazy.MustCompile(`(?i)copyright|spdx-`)

// CommentsAbove is where the comments of a declaration begin, given the nodes before its start.
// A licence, and a comment that matches directive, belong to the file.
func (f *File) CommentsAbove(start model.Offset, before []*syntax.Node, directive *lazy.Regexp) model.Offset {
	for _, n := range slices.Backward(before) {
		if !IsComment(n) || licence.MatchString(n.Text()) || directive.MatchString(n.Text()) {
			break
		}
		_, alone := f.IndentAt(n.Start)
		adjacent := f.Text.Position(n.End).Line >= f.Text.Position(start).Line-1
		if !alone || !adjacent {
			break
		}
		start = n.Start
	}
	return start
}
