package present

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// steers reports whether a character would steer a terminal, reorder text or break a line unseen.
func steers(r rune) bool {
	if r < 0xa0 {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

// Harmless spells out the characters that would steer a terminal or reorder text.
func Harmless(text string) string {
	if !strings.ContainsFunc(text, steers) {
		return text
	}
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if steers(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// HarmlessJSON escapes those of them that JSON allows in a string. The value stays the same.
func HarmlessJSON(encoded []byte) []byte {
	if !bytes.ContainsFunc(encoded, steers) {
		return encoded
	}
	var safe bytes.Buffer
	for _, r := range string(encoded) {
		if steers(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.Bytes()
}

// Name quotes a path or name that could pass for more than one line of ours.
func Name(name string) string {
	if strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}

// Line marks each line of text after the first as a continuation, so that none can pass for one of ours.
func Line(text string) string { return strings.ReplaceAll(text, "\n", "\n  | ") }
