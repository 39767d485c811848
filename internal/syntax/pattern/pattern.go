// Package pattern finds code by its shape, and rewrites it. A pattern is code in which $NAME stands for
// one node and $$$NAME for any number. All else must be there, token by token, apart from white space,
// comments and separators that end a list or a line. What a placeholder took stays one piece wherever it is put.
package pattern

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

// hole is a placeholder, at its place in a pattern or replacement.
type hole struct {
	start, end int
	name       string // "" if it binds nothing
	many       bool
}

// Template is a pattern or a replacement as text, in no language yet.
type Template struct {
	code  string
	holes []hole
}

var placeholder = lazy.MustCompile(`\\\$|\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$[A-Z_][A-Z0-9_]*`)

// NewTemplate finds the placeholders of some code. \$ is a plain dollar sign.
func NewTemplate(code string) Template {
	code = dedent(strings.ReplaceAll(code, "\r\n", "\n"))
	var t Template
	reached := 0
	for _, at := range placeholder.FindAllStringIndex(code, -1) {
		spelt, rest := code[at[0]:at[1]], code[at[1]:]
		t.code, reached = t.code+code[reached:at[0]], at[1]
		if spelt == `\$` {
			t.code += "$"
			continue
		}
		if rest == "" || rest[0] < 'a' || rest[0] > 'z' { // as in $Name or $_private, which are names
			h := hole{start: len(t.code), end: len(t.code) + len(spelt)}
			h.name, h.many = strings.TrimLeft(spelt, "$"), strings.HasPrefix(spelt, "$$$")
			if strings.HasPrefix(h.name, "_") {
				h.name = ""
			}
			t.holes = append(t.holes, h)
		}
		t.code += spelt
	}
	t.code += code[reached:]
	return t
}

// dedent takes away the first line's indentation from all lines, and the blank lines at both ends.
func dedent(code string) string {
	body := strings.TrimLeft(code, " \t\n")
	lead := code[:len(code)-len(body)]
	indent := lead[strings.LastIndexByte(lead, '\n')+1:]
	return strings.TrimSpace(strings.ReplaceAll(body, "\n"+indent, "\n"))
}

// spelt is the code with something of the same length for each placeholder.
func (t Template) spelt(spell func(h hole, spelt string) string) string {
	code := []byte(t.code)
	for _, h := range t.holes {
		copy(code[h.start:], spell(h, t.code[h.start:h.end]))
	}
	return string(code)
}

func blank(_ hole, spelt string) string { return strings.Repeat(" ", len(spelt)) }

// Words are the names and keywords that any match must spell.
func (t Template) Words() []string { return slices.Collect(text.Words(t.spelt(blank))) }

var lowerList = lazy.MustCompile(`\$\$\$[A-Z_]*[a-z]\w*`)

// Check refuses a pattern that would match everything, and a replacement that it cannot fill.
func (t Template) Check(replacement Template) error {
	if strings.TrimSpace(t.spelt(blank)) == "" {
		return model.Problemf(model.InvalidArgument,
			"the pattern has only placeholders, so it would match everything; give some code around them")
	}
	if lower := lowerList.FindString(t.code + " " + replacement.code); lower != "" {
		return model.Problemf(model.InvalidArgument, "%s is no placeholder; write %s", lower, strings.ToUpper(lower))
	}
	for _, h := range replacement.holes {
		binds := func(other hole) bool { return other.name == h.name }
		if h.name == "" || !slices.ContainsFunc(t.holes, binds) {
			return model.Problemf(model.InvalidArgument,
				`the replacement has %s, which the pattern does not bind; `+
					`use a name from the pattern, or \$ for a dollar sign`,
				replacement.code[h.start:h.end])
		}
	}
	return nil
}

// Pattern is a template as one grammar reads it.
type Pattern struct {
	// roots are one node, or several in a row.
	roots []*shape
	// asType is its other reading, if it has one.
	asType *shape
	words  []string
	// closed: it ends with a semicolon, so a match takes in its own.
	closed bool
}

// shape is a node of a pattern: a placeholder, a token, or one with parts.
type shape struct {
	kind, field, text string
	hole              *hole
	parts             []*shape
}

// Words are the names and keywords that any match must spell, without those of the pattern's comments.
func (p *Pattern) Words() []string { return p.words }

// A placeholder must pass for a name. Some places take only a constant's, or only a variable's with its sigil.
var spellings = []func(hole, string) string{
	func(_ hole, spelt string) string { return strings.ReplaceAll(spelt, "$", "z") },
	func(_ hole, spelt string) string { return strings.ReplaceAll(spelt, "$", "Z") },
	func(_ hole, spelt string) string { return "$" + strings.ReplaceAll(spelt[1:], "$", "z") },
}

