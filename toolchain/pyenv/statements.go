package pyenv

import (
	"iter"
	"strings"
)

// statements yields each logical line of Python source with its indentation:
// comments dropped, and lines joined where a bracket or a string spans them.
func statements(source string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var line strings.Builder
		flush := func() bool {
			whole := line.String()
			line.Reset()
			code := strings.TrimLeft(whole, " \t")
			return strings.TrimSpace(code) == "" || yield(len(whole)-len(code), strings.TrimSpace(code))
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
				i++
			case c == '\n' && depth > 0:
				line.WriteByte(' ')
			case c == '\n':
				if !flush() {
					return
				}
			default:
				depth = max(0, depth+bracket(c))
				line.WriteByte(c)
			}
		}
		flush()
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
