package syntax

import (
	"cmp"
	"hash/fnv"
	"slices"
	"strings"

	"codeintel/internal/catalog"
	"codeintel/internal/facts"
	"codeintel/internal/markup"
	"codeintel/internal/model"
)

// MarkupStatement is the type of a node that holds a piece of the code in a component's markup.
const MarkupStatement = "markup_statement"

// ScriptPath is a path under which code from a file is parsed alone: for a component, that of a script.
func ScriptPath(path string) string {
	grammar, _ := catalog.GrammarFor(path)
	if grammar.Scripts == nil {
		return path
	}
	inner, _ := catalog.GrammarNamed(grammar.Scripts.Plain)
	return path + inner.Extensions[0]
}

// addMarkupFacts accounts for what the parser was not shown. Slots and events are part of a component's type.
func addMarkupFacts(file *facts.File, component *markup.Component, content []byte) {
	hash, from := fnv.New64a(), 0
	for _, part := range component.Parts {
		if part.Kind == markup.Script {
			_, _ = hash.Write(content[from:part.Start]) // a hash takes all
			from = part.End
		}
	}
	addMarkupImports(file, component.Parts, string(content))
	_, _ = hash.Write(content[from:])
	if file.Surface != 0 {
		file.Surface = (file.Surface ^ hash.Sum64()) | 1
	}
	file.Broken = file.Broken || component.Partial
}

func addMarkupImports(file *facts.File, parts []markup.Part, source string) {
	line, counted := 1, 0
	for _, part := range parts {
		switch {
		case !part.IsImport:
		case part.Element != "script":
			file.Hints = append(file.Hints, facts.Hint{Kind: facts.MayImport, Text: strings.Clone(part.Path(source))})
		default:
			line += strings.Count(source[counted:part.End], "\n")
			counted = part.End
			script := facts.Import{Module: strings.Clone(part.Path(source)), Name: facts.OwnScript, Line: uint32(line)}
			file.Imports = append(file.Imports, script)
			if !slices.Contains(file.Names, facts.OwnScript) {
				file.Names = append(file.Names, facts.OwnScript)
			}
		}
	}
}

// fitToMarkup makes the tree of a component's code that of the component: the filler goes, and the parts come in.
func fitToMarkup(tree *Node, component *markup.Component) {
	dropFiller(tree, component.Filler)
	tree.Start, tree.End = 0, model.Offset(len(component.Code))
	scripts := slices.DeleteFunc(slices.Clone(component.Parts), func(p markup.Part) bool { return p.Kind != markup.Script })
	for i, statement := range tree.Children {
		holds := func(p markup.Part) bool { return p.Start <= int(statement.Start) && int(statement.Start) < p.End }
		if !slices.ContainsFunc(scripts, holds) {
			tree.Children[i] = &Node{
				Type: MarkupStatement, Start: statement.Start, End: statement.End,
				Parent: tree, Children: []*Node{statement}, source: tree.source,
			}
			statement.Parent = tree.Children[i]
		}
	}
	for _, part := range component.Parts {
		if part.Kind != markup.Script {
			addPart(tree, part)
		}
	}
}

// dropFiller reports whether anything is left of a node.
func dropFiller(n *Node, filler []bool) (remains bool) {
	if len(n.Children) == 0 {
		return n.Start == n.End || !filler[n.Start]
	}
	first, last := n.Children[0], n.Children[len(n.Children)-1]
	opens, closes := n.Start == first.Start, n.End == last.End
	n.Children = slices.DeleteFunc(n.Children, func(child *Node) bool { return !dropFiller(child, filler) })
	if len(n.Children) == 0 {
		return n.Is("ERROR")
	}
	if opens {
		n.Start = n.Children[0].Start
	}
	if closes {
		n.End = n.Children[len(n.Children)-1].End
	}
	return true
}

func addPart(tree *Node, part markup.Part) {
	start, end := model.Offset(part.Start), model.Offset(part.End)
	holder := tree.At(start)
	if holder.Start == start && strings.Contains(holder.Type, "identifier") {
		holder.Type = string(part.Kind)
		for n := holder; n != nil; n = n.Parent {
			n.End = max(n.End, end) // the parser saw it without its hyphens
		}
		return
	}
	i, _ := slices.BinarySearchFunc(holder.Children, start, func(n *Node, at model.Offset) int {
		return cmp.Compare(n.Start, at)
	})
	leaf := &Node{Type: string(part.Kind), Start: start, End: end, Parent: holder, source: tree.source}
	if part.IsImport {
		leaf.Field = "source" // as the grammar calls the path of an import
	}
	holder.Children = slices.Insert(holder.Children, i, leaf)
}
