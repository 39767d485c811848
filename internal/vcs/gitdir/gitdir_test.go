package gitdir

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type variables map[string]string

func (v variables) Get(name string) string { return v[name] }

// repository is the folder work, in the user's home.
type repository struct {
	t   testing.TB
	dir string
	env variables
}

func newRepository(t testing.TB, options string) repository {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	r := repository{t, home, variables{"HOME": home, "PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}}
	r.sh("git init -q -b topic/one work " + options)
	r.dir += "/work"
	return r
}

func (r repository) sh(script string) string {
	r.t.Helper()
	command := exec.Command("bash", "-euc", script)
	command.Dir = r.dir
	for name, value := range r.env {
		command.Env = append(command.Env, name+"="+value)
	}
	out, err := command.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s\n%v: %s", script, err, out)
	}
	return string(out)
}

func (r repository) write(name, content string) {
	if err := os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func TestASplitIndexIsReadAsGitReadsIt(t *testing.T) {
	for version, format := range map[string]string{"2": "sha1", "4": "sha256"} {
		r, random := newRepository(t, "--object-format="+format), rand.New(rand.NewPCG(1, 1))
		r.sh(`touch $(seq -f file%03g 300); git add .; git config splitIndex.maxPercentChange 100
			git update-index --index-version ` + version + `; git update-index --split-index`)
		for round := range 6 {
			// Long runs and single files give both kinds of word in the bitmaps.
			first := random.IntN(150)
			r.sh(fmt.Sprintf(`for name in $(seq -f file%%03g %d %d %d); do echo %d > $name; done
				rm -f $(seq -f file%%03g %d 7 300); touch file%03d.new; git add -A`,
				first, 1+round%2*5, first+140, round, 1+random.IntN(300), random.IntN(300)))
			index, err := At(r.dir).ReadIndex()
			var got strings.Builder
			for _, entry := range index.Entries {
				fmt.Fprintf(&got, "100644 %s 0\t%s\n", entry.ID, entry.Name)
			}
			want := r.sh("ls .git/sharedindex.* > /dev/null; git ls-files --stage")
			if err != nil || got.String() != want {
				t.Fatalf("version %s, round %d: %v, got\n%s\nwant\n%s", version, round, err, &got, want)
			}
		}
	}
}

// A damaged index yields no more entries than it says it has, and a cut one only true ones.
func FuzzGitIndex(f *testing.F) {
	r := newRepository(f, "")
	r.sh("mkdir -p a/b; touch a/b/c a/b/d e; git add .")
	for _, options := range []string{"--index-version 2", "--index-version 4", "--split-index"} {
		f.Add([]byte(r.sh("git update-index "+options+"; cat .git/index")), uint(150))
	}
	f.Fuzz(func(t *testing.T, index []byte, cut uint) {
		all, extensions, _ := parseIndex(index, 20)
		some, _, _ := parseIndex(index[:min(cut, uint(len(index)))], 20)
		invented := len(all) > 0 && uint32(len(all)) > binary.BigEndian.Uint32(index[8:])
		if invented || len(some) > len(all) || !slices.Equal(some, all[:len(some)]) {
			t.Fatalf("the whole gives %v, and its first %d bytes %v", all, cut, some)
		}
		_, _ = At(r.dir).joinShared(all, extension(extensions, "link"), 20)
	})
}

func TestConfigIsParsedAsGitParsesIt(t *testing.T) {
	r := newRepository(t, "")
	const content = "\xef\xbb\xbf# why\r\n[Core] ; why\r\n\tName = a b  # why\r\nbare\r\nempty =\n" +
		"[a \"B.c \\\" ]\"] k=\" x;\" y\\t\\\\\\\"\n[old.Style]\nk = one\\\n two\nlast = \"\""
	r.write("settings", content)
	var got strings.Builder
	for _, setting := range ParseConfig(content) {
		got.WriteString(setting.Key + "=" + setting.Value + "\n")
	}
	if want := strings.Replace(r.sh("git config -f settings --list"), "bare", "bare=true", 1); got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestSettingsAreFoundAsGitFindsThem(t *testing.T) {
	r := newRepository(t, "")
	r.sh(`git remote add origin https://example.invalid/team/one; mkdir -p ~/xdg/git ~/more
		git config -f ~/more/outer include.path inner; git config -f ~/more/inner core.excludesFile '~/included'`)
	agree := func(what string) {
		t.Helper()
		want := strings.TrimSpace(r.sh("git config --path --default '~/.config/git/ignore' core.excludesFile"))
		if got := At(r.dir).ExcludesFile(r.env); got != want {
			t.Errorf("%s: got %s, want %s", what, got, want)
		}
	}
	for _, condition := range []string{
		"gitdir:~/work/", "gitdir:~/other/", "gitdir:work/", "gitdir:work", "gitdir:./w*/.git", "gitdir:WORK/",
		"gitdir/i:WORK/", "gitdir:" + r.dir + "/", "onbranch:topic/", "onbranch:topic", "onbranch:*/one", "unknown:x",
		"hasconfig:remote.*.url:https://example.invalid/team/**", "hasconfig:remote.*.url:https://example.invalid/*",
	} {
		r.write("../.gitconfig", "[includeIf \""+condition+"\"]\npath = more/outer\n")
		agree(condition)
	}
	// Each of these overrides the one before.
	delete(r.env, "GIT_CONFIG_NOSYSTEM")
	r.env["GIT_CONFIG_SYSTEM"] = r.env["HOME"] + "/system"
	r.env["XDG_CONFIG_HOME"] = r.env["HOME"] + "/xdg"
	r.sh("git config extensions.worktreeConfig true")
	files := []string{"~/system", "~/xdg/git/config", "~/.gitconfig", ".git/config", ".git/config.worktree"}
	for _, file := range files {
		r.sh("git config -f " + file + " core.excludesFile '/rules of " + file + "'")
		agree(file)
	}
	r.write(".git/config.worktree", strings.Repeat("[include]\npath = config.worktree\n", 50))
	At(r.dir).Config(r.env) // it ends
}
