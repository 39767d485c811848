package graph_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codeintel/index/graph"
	"codeintel/lang"
)

// describe asks every question about the files, in the order given.
func describe(v *graph.View, paths []string) map[string]string {
	answers := map[string]string{}
	for _, path := range paths {
		answers[path] = fmt.Sprint(v.Dependants([]string{path}, nil))
		for _, n := range nodesOf(v, path) {
			for _, e := range slices.Concat(v.Outgoing(n), v.Incoming(n)) {
				answers[path+" "+n.NamePath()] += fmt.Sprintln(
					e.From.Path(),
					e.Line,
					e.Relation,
					e.To.Path(),
					spell(e.To, e.Confirmed),
					e.To.Def().NameAt,
				)
			}
		}
	}
	return answers
}

// After any series of changes, and whatever was asked on the way,
// the graph answers as a fresh one does.
func TestAnySeriesOfChangesEqualsAFreshBuild(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "40", "rapid.checks": "15", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			_ = flag.Set(name, value)
		}
	}
	for _, name := range fixtures {
		original := fixture(t, name)
		pick := rapid.SampledFrom(original.paths())
		rapid.Check(t, func(t *rapid.T) {
			p, g := original, graph.New(lang.GraphFamily)
			for range rapid.IntRange(1, 6).Draw(t, "changes") {
				path := pick.Draw(t, "path")
				lines := strings.SplitAfter(original.files[path], "\n")
				switch rapid.IntRange(0, 4).Draw(t, "change") {
				case 0:
					p = p.with(path, "")
				case 1:
					p = p.with(path, original.files[path])
				case 2:
					p = p.with(path, original.files[path]+"\n\n")
				case 3:
					at := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
					p = p.with(path, strings.Join(slices.Delete(lines, at, at+1), ""))
				case 4:
					p = p.with(path, original.files[pick.Draw(t, "other")])
				}
				var kept, fresh map[string]string
				order := rapid.Permutation(original.paths()).Draw(t, "order")
				p.readWith(t, g, func(v *graph.View) { kept = describe(v, order) })
				p.read(t, func(v *graph.View) { fresh = describe(v, original.paths()) })
				for key := range maps.Keys(fresh) {
					if kept[key] != fresh[key] || len(kept) != len(fresh) {
						t.Fatalf("%s:\nkept  %s\nfresh %s", key, kept[key], fresh[key])
					}
				}
			}
		})
	}
}

// An export that an old call needs, and a comment in a callee, take effect without loading other files.
func TestAChangeLoadsOneFileAndMendsOldCalls(t *testing.T) {
	p, g := projectOf(
		"-- a.ts --\nfunction f() {}\nexport {};\n-- b.ts --\nimport { f } from './a';\nfunction user() { f(); }\n",
	), graph.New(
		lang.GraphFamily,
	)
	p.readWith(t, g, func(v *graph.View) { expect(t, "before the export", incoming(v, "f")) })
	for _, content := range []string{"export function f() {}\n", "// moved\nexport function f() {}\n"} {
		p = p.with("a.ts", content)
		p.readWith(t, g, func(v *graph.View) { expect(t, content, incoming(v, "f"), "user calls") })
		if p.loaded != 1 {
			t.Errorf("%d files were loaded for one change", p.loaded)
		}
	}
}
