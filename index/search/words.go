package search

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"codeintel/index/memo"
)

// term is the hash of a stem. Stored documents hold no words, only these.
type term uint32

func hashOf(s string) term {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15 // lookups count on an even spread
	return term(h >> 32)
}

// definedTerm is held by a chunk that defines this very name, whatever its case.
func definedTerm(name string) term { return hashOf("=" + strings.ToLower(name)) }

// spelledTerm is definedTerm for the name in its own case.
func spelledTerm(name string) term { return hashOf("==" + name) }

const maxIdentifier = 80

var identifierByte = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= utf8.RuneSelf
	}
	return table
}()

// identifiers yields each run of letters, digits and underscores.
func identifiers(text []byte, yield func([]byte)) {
	for at := 0; at < len(text); at++ {
		start := at
		for at < len(text) && identifierByte[text[at]] {
			at++
		}
		if at > start {
			yield(text[start:at])
		}
	}
}

// split cuts text into lower-case words: parseHTTPHeader2 gives parse, http, header
// and 2. Scripts written without spaces give each pair of characters.
func split(text string) []string {
	var words []string
	runes := []rune(text)
	start := 0
	cut := func(end, next int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case unspaced(r):
			cut(i, i)
			if i+1 < len(runes) && unspaced(runes[i+1]) {
				cut(i+2, i+1)
			} else if i == 0 || !unspaced(runes[i-1]) {
				cut(i+1, i+1)
			}
			start = i + 1
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			cut(i, i+1)
		case i > start && startsWord(runes, i):
			cut(i, i)
		}
	}
	cut(len(runes), 0)
	return words
}

func unspaced(r rune) bool {
	return r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

func startsWord(runes []rune, i int) bool {
	before, r := runes[i-1], runes[i]
	if unicode.IsDigit(before) != unicode.IsDigit(r) {
		return true
	}
	if !unicode.IsUpper(r) {
		return false
	}
	if !unicode.IsUpper(before) {
		return true
	}
	// The last capital of a run starts a word, unless a plural's s follows: URLs.
	rest := runes[i+1:]
	return len(rest) > 0 && unicode.IsLower(rest[0]) && (rest[0] != 's' || len(rest) > 1 && unicode.IsLower(rest[1]))
}

// stem maps the forms of a word, and its usual abbreviation, to one string.
func stem(word string) string {
	if long, found := abbreviations[word]; found {
		word = long
	} else if long, found := abbreviations[strings.TrimSuffix(word, "s")]; found && len(word) > 3 {
		word = long
	}
	if len(word) <= 3 || word[0] >= '0' && word[0] <= '9' {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// vocabulary remembers the terms of recent identifiers, since most recur.
// It is not safe for concurrent use.
type vocabulary struct {
	identifiers, stems memo.Table[term]
	bits, lookups      int
}

// terms gives the stems of an identifier's words and then, if there are several,
// the stem of them all joined. The result lasts until the next call.
func (v *vocabulary) terms(identifier []byte) []term {
	if len(identifier) == 0 {
		return nil
	}
	// The tables start small, for one query or one file, and grow with use.
	v.lookups++
	if v.bits == 0 || v.bits < 15 && v.lookups > 16<<v.bits {
		v.bits = max(v.bits+3, 9)
		v.identifiers, v.stems = memo.New[term](v.bits), memo.New[term](v.bits)
	}
	return v.identifiers.Get(identifier, v.analyse)
}

func (v *vocabulary) analyse(identifier []byte) []term {
	if len(identifier) > maxIdentifier && !bytes.ContainsFunc(identifier, unspaced) {
		return nil
	}
	if hexadecimal := bytes.HasPrefix(identifier, []byte("0x")); hexadecimal { // its pieces mean nothing
		return []term{hashOf(strings.ToLower(string(identifier)))}
	}
	words := split(string(identifier))
	if len(words) > 1 {
		words = append(words, strings.Join(words, ""))
	}
	terms := make([]term, len(words))
	for i, word := range words {
		terms[i] = v.stems.Get([]byte(word), func([]byte) []term { return []term{hashOf(stem(word))} })[0]
	}
	return terms
}
