package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

const maxNameLength = 200

// Validate refuses a new name that is not one identifier, or that the file's language
// reserves. A member of an object may have a name that a variable may not.
func (f *File) Validate(name string, member bool) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return model.Problemf(model.InvalidArgument, "new_name must have 1 to %d characters", maxNameLength)
	}
	traits, bare := f.Traits(), name
	if member {
		bare = strings.TrimPrefix(name, traits.Sigil)
	}
	if !traits.IsIdentifier(bare) {
		return model.Problemf(model.InvalidArgument,
			"%q is not an identifier; use letters, digits and underscores, and do not start with a digit", name)
	}
	if f.Rules != nil && f.Rules.Reserves(bare, member) {
		return model.Problemf(model.InvalidArgument, "%q is a reserved word; choose another name", name)
	}
	return nil
}

// IsIdentifier reports whether a name has the form of one.
func (t Traits) IsIdentifier(name string) bool {
	foreign := func(r rune) bool {
		plain := r != '$' && (text.IsWordRune(r) || unicode.Is(unicode.Pc, r))
		return !plain && !strings.ContainsRune(t.NameRunes, r)
	}
	first, _ := utf8.DecodeRuneInString(name)
	return name != "" && !strings.ContainsFunc(name, foreign) && !unicode.In(first, unicode.Digit, unicode.Mark)
}

// HasSigil reports whether a name is that of a member which only its own class can reach.
func (t Traits) HasSigil(name string) bool { return t.Sigil != "" && strings.HasPrefix(name, t.Sigil) }
