package text

import (
	"math"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"codeintel/internal/model"
)

// Encoding is the unit in which a server counts columns.
type Encoding string

// The encodings of LSP. The zero value means UTF16.
const (
	UTF8  Encoding = "utf-8"
	UTF16 Encoding = "utf-16"
	UTF32 Encoding = "utf-32"
)

// Dialect is how one party counts lines and columns. The zero value is ours.
//
// Measured by renaming in opened and unopened files, with Pyright, typescript-language-server and TypeScript 7:
// all end a line at a lone CR, and none at U+0085, a form feed or a vertical tab. Only typescript-language-server
// ends one at U+2028 and U+2029. All count a byte order mark in text that they are sent, and only Pyright in a
// file that it reads, so the other two are sent none.
type Dialect struct {
	Encoding Encoding
	// UnicodeBreaks: U+2028 and U+2029 end a line.
	UnicodeBreaks bool
	// OnlyLF: a carriage return by itself does not end a line.
	OnlyLF bool
	// CountsBOM: a byte order mark takes up columns of the first line.
	CountsBOM bool
}

// Wire is a position as a server sees it: from 0, in its dialect.
type Wire struct{ Line, Unit int }

type lineRule int

const (
	standardLines lineRule = iota
	unicodeLines
	lineFeedLines
	lineRuleCount
)

func (d Dialect) lineRule() lineRule {
	switch {
	case d.UnicodeBreaks:
		return unicodeLines
	case d.OnlyLF:
		return lineFeedLines
	}
	return standardLines
}

func (d Dialect) units(r rune, size int) int {
	switch d.Encoding {
	case UTF8:
		return size
	case UTF32:
		return 1
	}
	return max(utf16.RuneLen(r), 1)
}

const lineSeparator, paragraphSeparator = "\u2028", "\u2029"

func lineStarts(content string, rule lineRule) []int {
	starts := make([]int, 1, strings.Count(content, "\n")+1)
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case c == '\n':
			starts = append(starts, i+1)
		case c == '\r' && rule != lineFeedLines && !strings.HasPrefix(content[i+1:], "\n"):
			starts = append(starts, i+1)
		case c == lineSeparator[0] && rule == unicodeLines:
			if strings.HasPrefix(content[i:], lineSeparator) || strings.HasPrefix(content[i:], paragraphSeparator) {
				starts = append(starts, i+len(lineSeparator))
			}
		}
	}
	return starts
}

// lineBounds returns the bytes of a line, from 0, without its ending.
func (t *Text) lineBounds(line int, d Dialect) (start, end int) {
	starts := t.starts[d.lineRule()]()
	start, end = starts[line], len(t.content)
	if line+1 < len(starts) {
		end = starts[line+1]
		_, size := utf8.DecodeLastRuneInString(t.content[:end])
		if strings.HasSuffix(t.content[start:end], "\r\n") {
			size = 2
		}
		end -= size
	}
	if line == 0 && !d.CountsBOM && strings.HasPrefix(t.content, BOM) {
		start += len(BOM)
	}
	return start, end
}

// For returns the text to send to a server that speaks d.
func (t *Text) For(d Dialect) string {
	if d.CountsBOM {
		return t.content
	}
	return strings.TrimPrefix(t.content, BOM)
}

// FromWire finds a server's position. As LSP asks, a column past the end of its
// line means the end of that line, and a line past the last the end of the text.
// It reports false for a negative position and for one inside a character.
func (t *Text) FromWire(p Wire, d Dialect) (model.Offset, bool) {
	if p.Line < 0 || p.Unit < 0 {
		return 0, false
	}
	if p.Line >= len(t.starts[d.lineRule()]()) {
		return model.Offset(len(t.content)), true
	}
	start, end := t.lineBounds(p.Line, d)
	at, units := t.advance(start, end, p.Unit, d)
	return model.Offset(at), units <= p.Unit
}

// ToWire is the position of an offset as a server that speaks d sees it.
func (t *Text) ToWire(offset model.Offset, d Dialect) Wire {
	starts := t.starts[d.lineRule()]()
	target := min(max(int(offset), 0), len(t.content))
	line := sort.SearchInts(starts, target+1) - 1
	start, end := t.lineBounds(line, d)
	_, units := t.advance(start, min(target, end), math.MaxInt, d)
	return Wire{line, units}
}

// Offset finds a caller's position, and refuses one that the text does not have.
func (t *Text) Offset(p model.Position) (model.Offset, error) {
	if p.Line < 1 || p.Line > t.LineCount() {
		return 0, model.Problemf(model.BadPosition,
			"line %d is outside the file, which has %d; lines count from 1", p.Line, t.LineCount())
	}
	offset, whole := t.FromWire(Wire{p.Line - 1, p.Column - 1}, Dialect{})
	if !whole || t.Position(offset) != p {
		_, end := t.lineBounds(p.Line-1, Dialect{})
		line := model.Location{Line: p.Line, InCell: t.CellAt(p.Line)}
		return 0, model.Problemf(model.BadPosition,
			"%s has no character at column %d; its UTF-16 columns run from 1 to %d",
			line.LineInWords(), p.Column, t.Position(model.Offset(end)).Column)
	}
	return offset, nil
}

// Position is the place of an offset as callers see it.
func (t *Text) Position(offset model.Offset) model.Position {
	p := t.ToWire(offset, Dialect{})
	return model.Position{Line: p.Line + 1, Column: p.Unit + 1}
}

// Location describes the bytes from start up to end of the file at path.
func (t *Text) Location(path string, start, end model.Offset) model.Location {
	from, to := t.Position(start), t.Position(end)
	cell := t.CellAt(from.Line)
	if cell.Cell > 0 {
		cell.Typed = t.typedLine(start, end)
	}
	return model.Location{
		Path: path, Line: from.Line, Column: from.Column,
		EndLine: to.Line, EndColumn: to.Column, Text: t.Line(from.Line), InCell: cell,
	}
}

// Slice returns the bytes from start up to end.
func (t *Text) Slice(start, end model.Offset) string { return t.content[start:end] }
