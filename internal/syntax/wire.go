package syntax

import (
	"context"
	"encoding/binary"
	"errors"

	sitter "github.com/smacker/go-tree-sitter"

	"codeintel/internal/model"
)

// A worker sends a tree as its nodes in source order: the depth, start, end, type and field of each.
// A name is spelt out at its first use and numbered after that.

// encodeTree must run in a worker only: it calls the native parser.
func encodeTree(parserName string, content []byte) []byte {
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(parsers[parserName]())
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(unixBreaks(string(content))))
	if err != nil {
		return nil
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()

	w := treeWriter{numbers: map[string]uint32{}}
	for depth := uint32(0); ; {
		w.node(depth, cursor.CurrentNode(), cursor.CurrentFieldName())
		if cursor.GoToFirstChild() {
			depth++
			continue
		}
		for !cursor.GoToNextSibling() {
			if !cursor.GoToParent() {
				return w.data
			}
			depth--
		}
	}
}

type treeWriter struct {
	data    []byte
	numbers map[string]uint32
}

func (w *treeWriter) node(depth uint32, node *sitter.Node, field string) {
	kind := node.Type()
	if !node.IsNamed() {
		kind = "'" + kind + "'" // so that the keyword 'class' is not the node class
	}
	w.number(depth)
	w.number(node.StartByte())
	w.number(node.EndByte())
	w.name(kind)
	w.name(field)
}

func (w *treeWriter) number(n uint32) { w.data = binary.LittleEndian.AppendUint32(w.data, n) }

func (w *treeWriter) name(name string) {
	if number, known := w.numbers[name]; known {
		w.number(number)
		return
	}
	number := uint32(len(w.numbers))
	w.numbers[name] = number
	w.number(number)
	w.number(uint32(len(name)))
	w.data = append(w.data, name...)
}

func decodeTree(encoded []byte, source *string) (*Node, error) {
	r := treeReader{data: encoded, failed: len(encoded) == 0}
	var ancestors []*Node
	for !r.failed && len(r.data) > 0 {
		depth := r.number(len(ancestors))
		start := r.number(len(*source))
		end := r.number(len(*source))
		node := &Node{Start: model.Offset(start), End: model.Offset(max(start, end)), source: source}
		node.Type = r.name()
		node.Field = r.name()
		if depth > 0 {
			node.Parent = ancestors[depth-1]
			node.Parent.Children = append(node.Parent.Children, node)
		}
		ancestors = append(ancestors[:depth], node)
	}
	if r.failed {
		return nil, errors.New("the parser gave no valid tree")
	}
	return ancestors[0], nil
}

type treeReader struct {
	data   []byte
	names  []string
	failed bool
}

// number reads one that is at most limit. After a failure it returns 0.
func (r *treeReader) number(limit int) int {
	if r.failed || len(r.data) < 4 || int(binary.LittleEndian.Uint32(r.data)) > limit {
		r.failed = true
		return 0
	}
	value := binary.LittleEndian.Uint32(r.data)
	r.data = r.data[4:]
	return int(value)
}

func (r *treeReader) name() string {
	i := r.number(len(r.names))
	if i == len(r.names) {
		size := r.number(len(r.data) - 4)
		r.names = append(r.names, string(r.data[:size]))
		r.data = r.data[size:]
	}
	return r.names[i]
}
