package unidiff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// Misfit is the code for a hunk that fits its file nowhere, or in several places.
const Misfit model.Code = "hunk_misfit"

// target is a file's text by lines, without endings or a byte order mark.
type target struct {
	content string
	lines   []string
	starts  []model.Offset // one more than lines
}

func newTarget(content string) target {
	t := target{content: content}
	body := strings.TrimPrefix(content, text.BOM)
	at := model.Offset(len(content) - len(body))
	for line := range strings.Lines(body) {
		t.lines = append(t.lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		t.starts = append(t.starts, at)
		at += model.Offset(len(line))
	}
	t.starts = append(t.starts, at)
	return t
}

// Edits places the hunks in a text. Only changed lines are touched. The new text has the line breaks of the diff.
func (f *File) Edits(content string) ([]model.TextEdit, error) {
	t := newTarget(content)
	var edits []model.TextEdit
	reached, shift := 0, 0
	for i, hunk := range f.Hunks {
		at, why := t.locate(hunk, reached, shift)
		if why != "" {
			return nil, model.Problemf(Misfit, "hunk %d of %d %s", i+1, len(f.Hunks), why)
		}
		edits = append(edits, t.edits(hunk, at)...)
		reached = at + 1
		if hunk.Start >= 0 {
			shift = at - hunk.index()
		}
	}
	return edits, nil
}

// HasCR reports whether the diff tells one line ending from the other in this file.
func (f *File) HasCR() bool {
	return slices.ContainsFunc(f.Hunks, func(h Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(line Line) bool { return line.CRLF })
	})
}

// index is where the header puts the hunk, from 0. One with no old lines comes after the line that it names.
func (h Hunk) index() int {
	if len(h.without('+')) == 0 {
		return h.Start
	}
	return max(h.Start-1, 0)
}

// locate finds a hunk's first line, or says why not. The one before it reached so far, and was off by shift.
func (t target) locate(h Hunk, reached, shift int) (at int, why string) {
	old := h.without('+')
	if len(old) == 0 {
		return t.locateInsertion(h, shift)
	}
	places := t.find(old, sameLine)
	if len(places) == 0 {
		places = t.find(old, sameButForEnd)
	}
	if len(places) == 0 {
		return 0, t.explain(h)
	}
	narrow := func(keep func(at int) bool) {
		if kept := slices.DeleteFunc(slices.Clone(places), func(at int) bool { return !keep(at) }); len(kept) > 0 {
			places = kept
		}
	}
	narrow(func(at int) bool { return h.AtEnd && at+len(old) == len(t.lines) })
	narrow(func(at int) bool { return h.Start >= 0 && at == h.index()+shift })
	narrow(func(at int) bool { return at >= reached })
	if heading, found := t.heading(h); found {
		narrow(func(at int) bool { return at >= heading && t.inBlockOf(heading, at) })
	}
	if len(places) > 1 {
		var numbers []string
		for _, at := range places {
			numbers = append(numbers, strconv.Itoa(at+1))
		}
		return 0, fmt.Sprintf("is ambiguous: it fits at lines %s; give more context, or the right line number",
			model.Some(numbers, 5))
	}
	if t.holdsResult(h, places[0]) {
		return 0, appliedAlready
	}
	return places[0], ""
}

const appliedAlready = "seems to be applied already; leave it out"

// holdsResult recognises a hunk that only adds lines at one end of its context, which still fits once it is applied.
func (t target) holdsResult(h Hunk, at int) bool {
	after := h.without('-')
	addsAtEnd := h.Lines[0].Op == '+' || h.Lines[len(h.Lines)-1].Op == '+'
	if len(after) != len(h.Lines) || !addsAtEnd {
		return false
	}
	lead := slices.IndexFunc(h.Lines, func(line Line) bool { return line.Op == ' ' })
	saysSomething := slices.ContainsFunc(h.Lines, func(line Line) bool {
		return line.Op == '+' && strings.ContainsFunc(line.Text, text.IsWordRune)
	})
	return saysSomething && slices.Contains(t.find(after, sameLine), at-lead)
}

func (t target) locateInsertion(h Hunk, shift int) (at int, why string) {
	heading, hasHeading := t.heading(h)
	switch at = h.Start + shift; {
	case len(t.lines) == 0, h.AtEnd:
		return len(t.lines), ""
	case h.Start >= 0 && at >= 0 && at <= len(t.lines):
		return at, ""
	case h.Start < 0 && hasHeading:
		return heading + 1, ""
	}
	return 0, fmt.Sprintf("has no context, nor the number of one of the file's %d lines; give some context",
		len(t.lines))
}

