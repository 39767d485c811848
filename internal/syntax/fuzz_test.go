package syntax

import (
	"reflect"
	"testing"

	"codeintel/internal/facts"
)

// Stored facts are refused, or are stored again as the same facts.
func FuzzStoredFacts(f *testing.F) {
	f.Add((&facts.File{
		Language: "python", Names: []string{"a"}, Defs: []facts.Def{{Name: "f", Parent: -1, End: 9}}, Imports: []facts.Import{{Module: "os"}},
		Exprs: []facts.Expr{{}, {Op: facts.Free}, {Op: facts.Member, X: 1}}, Refs: []facts.Ref{{Expr: 2}},
	}).Encode())
	f.Fuzz(func(t *testing.T, stored []byte) {
		if file, err := facts.Decode(stored); err == nil {
			if again, err := facts.Decode(file.Encode()); err != nil || !reflect.DeepEqual(again, file) {
				t.Fatalf("%+v came back as %+v, %v", file, again, err)
			}
		}
	})
}
