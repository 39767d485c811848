package project

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/watch"
)

func TestAFolderIsLeftOutByEvidence(t *testing.T) {
	outDir := func(dir string) files {
		return files{"tsconfig.json": `{"compilerOptions": {"outDir": "` + dir + `",}} // a comment`}
	}
	cases := []struct {
		file   string
		beside files
		counts bool
	}{
		{"ports/out/a.py", nil, true},
		{"build/a.py", nil, true},
		{"dist/a.ts", nil, true},
		{"target/a.rs", nil, true},
		{"venv/a.py", nil, true},
		{".build/a.py", nil, true},
		{"env/a.py", files{"env/pyvenv.cfg": ""}, false},
		{"env/a.py", files{"env/conda-meta/history": ""}, false},
		{"any/a.rs", files{"any/CACHEDIR.TAG": ""}, false},
		{".venv/a.py", nil, false},
		{".cache/a.py", nil, false},
		{"node_modules/a.ts", nil, false},
		{"any/gen/a.c", files{"any/CMakeCache.txt": ""}, false},
		{"any/a.c", files{"any/CMakeCache.txt": "", "any/CMakeLists.txt": ""}, true},
		{"gen/js/a.js", outDir("./gen/js/"), false},
		{"gen/js/a.js", outDir(`gen\\js`), false},
		{"gen/js/a.js", outDir("${configDir}/gen"), false},
		{"gen/a.ts", outDir("gen/js"), true},
		{"src/gen/a.ts", outDir("gen"), true},
		{"src/a.ts", outDir("."), true},
		{"gen/a.ts", files{"tsconfig.json": "{\"compilerOptions\": {\n// \"outDir\": \"gen\"\n}}"}, true},
		{"dist/a.js", files{"package.json": "{}"}, false},
		{"src/dist/a.js", files{"package.json": "{}"}, true},
		{"out/a.js", files{"package.json": `{"exports": {".": {"import": "./out/a.js"}}}`}, false},
		{"lib/a.js", files{"package.json": `{"main": "lib/a.js"}`}, true},
		{"build/a.js", files{"package.json": `{"scripts": {"build": "node build/a.js"}}`}, true},
		{"build/a.js", files{"package.json": `{"scripts": {"make": "babel src --out-dir build"}}`}, false},
		{"app/target/A.java", files{"app/pom.xml": ""}, false},
		{"src/target/A.java", files{"pom.xml": ""}, true},
		{"build/A.java", files{"build.gradle.kts": ""}, false},
		{"build/lib/a.py", files{"setup.py": ""}, false},
		{"build/release.py", files{"setup.py": ""}, true},
		{"obj/A.cs", files{"App.csproj": ""}, false},
		{".build/a.swift", files{"Package.swift": ""}, false},
	}
	for _, c := range cases {
		f := newFixture(t, c.beside)
		f.write(c.file, "")
		path := f.path(c.file)
		check := func(when string, want bool) {
			v := f.view()
			listed := len(v.Files(f.path("."), func(other string) bool { return other == path }).Items) == 1
			unfollowed := Unfollowed(v.Root).Counts(path)
			if v.Counts(path) != want || listed != want || unfollowed != want || v.Owns(path) != v.Root.Owns(path) {
				t.Errorf("%s beside %v, %s: counts %v, listed %v", c.file, c.beside, when, v.Counts(path), listed)
			}
		}
		check("without git", c.counts)
		f.git("init", "-q")
		check("untracked", c.counts)
		f.git("add", c.file)
		check("tracked", true)
		f.git("rm", "-q", "--cached", c.file)
		check("untracked again", c.counts)
		f.project.Close()
	}
}

func TestWhatIsCommittedButNoSource(t *testing.T) {
	f := newFixture(t, files{
		"package.json": "{}", "node_modules/dep/a.js": "", "dist/.gitkeep": "", "app/main.py": "",
		"app/pyvenv.cfg": "", "app/lib/python3.12/site-packages/dep.py": "",
	})
	f.git("init", "-q")
	f.git("add", "-A")
	f.write("dist/a.js", "")
	f.wantSources("app/main.py")
}

