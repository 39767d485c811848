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

// longestComment bounds the look back from each place. What lies further into a comment is taken for code.
const longestComment = 8 << 10

// Hold reports whether the text before a place ends within a comment that starts its line.
// A mark that follows code does not count, since it may lie in a string.
func (c Comments) Hold(before string) bool {
	line, _ := lastLine(before)
	if len(c.Block) == 2 {
		opener, closer := c.Block[0], c.Block[1]
		from := max(0, len(before)-longestComment)
		at := from + strings.LastIndex(before[from:], opener)
		if at >= from && !strings.Contains(before[at+len(opener):], closer) {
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
