// Package ignore applies git's ignore rules without running git. It reads a
// checkout's files and never writes to them.
package ignore

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"codeintel/internal/text"
)

// Rules are the patterns in force in a folder. A value never changes, and nil
// ignores nothing.
type Rules struct {
	outer    *Rules
	prefix   string // the folder that the patterns are relative to, with a final slash
	patterns []pattern
}

type pattern struct {
	negated, foldersOnly, anchored bool
	matches                        func(string) bool
}

// Add returns r overridden by the lines of an ignore file that applies from dir down.
func (r *Rules) Add(dir, lines string) *Rules {
	added := &Rules{outer: r, prefix: strings.TrimSuffix(dir, "/") + "/"}
	for line := range strings.Lines(strings.TrimPrefix(lines, text.BOM)) {
		if p, ok := parse(strings.TrimRight(line, "\r\n")); ok {
			added.patterns = append(added.patterns, p)
		}
	}
	if len(added.patterns) == 0 {
		return r
	}
	return added
}

// AddFile is Add for a file. One that cannot be read adds nothing, as in git.
func (r *Rules) AddFile(dir, file string) *Rules {
	content, _ := text.ReadBytes(file, text.MaxFileBytes)
	return r.Add(dir, string(content))
}

// Ignores reports whether the rules name an absolute path itself. The caller
// must also ask about each folder above it.
func (r *Rules) Ignores(path string, isFolder bool) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for ; r != nil; r = r.outer {
		relative, below := strings.CutPrefix(path, r.prefix)
		if !below {
			continue
		}
		for _, p := range slices.Backward(r.patterns) {
			subject := name
			if p.anchored {
				subject = relative
			}
			if (isFolder || !p.foldersOnly) && p.matches(subject) {
				return !p.negated
			}
		}
	}
	return false
}

func parse(line string) (p pattern, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if strings.HasPrefix(line, "#") {
		return p, false
	}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.foldersOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	const special = `*?[\`
	switch {
	case line == "":
		return p, false
	case !strings.ContainsAny(line, special):
		p.matches = func(s string) bool { return s == line }
	case !p.anchored && line[0] == '*' && !strings.ContainsAny(line[1:], special):
		p.matches = func(s string) bool { return strings.HasSuffix(s, line[1:]) }
	default:
		expression, err := regexp.Compile("(?s)^" + translate(bytewise(line)) + "$")
		if err != nil {
			return p, false // git's malformed patterns match nothing too
		}
		literal := line[:strings.IndexAny(line, special)]
		p.matches = func(s string) bool { return strings.HasPrefix(s, literal) && expression.MatchString(bytewise(s)) }
	}
	return p, true
}

// bytewise makes a character of each byte, since git's ? and [] match one byte.
func bytewise(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	runes := make([]rune, len(s))
	for i := range len(s) {
		runes[i] = rune(s[i])
	}
	return string(runes)
}

var bracket = regexp.MustCompile(`^\[([!^]?)(\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\]`)

// translate turns a glob into a regular expression, an invalid one if the glob is.
func translate(glob string) string {
	var out strings.Builder
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '*':
			rest := strings.TrimLeft(glob[i:], "*")
			spansFolders := len(glob)-len(rest)-i > 1 && (i == 0 || glob[i-1] == '/')
			i = len(glob) - len(rest) - 1
			switch {
			case spansFolders && rest == "":
				out.WriteString(".+")
			case spansFolders && rest[0] == '/':
				out.WriteString("(?:.*/)?")
				i++
			default:
				out.WriteString("[^/]*")
			}
		case '?':
			out.WriteString("[^/]")
		case '[':
			parts := bracket.FindStringSubmatch(glob[i:])
			if parts == nil {
				return "("
			}
			if i += len(parts[0]) - 1; parts[1] == "" {
				out.WriteString("[" + parts[2] + "]")
			} else {
				out.WriteString("(?:[^" + parts[2] + "])")
			}
		case '\\':
			if i++; i == len(glob) {
				return "("
			}
			fallthrough
		default:
			out.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	return out.String()
}
