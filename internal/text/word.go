package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeintel/internal/model"
)

// IsWordRune reports whether r can be part of an identifier in the usual languages.
func IsWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || r == '$' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || unicode.Is(unicode.Nl, r)
}

// IndexWord finds word in content where no identifier continues on either side, or returns -1.
func IndexWord(content, word string) int {
	for at := range Occurrences(content, word) {
		return at
	}
	return -1
}

// Occurrences yields each place where IndexWord would find word.
func Occurrences(content, word string) iter.Seq[int] {
	return findWord(content, word, func(before, after string) bool {
		return !IsWordRune(lastRune(before)) && !IsWordRune(firstRune(after))
	})
}

// Mentions is Occurrences for text that need not be code. There a word also stands
// next to a dollar sign, as in a template, and after an escape such as \n.
func Mentions(content, word string) iter.Seq[int] {
	continues := func(r rune) bool { return r != '$' && IsWordRune(r) }
	return findWord(content, word, func(before, after string) bool {
		escaped := strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, `\r`) || strings.HasSuffix(before, `\t`)
		return (escaped || !continues(lastRune(before))) && !continues(firstRune(after))
	})
}

func findWord(content, word string, standsAlone func(before, after string) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			found := strings.Index(content[from:], word)
			if found < 0 {
				return
			}
			at := from + found
			from = at + len(word)
			if standsAlone(content[:at], content[from:]) && !yield(at) {
				return
			}
		}
	}
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// Words yields the identifiers of content.
func Words(content string) iter.Seq[string] {
	return strings.FieldsFuncSeq(content, func(r rune) bool { return !IsWordRune(r) })
}

// WordAt returns the identifier that holds an offset or ends at it. It is empty if there is none.
func (t *Text) WordAt(at model.Offset) (start, end model.Offset) {
	before := strings.TrimRightFunc(t.content[:at], IsWordRune)
	after := strings.TrimLeftFunc(t.content[at:], IsWordRune)
	return model.Offset(len(before)), model.Offset(len(t.content) - len(after))
}
