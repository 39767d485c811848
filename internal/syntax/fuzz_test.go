package syntax

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/facts"
	"codeintel/internal/text"
)

// A manifest says the same with a byte order mark and CRLF, and its facts survive being stored.
func FuzzManifests(f *testing.F) {
	f.Add("module \"a/b\"\nreplace (\n\tc v1 => ../c\n)\nreplace d => ./d")
	f.Add(`{"name":"a","bin":"b.js","exports":{".":{"import":["./a.js"]}},"devDependencies":{"jest":"1"}}`)
	f.Add("{\"extends\":[\"./a\"], // why\n\"compilerOptions\":{\"paths\":{\"@/*\":[\"src/*\"]},}}")
	f.Add("[project]\nname = 'a'\nscripts = {a = 'a:main'}\n[package]\nname = 'b'")
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range slices.Sorted(maps.Keys(manifests)) {
			file := manifestFacts(name, manifests[name], []byte(content))
			if stored, err := facts.Decode(file.Encode()); err != nil || !reflect.DeepEqual(stored, file) {
				t.Fatalf("%s: %+v came back as %+v, %v", name, file, stored, err)
			}
			// A string of several lines keeps its line breaks.
			if strings.Contains(content, "\r") || strings.Contains(content, text.BOM) || strings.Contains(content, `"""`) || strings.Contains(content, `'''`) {
				continue
			}
			if windows := manifestFacts(name, manifests[name], []byte(text.BOM+strings.ReplaceAll(content, "\n", "\r\n"))); !reflect.DeepEqual(windows, file) {
				t.Fatalf("%s: %+v, but from Windows %+v", name, file, windows)
			}
		}
	})
}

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
