package tsnames

import (
	"cmp"
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/markup"
	"codeintel/internal/syntax"
)

// Markup also stands in strings and in Markdown, where the server takes it for text.
// Renames and searches for uses both find it here.

// NamesTemplate matches every script that has a string for which IsTemplate holds.
var NamesTemplate = lazy.MustCompile(`template["']?\s*[:=]`)

// IsTemplate reports whether a string is the markup of a component that a script defines.
func IsTemplate(literal *syntax.Node) bool {
	if !literal.Is("string", "template_string") || !strings.ContainsAny(literal.Text(), "<{") {
		return false
	}
	value := literal
	for value.Field == "arguments" || value.Up().Is("binary_expression", "parenthesized_expression") {
		value = value.Up() // it has a tag, or is one of several pieces
	}
	holder := cmp.Or(value.Up().Child("key"), value.Up().Child("name"))
	return value.Field == "value" && unquote(holder.Text()) == "template"
}

// InTemplates is the other way in which such markup may spell a name, or "".
func InTemplates(name string) string {
	if hyphenated := markup.Hyphenated(name); strings.Contains(hyphenated, "-") {
		return hyphenated
	}
	return ""
}

var (
	fencedCode = lazy.MustCompile("(?ms)^\\s*(```.*?^\\s*```|~~~.*?^\\s*~~~)")
	// showsLife is a script that a bundler must read, or the tag of a component.
	showsLife = lazy.MustCompile(`(?m)^<script[^>]*(\ssetup\b|>(?s:.*?)^\s*import\s)|^<[A-Z][a-z]\w*[\s/>]`)
	pageCode  = lazy.MustCompile(
		`(?s)<script.*?</script>|<style.*?</style>|\{\{.*?\}\}|\{[^}]*\}|</?[A-Za-z](?:"[^"]*"|'[^']*'|[^>"'])*>`)
)

// MayBePage reports whether a document of this name can be a component too, as VitePress and mdsvex have them.
func MayBePage(path string) bool { return filepath.Ext(path) == ".md" || filepath.Ext(path) == ".svx" }

// PageCode gives the start and end of each script, tag and expression of such a page. Other documents have none.
func PageCode(path, content string) [][]int {
	if !MayBePage(path) || !opensLineWithTag(content) {
		return nil
	}
	blank := func(example string) string { return strings.Repeat(" ", len(example)) }
	content = fencedCode.ReplaceAllStringFunc(content, blank)
	if !showsLife.MatchString(strings.TrimPrefix(content, "\ufeff")) {
		return nil
	}
	return pageCode.FindAllStringIndex(content, -1)
}

// opensLineWithTag spares most documents the patterns, which are slow.
func opensLineWithTag(content string) bool {
	for line := range strings.Lines(strings.TrimPrefix(content, "\ufeff")) {
		isComponent := len(line) > 1 && line[0] == '<' && 'A' <= line[1] && line[1] <= 'Z'
		if isComponent || strings.HasPrefix(line, "<script") {
			return true
		}
	}
	return false
}
