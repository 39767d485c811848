package symbols

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/core/analysis"
	"codeintel/internal/model"
)

// name is a parsed name path.
type name struct {
	spelt    string
	parts    []string
	anchored bool // it starts at the file's top level
}

func parseName(spelt string) name {
	return name{spelt: spelt, parts: splitName(spelt), anchored: strings.HasPrefix(spelt, "/")}
}

// implBlock matches the name of a Rust impl block, which stands for its type in a name path.
var implBlock = regexp.MustCompile(`(^|/)impl(?:<[^/]*?>)? (?:[^/]* for )?&?(?:mut )?(?:\w+::)*(\w+)[^/]*`)

// splitName takes Class/method, Class.method, Class::method and (*Class).method alike.
func splitName(spelt string) []string {
	parts := strings.FieldsFunc(implBlock.ReplaceAllString(spelt, "$1$2"), func(r rune) bool { return strings.ContainsRune("/.:(*)", r) })
	if len(parts) == 0 {
		return []string{spelt}
	}
	return parts
}

func (n name) last() string { return n.parts[len(n.parts)-1] }

func (n name) matches(symbol model.Symbol, parents []model.Symbol) bool {
	if !strings.Contains(symbol.Name, n.last()) || implBlock.MatchString(symbol.Name) {
		return false
	}
	var parts []string
	for _, s := range append(slices.Clip(parents), symbol) {
		if strings.ContainsAny(s.Name, "\"'`") || strings.HasSuffix(s.Name, " callback") {
			parts = append(parts, s.Name) // a description, such as: test("a.b") callback
		} else {
			parts = append(parts, splitName(model.BareName(implBlock.ReplaceAllString(s.Name, "$2")))...)
		}
	}
	extra := len(parts) - len(n.parts)
	return extra >= 0 && (extra == 0 || !n.anchored) && slices.Equal(parts[extra:], n.parts)
}

// match is a declaration of the name. One inside a function counts only if there is no other.
type match struct {
	model.Symbol
	local bool
}

func (n name) in(outline analysis.Outline) []match {
	var found []match
	for symbol, parents := range outline.All() {
		if n.matches(symbol, parents) {
			// The members of an object literal are no more public than locals.
			local := slices.ContainsFunc(parents, analysis.IsCallable) || analysis.IsValue(symbol) && slices.ContainsFunc(parents, analysis.IsValue)
			found = append(found, match{symbol, local})
		}
	}
	return found
}
