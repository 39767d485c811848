package dap_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/state"
	"codeintel/internal/testbed"
	"codeintel/toolchain"
)

const patience = testbed.Patience

// The test binary also plays a debuggee's child, a scripted adapter and a host.
func TestMain(m *testing.M) {
	switch role := os.Args[min(1, len(os.Args)-1)]; role {
	case "hold-port":
		holdPort(os.Args[2])
	case "adapter":
		fakeAdapter(os.Args[2])
	case "host":
		host(os.Args[2])
	default:
		os.Exit(m.Run())
	}
}

// holdPort leaves its process group, ignores SIGTERM, listens, and reports its pid and address.
func holdPort(reportTo string) {
	_, _ = syscall.Setsid()
	signal.Ignore(syscall.SIGTERM, syscall.SIGHUP)
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	report, _ := net.Dial("tcp", reportTo)
	_, _ = fmt.Fprintln(report, os.Getpid(), listener.Addr())
	time.Sleep(2 * patience)
	_, _ = listener.Close(), report.Close()
}

// host runs a session and never closes it.
func host(encoded string) {
	var spec dap.Spec
	if err := json.Unmarshal([]byte(encoded), &spec); err != nil {
		panic(err)
	}
	if _, err := dap.Launch(context.Background(), spec); err != nil {
		panic(err)
	}
	time.Sleep(2 * patience)
}

func missing(t *testing.T, what string, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing: %v", what, err)
	}
	t.Skipf("%s is missing: %v", what, err)
}

// fixtureTool is something that .ci/setup.d/50-debuggers.sh installs.
func fixtureTool(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(cmp.Or(os.Getenv("CODEINTEL_TEST_DEBUGGERS"), "CODEINTEL_TEST_DEBUGGERS"), name)
	if _, err := os.Stat(path); err != nil {
		missing(t, name, err)
	}
	return path
}

func onPath(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name, err)
	}
	return path
}

type spot struct {
	path string
	line int
}

// project is a folder of source whose lines are marked @name.
type project struct {
	t     *testing.T
	root  root.Root
	marks map[string]spot
}

var mark = regexp.MustCompile(`(?:#|//) @(\w+)`)

func newProject(t *testing.T, archive string) *project {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "my projé (1)")
	parsed := txtar.Parse([]byte(archive))
	check(t, txtar.Write(parsed, dir))
	r, err := root.Open(dir)
	check(t, err)
	p := &project{t: t, root: r, marks: map[string]spot{}}
	for _, file := range parsed.Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			if match := mark.FindStringSubmatch(line); match != nil {
				p.marks[match[1]] = spot{p.path(file.Name), i + 1}
			}
		}
	}
	return p
}

func (p *project) path(name string) string { return filepath.Join(p.root.String(), name) }

