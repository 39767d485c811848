// Package proc runs every child under a lease. The child's parent is a guardian:
// this binary again, outside our process group, holding a pipe from us. When the
// pipe closes, for any reason, or the child exits, the guardian ends the child's
// whole tree. No clean-up depends on our own exit path running.
package proc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"

	"codeintel/internal/safe"
)

// Spec describes a child.
type Spec struct {
	Argv []string // Argv[0] is the program's path; no shell and no PATH search
	Dir  string
	Env  []string // the child's whole environment; of two values for one name, the last counts
	// Scratch, if set, is a folder that the guardian removes once the tree is gone.
	Scratch string
	// Stderr, if set, receives the error stream too. It must not block.
	Stderr io.Writer `json:"-"`
}

// Exit is how a child ended.
type Exit struct {
	Code   int    `json:"code"` // -1 after a signal
	Signal string `json:"signal,omitempty"`
}

func (e Exit) String() string {
	if e.Signal != "" {
		return "signal " + e.Signal
	}
	return fmt.Sprintf("exit status %d", e.Code)
}

// message is what a guardian tells us: first Pid or Error, later Exit.
type message struct {
	Pid   int    `json:"pid,omitempty"`
	Error string `json:"error,omitempty"`
	Exit  *Exit  `json:"exit,omitempty"`
}

// Process is a running child. Its owner must call Stop, even after it has exited.
type Process struct {
	Stdin  *os.File // both pipes honour deadlines
	Stdout *os.File
	Pid    int

	lease   *os.File
	stderr  tail
	exit    Exit // set before done closes
	done    chan struct{}
	release sync.Once
}

// Start launches a child under a guardian.
func Start(spec Spec) (*Process, error) {
	if len(spec.Argv) == 0 {
		return nil, errors.New("no program to run")
	}
	self, err := Self()
	if err != nil {
		return nil, err
	}
	spec.Env = withoutRepeats(spec.Env)
	var pipes pipeSet
	childIn, stdin := pipes.toChild()
	stdout, childOut := pipes.fromChild()
	stderr, childErr := pipes.fromChild()
	childLease, lease := pipes.toChild()
	reports, childReports := pipes.fromChild()
	guardian := &exec.Cmd{
		Path: self, Args: []string{guardianName}, Dir: "/", Env: []string{"GOMAXPROCS=1"},
		ExtraFiles:  []*os.File{childIn, childOut, childErr, childLease, childReports},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = pipes.err
	if err == nil {
		err = guardian.Start()
	}
	closeAll(pipes.theirs)
	if err != nil {
		closeAll(pipes.ours)
		return nil, fmt.Errorf("starting %s: %w", spec.Argv[0], err)
	}

	decoder := json.NewDecoder(reports)
	var started message
	if err = json.NewEncoder(lease).Encode(spec); err == nil {
		err = decoder.Decode(&started)
	}
	if started.Error != "" {
		err = errors.New(started.Error)
	}
	if err != nil {
		closeAll(pipes.ours)
		_ = guardian.Wait()
		return nil, fmt.Errorf("starting %s: %w", spec.Argv[0], err)
	}

	p := &Process{Stdin: stdin, Stdout: stdout, Pid: started.Pid, lease: lease, done: make(chan struct{})}
	safe.Go(func() { p.supervise(guardian, decoder, reports, stderr, spec.Stderr) })
	return p, nil
}

// withoutRepeats keeps each variable's last value. Most programs would take the first.
func withoutRepeats(env []string) []string {
	command := exec.Cmd{Env: append([]string{}, env...)} // with nil, it would take our own
	return command.Environ()
}

// supervise drains stderr and closes done once the whole tree is gone.
func (p *Process) supervise(guardian *exec.Cmd, decoder *json.Decoder, reports, stderr *os.File, copyTo io.Writer) {
	var sink io.Writer = &p.stderr
	if copyTo != nil {
		sink = io.MultiWriter(sink, copyTo)
	}
	var draining safe.Group
	draining.Go(func() { _, _ = io.Copy(sink, stderr) })

	var ended message
	if decoder.Decode(&ended) != nil || ended.Exit == nil {
		// Somebody killed the guardian, so its job falls to us.
		_ = syscall.Kill(-p.Pid, syscall.SIGKILL)
		ended.Exit = &Exit{Code: -1, Signal: "killed"}
	}
	_ = guardian.Wait()
	_ = stderr.SetReadDeadline(drainDeadline())
	draining.Wait()
	closeAll([]*os.File{reports, stderr})
	p.exit = *ended.Exit
	close(p.done)
}

// Done closes when the child and all its descendants are gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns how the child ended, once its whole tree is gone.
func (p *Process) Wait() Exit {
	<-p.done
	return p.exit
}

// StderrTail is the end of what the child wrote to its error stream.
func (p *Process) StderrTail() string { return strings.TrimSpace(p.stderr.String()) }

// Stop ends the child's tree, waits for that, and closes the pipes.
func (p *Process) Stop() {
	p.release.Do(func() {
		closeAll([]*os.File{p.Stdin, p.lease})
		<-p.done
		_ = p.Stdout.Close()
	})
}

// Output runs a child to its end and returns at most limit bytes of its output.
// More output, or a failing exit, is an error.
func Output(ctx context.Context, spec Spec, limit int64) ([]byte, error) {
	p, err := Start(spec)
	if err != nil {
		return nil, err
	}
	defer p.Stop()
	defer context.AfterFunc(ctx, p.Stop)()
	_ = p.Stdin.Close()
	var out bytes.Buffer
	_, err = out.ReadFrom(io.LimitReader(p.Stdout, limit+1))
	if int64(out.Len()) > limit {
		return nil, fmt.Errorf("%s printed more than %d bytes", spec.Argv[0], limit)
	}
	exit := p.Wait()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case exit.Code != 0:
		return out.Bytes(), &ExitError{Program: spec.Argv[0], Exit: exit, Stderr: p.StderrTail()}
	}
	return out.Bytes(), err
}

// ExitError is the failing exit of a child run by Output.
type ExitError struct {
	Program string
	Exit    Exit
	Stderr  string
}

func (e *ExitError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%s ended with %s: %s", e.Program, e.Exit, e.Stderr), ": ")
}
