package search

import (
	"bytes"

	"codeintel/internal/facts"
	"codeintel/internal/lazy"
)

// declaration matches the ways in which most languages start a definition. Its
// groups are the keyword and the name, or a name alone where the form has no keyword.
var declaration = func() *lazy.Regexp {
	const (
		modifiers = `(?:(?:pub|public|private|protected|local|export|static|final|abstract|sealed|` +
			`case|implicit|inline|override|async|extern|lazy)(?:\[\w+\])?\s+)*`
		keyword = `(class|trait|object|struct|enum|interface|type|data|newtype|record|module|defmodule|` +
			`defprotocol|message|service|def|defp|defmacro|defn|fn|fun|func|function|sub|proc|rpc)`
		name  = `(?:\w+[.:])*([A-Za-z_]\w*)[?!]?`
		after = `(?:\s*(?:$|[({\[<:=,])|\s+(?:do|extends|implements|with|where|private)\b|(?:\s+[a-z]\w?)+\s*(?:=|$))`
	)
	return lazy.MustCompile(`^(?:\s*\(?` + modifiers + `(?:` + keyword + `\s+` + name + after +
		`|const\s+(\w+)\s*=\s*(?:packed |extern )?(?:struct|enum|union)\b)|([a-z_]\w*) :: )`)
}()

var functionKeywords = set("def defp defmacro defn fn fun func function sub proc rpc")

// guessOutline finds what looks like definitions in text that no parser reads.
// Each runs from the comments above it to the next one. They serve search alone.
func guessOutline(lines [][]byte) *facts.File {
	file := &facts.File{}
	for i, line := range lines {
		match := declaration.FindSubmatch(line[:min(len(line), 200)])
		if match == nil {
			continue
		}
		d := facts.Def{
			Name: string(match[2]) + string(match[3]) + string(match[4]), Kind: facts.Class, Parent: facts.TopLevel,
			Line: uint32(i + 1), NameLine: uint32(i + 1), EndLine: uint32(len(lines)),
		}
		if functionKeywords[string(match[1])] || match[4] != nil {
			d.Kind = facts.Function
		}
		for d.Line > 1 && (annotation(lines[d.Line-2]) ||
			bytes.HasPrefix(bytes.TrimSpace(lines[d.Line-2]), []byte("--"))) {
			d.Line--
		}
		if last := len(file.Defs) - 1; last >= 0 {
			file.Defs[last].EndLine = d.Line - 1
		}
		file.Defs = append(file.Defs, d)
	}
	return file
}
