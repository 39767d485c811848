package text

import (
	"sort"
	"unicode/utf16"
	"unicode/utf8"
)

// markSpacing is about how many bytes a conversion reads, however long its line is.
const markSpacing = 256

// mark is the start of a character, counted from the start of the text in each encoding.
type mark struct{ bytes, utf16, runes int32 }

func (m mark) units(d Dialect) int {
	switch d.Encoding {
	case UTF8:
		return int(m.bytes)
	case UTF32:
		return int(m.runes)
	}
	return int(m.utf16)
}

func marksOf(content string) []mark {
	marks := make([]mark, 1, len(content)/markSpacing+1)
	var next mark
	for at, r := range content {
		next.bytes = int32(at)
		if at >= len(marks)*markSpacing {
			marks = append(marks, next)
		}
		next.utf16 += int32(max(utf16.RuneLen(r), 1))
		next.runes++
	}
	return marks
}

// advance reads characters from start until it reaches end or has counted limit units.
// It returns where it stopped, and its count.
func (t *Text) advance(start, end, limit int, d Dialect) (at, units int) {
	if min(end-start, limit) <= 2*markSpacing {
		return t.scan(start, end, limit, d)
	}
	marks := t.marks()
	lastWhere := func(fits func(mark) bool) mark {
		return marks[sort.Search(len(marks), func(i int) bool { return !fits(marks[i]) })-1]
	}
	before := lastWhere(func(m mark) bool { return int(m.bytes) <= start })
	_, lead := t.scan(int(before.bytes), start, start, d)
	origin := before.units(d) + lead
	near := lastWhere(func(m mark) bool { return int(m.bytes) <= end && m.units(d)-origin <= limit })
	skipped := near.units(d) - origin
	at, units = t.scan(int(near.bytes), end, limit-skipped, d)
	return at, skipped + units
}

// scan is advance, one character at a time.
func (t *Text) scan(start, end, limit int, d Dialect) (at, units int) {
	for at = start; at < end && units < limit; {
		r, size := utf8.DecodeRuneInString(t.content[at:])
		units += d.units(r, size)
		at += size
	}
	return at, units
}
