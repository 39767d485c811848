// Package namepath reads and matches name paths, such as Class/method. Whatever takes a
// symbol by name goes through it, so that one spelling means the same to every tool.
package namepath

import (
	"slices"
	"strings"
)

// Path is a name under some of the names that enclose it.
type Path struct {
	// Parts has the outermost name first, and is never empty.
	Parts []string
	// Anchored: it starts at a file's top level.
	Anchored bool
}

// Parse reads a name path as a caller spells it. A leading slash anchors it.
func Parse(spelt string) Path {
	return Path{Parts: Split(spelt), Anchored: strings.HasPrefix(spelt, "/")}
}

// Split takes Class/method, Class.method, Class::method and (*Class).method alike.
func Split(spelt string) []string {
	parts := strings.FieldsFunc(spelt, func(r rune) bool { return strings.ContainsRune("/.:(*)", r) })
	if len(parts) == 0 {
		return []string{spelt}
	}
	return parts
}

// Name is the last part.
func (p Path) Name() string { return p.Parts[len(p.Parts)-1] }

// Matches reports whether the path can mean a declaration, given all its parts from the top level down.
func (p Path) Matches(declared []string) bool {
	outer := len(declared) - len(p.Parts)
	if outer < 0 || outer > 0 && p.Anchored {
		return false
	}
	return slices.Equal(declared[outer:], p.Parts)
}
