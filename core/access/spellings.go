package access

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf16"
)

const (
	// Shorter values would mask ordinary text. A part of a longer secret needs more.
	shortestSecret, shortestLine, shortestAbbreviation = 4, 12, 8
	// Each spelling costs time on each chunk of a program's output.
	longestEscapedTwice = 512
)

// spellings lists the ways in which a program or a server may print a value.
func spellings(value string) []string {
	if len(value) < shortestSecret {
		return nil
	}
	quoted, encoded := quotedForms(value), urlForms(value)
	forms := slices.Concat(quoted, encoded, markupForms(value), []string{value, strings.ReplaceAll(value, "\n", "\r\n")})
	if len(value) <= longestEscapedTwice {
		for _, form := range quoted {
			forms = append(forms, backslashed(form, `"`, plain), backslashed(form, `'`, plain))
		}
		for _, form := range encoded {
			forms = append(forms, percentEncoded(form, unreserved))
		}
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestLine {
			forms = append(forms, line)
		}
	}
	return forms
}

// encodings lists a value's bytes in Base64 and as numbers. They are masked only where they
// stand whole: so much ordinary output ends as one of them begins that none can be waited for.
func encodings(value string) (forms []string) {
	if len(value) < shortestAbbreviation {
		return nil
	}
	for _, alphabet := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		// Within a longer text, such as user:password, it may start at any of three places in a group.
		for lead := range 3 {
			whole := alphabet.EncodeToString(append(make([]byte, lead), value...))
			forms = append(forms, whole[(lead*4+2)/3:(lead+len(value))*4/3])
		}
	}
	decimal := strings.Trim(fmt.Sprintf("%d", []byte(value)), "[]")
	return append(forms, fmt.Sprintf("%x", value), fmt.Sprintf("% x", value),
		decimal, strings.ReplaceAll(decimal, " ", ","), strings.ReplaceAll(decimal, " ", ", "))
}

// quotedForms are the insides of string literals.
func quotedForms(value string) (forms []string) {
	others := []func(rune) string{plain, asLatin1Hex, asGo, asJSON, asBytes(`\x%02x`), asBytes(`\%03o`)}
	for _, quote := range []string{`"`, `'`, "", `"/`} {
		for _, other := range others {
			forms = append(forms, backslashed(value, quote, other))
		}
	}
	encoded, _ := json.Marshal(value) // a string always encodes
	return append(forms, string(encoded[1:len(encoded)-1]))
}

// backslashed escapes the quotes, and leaves to other what is not printable ASCII.
func backslashed(value, quotes string, other func(rune) string) string {
	var out strings.Builder
	for _, r := range value {
		switch named := strings.IndexRune("\n\r\t", r); {
		case named >= 0:
			out.WriteString(`\` + "nrt"[named:named+1])
		case r == '\\' || strings.ContainsRune(quotes, r):
			out.WriteString(`\` + string(r))
		case r < ' ' || r > '~':
			out.WriteString(other(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func plain(r rune) string { return string(r) }

func asLatin1Hex(r rune) string {
	if r <= 0xff {
		return fmt.Sprintf(`\x%02x`, r)
	}
	return asGo(r)
}

func asGo(r rune) string {
	switch {
	case r <= 0x7f:
		return fmt.Sprintf(`\x%02x`, r)
	case r > 0xffff:
		return fmt.Sprintf(`\U%08x`, r)
	}
	return asJSON(r)
}

func asJSON(r rune) (escaped string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

func asBytes(format string) func(rune) string {
	return func(r rune) (escaped string) {
		for _, b := range []byte(string(r)) {
			escaped += fmt.Sprintf(format, b)
		}
		return escaped
	}
}

const unreserved = "-._~"

// urlForms follows the usual encoders, which differ in the punctuation that they keep.
func urlForms(value string) (forms []string) {
	for _, kept := range []string{
		unreserved,                              // Go's queries; Python's quote_plus
		unreserved + "/",                        // Python's quote
		unreserved + "$&+=:@",                   // Go's path segments
		unreserved + "!'()*",                    // encodeURIComponent
		unreserved + "!'()*;/?:@&=+$,#",         // encodeURI
		unreserved + "!()*;/?:@&=+$,%[]\\^`{|}", // a browser's queries
		"-._*",                                  // forms
	} {
		form := percentEncoded(value, kept)
		forms = append(forms, form, strings.ReplaceAll(form, "%20", "+"))
	}
	return forms
}

func percentEncoded(value, kept string) string {
	var out strings.Builder
	for _, b := range []byte(value) {
		if 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || strings.IndexByte(kept, b) >= 0 {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}

// markupForms are those of HTML and of shells.
func markupForms(value string) []string {
	entities := html.EscapeString(value)
	return []string{
		entities, strings.NewReplacer("&#39;", "&#x27;", "&#34;", "&quot;").Replace(entities),
		strings.ReplaceAll(entities, "&#34;", "&quot;"), strings.NewReplacer("&#39;", "'", "&#34;", `"`).Replace(entities),
		strings.ReplaceAll(value, "'", `'"'"'`), strings.ReplaceAll(value, "'", `'\''`),
	}
}
