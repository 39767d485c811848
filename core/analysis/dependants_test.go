package analysis

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"codeintel/core/config"
	"codeintel/index"
	"codeintel/internal/model"
	"codeintel/internal/text"
	_ "codeintel/lang/all"
)

// lay writes an archive. LONG stands for a string that makes the index take its file for minified.
func lay(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		content := strings.ReplaceAll(string(file.Data), "LONG", `"`+strings.Repeat("A", 30_000)+`"`)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// proposed changes one file of the project. An empty text deletes it.
func proposed(a *Analyzer, name, after string) Changes {
	change := Change{Path: filepath.Join(a.Root.String(), name)}
	change.Before, _ = a.View.Text(change.Path)
	if after != "" {
		change.After = text.New(after)
	}
	return Changes{change}
}

func gapFiles(gaps model.Gaps) (files []string) {
	for _, gap := range gaps {
		files = append(files, string(gap.Kind)+":"+strings.Join(gap.Files, "+"))
	}
	return files
}

const library = `
-- lib.py --
def total(x: int) -> int:
    return x
-- stranger.py --
print(1)
`

const cgoPackage = `
-- go.mod --
module m
-- main.go --
package main

// #include "api.h"
import "C"
-- other/quote.go --
package other

const quoted = ` + "`#include <api.h>`\n"

const rustIncluder = `
-- Cargo.toml --
[package]
name = "shop"
-- README.md --
hello
-- src/table.in --
[1]
-- src/lib.rs --
#![doc = include_str!(
    "../README.md"
)]
const TABLE: [u8; 1] = include!("table.in");
`

const widened = "def total(x: int, y: int) -> int:\n    return x\n"

func TestDependantsAreAccountedFor(t *testing.T) {
	withoutIndex := func(c *config.Config) { c.Index = false }
	for name, c := range map[string]struct {
		archive, path, after string
		configure            func(*config.Config)
		want, gaps           string
	}{
		"an importer, and one of that": {
			archive: library + "-- a.py --\nfrom lib import total\n-- b.py --\nimport a\n",
			want:    "a.py b.py",
		},
		"a body that no other file can notice": {
			archive: library + "-- a.py --\nfrom lib import total\n",
			after:   "def total(x: int) -> int:\n    return x + 1\n",
		},
		"a file that the index takes for minified, and what imports that": {
			archive: library + "-- assets.py --\nfrom lib import *\nLOGO = LONG\n-- b.py --\nimport assets\n" +
				"-- other.py --\nICON = LONG\n",
			want: "assets.py b.py",
		},
		"a file that the config hides from search": {
			archive:   library + "-- hidden/a.py --\nfrom lib import total\n-- hidden/b.py --\nprint(2)\n",
			configure: func(c *config.Config) { c.IndexExclude = []string{"hidden/"} },
			want:      "hidden/a.py",
		},
		"a chain of imports, with no index": {
			archive:   library + "-- a.py --\nfrom lib import *\n-- b.py --\nimport a\n",
			configure: withoutIndex,
			want:      "a.py b.py",
		},
		"a file with a syntax error": {
			archive: library + "-- a.py --\ndef (:\nfrom lib import total\n",
			want:    "a.py",
		},
		"an importer that is not UTF-8": {
			archive:   library + "-- a.py --\nfrom lib import total # caf\xe9\n-- b.py --\n# caf\xe9\n",
			configure: withoutIndex,
			gaps:      "unreadable:a.py",
		},
		"a notebook": {
			archive: library + "-- a.ipynb --\n{\"cells\": [{\"source\": \"from lib import total\"}]}\n" +
				"-- b.ipynb --\n{\"cells\": [{\"outputs\": [\"lib total\"]}]}\n-- broken.ipynb --\n{\n",
			want: "a.ipynb",
			gaps: "unreadable:broken.ipynb",
		},
		"a page that no server reads": {
			archive: "-- label.ts --\nexport const label = 1\n" +
				"-- Card.mdx --\nimport { label } from './label'\n-- Other.mdx --\n<p/>\n",
			path: "label.ts", after: "export const label = 'a'\n",
			gaps: "unread:Card.mdx",
		},
		"imported data": {
			archive: "-- limits.json --\n{}\n-- a.ts --\nimport limits from './limits.json'\n-- b.ts --\nexport {}\n",
			path:    "limits.json", after: "[]\n",
			want: "a.ts",
		},
		"an embedded file": {
			archive: "-- go.mod --\nmodule m\n-- web/a.txt --\nhello\n-- web/web.go --\npackage web\n//go:embed *.txt\nvar s string\n" +
				"-- other/other.go --\npackage other\n//go:embed *.txt\nvar s string\n",
			path: "web/a.txt", after: "-",
			want: "web/web.go",
		},
		"embedded source of another language": {
			archive: "-- go.mod --\nmodule m\n-- web/app.js --\nrun()\n-- web/web.go --\npackage web\n//go:embed app.js\n" +
				"-- main.go --\npackage main\nimport \"m/web\"\n",
			path: "web/app.js", after: "-",
			want: "web/web.go main.go",
		},
		"a header of cgo, through another": {
			archive: cgoPackage + "-- api.h --\n#include \"sum.h\"\n-- sum.h --\nint sum(int a);\n",
			path:    "sum.h", after: "int add(int a);\n",
			want: "main.go api.h",
		},
		"a header that Go's build cache does not know": {
			archive: cgoPackage + "-- include/api.h --\nint sum(int a);\n",
			path:    "include/api.h", after: "int add(int a);\n",
			want: "main.go", gaps: "dependants:main.go",
		},
		"a deleted file that Rust includes": {
			archive: rustIncluder, path: "README.md", after: "-",
			want: "src/lib.rs",
		},
		"an edited file of which Rust takes any content": {archive: rustIncluder, path: "README.md", after: "more\n"},
		"a fragment that rust-analyzer does not read": {
			archive: rustIncluder, path: "src/table.in", after: "[2]\n",
			want: "src/lib.rs", gaps: "dependants:src/lib.rs",
		},
		"a fragment of C with an odd name": {
			archive: "-- ops.txt --\nADD\n-- a.c --\nenum {\n#include \"ops.txt\"\n};\n-- b.c --\nchar *s = \"ops.txt\";\n",
			path:    "ops.txt", after: "SUB\n",
			want: "a.c", gaps: "dependants:a.c",
		},
		"settings": {
			archive: "-- web/tsconfig.json --\n{}\n-- web/a.ts --\nexport {}\n-- web/a.py --\n-- api/b.ts --\nexport {}\n",
			path:    "web/tsconfig.json", after: `{"compilerOptions": {"strict": true}}`,
			want: "web/a.ts",
		},
		"a language with a server and no grammar": {
			archive: library + "-- shapes.toy --\narea\n-- a.toy --\n-- z.toy --\nuse shapes\n",
			path:    "shapes.toy", after: "size\n",
			configure: func(c *config.Config) {
				c.Servers = map[string]config.Server{"toy": {Extensions: []string{".toy"}, Command: []string{"toy"}}}
			},
			want: "z.toy a.toy",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if c.configure == nil {
				c.configure = func(*config.Config) {}
			}
			a := analyzerOn(t, lay(t, c.archive), c.configure)
			changes := proposed(a, cmp.Or(c.path, "lib.py"), strings.TrimPrefix(cmp.Or(c.after, widened), "-"))
			reach := a.Dependants(t.Context(), changes)
			var got []string
			for _, path := range reach.Items {
				got = append(got, a.Root.Rel(path))
			}
			if !slices.Equal(got, strings.Fields(c.want)) || !slices.Equal(gapFiles(reach.Gaps), strings.Fields(c.gaps)) {
				t.Errorf("want %q with gaps %q, got %q with %+v", c.want, c.gaps, got, reach.Gaps)
			}
		})
	}
}

