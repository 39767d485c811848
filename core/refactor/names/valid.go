package names

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"codeintel/internal/model"
)

const maxNameLength = 200

var (
	pythonReserved = strings.Fields(`False None True and as assert async await break class continue def del elif else
		except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield __debug__`)
	// Modules are always strict, so the words that only strict code reserves count too.
	scriptReserved = strings.Fields(`await break case catch class const continue debugger default delete do else enum
		export extends false finally for function if import in instanceof new null return super switch this throw true try
		typeof var void while with yield implements interface let package private protected public static arguments eval undefined`)
)

// Validate refuses a new name that is not one identifier, or that the language
// reserves. A member of an object may have a name that a variable may not.
func Validate(language Language, name string, member bool) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return model.Problemf(model.InvalidArgument, "new_name must have 1 to %d characters", maxNameLength)
	}
	bare := name
	if language == Script && member {
		bare = strings.TrimPrefix(name, "#")
	}
	first, _ := utf8.DecodeRuneInString(bare)
	foreign := func(r rune) bool { return !isNamePart(r) && (r != '$' || language == Python) }
	if strings.ContainsFunc(bare, foreign) || foreign(first) || unicode.In(first, unicode.Digit, unicode.Mark) {
		return model.Problemf(model.InvalidArgument,
			"%q is not an identifier; use letters, digits and underscores, and do not start with a digit", name)
	}
	if language == Python && slices.Contains(pythonReserved, name) ||
		language == Script && (!member && slices.Contains(scriptReserved, name) || member && bare == "constructor") {
		return model.Problemf(model.InvalidArgument, "%q is a reserved word; choose another name", name)
	}
	return nil
}
