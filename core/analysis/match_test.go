package analysis

import (
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

// findingsIn has an error for each word that starts with "bad", whose message quotes it.
func findingsIn(source string) Findings {
	found := Findings{Text: text.New(source)}
	for at := 0; strings.Contains(source[at:], "bad"); {
		start, end := found.Text.WordAt(model.Offset(at + strings.Index(source[at:], "bad")))
		found.Diagnostics = append(found.Diagnostics, model.Diagnostic{
			Location: found.Text.Location("a", start, end), Severity: model.Error,
			Message: `"` + found.Text.Slice(start, end) + `" is unknown`,
		})
		at = int(end)
	}
	return found
}

func TestOnlyANewFindingIsNew(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		renamed       bool
		want          []int
	}{
		"pushed down":                 {before: "bad1\n", after: "x\ny\nbad1\n", want: []int{0}},
		"moved and indented":          {before: "bad1\nx\ny\n", after: "x\ny\n  bad1\n", want: []int{0}},
		"its line rewritten":          {before: "x = bad1\n", after: "y = 1 + bad1\n", want: []int{0}},
		"other line endings":          {before: "x\nbad1\n", after: "x\r\nbad1\r\n", want: []int{0}},
		"a second like it":            {before: "x\nbad1\ny\n", after: "bad1\nx\nbad1\ny\n", want: []int{-1, 0}},
		"fixed here, made elsewhere":  {before: "a(bad1)\nx\nb()\n", after: "a()\nx\nb(bad1)\n", want: []int{-1}},
		"another name on its line":    {before: "x = bad1\n", after: "x = bad2\n", want: []int{-1}},
		"another name, by our rename": {before: "x = bad1\n", after: "x = bad2\n", renamed: true, want: []int{0}},
	} {
		if got := Match(findingsIn(c.before), findingsIn(c.after), c.renamed); !slices.Equal(got, c.want) {
			t.Errorf("%s: want %v, got %v", name, c.want, got)
		}
	}
}

func TestAMovedFileKeepsItsEarlierPath(t *testing.T) {
	body := text.New("one\ntwo\nthree\n")
	changes := Changes{
		{Path: "old.py", Before: body},
		{Path: "moved.py", After: text.New("one\ntwo\nthree\nfour\n")},
		{Path: "fresh.py", After: text.New("other\n")},
		{Path: "copy.ts", After: body},
		{Path: "told.py", After: text.New(""), MovedFrom: "old.py"},
		{Path: "blind.py", After: body, Blind: true},
	}
	for path, want := range map[string]string{
		"moved.py": "old.py", "fresh.py": "", "copy.ts": "", "told.py": "old.py", "blind.py": "blind.py", "same.py": "same.py",
	} {
		if got := changes.EarlierPath(path); got != want {
			t.Errorf("%s: want %q, got %q", path, want, got)
		}
	}
}