// Compile reads a template by a grammar. It returns nil if that is not code in its language.
func Compile(t Template, grammar string, parse names.Parser) (*Pattern, error) {
	p, err := compile(t, framesOf(grammar), parse)
	if err != nil || typeFrames[grammar] == "" {
		return p, err
	}
	asType, err := compile(t, []string{typeFrames[grammar]}, parse)
	switch {
	case p == nil:
		return asType, err
	case asType != nil && len(p.roots) == 1 && len(asType.roots) == 1 && asType.roots[0].kind != p.roots[0].kind:
		p.asType = asType.roots[0]
	}
	return p, err
}

func compile(t Template, frames []string, parse names.Parser) (*Pattern, error) {
	// Where no name can stand, such as among a class's members, a list is left out and put back afterwards.
	for _, omitsLists := range []bool{false, true} {
		for _, frame := range frames {
			for _, spell := range spellings {
				before, after, _ := strings.Cut(frame, "…")
				r := reading{Template: t, offset: len(before), source: source(before + t.code + after)}
				code := t.spelt(func(h hole, spelt string) string {
					if omitsLists && t.standsAlone(h) {
						r.omitted = append(r.omitted, h)
						return blank(h, spelt)
					}
					return spell(h, spelt)
				})
				r.parsed = source(before + code + after)
				tree, err := parse(string(r.parsed))
				if err != nil {
					return nil, err
				}
				if p := r.pattern(tree); p != nil {
					return p, nil
				}
			}
		}
	}
	return nil, nil
}

// standsAlone reports whether a placeholder is a list of statements or members.
func (t Template) standsAlone(h hole) bool {
	before, after := strings.TrimRight(t.code[:h.start], " \t"), strings.TrimSpace(t.code[h.end:])
	return h.many && before != "" && strings.ContainsAny(before[len(before)-1:], "{};\n") &&
		!strings.HasPrefix(after, ",")
}

// reading is one attempt to parse a template.
type reading struct {
	Template
	offset         int // of the template in its frame
	source, parsed source
	omitted        []hole
	words          []string
}

func (r *reading) pattern(tree *syntax.Node) *Pattern {
	tokens := slices.DeleteFunc(names.Tokens(tree), func(n *syntax.Node) bool {
		return int(n.Start) < r.offset || int(n.Start) >= r.offset+len(r.code) || r.parsed.isBlank(n)
	})
	if len(tokens) == 0 || FirstError(tree, true) != nil {
		return nil
	}
	end := min(tokens[len(tokens)-1].End, model.Offset(r.offset+len(r.code)))
	nodes := r.parsed.spanning(tree, tokens[0].Start, end)
	if len(nodes) == 0 || len(nodes) > 1 && !r.areStatements(nodes) {
		return nil
	}
	if nodes[0].Is("labeled_statement") && !strings.ContainsAny(r.code, ";\n") {
		return nil // a key with its value is likelier
	}
	p := &Pattern{closed: strings.HasSuffix(r.code, ";")}
	for _, n := range nodes {
		p.roots = append(p.roots, r.shape(n))
	}
	p.words = r.words
	if len(r.omitted) > 0 {
		return nil
	}
	return p
}

// areStatements reports whether a semicolon or a line break follows each node but the last.
func (r *reading) areStatements(nodes []*syntax.Node) bool {
	for i, n := range nodes[1:] {
		_, end := r.parsed.bounds(nodes[i])
		if isToken(n) || isToken(nodes[i]) || !strings.ContainsAny(string(r.parsed[end:n.Start]), ";\n") {
			return false
		}
	}
	return true
}

func (r *reading) shape(n *syntax.Node) *shape {
	s := &shape{kind: n.Type, field: n.Field}
	start, end := r.parsed.bounds(n)
	for _, h := range r.holes {
		if h.start+r.offset == int(start) && h.end+r.offset == int(end) {
			s.hole = &h
			return s
		}
	}
	parts := r.parsed.parts(n)
	if len(parts) == 0 {
		s.text = r.source.of(n)
		r.words = slices.AppendSeq(r.words, text.Words(s.text))
	}
	for i, part := range parts {
		for i > 0 && len(r.omitted) > 0 && r.omitted[0].end+r.offset <= int(part.Start) {
			s.parts = append(s.parts, &shape{field: anyField, hole: &r.omitted[0]})
			r.omitted = r.omitted[1:]
		}
		s.parts = append(s.parts, r.shape(part))
	}
	return s
}
