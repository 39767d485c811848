// Package tidy holds the terms in which the core and a language talk about what is missing and what is left
// over: imports to add or remove, and declarations that nothing uses. Where a language is in doubt, it keeps.
// The package knows no language, asks no server and reads no file.
package tidy

import (
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/project"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Import is one name that a file takes from a module.
type Import struct {
	// Module is as the file spells it. Name is "" for the module itself. Local is the name that it binds.
	Module, Name, Local string
	TypeOnly            bool
}

// Binding is an import where it stands.
type Binding struct {
	Import
	// Node is this one name's part of Statement. Source is within the name of the module.
	Node, Statement, Source *syntax.Node
}

// Idle is an import whose name its file does not use.
type Idle struct {
	Binding
	// Keep says why it stays all the same, whatever other files hold.
	Keep string
	// KeepForeign says why it stays unless its module is the project's own, which can be read.
	KeepForeign string
	// Needless: nothing can depend on it, so no other file need be read.
	Needless bool
}

// Missing is a name that a file uses and does not have.
type Missing struct {
	Name string
	At   model.Offset
	// Members are where the file takes members from it.
	Members []model.Offset
	// Finding is the server's, or else what it would say. Tentative: it said nothing, so the name may be a global.
	Finding   model.Diagnostic
	Tentative bool
	// ServerLast: the server's quick fixes are asked for only if nothing else supplies the name.
	ServerLast bool
}

// Offer is an import that may supply a missing name. A Guess counts only if the server resolves it,
// and a Fallback only if no earlier offer will do.
type Offer struct {
	Import
	Guess, Fallback bool
}

// Importer is a file whose imports are being fixed.
type Importer struct {
	*names.File
	View *project.View
	// Roots are the folders from which absolute imports start, in languages that have such.
	Roots []string
	// Findings are its first server's. Free are the names that nothing in the file binds, by its parser.
	Findings []model.Diagnostic
	Free     []string
}

// Imports is how a language reads and writes imports.
type Imports interface {
	Bindings(file *names.File) []Binding
	Idle(file Importer) []Idle
	Missing(file Importer) []Missing
	// Known offers what needs no other file of the project. Offers finds how to take a name from one, or as it does.
	Known(file Importer, missing Missing) []Offer
	Offers(file Importer, other *names.File, name string) []Offer
	// Takes reports whether another file may take a name from a module that only imports it.
	Takes(other *names.File, module, name string) bool
	// Acts reports whether loading a module does more than define things. Whole: it was imported as a whole.
	Acts(module *names.File, whole bool) bool
	// Spell writes an import as a statement.
	Spell(i Import) string
	// Add only inserts. Both keep the file's style.
	Add(file Importer, i Import) []model.TextEdit
	Remove(file *names.File, b Binding) []model.TextEdit
}

// Undefined makes a Missing of each name that has a finding with one of some codes.
// Member gives the name after the dot that follows a node, or nil.
func (f Importer) Undefined(codes []string, member func(*syntax.Node) *syntax.Node) (all []Missing) {
	for _, finding := range f.Findings {
		at, err := f.Text.Offset(finding.Start())
		if err != nil || !slices.Contains(codes, finding.Code) {
			continue
		}
		start, end := f.Text.WordAt(at)
		name := f.Text.Slice(start, end)
		i := slices.IndexFunc(all, func(m Missing) bool { return m.Name == name })
		if name == "" {
			continue
		} else if i < 0 {
			i, all = len(all), append(all, Missing{Name: name, At: start, Finding: finding})
		}
		if n := member(f.Tree.At(start)); n != nil {
			all[i].Members = append(all[i].Members, n.Start)
		}
	}
	return all
}

// HasSyntaxError reports whether the server too finds an error on a line that the grammar cannot read.
func (f Importer) HasSyntaxError() bool {
	return slices.ContainsFunc(f.Tree.Find(errorNode), func(n *syntax.Node) bool {
		line := f.Text.Position(n.Start).Line
		return slices.ContainsFunc(f.Findings, func(d model.Diagnostic) bool {
			return d.Severity == model.Error && d.Line == line
		})
	})
}

// Insert is the one edit that puts code at an offset.
func Insert(at model.Offset, code string) []model.TextEdit {
	return []model.TextEdit{{Start: at, End: at, NewText: code}}
}

// InsertAfter puts a line below that on which a node ends, at the node's depth.
func InsertAfter(f *names.File, n *syntax.Node, line string) []model.TextEdit {
	indent, _ := f.IndentAt(n.Start)
	end := n.Start + model.Offset(len(strings.TrimRight(n.Text(), "\r\n")))
	_, rest := f.Text.Around(end, end)
	return Insert(end+model.Offset(len(rest)), "\n"+indent+line)
}

// Top is where a file's text begins.
func Top(f *names.File) model.Offset {
	return model.Offset(len(f.Text.String()) - len(strings.TrimPrefix(f.Text.String(), text.BOM)))
}

// RemoveCode takes away some code, with its lines if nothing but a comment shares them.
func RemoveCode(f *names.File, start, end model.Offset) []model.TextEdit {
	content := f.Text.String()
	end += model.Offset(len(content[end:]) - len(strings.TrimPrefix(content[end:], ";")))
	indent, first := f.IndentAt(start)
	lineEnd, last := f.LineEnd(end)
	if !first || !last {
		end += model.Offset(len(content[end:]) - len(strings.TrimLeft(content[end:], " ")))
		return []model.TextEdit{{Start: start, End: end}}
	}
	start, end = start-model.Offset(len(indent)), afterBreak(content, lineEnd)
	// A group that goes leaves no second blank line, nor one at the top.
	line := f.Text.Position(start).Line
	afterBlank := line == 1 || strings.TrimSpace(f.Text.Line(line-1)) == ""
	for afterBlank && afterBreak(content, end) > end {
		end, afterBlank = afterBreak(content, end), line == 1
	}
	return []model.TextEdit{{Start: start, End: end}}
}

func afterBreak(content string, at model.Offset) model.Offset {
	rest := strings.TrimPrefix(strings.TrimPrefix(content[at:], "\r"), "\n")
	return model.Offset(len(content) - len(rest))
}

// RemoveItem takes one item out of a list with commas that has others.
func RemoveItem(f *names.File, item *syntax.Node) []model.TextEdit {
	siblings := slices.DeleteFunc(slices.Clone(item.Parent.Children), func(n *syntax.Node) bool {
		return names.IsComment(n) || strings.HasPrefix(n.Text(), `\`)
	})
	at := slices.Index(siblings, item)
	before, after := names.Nth(siblings, at-1), names.Nth(siblings, at+1)
	end := item.End
	if after.Is("','") {
		end = after.End
	}
	_, first := f.IndentAt(item.Start)
	_, last := f.LineEnd(end)
	continued := strings.HasSuffix(strings.TrimSpace(f.Text.Line(f.Text.Position(item.Start).Line-1)), `\`)
	switch {
	case first && last && !continued, after.Is("','") && !last && !names.Nth(siblings, at+2).Is("')'", "'}'"):
		return RemoveCode(f, item.Start, end)
	case before.Is("','"):
		return []model.TextEdit{{Start: before.Start, End: before.End}, withSpace(f, before.End, item)}
	}
	return []model.TextEdit{{Start: item.Start, End: end}}
}

// withSpace removes an item and the space before it, unless that holds a comment.
func withSpace(f *names.File, from model.Offset, item *syntax.Node) model.TextEdit {
	if strings.Trim(f.Text.Slice(from, item.Start), " \t\r\n\\") != "" {
		from = item.Start
	}
	return model.TextEdit{Start: from, End: item.End}
}

// AddItem puts an item into a list with commas, in its order if it has one.
func AddItem(f *names.File, items []*syntax.Node, item string) []model.TextEdit {
	indent, ownLine := f.IndentAt(items[0].Start)
	separator := ", "
	if ownLine {
		separator = ",\n" + indent
	}
	inOrder := slices.IsSortedFunc(items, func(a, b *syntax.Node) int { return strings.Compare(a.Text(), b.Text()) })
	if i := slices.IndexFunc(items, func(n *syntax.Node) bool { return n.Text() > item }); inOrder && i >= 0 {
		return Insert(items[i].Start, item+separator)
	}
	last := items[len(items)-1]
	if _, rest := f.Text.Around(last.End, last.End); ownLine && strings.HasPrefix(rest, ",") {
		if end, alone := f.LineEnd(last.End + 1); alone {
			return Insert(end, "\n"+indent+item+",")
		}
	}
	return Insert(last.End, separator+item)
}

// Relative is the path from a file's folder to another file, with slashes.
func Relative(from, to string) string {
	path, _ := filepath.Rel(filepath.Dir(from), to) // both are absolute
	return filepath.ToSlash(path)
}
