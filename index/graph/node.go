package graph

import (
	"cmp"

	"codeintel/internal/facts"
)

// Node is a definition, or the top level of a file. Nodes can be compared.
type Node struct {
	file *File
	id   facts.DefID
}

// IsFile reports whether n is the top level of a file, which has no Def.
func (n Node) IsFile() bool { return n.id == facts.TopLevel }

var topLevelDef = facts.Def{
	Name: "(top level)", Kind: facts.Module, Parent: facts.TopLevel, Line: 1, EndLine: 1, NameLine: 1,
}

// Def describes the node. It must not be changed.
func (n Node) Def() *facts.Def {
	if n.IsFile() {
		return &topLevelDef
	}
	return &n.file.Defs[n.id]
}

// Path is the node's file, relative to the root.
func (n Node) Path() string { return n.file.Path }

// Language is the language of the node's file.
func (n Node) Language() string { return n.file.Language }

// NamePath is the node's name under the definitions around it.
func (n Node) NamePath() string {
	if n.IsFile() {
		return topLevelDef.Name
	}
	return n.file.NamePath(n.id)
}

// Parent is the definition around n, or its file.
func (n Node) Parent() Node { return Node{n.file, n.Def().Parent} }

// Children are the definitions directly inside n.
func (n Node) Children() (nodes []Node) {
	for i := range n.file.Defs {
		if n.file.Defs[i].Parent == n.id {
			nodes = append(nodes, Node{n.file, facts.DefID(i)})
		}
	}
	return nodes
}

// Compare orders nodes by path and then by place.
func (n Node) Compare(m Node) int {
	if n.file == m.file {
		return cmp.Compare(n.id, m.id)
	}
	return compareFiles(n.file, m.file)
}

// File is the node's file.
func (n Node) File() *File { return n.file }

// Is reports whether the definition has a flag.
func (n Node) Is(flag facts.Flags) bool { return n.Def().Flags&flag != 0 }

// Kind is what the node defines.
func (n Node) Kind() facts.Kind { return n.Def().Kind }

// IsTopLevel reports whether n is a definition outside any type or function.
func (n Node) IsTopLevel() bool {
	d := n.Def()
	isMember := d.Owner != "" || d.Kind == facts.Method || d.Kind == facts.Field
	return d.Parent == facts.TopLevel && !isMember && d.Flags&facts.Local == 0
}
