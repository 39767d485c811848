package sql

import (
	"strings"
	"testing"
)

func TestOnlyANearMissOfAKeywordIsASlip(t *testing.T) {
	for opening, want := range map[string]bool{
		"DELETE FRO": true, "delete form": true, "DELETE ROM": true, "DELETE FROMM": true, "DELETE FRIM": true,
		"MERGE INT": true, "INSERT ITNO": true, "TRUNCATE TABEL": true,
		"DELETE FROM": false, "DELETE forms": false, "DELETE f": false, "DELETE INT": false, "SELECT a": false,
	} {
		verb, word, _ := strings.Cut(opening, " ")
		if got := misspellsOptional(verb, word); got != want {
			t.Errorf("%s: got %t", opening, got)
		}
	}
}

func TestAKeywordThatWasReadAsANameIsASlip(t *testing.T) {
	// Each word that the dialect took for a name ends in a mark.
	for statement, want := range map[string]bool{
		"FROM t* UNOIN* SELECT":   true,
		"FROM unions* SELECT":     false,
		"ADD COLUM* a* int*":      true,
		"ADD columns* int* NULL":  false,
		"DELETE form* t*":         true,
		"DELETE form* FROM form*": false,
	} {
		var w treeWalk
		for word := range strings.FieldsSeq(statement) {
			if name, isName := strings.CutSuffix(word, "*"); isName {
				w.pass("naked_identifier", name)
			} else {
				w.pass("keyword", word)
			}
		}
		got := false
		for i := range w.tokens {
			got = got || w.isTakenForName(i)
		}
		if got != want {
			t.Errorf("%s: got %t", statement, got)
		}
	}
}