func TestEachRuleIsFollowed(t *testing.T) {
	f := newFixture(t, files{"a.py": "", "b.py": "", "gen/c.ts": ""})
	f.wantSources("a.py b.py gen/c.ts")
	f.write(".gitignore", "a.py\n")
	f.wantSources("b.py gen/c.ts")
	f.git("init", "-q")
	f.wantSources("b.py gen/c.ts")
	f.git("add", "-f", "a.py")
	f.wantSources("a.py b.py gen/c.ts")
	f.write(".git/info/exclude", "b.py\n")
	f.wantSources("a.py gen/c.ts")
	f.write("../.config/git/ignore", "*.ts\n")
	f.wantSources("a.py")
	f.write("../.gitconfig", "[core]\nexcludesFile = ~/none\n")
	f.wantSources("a.py gen/c.ts")
	f.write("tsconfig.json", `{"compilerOptions": {"outDir": "gen"}}`)
	f.wantSources("a.py")
	f.want(f.view().Files(f.path("gen"), isSource), "gen/c.ts")
	f.write("tsconfig.json", "{}")
	f.wantSources("a.py gen/c.ts")
	f.git("init", "-q", "gen")
	f.wantSources("a.py")
}

func TestRulesOutliveOrdinaryChanges(t *testing.T) {
	f := newFixture(t, files{"a.py": ""})
	before := f.view().Rules()
	f.write("a.py", "edited")
	f.write("new/b.py", "")
	f.write("new/__pycache__/b.pyc", "")
	if f.view().Rules() != before {
		t.Error("the rules were read again")
	}
}

func TestTheRememberedListingEqualsAFreshOne(t *testing.T) {
	f, random := newFixture(t, nil), rand.New(rand.NewPCG(1, 2))
	pick := func(all ...string) string { return all[random.IntN(len(all))] }
	folder := func() string { return pick("a", "a/dist", "a.b", "b", "b/.tox", "dist") }
	for step := range 400 {
		path := f.path(folder() + "/" + pick("x.py", "y.py", "z.ts"))
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		switch random.IntN(12) { // a step that the tree does not allow is skipped
		case 0:
			_ = os.RemoveAll(f.path(pick(folder(), folder(), ".")))
			f.must(os.MkdirAll(f.path("."), 0o755))
		case 1:
			_ = os.Rename(f.path(folder()), f.path(folder()))
		case 2:
			name := pick(".gitignore", "package.json", "pyvenv.cfg", "conda-meta/history", ".git/HEAD")
			f.write(pick(".", folder())+"/"+name, pick("x.py", "dist/", ""))
		case 3:
			_ = os.Symlink(pick("../b/y.py", f.home+"/outside.py"), path)
		case 4, 5:
			_ = os.Remove(path)
		default:
			_ = os.WriteFile(path, nil, 0o644)
		}
		fresh := &fixture{TB: t, project: Open(f.project.Root, f.project.env, watch.Options{Scan: true})}
		got, want := f.view().Files(f.path("."), isSource), fresh.view().Files(f.path("."), isSource)
		fresh.project.Close()
		if f.describe(got) != f.describe(want) {
			t.Fatalf("step %d: got %s, want %s", step, f.describe(got), f.describe(want))
		}
	}
}

func TestTheCataloguesEvidenceIsWellFormed(t *testing.T) {
	for _, language := range catalog.Languages() {
		for _, rule := range language.BuildOutput {
			rule.Holds.MatchString("") // a bad pattern panics
			for _, pattern := range rule.Files {
				if len(rule.Folders)+len(rule.Settings) == 0 || strings.ContainsAny(filepath.Ext(pattern), "*?[") {
					t.Errorf("%s: %+v", language.Name, rule)
				}
			}
		}
	}
}

func BenchmarkFiles(b *testing.B) {
	const count = 30_000
	f := newFixture(b, files{".gitignore": "*.log\n/cache/\n", "package.json": "{}"})
	for i := range count {
		f.write(fmt.Sprintf("src/p%d/q%d/m%d.py", i/1000, i/10%100, i), "")
	}
	f.git("init", "-q")
	run := func(name string, keep func(string) bool, prepare func()) {
		b.Run(name, func(b *testing.B) {
			f.view().Files(f.path("."), keep)
			for b.Loop() {
				prepare()
				if found := f.project.View().Files(f.path("."), keep); len(found.Items) < count {
					b.Fatalf("%d files", len(found.Items))
				}
			}
		})
	}
	all := func(string) bool { return true }
	run("warm", all, func() {})
	run("warm, by class", isSource, func() {})
	run("after a new file", all, func() {
		f.write(fmt.Sprint("src/new/", rand.Int(), ".py"), "")
		f.view()
	})
	run("after new rules", all, func() {
		f.write(".gitignore", "*.log\n/cache/\n")
		f.view()
	})
}
