package rust

import (
	"regexp"

	"codeintel/lang"
)

var _ lang.ExtensionBlocks = Language{}

// implEntry matches the server's name for an impl block, such as "impl<T> Priced for &Cart<T>".
var implEntry = regexp.MustCompile(`(^|/)impl(?:<[^/]*?>)? (?:[^/]* for )?&?(?:mut )?(?:\w+::)*(\w+)[^/]*`)

// ExtendedTypes lets an impl block stand for its type.
func (Language) ExtendedTypes(namePath string) string {
	return implEntry.ReplaceAllString(namePath, "$1$2")
}
