package index

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeintel/internal/watch"
)

// After any series of changes, with the host on or off, the index equals a fresh one.
func TestAnySeriesOfChangesEqualsAFreshBuild(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 40))
			p := newFixture(t, map[string]string{"a/one.py": "def one(): pass\n"})
			if seed%2 == 0 {
				p.git("init", "-q")
			}
			watching := watchedBy(watch.Options{Scan: seed == 7})
			x := p.open(watching)
			var history []string
			for range 25 {
				off := random.IntN(8) == 0
				if off {
					shut(x)
				}
				for range 1 + random.IntN(4) {
					history = append(history, p.mutate(random, seed%2 == 0))
				}
				if off {
					x = p.open(watching)
				}
				got := p.ensure(x, Auto)
				fresh := p.open(watchedBy(watch.Options{Scan: true}), func(o *Options) { o.Home = t.TempDir() })
				want := p.ensure(fresh, Auto)
				if indexed(p.describe(got)) != indexed(p.describe(want)) {
					t.Fatalf("after %q\nthe index has\n%s\na fresh one\n%s", history, p.describe(got), p.describe(want))
				}
				a, b := fmt.Sprint(got.Search("call helper", "", 20)), fmt.Sprint(want.Search("call helper", "", 20))
				if a != b {
					t.Fatalf("after %q a search finds %s, and in a fresh index %s", history, a, b)
				}
				// The list of what is left out need only be right after a full check.
				if random.IntN(5) == 0 && p.describe(p.ensure(x, Strict)) != p.describe(want) {
					t.Fatalf("after %q the skips are %v, not %v", history, x.Snapshot().Skips(), want.Skips())
				}
				shut(fresh)
			}
		})
	}
}

// indexed drops the lines of what is left out.
func indexed(description string) string {
	var kept strings.Builder
	for line := range strings.Lines(description) {
		if strings.Contains(line, ` "" `) {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// mutate makes one change, or tries to: a path of the wrong kind may be in its way.
func (p *fixture) mutate(random *rand.Rand, inGit bool) string {
	pick := func(all ...string) string { return all[random.IntN(len(all))] }
	folder := func() string { return pick("a", "a/b", "a.b", "c", "c/build", "two.py", "a/.tox") }
	file := func() string {
		return filepath.Join(pick(".", folder(), folder()),
			pick("one.py", "two.py", "x.ts", "m.go", "n.txt", "é #.py"))
	}
	put := func(name, content string) string {
		_ = os.MkdirAll(filepath.Dir(p.path(name)), 0o755)
		_ = os.WriteFile(p.path(name), []byte(content), 0o644)
		return fmt.Sprintf("write %s %q", name, content)
	}
	move := func(from, to string) string {
		_ = os.Rename(p.path(from), p.path(to))
		return "move " + from + " " + to
	}
	source := func() string {
		return fmt.Sprintf("# note %d\ndef helper%d():\n    call%d()\n", random.IntN(3), random.IntN(3), random.IntN(3))
	}
	switch name := file(); random.IntN(15) {
	case 0:
		name = pick(name, folder(), ".gitignore", folder()+"/pyvenv.cfg")
		_ = os.RemoveAll(p.path(name))
		return "remove " + name
	case 1:
		return move(name, file())
	case 2:
		return move(folder(), folder())
	case 3:
		return put(pick(".", folder())+"/.gitignore",
			pick("", "*.py\n", "b/\n", "*\n!*.ts\n!*/\n", "/one.py\n", "!two.py\n"))
	case 4:
		return put(pick(name, name, folder()+"/pyvenv.cfg"), pick("", "\x00binary"))
	case 5: // the same size and modification time
		defer func() { _ = os.Chtimes(p.path(name), time.Unix(1e9, 0), time.Unix(1e9, 0)) }()
		return put(name, source())
	case 6:
		return put(name+".tmp", source()) + ", " + move(name+".tmp", name)
	case 7:
		_ = os.Remove(p.path(name))
		_ = os.Symlink("one.py", p.path(name))
		return "link " + name
	case 9:
		manifest := pick(".", folder()) + "/tsconfig.json"
		return put(manifest, pick("{}", `{"compilerOptions": {"outDir": "`+pick("build", "a/b", "b")+`"}}`))
	case 8:
		if inGit {
			p.git("add", "-A", pick("-f", "-v"))
			return "git add"
		}
		fallthrough
	default:
		return put(name, source())
	}
}

func TestOnlyChangedContentIsParsedAgain(t *testing.T) {
	p := newFixture(t, map[string]string{"a.py": "def alpha(): pass\n", "b.py": "def beta(): pass\n"})
	p.git("init", "-q", "-b", "main")
	p.git("add", "-A")
	p.git("commit", "-qm", "first")
	x := p.open()
	p.expect(x, Auto, "alpha", "a.py")
	p.git("checkout", "-qb", "other")
	p.write("a.py", "def gamma(): pass\n")
	p.git("commit", "-qam", "second")
	p.expect(x, Auto, "gamma", "a.py")
	shut(x)

	x = p.open(withoutParsers)
	p.expect(x, Auto, "gamma", "a.py") // a restart
	p.git("checkout", "-q", "main")
	p.git("mv", "b.py", "c.py")
	p.expect(x, Auto, "alpha", "a.py") // another branch
	p.expect(x, Auto, "beta", "c.py")  // a move

	// A worktree inside the checkout shares the store, and no answers.
	p.git("worktree", "add", "-q", "trees/second", "other")
	second := &fixture{t: t, dir: p.path("trees/second"), home: p.home}
	second.expect(second.open(withoutParsers), Auto, "gamma alpha", "a.py")
	p.expect(x, Auto, "gamma", "")
}

func TestFreshnessModes(t *testing.T) {
	p := newFixture(t, map[string]string{"in/a.txt": "first"})
	x := p.open(watchedBy(watch.Options{DropEvents: true}))
	p.expect(x, Fast, "first", "in/a.txt")
	p.write("in/b.txt", "second")
	p.expect(x, Auto, "second", "")
	p.expect(x, Strict, "second", "in/b.txt")

	p.write("in/c.txt", "third")
	x.Audit()
	eventually(t, "the audit finds the change", func() bool { return x.Status().Dirty })
	p.expect(x, Fast, "third", "")
	p.expect(x, Auto, "third", "in/c.txt")
}
