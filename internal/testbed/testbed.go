// Package testbed gives tests a project on disk, the real tools, and a context to
// call the core through. Only tests and benchmarks import it.
package testbed

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/session"
	"codeintel/internal/root"
	"codeintel/internal/state"
	_ "codeintel/lang/all" // the languages register themselves
	"codeintel/toolchain"
)

// Patience is how long a test waits for something that should happen.
const Patience = 3 * time.Minute

// Object is a JSON object.
type Object = map[string]any

// toolsDir installs the default tools once: in CODEINTEL_TOOLS, else in the user's cache.
var toolsDir = sync.OnceValues(func() (string, error) {
	dir := os.Getenv("CODEINTEL_TOOLS")
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cache, "codeintel-test-tools")
	}
	store := toolchain.New(state.Dirs{Home: dir, Tools: dir}, os.Environ())
	return dir, store.Install(context.Background(), toolchain.Defaults(), func(toolchain.Progress) {})
})

// Dir is a temporary folder, links resolved.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	return dir
}

// Env is this process's environment with a fresh state folder, the real tools, and
// no activated Python environment.
func Env(t testing.TB) root.Env {
	t.Helper()
	tools, err := toolsDir()
	Must(t, err)
	return root.Env(os.Environ()).Without("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH").
		With("CODEINTEL_HOME", Dir(t)).With("CODEINTEL_TOOLS", tools)
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually waits for a state that announces itself by no event, such as a process being gone.
func Eventually(t testing.TB, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !reached(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting: %s", what)
		}
	}
}

// Project is a folder of files, and a host that serves it.
type Project struct {
	T    testing.TB
	Dir  string
	Host *session.Host
}

// NewProject lays out a txtar archive in a temporary folder. The host closes with the test.
func NewProject(t testing.TB, archive string) *Project {
	t.Helper()
	p := &Project{T: t, Dir: Dir(t)}
	p.Lay(archive)
	var err error
	p.Host, err = session.NewHost(Env(t))
	Must(t, err)
	t.Cleanup(p.Host.Close)
	return p
}

// Lay writes the files of a txtar archive.
func (p *Project) Lay(archive string) {
	p.T.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
}

// Path is a file's absolute path.
func (p *Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write saves a file, making its folders.
func (p *Project) Write(name, content string) {
	p.T.Helper()
	Must(p.T, os.MkdirAll(filepath.Dir(p.Path(name)), 0o755))
	Must(p.T, os.WriteFile(p.Path(name), []byte(content), 0o644))
}

// Read returns a file's content.
func (p *Project) Read(name string) string {
	p.T.Helper()
	content, err := os.ReadFile(p.Path(name))
	Must(p.T, err)
	return string(content)
}

// Agent is a context on a project.
type Agent struct {
	*session.Context
	T testing.TB
}

// Open makes a context that has the semantic, debug and evaluate grants, and is patient.
func (p *Project) Open(config Object) *Agent {
	p.T.Helper()
	c, err := p.Host.Open(session.Spec{
		Root: p.Dir, Owner: p.T.Name(), Config: config,
		Consent:  []access.Kind{access.Semantic, access.Debug, access.Evaluate},
		Defaults: Object{"request_seconds": int(Patience.Seconds())},
	})
	Must(p.T, err)
	return &Agent{Context: c, T: p.T}
}

// Call runs a tool.
func (a *Agent) Call(tool string, arguments any) core.Reply {
	return core.Call(a.T.Context(), a.Context, tool, core.Encode(arguments))
}

// Decode reads a reply as a program would, and ends the test if it is a failure that T cannot hold.
func Decode[T any](t testing.TB, reply core.Reply) T {
	t.Helper()
	var result T
	if _, wanted := any(result).(core.Failure); reply.Failed() != wanted {
		t.Fatalf("unexpected reply: %s", reply.Text())
	}
	decodeInto(t, reply, &result)
	return result
}

func decodeInto(t testing.TB, reply core.Reply, into any) {
	t.Helper()
	reply.Whole = true
	Must(t, json.Unmarshal(reply.JSON(), into))
}
