package embed

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"codeintel/index/memo"
)

// scanner turns text into tokens.
type scanner struct {
	*tokenizer
	tokens, found []int32
	normal, piece []byte
	remembered    memo.Table[int32] // the pieces of recent words
}

// tokenize returns the known ones among the first maxTokens tokens.
func (s *scanner) tokenize(lines [][]byte) []int32 {
	s.tokens = s.tokens[:0]
	for _, line := range lines {
		if len(s.tokens) < maxTokens {
			s.around(&s.rawAdded, line, func(raw []byte) {
				s.normal = s.normalize(s.normal[:0], raw)
				s.around(&s.added, s.normal, s.words)
			})
		}
	}
	known := s.tokens[:0]
	for _, token := range s.tokens[:min(len(s.tokens), maxTokens)] {
		if token != s.unknown {
			known = append(known, token)
		}
	}
	return known
}

// around takes the literals in text as tokens, and hands what lies between them to rest.
func (s *scanner) around(l *literals, text []byte, rest func([]byte)) {
	for len(text) > 0 {
		before, id, after := l.cut(text)
		rest(before)
		if id >= 0 {
			s.tokens = append(s.tokens, id)
		}
		text = after
	}
}

// normalize drops control characters, makes all space plain, sets Chinese
// characters apart, and folds case and accents if the model does.
func (t *tokenizer) normalize(out, text []byte) []byte {
	for len(text) > 0 {
		if c := text[0]; c >= ' ' && c < 0x7f {
			if t.lowercase && c >= 'A' && c <= 'Z' {
				c += 'a' - 'A'
			}
			out, text = append(out, c), text[1:]
			continue
		}
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out = append(out, ' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case unicode.IsSpace(r):
			out = append(out, ' ')
		case r >= 0x3400 && unicode.Is(unicode.Han, r):
			out = append(t.fold(append(out, ' '), r), ' ')
		default:
			out = t.fold(out, r)
		}
	}
	return out
}

func (t *tokenizer) fold(out []byte, r rune) []byte {
	parts := string(r)
	if t.stripAccents {
		parts = norm.NFD.String(parts)
	}
	for _, part := range parts {
		if t.lowercase {
			part = unicode.ToLower(part)
		}
		if !t.stripAccents || !unicode.Is(unicode.Mn, part) {
			out = utf8.AppendRune(out, part)
		}
	}
	return out
}

func asciiPunctuation(c byte) bool {
	return c > ' ' && c < 0x7f && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z')
}

// words splits normalised text at spaces and around each punctuation mark.
func (s *scanner) words(text []byte) {
	start := 0
	for at, size := 0, 0; at < len(text); at += size {
		mark := asciiPunctuation(text[at])
		size = 1
		if text[at] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRune(text[at:])
			mark = unicode.IsPunct(r)
		}
		if mark || text[at] == ' ' {
			s.word(text[start:at])
			start = at + size
			if mark {
				s.word(text[at:start])
			}
		}
	}
	s.word(text[start:])
}

func (s *scanner) word(word []byte) {
	if len(word) > 0 {
		s.tokens = append(s.tokens, s.remembered.Get(word, s.pieces)...)
	}
}

// pieces covers a word with the longest known piece again and again, or gives up on all of it.
func (s *scanner) pieces(word []byte) []int32 {
	if utf8.RuneCount(word) > s.maxWord {
		return []int32{s.unknown}
	}
	s.found = s.found[:0]
	for prefix := ""; len(word) > 0; prefix = s.continuation {
		s.piece = append(append(s.piece[:0], prefix...), word...)
		length := min(len(word), s.maxPiece)
		for ; length > 0; length-- {
			if id, found := s.vocabulary[string(s.piece[:len(prefix)+length])]; found {
				s.found = append(s.found, id)
				break
			}
		}
		if length == 0 {
			return []int32{s.unknown}
		}
		word = word[length:]
	}
	return s.found
}
