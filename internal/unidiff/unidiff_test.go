package unidiff

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"codeintel/internal/text"
)

func applied(content, diff string) string {
	files, err := Parse(diff)
	if err != nil {
		return "refused: " + err.Error()
	}
	edits, err := files[0].Edits(content)
	if err != nil {
		return "refused: " + err.Error()
	}
	var converted []udiff.Edit
	for _, edit := range edits {
		converted = append(converted, udiff.Edit{Start: int(edit.Start), End: int(edit.End), New: edit.NewText})
	}
	result, err := udiff.Apply(content, converted)
	if err != nil {
		return "refused: " + err.Error()
	}
	return result
}

func TestHunksFindTheirPlace(t *testing.T) {
	const head, abc, twice = "--- a/f\n+++ b/f\n", "a\nb\nc\n", "def f():\n  x\ndef g():\n  x\n"
	for name, c := range map[string]struct{ content, diff, want string }{
		"counts too small": {abc, head + "@@ -1,1 +1,1 @@\n a\n-b\n+B\n-c\n+C\n", "a\nB\nC\n"},
		"counts too large": {abc, head + "@@ -1,4 +1,4 @@\n a\n-b\n+B\n c\n--- a/g\n+++ b/g\n@@\n+x\n", "a\nB\nc\n"},
		"wrong line":       {abc, head + "@@ -40,2 +40,2 @@\n-b\n+B\n c\n", "a\nB\nc\n"},
		"no numbers":       {abc, head + "@@ ... @@\n-b\n+B\n", "a\nB\nc\n"},
		"out of order":     {abc, head + "@@\n-c\n+C\n@@\n-a\n+A\n", "A\nb\nC\n"},
		"in prose":         {abc, "So:\n- one\n```diff\n" + head + "@@\n-b\n+B\n\n```\n- done\n", "a\nB\nc\n"},
		"mailed":           {abc, head + "@@ -2 +2 @@\n-b\n+B\n-- \n2.40.0\n\n", "a\nB\nc\n"},
		"bare context":     {"a\n\nb\nc\n", head + "@@\n-a\n+A\n\nb\n-c\n", "A\n\nb\n"},
		"saved with CRLF":  {abc, "--- a/f\r\n+++ b/f\r\n@@\r\n-b\r\n+B\r\n", "a\nB\nc\n"},
		"file with CRLF":   {"a\r\nb\r\n", head + "@@\n a\r\n-b\r\n+B\r\n", "a\r\nB\r\n"},
		"BOM stays":        {text.BOM + abc, head + "@@\n-a\n+A\n", text.BOM + "A\nb\nc\n"},
		"BOM in the diff":  {text.BOM + "a\n", head + "@@\n-" + text.BOM + "a\n+" + text.BOM + "A\n", text.BOM + "A\n"},
		"open end unsaid":  {"a\nb", head + "@@\n b\n+c\n", "a\nb\nc"},
		"trailing blanks":  {"a  \nb\n", head + "@@\n a\n-b\n", "a  \n"},
		"dashes":           {"-- a\nb\n", head + "@@ -1,2 +1,2 @@\n--- a\n+++ a\n b\n", "++ a\nb\n"},
		"by its number":    {twice, head + "@@ -4 +4 @@\n-  x\n+  y\n", "def f():\n  x\ndef g():\n  y\n"},
		"by its heading": {twice, "*** Begin Patch\n*** Update File: f\n@@ def f():\n-  x\n+  y\n*** End Patch\n",
			"def f():\n  y\ndef g():\n  x\n"},
		"ambiguous": {twice, head + "@@ -9 +9 @@\n-  x\n+  y\n",
			"refused: hunk 1 of 1 is ambiguous: it fits at lines 2, 4"},
		"unmatched": {abc, head + "@@\n a\n-x\n+y\n",
			"refused: hunk 1 of 1 does not match: where it comes closest, line 2"},
		"applied":       {abc, head + "@@\n a\n-x\n+b\n", "refused: hunk 1 of 1 seems to be applied"},
		"appended":      {abc, head + "@@ -1,2 +1,3 @@\n a\n b\n+c\n", "refused: hunk 1 of 1 seems to be applied"},
		"nowhere to go": {abc, head + "@@\n+x\n", "refused: hunk 1 of 1 has no context"},
		"no header":     {abc, "@@\n-a\n", "refused: line 1 of the diff starts a hunk of no file"},
		"no diff":       {abc, "hello", "refused: the text is not a unified diff"},
		"binary":        {abc, "Binary files a/x and b/x differ\n", "refused: line 1 of the diff changes a binary"},
	} {
		got := applied(c.content, c.diff)
		if got != c.want && (!strings.HasPrefix(c.want, "refused") || !strings.HasPrefix(got, c.want)) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnyTrueDiffGivesItsResult(t *testing.T) {
	line := rapid.SampledFrom([]string{"a\n", "b\n", "\n", " a\n", "-- \n", "@@\n", "é\n", "```\n", "\\ x\n"})
	file := rapid.Custom(func(t *rapid.T) string {
		lines := strings.Join(rapid.SliceOfN(line, 0, 25).Draw(t, "lines"), "")
		return lines + rapid.SampledFrom([]string{"", "z"}).Draw(t, "end")
	})
	rapid.Check(t, func(t *rapid.T) {
		before, after := file.Draw(t, "before"), file.Draw(t, "after")
		diff := udiff.Unified("a/f", "b/f", before, after)
		if got := applied(before, diff); before != after && got != after {
			t.Fatalf("got %q from\n%s", got, diff)
		}
	})
}

func TestNames(t *testing.T) {
	const now, never = "\t2030-01-02 03:04:05.0 +0000\n", "\t1970-01-01 00:00:00.000000000 +0000\n"
	for diff, want := range map[string]string{
		"diff --git a/x y b/x y\nnew file mode 100644\n":                           "[{ x y}]",
		"diff --git a/x b/x\ndeleted file mode 100644\n--- a/x\n+++ /dev/null\n":   "[{x }]",
		"diff --git a/x b/d/y\nrename from x\nrename to d/y\n--- a/x\n+++ b/d/y\n": "[{x d/y}]",
		"--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n":                             "[{é é}]",
		"--- x.orig" + now + "+++ x" + now:                                         "[{x x} {x.orig x.orig}]",
		"--- old/x" + never + "+++ new/x" + now:                                    "[{ x}]",
		"--- /dev/null\n+++ src/x\n":                                               "[{ src/x}]",
		"*** Update File: a/x\n*** Move to: y\n":                                   "[{a/x y}]",
	} {
		files, err := Parse(diff)
		if err != nil || len(files) != 1 {
			t.Fatalf("%q: %d files, %v", diff, len(files), err)
		}
		if got := fmt.Sprint(files[0].Readings()); got != want {
			t.Errorf("%q: got %s, want %s", diff, got, want)
		}
	}
}
