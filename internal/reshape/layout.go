package reshape

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/text"
)

// fileComment is one that speaks to a tool about the whole file.
var fileComment = lazy.MustCompile(`^#!|^#.*coding[:=]|^///|@ts-(no)?check|^//go:build`)

// IndentOf is the white space that starts a line.
func IndentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// Each has the line break that ends a line of text, and then as a group the blank lines.
var (
	blankLinesAfter  = lazy.MustCompile(`^(?:\r\n|\r|\n)?((?:[ \t]*(?:\r\n|\r|\n))*)`)
	blankLinesBefore = lazy.MustCompile(`(?:\r\n|\r|\n)((?:[ \t]*(?:\r\n|\r|\n))*)$`)
)

// Deletion removes a statement with its comments, and the narrower of the spaces around it.
func Deletion(file *names.File, d names.Extent) model.TextEdit {
	indent, startsLine := file.IndentAt(d.Leading)
	end, endsLine := file.LineEnd(d.End)
	switch {
	case d.Filler != "":
		return model.TextEdit{Start: d.Leading, End: end, NewText: d.Filler}
	case !startsLine || !endsLine:
		return model.TextEdit{Start: d.Leading, End: d.End}
	}
	content := file.Text.String()
	start := d.Leading - model.Offset(len(indent))
	above := blankLinesBefore.FindStringSubmatch(content[:start])
	below := blankLinesAfter.FindStringSubmatch(content[end:])
	next := end + model.Offset(len(below[0]))
	isLast := strings.TrimSpace(content[next:]) == "" || len(IndentOf(content[next:])) < len(indent)
	if above != nil && (isLast || len(above[1]) < len(below[1])) {
		return model.TextEdit{Start: start - model.Offset(len(above[1])), End: next - model.Offset(len(below[1]))}
	}
	return model.TextEdit{Start: start, End: next}
}

// Indentation tells how a file is indented: by tabs, or by how many spaces.
func Indentation(content *text.Text) (tabs bool, width int) {
	steps := map[int]int{}
	tabbed, spaced, previous := 0, 0, 0
	for n := 1; n <= content.LineCount(); n++ {
		line := content.Line(n)
		indent := IndentOf(line)
		switch {
		case indent == line:
		case line[len(indent)] == '*': // the margin of a block comment is one space off
		case strings.HasPrefix(indent, "\t"):
			tabbed++
		default:
			steps[len(indent)-previous]++
			previous = len(indent)
			spaced += min(len(indent), 1)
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
