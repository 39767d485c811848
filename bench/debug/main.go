// Command debug measures launch-to-breakpoint for each adapter: debug_launch, with
// the stack, source and locals in its reply, against a bare client that stops its clock
// at the adapter's stopped event. Runs alternate, and the first of each is not counted.
//
//	go run ./bench/debug [-runs N] [NAME...]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"codeintel/core"
	"codeintel/core/access"
	"codeintel/core/debug"
	"codeintel/core/session"
	"codeintel/dap"
	"codeintel/internal/catalog"
	"codeintel/internal/root"
	_ "codeintel/lang/all" // the languages register themselves
)

type object = map[string]any

// subject is a tiny program with a breakpoint on line 3.
type subject struct {
	name, targetType, file, source, program string
	build                                   []string
}

const (
	breakLine = 3
	cSource   = "int main(void) {\n  int a = 1;\n  return a - 1;\n}\n"
)

var subjects = []subject{
	{
		name:       "debugpy",
		targetType: "python",
		file:       "main.py",
		program:    "main.py",
		source:     "def f(a):\n    b = a\n    return b\nf(1)\n",
	},
	{
		name:       "node",
		targetType: "node",
		file:       "main.js",
		program:    "main.js",
		source:     "function f(a) {\n  const b = a;\n  return b;\n}\nf(1);\n",
	},
	{
		name:       "delve",
		targetType: "go",
		file:       "main.go",
		program:    "main.go",
		source:     "package main\nfunc main() { a := 1\nprintln(a)\n}\n",
	},
	{
		name:       "gdb",
		targetType: "c",
		file:       "main.c",
		program:    "main",
		source:     cSource,
		build:      []string{"cc", "-g", "-o", "main", "main.c"},
	},
	{
		name:       "lldb-dap",
		targetType: "c",
		file:       "main.c",
		program:    "main",
		source:     cSource,
		build:      []string{"cc", "-g", "-o", "main", "main.c"},
	},
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	runs := flag.Int("runs", 15, "counted runs of each client")
	flag.Parse()
	fmt.Println("| Adapter | Bare client | debug_launch | Ratio of medians |\n|---|---|---|---|")
	for _, s := range subjects {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), s.name) {
			s.measure(*runs)
		}
	}
}

func (s subject) measure(runs int) {
	ctx := context.Background()
	scratch := must(os.MkdirTemp("", "bench"))
	defer func() { _ = os.RemoveAll(scratch) }()
	dir := filepath.Join(scratch, "project")
	check(os.Mkdir(dir, 0o700))
	r := must(root.Open(dir))
	check(os.WriteFile(filepath.Join(dir, s.file), []byte(s.source), 0o600))
	if s.build != nil {
		build := exec.Command(s.build[0], s.build[1:]...)
		build.Dir = dir
		check(build.Run())
	}
	// Both clients get cached bytecode for debugpy.
	env := root.Env(os.Environ()).Without("PYTHONDONTWRITEBYTECODE")
	if s.name == "lldb-dap" { // hide gdb, which would be preferred
		check(os.Symlink("/bin/false", filepath.Join(scratch, "gdb")))
		env = env.With("PATH", scratch+":"+env.Get("PATH"))
	}
	host := must(session.NewHost(env))
	defer host.Close()
	c := must(host.Open(session.Spec{
		Root: dir, Config: object{"debug_any_program": true}, Consent: []access.Kind{access.Debug}, MayInstall: true,
	}))
	adapter, err := dap.Find(
		ctx,
		catalog.AdaptersOf(s.targetType),
		r,
		env,
		func(tool string) (string, error) { return c.Tool(ctx, tool) },
	)
	if err != nil {
		fmt.Printf("| %s | not measured: %v | | |\n", s.name, err)
		return
	}

	var ours, bare, prompt []time.Duration
	for range runs + 1 {
		took, runtime := s.launch(ctx, c)
		client := bareClient{adapter: adapter, runtime: runtime, env: env, dir: r.String(), scratch: scratch, subject: s}
		ours = append(ours, took)
		if adapter.Quirks.Inspector {
			bare, prompt = append(bare, client.inspector(false)), append(prompt, client.inspector(true))
		} else {
			bare = append(bare, client.dap())
		}
	}
	report(s.name, bare, ours)
	if prompt != nil {
		report(s.name+", bare client with immediate ACKs", prompt, ours)
	}
}

func (s subject) launch(ctx context.Context, c *session.Context) (took time.Duration, runtime string) {
	began := time.Now()
	reply := core.Call(ctx, c, "debug_launch", core.Encode(object{
		"type": s.targetType, "program": s.program, "wait_seconds": 120,
		"breakpoints": []object{{"path": s.file, "lines": []int{breakLine}}},
	}))
	took = time.Since(began)
	summary, _ := reply.Result.(debug.Summary)
	if summary.Location == nil || summary.Location.Line != breakLine || len(summary.Locals) == 0 {
		log.Fatalf("%s: %s", s.name, reply.Text())
	}
	core.Call(ctx, c, "debug_control", core.Encode(object{"action": "stop", "session_id": summary.SessionID}))
	return took, summary.Runtime
}

func report(name string, bare, ours []time.Duration) {
	median := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all[1:]))[(len(all)-1)/2] }
	fmt.Printf(
		"| %s | %d ms | %d ms | %.2f |\n",
		name,
		median(bare).Milliseconds(),
		median(ours).Milliseconds(),
		float64(median(ours))/float64(median(bare)),
	)
}
