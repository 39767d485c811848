package sql

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
)

// Some dialects take a misspelt keyword for a name. That is no evidence that a file is in such a dialect.

// callsBareWords is the dialect in which any word can start a statement, as the name of a procedure.
// Its statements need no semicolon either, so it reads nearly every misspelt keyword as a call.
const callsBareWords = "tsql"

var (
	// procedureName matches a name that only a procedure has.
	procedureName = lazy.MustCompile(`^[\["#@]|[._]`)
	// optionalAfter has the keywords that some dialect lets a statement leave out. A misspelt
	// one then reads as a table, and the table as its alias.
	optionalAfter = map[string]string{
		"DELETE": "FROM", "INSERT": "INTO", "MERGE": "INTO", "REPLACE": "INTO", "TRUNCATE": "TABLE",
	}
	// mayMisspell has such a statement's first two words as its groups.
	mayMisspell = lazy.MustCompile(`(?i)\b(delete|insert|merge|replace|truncate)\s+(\w+)`)
)

// slips gives the misspelt keywords in a text that a dialect has accepted.
func (p parser) slips(ctx context.Context, found lang.Findings, dialect string) ([]model.Diagnostic, error) {
	isSuspect := func(match []string) bool { return misspellsOptional(match[1], match[2]) }
	openings := mayMisspell.FindAllStringSubmatch(found.Text.String(), -1)
	if dialect != callsBareWords && !slices.ContainsFunc(openings, isSuspect) {
		return nil, nil
	}
	output, failure := p.run(ctx, found, append([]string{"parse"}, onlyAs(dialect)...)...)
	var tree map[string]any
	if err := json.Unmarshal(output, &tree); err != nil {
		return nil, errors.Join(failure, err)
	}
	var w treeWalk
	w.visit(tree, "")
	var faults []model.Diagnostic
	for i, t := range w.tokens {
		if w.isStrayCall(i) || w.isTakenForName(i) {
			faults = append(faults, faultAt(found, t.place, "", unparsable))
		}
	}
	return faults, nil
}

// misspellsOptional reports whether a word misspells the keyword that may follow a verb.
func misspellsOptional(verb, word string) bool {
	keyword, isOptional := optionalAfter[strings.ToUpper(verb)]
	return isOptional && misspells(word, keyword)
}

// misspells reports whether a word is one slip of the finger from a keyword.
func misspells(word, keyword string) bool {
	word = strings.ToUpper(word)
	if word == keyword {
		return false
	}
	for word != "" && keyword != "" && word[0] == keyword[0] {
		word, keyword = word[1:], keyword[1:]
	}
	rest := func(s string, n int) string { return s[min(n, len(s)):] }
	isSwapped := len(word) > 1 && keyword == word[1:2]+word[:1]+word[2:]
	return isSwapped || rest(word, 1) == keyword || word == rest(keyword, 1) || rest(word, 1) == rest(keyword, 1)
}

// treeWalk reads a parse tree, whose nodes have one key each: their type. Its leaves add up to the source.
type treeWalk struct {
	place  text.Wire
	tokens []token // without spaces and comments
	inCall bool    // the next token starts a call that lacks EXEC
}

type token struct {
	kind, text string
	place      text.Wire
	startsCall bool
}

func (t token) isName() bool { return strings.HasSuffix(t.kind, "identifier") }

// at is the zero value outside the text.
func (w *treeWalk) at(i int) token {
	if i < 0 || i >= len(w.tokens) {
		return token{}
	}
	return w.tokens[i]
}

// isStrayCall holds for a call without EXEC, unless it follows the end of a statement and names a procedure.
// The grammar also takes a THROW without arguments for a call.
func (w *treeWalk) isStrayCall(i int) bool {
	name, before := w.at(i), strings.ToUpper(w.at(i-1).text)
	if !name.startsCall || strings.EqualFold(name.text, "throw") {
		return false
	}
	isFirst := before == "" || before == ";" || before == "GO"
	return !isFirst || !procedureName.MatchString(name.text) && w.at(i+1).text != "."
}

// isTakenForName holds for the slips in t UNOIN SELECT, ADD COLUM a int and DELETE FRO t.
func (w *treeWalk) isTakenForName(i int) bool {
	before, word, after := w.at(i-1).text, w.at(i).text, w.at(i+1)
	switch {
	case !w.at(i).isName():
		return false
	case strings.EqualFold(after.text, "select"):
		isAlias := w.at(i - 1).isName()
		return isAlias && (misspells(word, "UNION") || misspells(word, "EXCEPT") || misspells(word, "INTERSECT"))
	case strings.EqualFold(before, "add"):
		return misspells(word, "COLUMN") && after.isName() && w.at(i+2).isName()
	}
	return after.isName() && misspellsOptional(before, word)
}

// visit takes a node, and the type of its parent if it is the first child.
func (w *treeWalk) visit(node map[string]any, opens string) {
	for kind, content := range node {
		if opens == "execute_script_statement" && kind == "object_reference" {
			w.inCall = true
		}
		switch content := content.(type) {
		case string:
			w.pass(kind, content)
		case []any:
			for _, child := range content {
				inner, _ := child.(map[string]any)
				w.visit(inner, kind)
				kind = ""
			}
		}
	}
}

func (w *treeWalk) pass(kind, leaf string) {
	if strings.TrimSpace(leaf) != "" && !strings.Contains(kind, "comment") {
		w.tokens = append(w.tokens, token{kind, leaf, w.place, w.inCall})
		w.inCall = false
	}
	if last := strings.LastIndexByte(leaf, '\n'); last >= 0 {
		w.place, leaf = text.Wire{Line: w.place.Line + strings.Count(leaf, "\n")}, leaf[last+1:]
	}
	w.place.Unit += utf8.RuneCountInString(leaf)
}
