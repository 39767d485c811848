package pattern

import (
	"bytes"
	"slices"
	"sort"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

type span struct{ start, end model.Offset }

func (s span) holds(other span) bool { return s.start <= other.start && other.end <= s.end }

// written is where a piece lies in the result.
type written struct {
	piece
	span
	// bracketable: it is one node, and so may be an expression.
	bracketable bool
}

// writer makes the rewritten text of a file.
type writer struct {
	File
	source
	matches     []Match
	replacement Template
	bracketed   map[piece]bool
	skipped     map[int]string // why, by match

	out    []byte
	edits  []model.TextEdit
	pieces []written
	copied map[int][]span // by match: the text around its captures that came along
}

// shift re-indents the lines of copied code.
type shift struct{ from, to string }

func (w *writer) write() []model.TextEdit {
	w.out, w.edits, w.pieces, w.copied = nil, nil, nil, map[int][]span{}
	w.copy(span{0, model.Offset(len(w.source))}, shift{}, wholeMatch)
	return w.edits
}

func (w *writer) put(code string) { w.out = append(w.out, code...) }

func (w *writer) here() model.Offset { return model.Offset(len(w.out)) }

// copy writes part of the source, with the matches in it replaced. It lies within the match outer, if in any.
func (w *writer) copy(part span, by shift, outer int) {
	reached := part.start
	first := sort.Search(len(w.matches), func(i int) bool { return w.matches[i].Start >= part.start })
	for i := max(first, outer+1); i < len(w.matches) && w.matches[i].Start < part.end; i++ {
		m := w.matches[i]
		if m.Start < reached || m.End > part.end || w.skipped[i] != "" {
			continue
		}
		replaced := span{m.Start, m.End}
		if w.replacement.code == "" {
			replaced = w.withLine(replaced, span{reached, part.end})
		}
		w.copyPlain(span{reached, replaced.start}, by)
		start := len(w.out)
		w.replace(i)
		if outer == wholeMatch {
			edit := model.TextEdit{Start: replaced.start, End: replaced.end, NewText: string(w.out[start:])}
			w.edits = append(w.edits, edit)
		}
		reached = replaced.end
	}
	w.copyPlain(span{reached, part.end}, by)
}

// withLine widens a statement that is deleted to its lines, if it has them to itself.
func (w *writer) withLine(s, limit span) span {
	before := strings.TrimRight(string(w.source[:s.start]), " \t")
	after := strings.TrimLeft(string(w.source[s.end:]), "; \t\r")
	line := span{model.Offset(len(before)), model.Offset(len(w.source) - len(strings.TrimPrefix(after, "\n")))}
	alone := (before == "" || strings.HasSuffix(before, "\n")) && (after == "" || after[0] == '\n')
	if alone && limit.holds(line) {
		return line
	}
	return s
}

func (w *writer) copyPlain(part span, by shift) {
	at := part.start
	for line := range strings.Lines(string(w.source[part.start:part.end])) {
		size := model.Offset(len(line))
		isCode := at > part.start && by.from != by.to &&
			(strings.TrimSpace(line) != "" || !strings.HasSuffix(line, "\n"))
		if rest, indented := strings.CutPrefix(line, by.from); isCode && indented && !w.inText(at-1) {
			line = by.to + rest
		}
		w.put(line)
		at += size
	}
}

func (w *writer) inText(at model.Offset) bool {
	n := w.Tree.At(at)
	return isText(n) || isText(n.Parent) && len(n.Children) == 0
}

func (w *writer) indentNow() string {
	return indentOf(string(w.out[bytes.LastIndexByte(w.out, '\n')+1:]))
}

func (w *writer) indentAt(at model.Offset) string {
	return indentOf(string(w.source[strings.LastIndexByte(string(w.source[:at]), '\n')+1:]))
}

func indentOf(line string) string {
	line = strings.TrimPrefix(line, text.BOM)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// piece writes one, in brackets if it has turned out to need them.
func (w *writer) piece(p piece, bracketable bool, write func()) {
	start := w.here()
	if w.bracketed[p] {
		w.put("(")
	}
	write()
	if w.bracketed[p] {
		w.put(")")
	}
	w.pieces = append(w.pieces, written{p, span{start, w.here()}, bracketable})
}

// replace writes the replacement of a match.
func (w *writer) replace(match int) {
	t, indent := w.replacement, w.indentNow()
	w.copied[match] = nil
	w.piece(piece{match, wholeMatch}, true, func() {
		reached := 0
		for i, h := range t.holes {
			w.putCode(t.code[min(reached, h.start):h.start], indent)
			reached = h.end + w.fill(piece{match, i})
		}
		w.putCode(t.code[reached:], indent)
	})
}

// putCode writes some of the replacement's own text, indented as the file is.
func (w *writer) putCode(code, indent string) {
	step := w.replacement.step()
	for i, line := range strings.Split(code, "\n") {
		if i > 0 {
			w.put("\n")
			depth := indentOf(line)
			if step != "" {
				line = strings.ReplaceAll(depth, step, w.Indent) + line[len(depth):]
			}
			if line != "" || i == strings.Count(code, "\n") {
				w.put(indent)
			}
		}
		w.put(line)
	}
}

// step is the first indentation of a template, or "".
func (t Template) step() string {
	for line := range strings.Lines(t.code) {
		if indent := indentOf(line); indent != "" && strings.TrimSpace(line) != "" {
			return indent
		}
	}
	return ""
}

// spanOf takes in the semicolon of the last node.
func (w *writer) spanOf(nodes []*syntax.Node) span {
	last := nodes[len(nodes)-1]
	code := strings.TrimRight(w.of(last), " \t\r\n")
	return span{nodes[0].Start, last.Start + model.Offset(len(code))}
}

// fill writes what a placeholder took, and returns how much of the replacement after it that has used up.
func (w *writer) fill(p piece) (used int) {
	h, m := w.replacement.holes[p.hole], w.matches[p.match]
	before, after := w.replacement.code[:h.start], w.replacement.code[h.end:]
	nodes := m.captured(h.name)
	if len(nodes) == 0 {
		return w.omit(after)
	}
	part := w.spanOf(nodes)
	lead, trail := w.margins(nodes, part, span{m.Start, m.End})
	by := shift{w.indentAt(part.start), w.indentNow()}
	// Between the same brackets, code keeps its layout and the comments beside it.
	opener := strings.TrimRight(before, " \t\n")
	if lead.start < lead.end && strings.HasSuffix(opener, string(w.source[lead.start-1:lead.start])) {
		w.out = bytes.TrimRight(w.out, " \t\n")
		by = shift{w.indentAt(lead.start), w.indentNow()}
		w.copyPlain(lead, by)
		w.copied[p.match] = append(w.copied[p.match], lead)
	}
	w.piece(p, len(nodes) == 1 && !h.many, func() { w.copy(part, by, p.match) })
	closer := strings.TrimLeft(after, " \t\n")
	if trail.start < trail.end && strings.HasPrefix(closer, string(w.source[trail.end:trail.end+1])) {
		w.copyPlain(trail, by)
		w.copied[p.match] = append(w.copied[p.match], trail)
		return len(after) - len(closer)
	}
	if strings.HasPrefix(after, ";") && bytes.HasSuffix(w.out, []byte(";")) {
		return 1
	}
	return 0
}

// omit takes away the comma or the line of an empty list.
func (w *writer) omit(after string) (used int) {
	kept := bytes.TrimRight(w.out, " \t")
	switch rest := strings.TrimLeft(after, " "); {
	case strings.HasPrefix(rest, ","):
		return len(after) - len(strings.TrimLeft(rest[1:], " "))
	case bytes.HasSuffix(kept, []byte(",")), bytes.HasSuffix(kept, []byte("\n")) && strings.HasPrefix(rest, "\n"):
		w.out = kept[:len(kept)-1]
	}
	return 0
}

// margins find the text from the bracket or separator before some nodes, and up to the bracket after
// them. A margin is empty unless it lies within the match and has a line break or a comment.
func (w *writer) margins(nodes []*syntax.Node, part, match span) (lead, trail span) {
	siblings := w.parts(nodes[0].Parent)
	before := names.Nth(siblings, slices.Index(siblings, nodes[0])-1)
	after := names.Nth(siblings, slices.Index(siblings, nodes[len(nodes)-1])+1)
	matters := func(s span) bool { return match.holds(s) && strings.Trim(string(w.source[s.start:s.end]), " ,") != "" }
	if before.Is("'('", "'['", "'{'", "','", "':'") && matters(span{before.End, part.start}) {
		lead = span{before.End, part.start}
	}
	if after.Is("')'", "']'", "'}'") && matters(span{part.end, after.Start}) {
		trail = span{part.end, after.Start}
	}
	return lead, trail
}
