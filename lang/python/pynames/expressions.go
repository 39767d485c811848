package pynames

import (
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var (
	opensTable = lazy.MustCompile(`(?i)\b(from|join)\s+$`)
	// scansVariables matches the libraries whose SQL takes a variable of the caller's for a table.
	scansVariables = lazy.MustCompile(`\b(duckdb|pandasql|pl\.sql|polars\.sql)\b`)
)

// ReadsVariable reports whether a library may take the word at an offset of a string for a variable of the caller's:
// a data frame does after an @, and some engines do with the name of a table.
func ReadsVariable(literal *syntax.Node, at model.Offset) bool {
	const longestOpening = 80
	before := literal.Text()[max(at-literal.Start-longestOpening, 0) : at-literal.Start]
	if strings.HasSuffix(before, "@") {
		return names.Reads(literal.Within("call").Child("function").Child("attribute"), "query", "eval")
	}
	return strings.TrimSpace(before) != before && opensTable.MatchString(before) &&
		scansVariables.MatchString(literal.Within("module").Text())
}

// checkExpressions finds a variable that such a text reads.
func (h *hazardSearch) checkExpressions() {
	for _, use := range h.OldUses {
		isLeft := use.Literal != nil && use.Role != names.Prose && h.EditsFile(use.File.Path) && !h.Edits(use)
		if h.Kind != names.Member && isLeft && h.InLanguage(use.File) && ReadsVariable(use.Literal, use.Start) {
			h.found = append(h.found, names.Hazard{
				Kind: names.NamedInString, Use: use, Why: "this query may read the variable of this name",
				Replacement: h.New,
			})
		}
	}
}
