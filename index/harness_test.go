package index

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/syntax"
	"codeintel/internal/watch"
)

const patience = 2 * time.Minute

var parsers = syntax.NewPool(2)

func TestMain(m *testing.M) {
	if dir := os.Getenv(builderVariable); dir != "" {
		rebuildForever(dir)
	}
	code := m.Run()
	parsers.Close()
	os.Exit(code)
}

// fixture is a folder of files and a state folder.
type fixture struct {
	t         *testing.T
	dir, home string
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	base, _ := filepath.EvalSymlinks(t.TempDir())
	p := &fixture{t: t, dir: base + "/project", home: base + "/state"}
	p.must(os.Mkdir(p.dir, 0o755))
	for name, content := range files {
		p.write(name, content)
	}
	return p
}

func (p *fixture) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *fixture) path(name string) string { return filepath.Join(p.dir, name) }

func (p *fixture) write(name, content string) {
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(content), 0o644))
}

func (p *fixture) git(args ...string) {
	author := []string{"-c", "user.name=test", "-c", "user.email=test@example.com"}
	command := exec.Command("git", append(author, args...)...)
	command.Dir, command.Env = p.dir, []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	if out, err := command.CombinedOutput(); err != nil {
		p.t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func optionsFor(dir, home string, watching watch.Options) Options {
	watching.Scratch = filepath.Dir(home)
	return Options{
		Project: project.Open(root.Root(dir), root.Env{"HOME=" + filepath.Dir(home)}, watching),
		Home:    home, Parsers: parsers,
		Policy: Policy{MaxStale: time.Hour, Timeout: patience, AutoRepair: true},
	}
}

// open stands for the start of a host.
func (p *fixture) open(adjust ...func(*Options)) *Index {
	options := optionsFor(p.dir, p.home, watch.Options{})
	for _, f := range adjust {
		f(&options)
	}
	x, err := New(options)
	p.must(err)
	p.t.Cleanup(func() { shut(x) })
	return x
}

func watchedBy(watching watch.Options) func(*Options) {
	return func(o *Options) {
		o.Close()
		o.Project = optionsFor(o.Root.String(), o.Home, watching).Project
	}
}

// withoutParsers makes any job fail that has to parse a file.
func withoutParsers(o *Options) {
	o.Parsers = syntax.NewPool(1)
	o.Parsers.Close()
}

func shut(x *Index) {
	x.Close()
	x.options.Close()
}

func (p *fixture) ensure(x *Index, freshness Freshness) *Snapshot {
	p.t.Helper()
	snapshot, err := x.Ensure(context.Background(), freshness, patience)
	p.must(err)
	return snapshot
}

func (p *fixture) expect(x *Index, freshness Freshness, query, want string) {
	p.t.Helper()
	var paths []string
	for _, hit := range p.ensure(x, freshness).Search(query, "", 10) {
		paths = append(paths, hit.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		p.t.Fatalf("%s search for %q found %q, want %q", freshness, query, got, want)
	}
}

func (p *fixture) database() string {
	files, _ := filepath.Glob(p.home + "/index/*/*.db")
	if len(files) != 1 {
		p.t.Fatalf("databases: %v", files)
	}
	return files[0]
}

// describe spells out all that a snapshot holds.
func (p *fixture) describe(s *Snapshot) string {
	var out strings.Builder
	for _, e := range s.entries {
		fmt.Fprintf(&out, "%s %q %.4x", e.Path, e.Skip, e.Digest)
		if e.searchable != nil {
			fmt.Fprintf(&out, " %x %x", e.searchable.Document, e.searchable.Vectors)
		}
		parsed, err := s.Facts(context.Background(), []string{e.Path})
		p.must(err)
		if parsed[0] != nil {
			fmt.Fprintf(&out, " %x", parsed[0].Encode())
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}
