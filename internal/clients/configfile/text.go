package configfile

import (
	"strings"

	"codeintel/internal/text"
)

const space = " \t\r\n"

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// newlineOf is the file's first line ending.
func newlineOf(content string) string {
	if line, _, found := strings.Cut(content, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// AppendBlock adds lines to the end of a text, after a blank line. The text ends as it did, with a newline or not.
func AppendBlock(content, block string) string {
	newline := newlineOf(content)
	if strings.HasSuffix(content, "\r") {
		newline = "\r\n" // or CutBlock would take the text's own last byte for ours
	}
	block = strings.ReplaceAll(block, "\n", newline)
	switch {
	case strings.TrimPrefix(content, text.BOM) == "":
		return content + block + newline
	case strings.HasSuffix(content, "\n"):
		return content + newline + block + newline
	}
	return content + newline + newline + block
}

// CutBlock undoes AppendBlock, wherever the block is by now. Only its spacing may differ.
func CutBlock(content, block string) (rest string, found bool) {
	start, end, found := findLines(content, block)
	if !found {
		return content, false
	}
	before, after := content[:start], content[end:]
	shorter := trimNewline(before)
	followsBlankLine := strings.HasSuffix(shorter, "\n")
	if after == "" {
		return trimNewline(shorter), true
	}
	_, after, _ = strings.Cut(after, "\n")
	if followsBlankLine && strings.TrimSpace(firstLine(after)) == "" {
		before = shorter
	}
	return before + after, true
}

// ReplaceBlock puts one block in the place of another, unless only their spacing differs.
func ReplaceBlock(content, old, block string) string {
	start, end, found := findLines(content, old)
	if !found || withoutSpace(old) == withoutSpace(block) {
		return content
	}
	return content[:start] + strings.ReplaceAll(block, "\n", newlineOf(content)) + content[end:]
}

// findLines gives the offsets of the whole lines that spell a block, without the last line ending.
func findLines(content, block string) (start, end int, found bool) {
	want, opening := withoutSpace(block), strings.TrimSpace(firstLine(block))
	start = len(content) - len(strings.TrimPrefix(content, text.BOM))
	for line := range strings.Lines(content[start:]) {
		if strings.TrimSpace(line) == opening {
			if length, matches := spells(content[start:], want); matches {
				return start, start + length, true
			}
		}
		start += len(line)
	}
	return 0, 0, false
}

// spells reports whether a text's first lines are the wanted ones but for spaces, and how long they are.
func spells(content, want string) (length int, matches bool) {
	for line := range strings.Lines(content) {
		want, matches = strings.CutPrefix(want, withoutSpace(line))
		if !matches || want == "" {
			return length + len(trimNewline(line)), matches
		}
		length += len(line)
	}
	return 0, false
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func trimNewline(s string) string {
	if line, found := strings.CutSuffix(s, "\n"); found {
		return strings.TrimSuffix(line, "\r")
	}
	return s
}
