package edits

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func at(start, end model.Offset, newText string) model.TextEdit {
	return model.TextEdit{Start: start, End: end, NewText: newText}
}

// Edits refer to the original text and keep their order in ties; overlaps refuse the lot.
func TestList(t *testing.T) {
	const refused = "refused"
	for _, c := range []struct {
		name, content string
		edits         []model.TextEdit
		want          string
	}{
		{"unsorted", "a b c", []model.TextEdit{at(4, 5, "C"), at(0, 1, "AA"), at(2, 3, "")}, "AA  C"},
		{"ties keep their order", "ab", []model.TextEdit{at(1, 1, "2"), at(1, 1, "1"), at(1, 1, "1"), at(1, 2, "B")}, "a211B"},
		{"one replacement twice", "ab", []model.TextEdit{at(0, 1, "xx"), at(0, 1, "xx")}, "xxb"},
		{"overlap", "abc", []model.TextEdit{at(0, 2, "x"), at(1, 3, "y")}, refused},
		{"rival replacements", "abc", []model.TextEdit{at(0, 1, "x"), at(0, 1, "y")}, refused},
		{"insertion inside a replacement", "abc", []model.TextEdit{at(0, 2, "x"), at(1, 1, "y")}, refused},
		{"past the end", "abc", []model.TextEdit{at(2, 4, "x")}, refused},
		{"backwards", "abc", []model.TextEdit{at(2, 1, "x")}, refused},
		{"inside a character", "é", []model.TextEdit{at(1, 2, "x")}, refused},
		{"inside CRLF", "a\r\n", []model.TextEdit{at(2, 2, "x")}, refused},
		{"NUL", "a", []model.TextEdit{at(0, 1, "\x00")}, refused},
		{"new lines match their neighbours", "a\r\nb\nc\rd", []model.TextEdit{at(0, 0, "1\n"), at(3, 3, "2\r\n"), at(7, 8, "3\n")}, "1\r\na\r\n2\nb\nc\r3\r"},
		{"after the last CRLF", "a\r\n", []model.TextEdit{at(3, 3, "b\n")}, "a\r\nb\r\n"},
	} {
		got := refused
		if list, err := NewList(c.content, c.edits); err == nil {
			got = list.Apply(c.content)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

var (
	lineBreaks = []string{"\n", "\r\n", "\r"}
	anyToken   = rapid.OneOf(
		rapid.SampledFrom(lineBreaks),
		rapid.SampledFrom([]string{"a", " ", "é", "\u2028", "\u2029", "\u0085", "\f", text.BOM, "😀"}),
		rapid.Custom(func(t *rapid.T) string {
			return string(rune(rapid.IntRange(0, 16).Draw(t, "plane")<<16 + rapid.IntRange(0x20, 0xd7ff).Draw(t, "point")))
		}),
	)
)

// tokens draws characters and whole line breaks.
func tokens(t *rapid.T, most int) []string {
	var all []string
	for _, token := range rapid.SliceOfN(anyToken, 0, most).Draw(t, "tokens") {
		if token == "\n" && len(all) > 0 && all[len(all)-1] == "\r" {
			token = "\r\n"
			all = all[:len(all)-1]
		}
		all = append(all, token)
	}
	return all
}

// The reference edits a list of tokens, one edit at a time from the end, and never sees a byte offset.
func TestRandomEditsMatchAReference(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "4", "rapid.checks": "3000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	isBreak := func(token string) bool { return slices.Contains(lineBreaks, token) }
	rapid.Check(t, func(t *rapid.T) {
		old := tokens(t, 30)
		offset := func(i int) model.Offset { return model.Offset(len(strings.Join(old[:i], ""))) }
		cuts := rapid.SliceOfNDistinct(rapid.IntRange(0, len(old)), 0, 8, rapid.ID).Draw(t, "cuts")
		slices.Sort(cuts)
		want, limit, untouched := slices.Clone(old), len(old), slices.Repeat([]bool{true}, len(old))
		var edits []model.TextEdit
		for _, start := range slices.Backward(cuts) {
			end, added := rapid.IntRange(start, limit).Draw(t, "end"), tokens(t, 4)
			edits = append(edits, at(offset(start), offset(end), strings.Join(added, "")))
			earlier := slices.Clone(old[:start])
			slices.Reverse(earlier)
			neighbours := slices.Concat(old[start:], earlier, []string{"\n"})
			if !slices.Equal(added, old[start:end]) {
				for i := range added {
					if isBreak(added[i]) {
						added[i] = neighbours[slices.IndexFunc(neighbours, isBreak)]
					}
				}
			}
			want, limit = slices.Replace(want, start, end, added...), start
			clear(untouched[start:end])
		}
		content := strings.Join(old, "")
		list, err := NewList(content, rapid.Permutation(edits).Draw(t, "order"))
		if err != nil {
			t.Fatal(err)
		}
		got := list.Apply(content)
		if got != strings.Join(want, "") {
			t.Fatalf("got %q, want %q", got, strings.Join(want, ""))
		}
		for i, token := range old {
			if moved := list.Forward(
				offset(i),
			); untouched[i] &&
				(!strings.HasPrefix(got[moved:], token) || list.Backward(moved) != offset(i)) {
				t.Fatalf("token %d does not map to %d and back", i, moved)
			}
		}
	})
}
