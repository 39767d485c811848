package node

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	godap "github.com/google/go-dap"

	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/safe"
)

//go:embed boot.cjs
var bootScript []byte

const bootName = "codeintel-boot.cjs"

type launchOptions struct {
	Runtime     string
	RuntimeArgs []string
	Program     string
	Args        []string
	Cwd         string
	Env         map[string]string
	StopOnEntry bool
	Libraries   bool // step into node_modules
}

// launch starts Node at once, so that it boots while the client configures.
func (a *adapter) launch(options launchOptions) (any, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.program != nil || a.ctx.Err() != nil {
		return nil, errors.New("this adapter has had its one launch")
	}
	boot, fifo := filepath.Join(a.scratch, bootName), filepath.Join(a.scratch, "targets")
	if err := errors.Join(os.WriteFile(boot, bootScript, 0o600), syscall.Mkfifo(fifo, 0o600)); err != nil {
		return nil, err
	}
	// Open for writing too, so that it does not end with each process that announces itself.
	announcements, err := os.OpenFile(fifo, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	var env root.Env
	for name, value := range options.Env {
		env = append(env, name+"="+value)
	}
	// With the address kept off its HTTP page, other users of the machine cannot attach.
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(boot)
	env = env.With("NODE_OPTIONS", `--inspect-publish-uid=stderr --require "`+quoted+`" `+env.Get("NODE_OPTIONS"))
	argv := append([]string{options.Runtime}, options.RuntimeArgs...)
	if options.Program != "" {
		argv = append(argv, options.Program)
	}
	stderr := &relay{adapter: a, category: "stderr"}
	a.options = options
	a.program, err = proc.Start(proc.Spec{
		Argv: slices.Concat(argv, options.Args), Dir: options.Cwd, Env: env, Scratch: a.scratch, Stderr: stderr,
	})
	if err != nil {
		_ = announcements.Close()
		return nil, err
	}
	_ = a.program.Stdin.Close()
	a.stdout = newDrain(a.program.Stdout, &relay{adapter: a, category: "stdout"})
	safe.Go(func() { a.accept(announcements) })
	program := a.program
	safe.Go(func() { a.supervise(program, announcements) })
	a.conn.Emit("initialized", nil)
	return nil, nil
}

func (a *adapter) accept(announcements io.Reader) {
	for lines := bufio.NewScanner(announcements); lines.Scan(); {
		var process struct{ URL, Name string }
		if json.Unmarshal(lines.Bytes(), &process) == nil {
			safe.Go(func() { a.attach(process.URL, process.Name) })
		}
	}
}

// supervise reports the program's end after the last of its output.
func (a *adapter) supervise(program *proc.Process, announcements *os.File) {
	a.stdout.follow()
	exit := program.Wait()
	_ = announcements.Close()
	if exit.Signal != "" {
		a.print("console", "the program ended with "+exit.String()+"\n")
		for signal := range syscall.Signal(32) {
			if signal.String() == exit.Signal {
				exit.Code = 128 + int(signal)
			}
		}
	}
	a.conn.Emit("exited", godap.ExitedEventBody{ExitCode: exit.Code})
	a.conn.Emit("terminated", nil)
}
