// Package ignore applies git's ignore rules without running git. It reads a
// checkout's files and never writes to them.
package ignore

import (
	"slices"
	"strings"

	"codeintel/internal/text"
	"codeintel/internal/vcs/glob"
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
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if p, ok := parse(line); ok {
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
	line, _, _ = strings.Cut(line, "\x00")
	bare := strings.TrimRight(line, " ")
	escapes := len(bare) - len(strings.TrimRight(bare, `\`))
	line = line[:min(len(bare)+escapes%2, len(line))] // an escaped space stays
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
		g, ok := glob.Compile(line)
		if !ok {
			return p, false
		}
		literal := line[:strings.IndexAny(line, special)]
		p.matches = func(s string) bool { return strings.HasPrefix(s, literal) && g.Matches(s) }
	}
	return p, true
}