func sameLine(have, want string) bool { return have == strings.TrimPrefix(want, text.BOM) }

func sameButForEnd(have, want string) bool {
	return sameLine(strings.TrimRight(have, " \t\r"), strings.TrimRight(want, " \t\r"))
}

func (t target) find(lines []string, same func(have, want string) bool) (places []int) {
	for at := 0; at+len(lines) <= len(t.lines); at++ {
		if slices.EqualFunc(t.lines[at:at+len(lines)], lines, same) {
			places = append(places, at)
		}
	}
	return places
}

// heading finds the one line that a hunk's heading quotes.
func (t target) heading(h Hunk) (at int, found bool) {
	places := t.find([]string{h.Heading}, func(have, want string) bool {
		return want != "" && strings.HasPrefix(strings.TrimSpace(have), want)
	})
	if len(places) != 1 {
		return 0, false
	}
	return places[0], true
}

// inBlockOf reports whether all lines after a heading, up to another, are indented under it.
func (t target) inBlockOf(heading, at int) bool {
	depth := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	return !slices.ContainsFunc(t.lines[heading+1:at+1], func(line string) bool {
		return strings.TrimSpace(line) != "" && depth(line) <= depth(t.lines[heading])
	})
}

// explain says where the file comes closest to a hunk that fits nowhere. It quotes only the hunk,
// since the file may hold credentials.
func (t target) explain(h Hunk) string {
	old, result := h.without('+'), h.without('-')
	if len(result) > 0 && len(t.find(result, sameButForEnd)) == 1 {
		return appliedAlready
	}
	const next = "; read the file, and write the hunk again"
	best, most := 0, 0
	for at := range t.lines {
		alike := 0
		for i, line := range old[:min(len(old), len(t.lines)-at)] {
			if strings.TrimSpace(line) != "" && strings.TrimSpace(t.lines[at+i]) == strings.TrimSpace(line) {
				alike++
			}
		}
		if alike > most {
			best, most = at, alike
		}
	}
	for i, line := range old {
		switch at := best + i; {
		case most == 0:
		case at >= len(t.lines):
			return fmt.Sprintf("does not match: at line %d, where it comes closest, the file ends before %.120q",
				best+1, line) + next
		case sameButForEnd(t.lines[at], line):
		case strings.TrimSpace(t.lines[at]) == strings.TrimSpace(line):
			return fmt.Sprintf("does not match: line %d is indented otherwise than %.120q", at+1, line) + next
		default:
			return fmt.Sprintf("does not match: where it comes closest, line %d is not %.120q", at+1, line) + next
		}
	}
	return fmt.Sprintf("does not match: the file has none of its lines, such as %.120q", old[0]) + next
}

// edits makes one edit of each run of changed lines.
func (t target) edits(h Hunk, at int) (edits []model.TextEdit) {
	for rest := h.Lines; len(rest) > 0; {
		size := slices.IndexFunc(rest, func(line Line) bool { return line.Op == ' ' })
		if size == 0 {
			rest, at = rest[1:], at+1
			continue
		}
		if size < 0 {
			size = len(rest)
		}
		removed := len(Hunk{Lines: rest[:size]}.without('+'))
		edits = append(edits, t.replace(h, rest[:size], at, at+removed))
		rest, at = rest[size:], at+removed
	}
	return edits
}

func (t target) replace(h Hunk, run []Line, from, to int) model.TextEdit {
	edit := model.TextEdit{Start: t.starts[from], End: t.starts[to]}
	var added strings.Builder
	ending := "\n"
	for _, line := range run {
		if line.Op == '-' {
			continue
		}
		ending = "\n"
		if line.CRLF {
			ending = "\r\n"
		}
		added.WriteString(line.Text + ending)
	}
	edit.NewText = added.String()
	seesMark := slices.ContainsFunc(run, func(line Line) bool { return strings.HasPrefix(line.Text, text.BOM) })
	if from == 0 && seesMark {
		edit.Start = 0
	}
	if to < len(t.lines) || edit.NewText == "" {
		return edit
	}
	isOpen := len(t.lines) > 0 && !strings.HasSuffix(t.content, "\n")
	if isOpen && from == to {
		edit.NewText = ending + edit.NewText
	}
	// A diff that does not speak of the last line break leaves it as it is.
	if h.NewOpen || isOpen && !h.OldOpen {
		edit.NewText = strings.TrimSuffix(edit.NewText, ending)
	}
	return edit
}
