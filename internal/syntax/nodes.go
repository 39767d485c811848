package syntax

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"codeintel/internal/model"
)

// treeRequest, before a language's name, asks a worker for a tree in place of facts.
const treeRequest = "tree:"

var treeLanguages = []string{"python", "javascript", "typescript", "tsx"}

// Node is a node of a syntax tree, in ordinary Go memory. Methods that return a
// node or a string accept a nil one, so that look-ups can be chained.
type Node struct {
	// Type is the grammar's name for the node, and Field its parent's name for it.
	Type, Field string
	Start, End  model.Offset
	Parent      *Node
	Children    []*Node
	source      *string
}

// HasTree reports whether Tree can parse a file of this name.
func HasTree(path string) bool { return slices.Contains(treeLanguages, LanguageOf(path)) }

// Tree returns the whole syntax tree of a Python, TypeScript or JavaScript file.
func (p *Pool) Tree(ctx context.Context, path, content string) (*Node, error) {
	if !HasTree(path) {
		return nil, model.Problemf(model.Unsupported, "no syntax tree for %s", path)
	}
	reply, err := p.ask(ctx, path, treeRequest+LanguageOf(path), []byte(content))
	if err != nil {
		return nil, err
	}
	return decodeTree(reply, &content)
}

// Text is the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return (*n.source)[n.Start:n.End]
}

// Is reports whether the node has one of these types.
func (n *Node) Is(types ...string) bool {
	for _, t := range types {
		if n != nil && n.Type == t {
			return true
		}
	}
	return false
}

// Up is the node's parent.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// Child is the first child in a field.
func (n *Node) Child(field string) *Node {
	for _, child := range n.All() {
		if child.Field == field {
			return child
		}
	}
	return nil
}

// All returns the children that have one of these types, or with no types all of them.
func (n *Node) All(types ...string) []*Node {
	if n == nil {
		return nil
	}
	if len(types) == 0 {
		return n.Children
	}
	var all []*Node
	for _, child := range n.Children {
		if child.Is(types...) {
			all = append(all, child)
		}
	}
	return all
}

// Within is the nearest node of one of these types above n.
func (n *Node) Within(types ...string) *Node {
	for n = n.Up(); n != nil && !n.Is(types...); {
		n = n.Parent
	}
	return n
}

// At is the smallest node under n that holds the byte at an offset.
func (n *Node) At(offset model.Offset) *Node {
	for _, child := range n.All() {
		if child.Start <= offset && offset < child.End {
			return child.At(offset)
		}
	}
	return n
}

// Find returns the nodes of these types at or below n, in source order.
func (n *Node) Find(types ...string) []*Node {
	var found []*Node
	if n.Is(types...) {
		found = append(found, n)
	}
	for _, child := range n.All() {
		found = append(found, child.Find(types...)...)
	}
	return found
}

// respond is a worker's reply to one request.
func respond(request string, content []byte) []byte {
	if language, wantsTree := strings.CutPrefix(request, treeRequest); wantsTree {
		return encodeTree(language, content)
	}
	return extract(request, content).Encode()
}

// encodeTree lists the nodes in source order: depth, start, end, type and field of
// each. A name is spelt out at its first use and numbered after that.
func encodeTree(language string, content []byte) []byte {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(grammars[language].get())
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(unixBreaks(string(content))))
	if err != nil {
		return nil
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	var out []byte
	numbers := map[string]int{}
	for depth := 0; ; {
		node := cursor.CurrentNode()
		for _, value := range []uint32{uint32(depth), node.StartByte(), node.EndByte()} {
			out = binary.LittleEndian.AppendUint32(out, value)
		}
		kind := node.Type()
		if !node.IsNamed() {
			kind = "'" + kind + "'" // so that the keyword 'class' is not the node class
		}
		for _, name := range []string{kind, cursor.CurrentFieldName()} {
			number, known := numbers[name]
			if !known {
				number = len(numbers)
				numbers[name] = number
			}
			if out = binary.LittleEndian.AppendUint32(out, uint32(number)); !known {
				out = append(binary.LittleEndian.AppendUint32(out, uint32(len(name))), name...)
			}
		}
		if cursor.GoToFirstChild() {
			depth++
			continue
		}
		for ; !cursor.GoToNextSibling(); depth-- {
			if !cursor.GoToParent() {
				return out
			}
		}
	}
}

func decodeTree(encoded []byte, source *string) (*Node, error) {
	valid := len(encoded) > 0
	number := func(most int) int {
		if valid = valid && len(encoded) >= 4 && int(binary.LittleEndian.Uint32(encoded)) <= most; !valid {
			return 0
		}
		value := int(binary.LittleEndian.Uint32(encoded))
		encoded = encoded[4:]
		return value
	}
	var names []string
	name := func() string {
		i := number(len(names))
		if i == len(names) {
			size := number(len(encoded) - 4)
			names, encoded = append(names, string(encoded[:size])), encoded[size:]
		}
		return names[i]
	}
	var path []*Node
	for valid && len(encoded) > 0 {
		depth, start, end := number(len(path)), number(len(*source)), number(len(*source))
		node := &Node{Start: model.Offset(start), End: model.Offset(max(start, end)), Type: name(), Field: name(), source: source}
		if depth > 0 {
			node.Parent = path[depth-1]
			node.Parent.Children = append(node.Parent.Children, node)
		}
		path = append(path[:depth], node)
	}
	if !valid {
		return nil, errors.New("the parser gave no valid tree")
	}
	return path[0], nil
}