func TestUsesThatTheGraphCannotSeeAreNamed(t *testing.T) {
	a := analyzerOn(t, lay(t, library+"-- seen.py --\nfrom lib import total\n"+
		"-- assets.py --\nfrom lib import total\nLOGO = LONG\n-- icons.py --\nICON = LONG\n-- other.ts --\nconst total = LONG\n"))
	snapshot, err := a.Snapshot(t.Context(), index.Auto)
	if err != nil {
		t.Fatal(err)
	}
	gaps, err := a.Untraced(t.Context(), snapshot, []string{filepath.Join(a.Root.String(), "lib.py")}, []string{"total"})
	if err != nil || !slices.Equal(gapFiles(gaps), []string{"unread:assets.py"}) {
		t.Errorf("got %+v, %v", gaps, err)
	}
}

func TestMissingFileThatRustIncludesIsFound(t *testing.T) {
	const source = `const A: &str = include_str!("a.txt");
const B: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/a.txt"));
const C: &str = include_str!("never.txt");
// include_str!("a.txt")
`
	a := analyzerOn(t, lay(t, "-- Cargo.toml --\n-- src/a.txt --\nhello\n-- src/lib.rs --\n"+source))
	for _, c := range []struct {
		changes Changes
		want    []int
	}{
		{proposed(a, "src/a.txt", ""), []int{1, 2}},
		{proposed(a, "src/a.txt", "bye\n"), nil},
		{proposed(a, "src/lib.rs", source+`const D: &str = include_str!("typo.txt");`), []int{5}},
	} {
		var lines []int
		for _, finding := range a.Overlooked(t.Context(), Comparison{Changes: c.changes}).Items {
			lines = append(lines, finding.Line)
		}
		if !slices.Equal(lines, c.want) {
			t.Errorf("%s: want findings on lines %v, got %v", c.changes[0].Path, c.want, lines)
		}
	}
}
