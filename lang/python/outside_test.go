package python_test

import (
	"strings"
	"testing"

	"codeintel/lang/python"
)

func TestImportsAreFoundWithoutAParser(t *testing.T) {
	for source, want := range map[string]string{
		"import a.b as c, d  # e, f":                  "a.b: d:",
		"\xef\xbb\xbffrom . import a\r\nimport b\r\n": ".:a b:",
		"from ..a.b import (  # c)\n  d as e,\n  f)":  "..a.b:d ..a.b:f",
		"from a \\\n  import b, \\\n  c":              "a:b a:c",
		"if x: from a import *; import b":             "a:* b:",
		"from .import a":                              ".:a",
		"# we import nothing\nimportant = 1":          "",
	} {
		var found []string
		for _, imported := range (python.Language{}).ImportsIn(source) {
			found = append(found, imported.Module+":"+imported.Name)
		}
		if got := strings.Join(found, " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
