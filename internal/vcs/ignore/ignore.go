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
	// literals are the patterns without wildcards, of which a generated file has very many.
	literals map[literal]ruling
}

// maxFileBytes is git's own limit.
const maxFileBytes = 100 << 20

type literal struct {
	text                  string
	foldersOnly, anchored bool
}

// ruling is what a line says. The last line that matches decides; lines count from 1.
type ruling struct {
	line    int
	negated bool
}

type pattern struct {
	literal
	ruling
	matches func(string) bool // nil for a literal
}

// Add returns r overridden by the lines of an ignore file that applies from dir down.
func (r *Rules) Add(dir, lines string) *Rules {
	added := &Rules{outer: r, prefix: strings.TrimSuffix(dir, "/") + "/", literals: map[literal]ruling{}}
	number := 0
	for line := range strings.Lines(strings.TrimPrefix(lines, text.BOM)) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		p, ok := parse(line)
		number++
		p.line = number
		switch {
		case !ok:
		case p.matches == nil:
			added.literals[p.literal] = p.ruling
		default:
			added.patterns = append(added.patterns, p)
		}
	}
	if len(added.patterns)+len(added.literals) == 0 {
		return r
	}
	return added
}

// AddFile is Add for a file. One that cannot be read adds nothing, as in git.
func (r *Rules) AddFile(dir, file string) *Rules {
	content, _ := text.ReadBytes(file, maxFileBytes)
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
		if last := r.lastMatch(name, relative, isFolder); last.line > 0 {
			return !last.negated
		}
	}
	return false
}

func (r *Rules) lastMatch(name, relative string, isFolder bool) (last ruling) {
	keys := []literal{{name, false, false}, {relative, false, true}, {name, true, false}, {relative, true, true}}
	if !isFolder {
		keys = keys[:2]
	}
	for _, key := range keys {
		if found := r.literals[key]; found.line > last.line {
			last = found
		}
	}
	for _, p := range slices.Backward(r.patterns) {
		subject := name
		if p.anchored {
			subject = relative
		}
		switch {
		case p.line < last.line:
			return last
		case (isFolder || !p.foldersOnly) && p.matches(subject):
			return p.ruling
		}
	}
	return last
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
		p.text = line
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
