package sql

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"unicode/utf8"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/text"
	"codeintel/lang"
)

// callsBareWords is the dialect in which any word can start a statement, as the name of a procedure.
// Its statements need no semicolon either, so it reads nearly every misspelt keyword as a call.
const callsBareWords = "tsql"

// noSlip matches a name that only a procedure has, or a THROW without arguments, which the grammar lacks.
var noSlip = lazy.MustCompile(`(?i)^([\["#@]|[\pL\d]*[._]|throw\b)`)

// bareCalls gives the calls that lack EXEC, and whose names could as well be keywords.
func (p parser) bareCalls(ctx context.Context, found lang.Findings, options []string) ([]model.Diagnostic, error) {
	output, failure := p.run(ctx, found, append([]string{"parse"}, options...)...)
	var tree map[string]any
	if err := json.Unmarshal(output, &tree); err != nil {
		return nil, errors.Join(failure, err)
	}
	var w treeWalk
	w.visit(tree, "")
	var faults []model.Diagnostic
	for _, call := range w.calls {
		if !noSlip.MatchString(w.source.String()[call.offset:]) {
			faults = append(faults, faultAt(found, call.place, "", unparsable))
		}
	}
	return faults, nil
}

// treeWalk reads a parse tree, whose nodes have one key each: their type. Its leaves add up to the source.
type treeWalk struct {
	source strings.Builder
	place  text.Wire
	calls  []bareCall
}

type bareCall struct {
	offset int
	place  text.Wire
}

// visit takes a node, and the type of its parent if it is the first child.
func (w *treeWalk) visit(node map[string]any, opens string) {
	for kind, content := range node {
		if opens == "execute_script_statement" && kind == "object_reference" {
			w.calls = append(w.calls, bareCall{w.source.Len(), w.place})
		}
		switch content := content.(type) {
		case string:
			w.pass(content)
		case []any:
			for _, child := range content {
				inner, _ := child.(map[string]any)
				w.visit(inner, kind)
				kind = ""
			}
		}
	}
}

func (w *treeWalk) pass(leaf string) {
	w.source.WriteString(leaf)
	if last := strings.LastIndexByte(leaf, '\n'); last >= 0 {
		w.place, leaf = text.Wire{Line: w.place.Line + strings.Count(leaf, "\n")}, leaf[last+1:]
	}
	w.place.Unit += utf8.RuneCountInString(leaf)
}
