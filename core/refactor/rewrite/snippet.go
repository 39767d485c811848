package rewrite

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/reshape"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Snippet reads a caller's code, which is to replace the declaration or to stand beside it.
func (d Declaration) Snippet(code string, parse names.Parser) (names.Snippet, error) {
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(code, text.BOM))
	code = strings.TrimRight(code, " \t\n")
	blank := code[:len(code)-len(strings.TrimLeft(code, " \t\n"))]
	code = code[strings.LastIndexByte(blank, '\n')+1:]
	if d.layout != nil {
		return d.layout.Snippet(code, d.declared, parse)
	}
	tree, _ := parse(code) // without a grammar it is only lines
	return names.PlainSnippet(code, tree), nil
}

// indented moves a snippet to an indentation, which its first line is taken to have already.
func indented(snippet names.Snippet, indent string) string {
	lines := strings.Split(snippet.Text, "\n")
	var movable []int
	at := model.Offset(0)
	for i, line := range lines {
		holdsLine := func(literal *syntax.Node) bool { return literal.Start < at && at < literal.End }
		if i > 0 && line != "" && !slices.ContainsFunc(snippet.Literals, holdsLine) {
			movable = append(movable, i)
		}
		at += model.Offset(len(line) + 1)
	}
	own := reshape.IndentOf(lines[0])
	lines[0] = lines[0][len(own):]
	// Text copied from the middle of a line lacks the indentation of its first line alone.
	reaches := !slices.ContainsFunc(movable, func(i int) bool { return !strings.HasPrefix(lines[i], indent) })
	level := slices.ContainsFunc(movable, func(i int) bool { return reshape.IndentOf(lines[i]) == indent })
	if own == "" && reaches && level != snippet.OpensBlock {
		own = indent
	}
	for _, i := range movable {
		lines[i] = indent + strings.TrimPrefix(lines[i], own)
	}
	return strings.Join(lines, "\n")
}

// codeStartIn finds a snippet's CodeStart once it is indented, which changes only how lines begin.
func codeStartIn(indented string, snippet names.Snippet) int {
	line := strings.Count(snippet.Text[:snippet.CodeStart], "\n")
	restOfLine, _, _ := strings.Cut(snippet.Text[snippet.CodeStart:], "\n")
	lineEnd := len(strings.Join(strings.Split(indented, "\n")[:line+1], "\n"))
	return lineEnd - len(restOfLine)
}

// Indentation tells how a file is indented: by tabs, or by how many spaces.
func Indentation(content *text.Text) (tabs bool, width int) { return reshape.Indentation(content) }