func (p *project) shell(command string) {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", command)
	cmd.Dir = p.root.String()
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// specFor runs a program under the first of these adapters that is installed, with breakpoints at marks.
func (p *project) specFor(adapters []catalog.Adapter, program string, marks ...string) dap.Spec {
	p.t.Helper()
	env := testbed.Env(p.t)
	dirs, err := state.Locate(env)
	check(p.t, err)
	tools := toolchain.New(dirs, env)
	adapter, err := dap.Find(p.t.Context(), adapters, p.root, env, func(name string) (string, error) {
		if err := tools.Install(p.t.Context(), []string{name}, func(toolchain.Progress) {}); err != nil {
			return "", err
		}
		return tools.Dir(name)
	})
	if err != nil {
		missing(p.t, adapters[0].Title, err)
	}
	spec := dap.Spec{
		Adapter:       adapter,
		Root:          p.root,
		Dir:           p.root.String(),
		Env:           env,
		Breakpoints:   p.at(marks...),
		LocalsTimeout: patience,
	}
	if program != "" {
		spec.Program = p.path(program)
	}
	switch adapter.Runtime {
	case "python":
		spec.Runtime = onPath(p.t, "python3")
	case "node":
		spec.Runtime = onPath(p.t, "node")
	}
	return spec
}

func (p *project) spec(targetType, program string, marks ...string) dap.Spec {
	p.t.Helper()
	return p.specFor(catalog.AdaptersOf(targetType), program, marks...)
}

func (p *project) at(marks ...string) map[string][]dap.Breakpoint {
	all := map[string][]dap.Breakpoint{}
	for _, name := range marks {
		at := p.marks[name]
		all[at.path] = append(all[at.path], dap.Breakpoint{Line: at.line})
	}
	return all
}

// run is a session and its latest snapshot.
type run struct {
	*project
	*dap.Session
	now dap.Snapshot
}

func (p *project) start(spec dap.Spec) *run {
	p.t.Helper()
	session, err := dap.Launch(p.t.Context(), spec)
	check(p.t, err)
	p.t.Cleanup(func() { session.Close("the test is over") })
	return &run{project: p, Session: session}
}

// launch starts a program and waits for it to stop or end.
func (p *project) launch(spec dap.Spec) *run {
	p.t.Helper()
	return p.start(spec).settle()
}

func (r *run) settle() *run {
	r.Wait(r.t.Context(), patience)
	r.now = r.Snapshot(r.t.Context())
	return r
}

func (r *run) do(motion dap.Motion) *run {
	r.t.Helper()
	if err := r.Resume(r.t.Context(), motion, r.now.Generation, 0); err != nil {
		r.fatalf("%s: %v", motion, err)
	}
	return r.settle()
}

func (r *run) fatalf(format string, args ...any) {
	r.t.Helper()
	snapshot, _ := json.Marshal(r.now)
	output, _ := r.Output()
	r.t.Fatalf("%s\n%s\noutput: %s", fmt.Sprintf(format, args...), snapshot, output[max(0, len(output)-3000):])
}

// wantStop checks the marked line and, unless it is empty, the reason.
func (r *run) wantStop(reason, mark string) *run {
	r.t.Helper()
	want := r.marks[mark]
	if r.now.State != dap.Stopped || len(r.now.Frames) == 0 || r.now.Frames[0].Source == nil ||
		(spot{r.now.Frames[0].Source.Path, r.now.Frames[0].Line}) != want || reason != "" && r.now.Stop.Reason != reason {
		r.fatalf("want a stop for %q at @%s, %v", reason, mark, want)
	}
	return r
}

func (r *run) local(name string) dap.Local {
	r.t.Helper()
	i := slices.IndexFunc(r.now.Locals, func(local dap.Local) bool { return local.Name == name })
	if i < 0 {
		r.fatalf("no local %s", name)
	}
	return r.now.Locals[i]
}

func (r *run) wantLocal(name, value string) *run {
	r.t.Helper()
	if got := r.local(name).Value; got != value {
		r.fatalf("%s is %s, want %s", name, got, value)
	}
	return r
}

func (r *run) wantExit(code int) *run {
	r.t.Helper()
	if r.now.State != dap.Terminated || r.now.ExitCode == nil || *r.now.ExitCode != code {
		r.fatalf("want exit code %d", code)
	}
	return r
}

func (r *run) wantOutput(text string) *run {
	r.t.Helper()
	if output, _ := r.Output(); !strings.Contains(output, text) {
		r.fatalf("want %q in the output", text)
	}
	return r
}

func (r *run) wantValue(expression, value string) *run {
	r.t.Helper()
	if got, err := r.Evaluate(r.t.Context(), r.now.Generation, 0, expression); err != nil || got.Value != value {
		r.fatalf("%s gave %q and %v, want %s", expression, got.Value, err, value)
	}
	return r
}

func (r *run) parts(reference, start int) ([]dap.Variable, bool) {
	r.t.Helper()
	variables, more, err := r.Variables(r.t.Context(), r.now.Generation, reference, start)
	check(r.t, err)
	return variables, more
}

var check = testbed.Must

func wantProblem(t *testing.T, err error, code model.Code, text string) {
	t.Helper()
	if !model.Is(err, code) || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v, want %s with %q", err, code, text)
	}
}
