// Package markup finds the code in a component: a file of HTML-like markup with scripts in it. What it returns has
// the offsets and lines of the source, and it accepts any bytes. It knows no grammar and reads no file.
package markup

import (
	"strings"
	"unicode"
)

// Style is how code is written into markup.
type Style string

// The styles.
const (
	// Directives: a template element holds {{ code }}, and attributes such as :a="code".
	Directives Style = "directives"
	// Blocks: {code} stands anywhere, and {#if code} opens a block.
	Blocks Style = "blocks"
	// Fenced: a script between two lines of dashes comes first, and {code} may hold markup again.
	Fenced Style = "fenced"
)

// Kind says what a Part is. Its value is the type of the part's node in a syntax tree.
type Kind string

// The kinds.
const (
	Script    Kind = "markup_script"
	Tag       Kind = "markup_tag_identifier"       // names a component or a directive, perhaps with hyphens
	Attribute Kind = "markup_attribute_identifier" // names a property, an event or a slot of a component
	Shorthand Kind = "markup_shorthand_identifier" // names an attribute, and the variable that is its value
	Value     Kind = "string"                      // a value without code, with any quotes or parentheses around it
	Unread    Kind = "markup_unread"               // code in a language that is not parsed
)

// Part is a range of a component that is more than prose.
type Part struct {
	Kind       Kind
	Start, End int
	// IsImport marks a Value that the bundler resolves from the component's file, as it does an import.
	IsImport bool
	// Element is set for the import that an attribute makes. It is "script" for <script src>.
	Element string
}

// Path is the text of a Value, without what encloses it.
func (p Part) Path(source string) string { return strings.Trim(source[p.Start:p.End], "\"'`()") }

// Component is what Read finds.
type Component struct {
	// Code is a program with the scripts, and with each expression of the markup as a statement. The rest is blank.
	Code []byte
	// Filler marks the bytes of Code that only keep its statements apart, and stand for nothing in the source.
	Filler []bool
	// Parts are in source order.
	Parts []Part
	// HasJSX: the code needs a grammar with JSX. Partial: a template or a script is Unread.
	HasJSX, Partial bool
}

// Read takes a component apart.
func Read(source string, style Style) *Component {
	c := &Component{Code: []byte(source), Filler: make([]bool, len(source)), HasJSX: style == Fenced}
	for i, b := range c.Code {
		if b != '\n' {
			c.Code[i] = ' '
		}
	}
	r := &reader{Component: c, source: source, style: style}
	r.read()
	return c
}

// Hyphenated spells userName as user-name, as markup may.
func Hyphenated(name string) string {
	var spelt strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			spelt.WriteByte('-')
		}
		spelt.WriteRune(unicode.ToLower(r))
	}
	return spelt.String()
}

// Joined spells user-name as userName, or with a capital as UserName.
func Joined(name string, capital bool) string {
	joined := make([]byte, 0, len(name))
	for _, b := range []byte(name) {
		if capital && 'a' <= b && b <= 'z' {
			b -= 'a' - 'A'
		}
		if capital = b == '-'; !capital {
			joined = append(joined, b)
		}
	}
	return string(joined)
}

// reader passes once over a source.
type reader struct {
	*Component
	source string
	style  Style
	at     int
	// templates counts the open template elements.
	templates int
}

func (r *reader) rest() string { return r.source[r.at:] }

// find is the offset of the next text from an offset on, or else the end of the source.
func (r *reader) find(from int, text string) int {
	from = min(from, len(r.source))
	if i := strings.Index(r.source[from:], text); i >= 0 {
		return from + i
	}
	return len(r.source)
}

func (r *reader) mark(kind Kind, start, end int) {
	if start < end {
		r.Parts = append(r.Parts, Part{Kind: kind, Start: start, End: end})
	}
}

// markImport marks the Value around an offset as an import, if there is one.
func (r *reader) markImport(at int, element string) {
	for i := len(r.Parts) - 1; i >= 0 && at < r.Parts[i].End; i-- {
		if part := &r.Parts[i]; part.Kind == Value && part.Start <= at {
			part.IsImport, part.Element = true, element
		}
	}
}

// fill writes punctuation into the code, but never over a line break.
func (r *reader) fill(at int, filler string) {
	for i := range len(filler) {
		if to := at + i; 0 <= to && to < len(r.Code) && r.Code[to] != '\n' {
			r.Code[to], r.Filler[to] = filler[i], true
		}
	}
}

func (r *reader) keep(start, end int) {
	copy(r.Code[start:end], r.source[start:end])
	if r.style == Blocks {
		r.dropStoreSigils(start, end)
	}
}

// statement keeps code that has a byte to spare on either side.
func (r *reader) statement(start, end int) {
	r.fill(start-1, ";")
	r.keep(start, end)
	r.fill(end, ";")
}

// enclose keeps code between two brackets. It takes one more byte, at spare, which lies before them.
func (r *reader) enclose(spare, start, end int, brackets string) {
	if strings.TrimSpace(r.source[start:end]) == "" {
		return
	}
	r.fill(spare, ";")
	r.fill(start-1, brackets[:1])
	r.keep(start, end)
	r.fill(end, brackets[1:])
}

// name keeps a name of the markup as the identifier that it stands for.
func (r *reader) name(kind Kind, start, end int, identifier string) {
	r.fill(start-1, ";")
	copy(r.Code[start:end], identifier)
	r.mark(kind, start, end)
}
