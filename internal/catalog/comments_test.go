package catalog

import (
	"strings"
	"testing"
)

func TestEachLanguageHasItsOwnComments(t *testing.T) {
	for _, c := range []struct {
		file, before string
		want         bool
	}{
		{"a.php", "<?php\r\n\t// the ", true},
		{"a.php", "<?php\n/**\n * Gives the ", true},
		{"a.php", "<?php\n/* first */ ", false},
		{"a.php", "<?php\n$a = 2\n * ", false},
		{"a.php", "<?php\nglob('a/*');\n", false},
		{"a.php", "<?php\n#[", false},
		{"a.lua", "\ufeff-- the ", true},
		{"a.lua", "--[[\nthe ", true},
		{"a.lua", "--[[ first ]] ", false},
		{"a.lua", "a = 7\n// ", false},
		{"a.lua", "a =\n# ", false},
		{"a.lua", strings.Repeat("a = 1\n", longestComment) + "--[[\nthe ", true},
		{"a.lua", "--[[\n" + strings.Repeat("words\n", longestComment), false},
		{"a.dart", "-- ", false},
		{"a.R", "#' The ", true},
		{"a.go", "url := \"a://", false},
	} {
		language, _ := ForFile(c.file)
		if got := language.Comments.Hold(c.before); got != c.want {
			t.Errorf("%s %q: got %t", c.file, c.before, got)
		}
	}
	for _, language := range Languages() {
		if marks := language.Comments; !language.NamedOnly && len(marks.Line) == 0 && len(marks.Block) != 2 {
			t.Errorf("%s does not say how its comments are marked", language.Name)
		}
	}
}
