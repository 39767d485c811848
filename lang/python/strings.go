package python

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
	"codeintel/lang"
	"codeintel/lang/python/pynames"
)

var (
	attributeTakers = strings.Fields(`getattr setattr hasattr delattr object`)
	fixtureTakers   = strings.Fields(`usefixtures getfixturevalue`)

	oneWord      = lazy.MustCompile(`^-?[\pL\pN_]+$`)
	dottedPath   = lazy.MustCompile(`^[\pL\pN_]+([.:][\pL\pN_]+)+$`)
	dottedPrefix = lazy.MustCompile(`^([\pL\pN_]+\.)*[\pL\pN_]+[.:]$`)
	formatField  = lazy.MustCompile(`\{[\w.\[\]]*\.$`)
)

// addString takes in what a string may name: as an argument of getattr, a lookup, a dotted path or a format.
func addString(content *syntax.Node, t *lang.Occurrences) {
	literal, written := content.Up(), content.Text()
	if literal.Up().Is("expression_statement") {
		return
	}
	var callee string
	var holder *syntax.Node // the name before it, if it is the second argument
	if literal.Up().Is("argument_list") {
		callee = lastName(literal.Up().Up().Child("function")).Text()
		arguments := names.Parts(literal.Up())
		if names.Nth(arguments, 1) == literal && arguments[0].Is("identifier", "attribute") {
			holder = lastName(arguments[0])
		}
	}
	words := lang.WordsOf(content)
	add := func(word lang.Span, form lang.Form, marks lang.Marks) {
		o := lang.Occurrence{Start: word.Start, End: word.End, Form: form, Marks: marks}
		o.Module = pathBefore(written[:word.Start-content.Start])
		t.Add(o)
	}
	switch {
	case slices.Contains(fixtureTakers, callee) && len(words) == 1:
		add(words[0], lang.Query, lang.Injected)
	case slices.Contains(attributeTakers, callee) && holder != nil && oneWord.MatchString(written) && len(words) == 1:
		lookup := lang.Occurrence{Start: words[0].Start, End: words[0].End, Form: lang.Lookup, Marks: lang.Targeted}
		lookup.Owner = holder.Start
		lookup.Mark(lang.OnValue, holder.Parent == literal.Up() && names.Reads(holder, "self", "cls"))
		lookup.Mark(lang.Inferred, holder.Parent == literal.Up() && isTypedByDefault(holder))
		t.Add(lookup)
	case slices.Contains(pynames.Reflectors, callee),
		literal.Field == "subscript" && isNamespace(literal.Up().Child("value")):
		for _, word := range words {
			add(word, lang.Lookup, 0)
		}
	case oneWord.MatchString(written) && len(words) == 1 && strings.Contains(written, lookupSeparator):
		addQuery(strings.TrimPrefix(written, "-"), words[0].Start, t)
	case oneWord.MatchString(written) && len(words) == 1:
		add(words[0], lang.Quoted, marksOfQuoted(literal))
	case dottedPath.MatchString(written):
		for _, word := range words[1:] {
			add(word, lang.Path, 0)
		}
	default:
		for _, word := range words {
			before := written[:word.Start-content.Start]
			isField := strings.HasSuffix(before, ".") && formatField.MatchString(before[max(0, len(before)-80):])
			if isField || pynames.ReadsVariable(literal, word.Start) {
				add(word, lang.Lookup, 0)
			}
		}
	}
}

// pathBefore gives a/b for the "a.b." or "a.b:" with which a string starts, and "" for any other text.
func pathBefore(start string) string {
	const longest = 200
	if len(start) > longest || !dottedPrefix.MatchString(start) {
		return ""
	}
	return strings.Clone(strings.ReplaceAll(start[:len(start)-1], ".", "/"))
}

// isNamespace reports whether an expression gives the names of an object or a module as a dictionary.
func isNamespace(expression *syntax.Node) bool {
	return lastName(expression).Text() == "__dict__" || names.Reads(expression.Child("function"), "vars", "globals")
}

// marksOfQuoted tells how likely a string of one word is to reach a look-up.
func marksOfQuoted(literal *syntax.Node) lang.Marks {
	whole := literal
	if whole.Up().Is("tuple", "list", "set") {
		whole = whole.Up()
	}
	if whole.Up().Is("comparison_operator") || literal.Field == "subscript" {
		return lang.Inert // it is only compared, and goes no further
	}
	function := literal.Within("function_definition")
	if function == nil {
		function = literal.Within("decorator").Up()
	}
	if function == nil || strings.Contains(function.Text(), "etattr(") && reflects.MatchString(function.Text()) {
		return lang.NearLookup
	}
	return 0
}
