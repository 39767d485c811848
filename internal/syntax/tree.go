package syntax

// #include "tree.h"
import "C"

import (
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// nodeID is a node's place in preorder. The root is 0, which as a capture or a
// child therefore means none.
type nodeID = int32

// node has the layout of FlatNode in tree.h.
type node struct {
	start, end    uint32
	parent, next  nodeID // next is the first node after this one's subtree
	symbol, field uint16
	named, extra  bool
}

var _ = [1]struct{}{}[unsafe.Sizeof(node{})-C.sizeof_FlatNode]

// tree is a parsed text. Its nodes live in C memory until the next parse, so a
// process has one tree at a time.
type tree struct {
	source string
	nodes  []node
	broken bool
}

// grammar points to a TSLanguage.
type grammar struct{ pointer unsafe.Pointer }

// grammarOf takes the pointer that is a sitter.Language's only field.
func grammarOf(language *sitter.Language) grammar { return *(*grammar)(unsafe.Pointer(language)) }

func cText(s string) (*C.char, C.uint32_t) {
	return (*C.char)(unsafe.Pointer(unsafe.StringData(s))), C.uint32_t(len(s))
}

func (g grammar) parse(source string) tree {
	data, length := cText(source)
	flat := C.flat_parse(g.pointer, data, length)
	return tree{source, unsafe.Slice((*node)(unsafe.Pointer(flat.nodes)), flat.count), bool(flat.broken)}
}

// symbol and field return 0 for a name that the grammar does not have.
func (g grammar) symbol(name string, named bool) uint16 {
	data, length := cText(name)
	return uint16(C.flat_symbol(g.pointer, data, length, C.bool(named)))
}

func (g grammar) field(name string) uint16 {
	data, length := cText(name)
	return uint16(C.flat_field(g.pointer, data, length))
}

func (t *tree) text(n nodeID) string { return t.source[t.nodes[n].start:t.nodes[n].end] }

func (t *tree) contains(outer, n nodeID) bool { return outer <= n && n < t.nodes[outer].next }

// significant reports whether n is a named node other than a comment.
func (t *tree) significant(n nodeID) bool { return t.nodes[n].named && !t.nodes[n].extra }

// operands iterates over the significant children of n.
func (t *tree) operands(n nodeID) func(yield func(nodeID) bool) {
	return func(yield func(nodeID) bool) {
		for child := n + 1; child < t.nodes[n].next; child = t.nodes[child].next {
			if t.significant(child) && !yield(child) {
				return
			}
		}
	}
}

func (t *tree) countOperands(n nodeID) (count uint8) {
	for range t.operands(n) {
		count = min(count, 254) + 1
	}
	return count
}
