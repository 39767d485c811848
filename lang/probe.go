package lang

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
)

// Probe is a file's text with imports of one name added, at which a server can be asked for the definition.
type Probe struct {
	Text string
	// Names are the offsets of the name in each way of importing it, likeliest first.
	Names []model.Offset
	// Kept is how much of the text is the file's own, at its own offsets.
	Kept int
}

// NewProbe starts from a file's own text.
func NewProbe(content string) Probe { return Probe{Text: content + "\n", Kept: len(content)} }

// Add appends a line of code that has the name between before and after.
func (p *Probe) Add(before, name, after string) {
	p.Names = append(p.Names, model.Offset(len(p.Text)+len(before)))
	p.Text += before + name + after + "\n"
}

// IsOriginal reports whether an offset means the same in the file itself.
func (p Probe) IsOriginal(at model.Offset) bool { return int(at) < p.Kept }

var identifier = lazy.MustCompile(`^[\pL_$][\pL\pN_$]*$`)

// Identifiers splits a name at dots, slashes and colons. It returns nil unless every part is an
// identifier, so that a caller's text cannot become other code.
func Identifiers(spelt string) []string {
	separates := func(r rune) bool { return strings.ContainsRune("./:", r) }
	parts := strings.FieldsFunc(strings.TrimSuffix(spelt, "()"), separates)
	for _, part := range parts {
		if !identifier.MatchString(part) {
			return nil
		}
	}
	return parts
}

// Libraries is the part of a language whose libraries can be asked about by name.
type Libraries interface {
	// Probe imports a name into a file's text. It has no Names if the spelling is not of this language.
	Probe(content, spelt string) Probe
}

// CanProbe reports whether a library's name can be looked up from a file.
func CanProbe(path string) bool {
	_, found := partFor[Libraries](path)
	return found
}

// ProbeFor imports a name into the text of a file for which CanProbe holds.
func ProbeFor(path, content, spelt string) Probe {
	part, _ := partFor[Libraries](path)
	return part.Probe(content, spelt)
}

// Stubs is the part of a language that has files which only declare the types of a library.
type Stubs interface {
	IsStub(path string) bool
	// StubCaveat says why a stub may not describe the library that is installed, or is "".
	StubCaveat(path string) string
}

// IsStub reports whether a file is one of those.
func IsStub(path string) bool {
	part, found := partFor[Stubs](path)
	return found && part.IsStub(path)
}

// LibraryCaveat says why a library's file may not be of its installed version, or is "".
func LibraryCaveat(path string) string {
	if part, found := partFor[Stubs](path); found {
		return part.StubCaveat(path)
	}
	return ""
}
