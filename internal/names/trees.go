package names

import (
	"slices"
	"strings"

	"codeintel/internal/syntax"
)

// errorNode is where any grammar has failed to parse.
const errorNode = "ERROR"

// First finds the first node at or below n that a test accepts, or returns nil.
func First(n *syntax.Node, accepts func(*syntax.Node) bool) *syntax.Node {
	if n == nil || accepts(n) {
		return n
	}
	for _, child := range n.Children {
		if found := First(child, accepts); found != nil {
			return found
		}
	}
	return nil
}

// IsComment goes by the word that all grammars have in their types of comment.
func IsComment(n *syntax.Node) bool { return n != nil && strings.Contains(n.Type, "comment") }

// IsBroken reports whether the parser skipped text, or made up a token that was missing.
func IsBroken(tree *syntax.Node) bool {
	return First(tree, func(n *syntax.Node) bool { return n.Is(errorNode) || n.Start == n.End }) != nil
}

// Parts lists a node's children without its comments, keywords and punctuation.
func Parts(n *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(n.All()), func(child *syntax.Node) bool {
		return IsComment(child) || strings.HasPrefix(child.Type, "'")
	})
}

// Tokens lists the leaves of a tree that have text, without its comments.
func Tokens(n *syntax.Node) []*syntax.Node {
	if n == nil || IsComment(n) || n.Start == n.End {
		return nil
	}
	if len(n.Children) == 0 {
		return []*syntax.Node{n}
	}
	var tokens []*syntax.Node
	for _, child := range n.Children {
		tokens = append(tokens, Tokens(child)...)
	}
	return tokens
}

// Nth is the node at an index, or nil if there are too few.
func Nth(nodes []*syntax.Node, i int) *syntax.Node {
	if i < 0 || i >= len(nodes) {
		return nil
	}
	return nodes[i]
}

// Reads reports whether a node's text is one of some words.
func Reads(n *syntax.Node, words ...string) bool { return slices.Contains(words, n.Text()) }

// StringRole tells a Literal that is only the name from one that holds more. The letters may precede its quote.
func (u Use) StringRole(letters string) Role {
	opening := strings.TrimLeft(u.File.Text.Slice(u.Literal.Start, u.Start), letters)
	closing := u.File.Text.Slice(min(u.End, u.Literal.End), u.Literal.End)
	if strings.Trim(opening+closing, "\"'`") == "" {
		return Quoted
	}
	return InString
}
