package ignore

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"codeintel/internal/root"
)

type repository struct {
	t   testing.TB
	dir string
	env root.Env
}

func newRepository(t testing.TB, files ...string) repository {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	r := repository{t, dir + "/work", root.Env{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}}
	for _, name := range files {
		r.write(name, "")
	}
	r.git("init", "-q")
	return r
}

func (r repository) write(name, content string) {
	path := filepath.Join(r.dir, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o755) // then the write fails
	if os.WriteFile(path, []byte(content), 0o644) != nil {
		r.t.Fatalf("cannot write %s", path)
	}
}

func (r repository) git(args ...string) string {
	command := exec.Command("git", args...)
	command.Dir, command.Env = r.dir, r.env
	out, err := command.Output()
	if err != nil {
		r.t.Fatalf("git %v: %v", args, err)
	}
	return string(out)
}

// disagreements lists the files on which we differ from git.
func (r repository) disagreements(files []string) []string {
	listed := strings.Split(r.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00")
	matcher := New(root.Root(r.dir), r.env)
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return matcher.Ignored(filepath.Join(r.dir, name), false) != slices.Contains(listed, name)
	})
}

func TestPatternsAgreeWithGit(t *testing.T) {
	files := []string{
		"a.py", "b.log", "#x", "!y", "sp ", "é.py",
		"a/b/c.py", "a/b/a.py", "a/x.log", "b/a/d", "ab/1.txt", "a/[x]",
	}
	r := newRepository(t, files...)
	part := rapid.SampledFrom([]string{
		"a", "b", "*", "**", "*.py", "*.log", "?.py", "a*", "[ab]", "[!a]*", "[[:digit:]].txt",
		`\#x`, `\!y`, `sp\ `, "é*", "c.py ", `\[x]`, "[a-c].py", "[", "d",
	})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "!", "/", "!/", "#"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(part, 1, 3).Draw(t, "parts"), "/") +
			rapid.SampledFrom([]string{"\n", "\n", "/\n", "\r\n"}).Draw(t, "end")
	})
	for seed := range 150 {
		rules := rapid.SliceOfN(rapid.SliceOfN(line, 0, 4), 3, 3).Example(seed)
		for i, file := range []string{".gitignore", "a/.gitignore", ".git/info/exclude"} {
			r.write(file, strings.Join(rules[i], ""))
		}
		if wrong := r.disagreements(files); len(wrong) > 0 {
			t.Fatalf("with rules %q we differ from git on %q", rules, wrong)
		}
	}
}

func TestTrackedFilesAreNeverIgnored(t *testing.T) {
	files := []string{"gen/deep/kept.go", "gen/deep/kept_too.go", "gen/other.go", "later.log", "x.log", "x.bak", "y.go"}
	for _, format := range []string{"2", "3", "4"} {
		r := newRepository(t, files...)
		r.write(".gitignore", "gen/\n*.log\n")
		r.write("../.gitconfig", "[core]\n\texcludesFile = ~/mine\n")
		r.write("../mine", "*.bak\n")
		r.git("add", "-f", "gen/deep", "y.go")
		if format != "2" {
			r.git("add", "-f", "-N", "later.log")
		}
		r.git("update-index", "--index-version", format)
		if wrong := r.disagreements(files); len(wrong) > 0 {
			t.Errorf("index format %s: we differ from git on %q", format, wrong)
		}
	}
}

func TestACheckoutAboveLendsItsRulesUnlessItIgnoresTheRoot(t *testing.T) {
	r := newRepository(t, "web/a.log", "scratch/a.log")
	r.write(".gitignore", "*.log\nscratch/\n")
	for name, want := range map[string]bool{"web": true, "scratch": false} {
		top := filepath.Join(r.dir, name)
		if got := New(root.Root(top), r.env).Ignored(top+"/a.log", false); got != want {
			t.Errorf("root %s: ignored = %v", name, got)
		}
	}
}

func TestAnIgnoreFileLargerThanAnySourceCounts(t *testing.T) {
	files := []string{"first.txt", "last.txt", "again.txt", "kept.txt"}
	r := newRepository(t, files...)
	filler := strings.Repeat("# "+strings.Repeat("x", 1021)+"\n", 3<<10)
	r.write(".gitignore", "first.txt\nagain.txt\n"+filler+"/last.txt\n!again.txt\n")
	if wrong := r.disagreements(files); len(wrong) > 0 {
		t.Errorf("we differ from git on %q", wrong)
	}
}
