package rewrite

import (
	"slices"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// Snippet is code from a caller, at whatever indentation the caller gave it.
type Snippet struct {
	// Text has "\n" between its lines, and no blank line at either end.
	Text string
	// Tree is that of Text, or nil.
	Tree *syntax.Node
}

// NewSnippet tidies a caller's text.
func NewSnippet(code string) Snippet {
	code = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(code, text.BOM))
	code = strings.TrimRight(code, " \t\n")
	blank := code[:len(code)-len(strings.TrimLeft(code, " \t\n"))]
	return Snippet{Text: code[strings.LastIndexByte(blank, '\n')+1:]}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indented moves the snippet to an indentation, which its first line is taken to have
// already. Lines within a string stay as they are, unless it is a docstring.
func (s Snippet) indented(indent string) string {
	lines := strings.Split(s.Text, "\n")
	var movable []int
	at := model.Offset(len(lines[0]) + 1)
	for i, line := range lines[1:] {
		if line != "" && !s.inString(at) {
			movable = append(movable, i+1)
		}
		at += model.Offset(len(line) + 1)
	}
	own := indentOf(lines[0])
	lines[0] = lines[0][len(own):]
	// Text copied from the middle of a line lacks the indentation of its first line alone.
	reaches := !slices.ContainsFunc(movable, func(i int) bool { return !strings.HasPrefix(lines[i], indent) })
	level := slices.ContainsFunc(movable, func(i int) bool { return indentOf(lines[i]) == indent })
	if opensBlock := strings.HasSuffix(lines[0], ":"); own == "" && reaches && level != opensBlock {
		own = indent
	}
	for _, i := range movable {
		lines[i] = indent + strings.TrimPrefix(lines[i], own)
	}
	return strings.Join(lines, "\n")
}

func (s Snippet) inString(at model.Offset) bool {
	n := s.Tree.At(at)
	if !n.Is("string", "template_string") {
		n = n.Within("string", "template_string")
	}
	return n != nil && n.Start < at && (n.Is("template_string") || !n.Up().Is("expression_statement"))
}

// Indentation tells how a file is indented: by tabs, or by how many spaces.
func Indentation(content *text.Text) (tabs bool, width int) {
	steps := map[int]int{}
	tabbed, spaced, previous := 0, 0, 0
	for n := 1; n <= content.LineCount(); n++ {
		line := content.Line(n)
		switch indent := indentOf(line); {
		case indent == line, strings.HasPrefix(line[len(indent):], "*"):
		case strings.HasPrefix(indent, "\t"):
			tabbed++
		default:
			steps[len(indent)-previous]++
			previous, spaced = len(indent), spaced+min(len(indent), 1)
		}
	}
	width = 4
	for _, step := range []int{2, 3, 8} {
		if steps[step] > steps[width] {
			width = step
		}
	}
	return tabbed > spaced, width
}
