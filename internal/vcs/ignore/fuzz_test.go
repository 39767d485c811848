package ignore

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/root"
)

var oddNames = []string{
	"a/b/c", "a/b/a.py", "a/d", "a/1", "a.b", "a0b", "b", "d", "n", "z", "1",
	"-", "]", "[", "^", "!", `\`, "a ", " ", "é", "b\r", "A", "a]",
}

// ignoredByGit asks git check-ignore about files.
func (r repository) ignoredByGit(files []string) []string {
	command := exec.Command("git", "check-ignore", "-z", "--stdin")
	command.Dir, command.Env, command.Stdin = r.dir, r.env, strings.NewReader("./"+strings.Join(files, "\x00./"))
	out, err := command.Output()
	if err != nil && command.ProcessState.ExitCode() != 1 { // 1 means none
		r.t.Fatalf("git check-ignore: %v", err)
	}
	names := strings.ReplaceAll("\x00"+string(out), "\x00./", "\x00")
	return strings.FieldsFunc(names, func(c rune) bool { return c == 0 })
}

// Versions of git differ on whether the stars of a**/b span folders.
var starsAfterText = regexp.MustCompile(`[^/*\n]\*\*`)

func FuzzIgnoreRules(f *testing.F) {
	for _, rules := range []string{
		`[\d]`, `[\n]`, `[z-a]`, `[z-ab]`, `/a[.-0]b`, `/a[!x]b`, `[]]`, `[!]]`, `[a-]`, `[--0]`,
		`[\]-^]`, `[[]`, `[[:alpha:]-z]`, `[[:word:]]`, `[[:a]`, `[[:upper:][:digit:]]`, `[^[:alnum:]]`,
		`[\`, `\\ `, `a\  `, "b\r\r\n", "b\r", "b\x00c", `a\/d`, `**\/d`,
		"a/**/", "a/**/**/c", "**/b/**", "***/d", "a//d", "*\n!*/\n!*.py", "??", "[é]?", "a/[/d]", "//", "!",
	} {
		f.Add(rules)
	}
	r := newRepository(f, oddNames...)
	f.Fuzz(func(t *testing.T, rules string) {
		r.t = t
		if starsAfterText.MatchString(rules) {
			return
		}
		r.write(".gitignore", rules)
		matcher := New(root.Root(r.dir), r.env)
		kept := func(name string) bool { return !matcher.Ignored(r.dir+"/"+name, false) }
		got := slices.DeleteFunc(slices.Clone(oddNames), kept)
		if want := r.ignoredByGit(oddNames); !slices.Equal(got, want) {
			t.Fatalf("%q ignores %q, and in git %q", rules, got, want)
		}
	})
}

// Each folder has its own rules, so that one run of git judges them all.
func TestRandomRulesAgreeWithGit(t *testing.T) {
	r, random := newRepository(t, "top"), rand.New(rand.NewPCG(1, 1))
	const printable = `a b d z 1 . / / * * ** **/ /** ? [ [ ] ] ! ^ - \ [:alpha:] [: :] [a-d] é`
	pieces := strings.Split(printable+" \n \r \n*\n!", " ")
	pieces = append(pieces, " ")
	rules := map[string]string{}
	var files []string
	for folder := range 400 {
		var written string
		for range 1 + random.IntN(7) {
			written += pieces[random.IntN(len(pieces))]
		}
		if !starsAfterText.MatchString(written) {
			r.write(fmt.Sprint(folder, "/.gitignore"), written)
			for _, name := range oddNames {
				files = append(files, fmt.Sprint(folder, "/", name))
				rules[files[len(files)-1]] = written
			}
		}
	}
	matcher, ignored := New(root.Root(r.dir), r.env), r.ignoredByGit(files)
	slices.Sort(ignored)
	for _, name := range files {
		if _, want := slices.BinarySearch(ignored, name); matcher.Ignored(r.dir+"/"+name, false) != want {
			t.Fatalf("with rules %q, git ignores %q: %v", rules[name], name, want)
		}
	}
}

func TestTheUsersExcludesAreFoundAsGitFindsThem(t *testing.T) {
	files := []string{"a.bak", "b.py"}
	r := newRepository(t, files...)
	r.write("../my #rules", "*.bak\n")
	r.write("../mine", "*.bak\n")
	for _, config := range []string{
		"[core]\r\n\texcludesfile = ~/mine\r\n", "\xef\xbb\xbf[Core] ; mine\nexcludesFile=~/mine # why\n",
		"[core] excludesfile = ~/mine", "[core]\nexcludesfile = \"~/my #rules\" ; why\n",
		"[core]\n# excludesfile = ~/mine\n", "[core \"x\"]\nexcludesfile = ~/mine\n",
	} {
		r.write("../.gitconfig", config)
		if len(r.disagreements(files)) > 0 {
			t.Errorf("with %q we differ from git", config)
		}
	}
}
