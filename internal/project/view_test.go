package project

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/text"
)

func TestClasses(t *testing.T) {
	for name, want := range map[string]Class{
		"a.py": Source, "A.PY": Source, "a.vue": Source, "a.json": Data, "notes.unknown": Other, "LICENSE": Other,
		"a.min.js": Generated, "package-lock.json": Generated, "uv.lock": Generated, "go.sum": Generated,
	} {
		if got := ClassOf("/p/" + name); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func (f *fixture) spelling(v *View, names ...string) model.Found[string] {
	f.Helper()
	found, err := v.Spelling(f.Context(), v.Files(f.path("."), isSource), names...)
	f.must(err)
	return found
}

func TestAnOverlayStandsInForTheDiskInItsViewAlone(t *testing.T) {
	f := newFixture(t, files{".gitignore": "gen/", "a.py": "old", "c.py": "old", "d.py": "old"})
	disk := f.view()
	laid := disk.With(Overlay{
		f.path("a.py"): text.New("new"), f.path("b.py"): text.New("new"),
		f.path("c.py"): nil, f.path("gen/e.py"): text.New("new"),
	})
	f.want(laid.Files(f.path("."), isSource), "a.py b.py d.py")
	f.want(f.spelling(laid, "new"), "a.py b.py")
	f.want(f.spelling(laid, "old"), "d.py")
	if _, err := laid.Text(f.path("c.py")); !model.Is(err, model.NotFound) || laid.Exists(f.path("c.py")) {
		t.Errorf("a file that the overlay removes: %v", err)
	}
	f.want(f.spelling(disk, "old"), "a.py c.py d.py")
}

func TestAMomentHasOneTextForAFile(t *testing.T) {
	f := newFixture(t, files{"a.py": "first"})
	v, path := f.view(), f.path("a.py")
	first, err := v.Text(path)
	f.must(err)
	f.write("a.py", "second")
	if again, _ := v.Text(path); again != first {
		t.Errorf("while it is held: %v", again)
	}
	m := v.moment.Load()
	m.texts[path] = firstRead{hash: m.texts[path].hash} // as the collector leaves it
	if _, err := v.Text(path); !model.Is(err, model.Stale) {
		t.Errorf("once it was let go: %v", err)
	}
	_, err = v.Sync(t.Context())
	f.must(err)
	if now, err := v.Text(path); err != nil || now.String() != "second" {
		t.Errorf("after a sync: %v, %v", now, err)
	}
}

func TestSpellingFollowsEditsAndNamesWhatItCannotRead(t *testing.T) {
	f := newFixture(t, files{
		"a.py": "area()", "b.py": "areas()", "c.ts": "import './my-shapes'",
		"latin.py": "area() # caf\xe9", "latin_other.py": "# caf\xe9", "wide.py": "\xff\xfea\x00r\x00e\x00a\x00",
		"huge.py": strings.Repeat(" ", text.MaxFileBytes) + "area",
	})
	f.want(f.spelling(f.view(), "area"), "a.py unreadable:huge.py unreadable:latin.py unreadable:wide.py")
	f.want(f.spelling(f.view(), "my-shapes", "areas"), "b.py c.ts")
	f.write("a.py", "areas()")
	f.want(f.spelling(f.view(), "areas"), "a.py b.py")
}

func TestLinksAndPipesAreListedOrNamed(t *testing.T) {
	f := newFixture(t, files{
		".gitignore": "gen/\nignored.py", "gen/made.py": "", "lib/real.py": "", "app/main.py": "", "bin/tool": "",
		"../uses.py": "area()", "../other.py": "",
	})
	for link, target := range map[string]string{
		"app/alias.py": "../lib/real.py", "app/made.py": "../gen/made.py", "app/dangling.py": "absent.py",
		"app/folder.py": "../lib", "tool.py": "bin/tool", "uses.py": "../uses.py", "other.py": "../other.py",
		"ignored.py": "../uses.py", "notes.txt": "../uses.py",
	} {
		f.must(os.Symlink(target, f.path(link)))
	}
	f.wantSources("app/main.py gen/made.py lib/real.py refused:other.py,tool.py,uses.py")
	f.want(f.view().Files(f.path("app"), isSource), "app/main.py gen/made.py lib/real.py")
	f.want(f.spelling(f.view(), "area"), "refused:uses.py")
	f.write("../uses.py", "")
	f.want(f.spelling(f.view(), "area"), "")

	f.must(syscall.Mkfifo(f.path("lib/pipe.py"), 0o600))
	f.want(f.view().Files(f.path("lib"), isSource), "lib/real.py unreadable:lib/pipe.py")
}

func TestWordsFollowARootThatIsReplaced(t *testing.T) {
	f := newFixture(t, files{"pkg/a.py": "before", "../next/pkg/a.py": "after_", "../next/b.py": "after_"})
	f.want(f.spelling(f.view(), "before"), "pkg/a.py")
	f.must(os.Rename(f.path("."), f.home+"/old"))
	f.must(os.Rename(f.home+"/next", f.path(".")))
	f.want(f.spelling(f.view(), "after_"), "b.py pkg/a.py")
	f.write("pkg/late.py", "before")
	f.want(f.spelling(f.view(), "before"), "pkg/late.py")
}
