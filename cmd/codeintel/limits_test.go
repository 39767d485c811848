package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/core/config"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

// Reading any of the huge inputs whole would take more memory than the command may have.
const memoryCapKiB, hugeFileBytes, hugeStreamBytes = "1048576", 8 << 30, 1<<30 + 1<<20

// capped runs commands, and so their sidecar, under the cap on memory.
type capped struct {
	*testbed.Project
	env root.Env
}

func newCapped(t *testing.T) capped {
	c := capped{&testbed.Project{T: t, Dir: testbed.Dir(t)}, testbed.Env(t).With("CODEINTEL_OFFLINE", "1")}
	t.Cleanup(func() { stopShared(t, c.env) })
	return c
}

// inflate makes a file that is huge, and takes no room on the disk.
func (c capped) inflate(path string) {
	testbed.Must(c.T, os.MkdirAll(filepath.Dir(path), 0o700))
	testbed.Must(c.T, os.WriteFile(path, nil, 0o600))
	testbed.Must(c.T, os.Truncate(path, hugeFileBytes))
}

func (c capped) run(status int, input io.Reader, line string, wanted ...string) {
	c.T.Helper()
	ctx, cancel := context.WithTimeout(c.T.Context(), testbed.Patience)
	defer cancel()
	command := exec.CommandContext(ctx, "sh", "-c", "ulimit -d "+memoryCapKiB+" && exec codeintel "+line)
	command.Dir, command.Env, command.Stdin = c.Dir, c.env, input
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != status {
		c.T.Fatalf("%s: %v, want status %d:\n%.2000s", line, err, status, output)
	}
	testbed.WantText(c.T, string(output[max(0, len(output)-8000):]), wanted...)
}

type spaces struct{}

var someSpaces = strings.Repeat(" ", 64<<10)

func (spaces) Read(p []byte) (int, error) { return copy(p, someSpaces), nil }

func TestHugeStreamsAreRefusedWithinTheCap(t *testing.T) {
	t.Parallel()
	c := newCapped(t)
	c.run(2, spaces{}, "call code_inspect -", "over the limit of 4194304 bytes")
	c.run(
		1,
		io.MultiReader(strings.NewReader(`{"cwd":"`), spaces{}),
		"hook post-edit",
		"nothing was checked",
		"over the limit of 67108864 bytes",
	)
	c.run(
		0,
		io.MultiReader(
			io.LimitReader(spaces{}, hugeStreamBytes),
			strings.NewReader("\n"+`{"jsonrpc":"2.0","id":1,"method":"ping"}`),
		),
		"serve",
		"the line is over 16 MiB",
		`"id":1,"result":{}`,
	)
}

func TestHugeFilesAreRefusedWithinTheCap(t *testing.T) {
	t.Parallel()
	c := newCapped(t)
	c.Write("small.py", "def purchase(): ...\n")
	for _, name := range []string{"huge.py", ".gitignore", "requirements.txt", ".omp/mcp.json"} {
		c.inflate(c.Path(name))
	}
	c.run(2, nil, "check huge.py", "over the limit of 2097152")
	c.run(0, nil, "search purchase", "small.py:1")
	c.run(0, nil, `call code_intel '{"operation":"status"}'`, "huge.py", "over 1 MiB")
	c.run(1, nil, "install-omp", "over the limit of 16777216")

	for says, content := range map[string]string{
		"already defined": strings.Repeat("a:\n", 80_000),
		"aliases":         "index_exclude: [&a " + strings.Repeat("x", 100_000) + strings.Repeat(",*a", 50_000) + "]",
	} {
		c.Write(config.ProjectFile, content)
		c.run(0, nil, "trust --show", says)
	}
	c.inflate(c.Path(config.ProjectFile))
	c.run(0, nil, "trust --show", "over the limit of 262144")

	home := c.env.Get("CODEINTEL_HOME")
	c.inflate(home + "/recovery/0123456789abcdef-e1")
	c.run(1, nil, "recover", "unreadable", "limit of 1073741824")
	c.inflate(home + "/grants.json")
	c.run(2, nil, "trust", "over the limit of 67108864")
	c.inflate(filepath.Join(home, config.UserFile))
	c.run(2, nil, "check small.py", "over the limit of 262144")
}
