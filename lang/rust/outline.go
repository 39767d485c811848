package rust

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/lang"
)

var _ interface {
	lang.ExtensionBlocks
	lang.NameSpellings
} = Language{}

// implEntry matches the server's name for an impl block, such as "impl<T> Priced for &Cart<T>".
var implEntry = lazy.MustCompile(`(^|/)impl(?:<[^/]*?>)? (?:[^/]* for )?&?(?:mut )?(?:\w+::)*(\w+)[^/]*`)

// ExtendedTypes lets an impl block stand for its type.
func (Language) ExtendedTypes(namePath string) string {
	return implEntry.ReplaceAllString(namePath, "$1$2")
}

// PlainName drops the word for the current crate.
func (Language) PlainName(name string) string { return strings.TrimPrefix(name, "crate::") }
