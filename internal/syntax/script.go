package syntax

import "strings"

// scriptsOf blanks all of a component but its script elements, so that offsets and lines stay as they are.
func scriptsOf(source string) (scripts []byte, hasJSX bool) {
	scripts = []byte(source)
	for i, b := range scripts {
		if b != '\n' {
			scripts[i] = ' '
		}
	}
	for at := 0; ; {
		next := strings.IndexByte(source[at:], '<')
		if next < 0 {
			return scripts, hasJSX
		}
		at += next + 1
		switch rest := source[at:]; {
		case strings.HasPrefix(rest, "!--"):
			at += max(strings.Index(rest, "-->"), 0)
		case len(rest) > 6 && rest[:6] == "script" && strings.IndexByte("> \t\r\n", rest[6]) >= 0:
			tag := rest[:tagLength(rest)]
			hasJSX = hasJSX || strings.Contains(tag, "tsx") || strings.Contains(tag, "jsx")
			at += len(tag)
			if !strings.HasSuffix(tag, "/>") {
				body, _, _ := strings.Cut(source[at:], "</script")
				at += copy(scripts[at:], body)
			}
		}
	}
}

// tagLength finds the end of an opening tag, whose attributes may hold ">".
func tagLength(tag string) int {
	var quote byte
	for i := range len(tag) {
		switch b := tag[i]; {
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '"' || b == '\'':
			quote = b
		case b == '>':
			return i + 1
		}
	}
	return len(tag)
}
