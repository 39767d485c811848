package catalog

import (
	"slices"
	"strings"
)

// Comments say how a language's comments are marked.
type Comments struct {
	// Line holds the marks of one that ends with its line.
	Line []string `yaml:"line"`
	// Block is an opening and a closing mark. A language with rules for uses needs none, since it is parsed.
	Block []string `yaml:"block"`
}

// Hold reports whether the text before a place ends within a comment that starts its line.
// A mark that follows code does not count, since it may lie in a string.
func (c Comments) Hold(before string) bool {
	line, _ := lastLine(before)
	if len(c.Block) == 2 {
		opener, closer := c.Block[0], c.Block[1]
		at := strings.LastIndex(before, opener)
		if at >= 0 && !strings.Contains(before[at+len(opener):], closer) {
			if ahead, isWhole := lastLine(before[:at]); isWhole && ahead == "" {
				return true
			}
		} else if strings.HasPrefix(line, opener) {
			return false // the opener may begin with a line's mark
		}
	}
	return slices.ContainsFunc(c.Line, func(mark string) bool { return strings.HasPrefix(line, mark) })
}

// lastLine is the last line of a text without its indentation. It gives up on a long one, which may be a whole file.
func lastLine(text string) (line string, isWhole bool) {
	const longest = 200
	tail := text[max(0, len(text)-longest):]
	start := strings.LastIndexAny(tail, "\r\n") + 1
	if start == 0 && len(tail) < len(text) {
		return "", false
	}
	return strings.TrimLeft(tail[start:], " \t\ufeff"), true
}
