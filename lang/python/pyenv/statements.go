package pyenv

import (
	"iter"
	"strings"

	"codeintel/internal/text"
)

// statement is a logical line: comments dropped, and lines joined where a bracket
// or a string spans them.
type statement struct {
	code       string
	indent     int
	start, end int // offsets in the source
}

func statements(source string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		var line strings.Builder
		next := 0
		flush := func(end int) bool {
			whole, start := line.String(), next
			line.Reset()
			next = end + 1
			code := strings.TrimSpace(strings.TrimPrefix(whole, text.BOM))
			return code == "" || yield(statement{code, len(whole) - len(strings.TrimLeft(whole, " \t")), start, end})
		}
		depth := 0
		for i := 0; i < len(source); i++ {
			switch c := source[i]; {
			case c == '#':
				for i+1 < len(source) && source[i+1] != '\n' {
					i++
				}
			case c == '"' || c == '\'':
				end := stringEnd(source, i)
				line.WriteString(source[i:end])
				i = end - 1
			case c == '\\':
				if i++; strings.HasPrefix(source[i:], "\r\n") {
					i++
				}
			case c == '\n' && depth > 0:
				line.WriteByte(' ')
			case c == '\n':
				if !flush(i) {
					return
				}
			default:
				depth = max(0, depth+bracket(c))
				line.WriteByte(c)
			}
		}
		flush(len(source))
	}
}

func bracket(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// stringEnd is the offset just past the string literal that opens at start.
func stringEnd(source string, start int) int {
	quote := source[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(source[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(source); i++ {
		switch {
		case source[i] == '\\':
			i++
		case strings.HasPrefix(source[i:], quote):
			return i + len(quote)
		case source[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(source)
}

// arguments splits the text after a call's opening bracket at its own commas.
func arguments(call string) []string {
	var found []string
	start, depth := 0, 0
	for i := 0; i < len(call); i++ {
		c := call[i]
		if c == '"' || c == '\'' {
			i = stringEnd(call, i) - 1
			continue
		}
		if depth += bracket(c); depth < 0 || depth == 0 && c == ',' {
			if argument := strings.TrimSpace(call[start:i]); argument != "" {
				found = append(found, argument)
			}
			if start = i + 1; depth < 0 {
				break
			}
		}
	}
	return found
}
