package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// files maps root-relative names to contents.
type files map[string]string

// fixture is a followed folder, with a home folder beside it.
type fixture struct {
	testing.TB
	project *Project
	home    string
}

func newFixture(t testing.TB, laid files) *fixture {
	base, _ := filepath.EvalSymlinks(t.TempDir())
	f := &fixture{TB: t, home: base}
	f.must(os.Mkdir(base+"/root", 0o755))
	f.project = Open(root.Root(base+"/root"), root.Env{"HOME=" + base}, watch.Options{Scratch: t.TempDir()})
	t.Cleanup(f.project.Close)
	for name, content := range laid {
		f.write(name, content)
	}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.project.Root.String(), name) }

func (f *fixture) write(name, content string) {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f *fixture) git(args ...string) {
	f.Helper()
	command := exec.Command("git", args...)
	command.Dir = f.path(".")
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	if out, err := command.CombinedOutput(); err != nil {
		f.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

// view is the project as it is now.
func (f *fixture) view() *View {
	f.Helper()
	v := f.project.View()
	_, err := v.Sync(f.Context())
	f.must(err)
	return v
}

func isSource(path string) bool { return ClassOf(path) == Source }

// describe lists the items, and then each gap's kind and files.
func (f *fixture) describe(found model.Found[string]) string {
	var parts []string
	for _, path := range found.Items {
		parts = append(parts, f.project.Root.Rel(path))
	}
	for _, gap := range found.Gaps {
		parts = append(parts, string(gap.Kind)+":"+strings.Join(gap.Files, ","))
	}
	return strings.Join(parts, " ")
}

func (f *fixture) want(found model.Found[string], want string) {
	f.Helper()
	if got := f.describe(found); got != want {
		f.Fatalf("got %q, want %q", got, want)
	}
}

func (f *fixture) wantSources(want string) {
	f.Helper()
	f.want(f.view().Files(f.path("."), isSource), want)
}
