package proc

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"codeintel/internal/safe"
)

const (
	guardianName = "codeintel-guardian"
	// grace is how long a tree has between SIGTERM and SIGKILL.
	grace = 500 * time.Millisecond
	// sweepInterval paces the search for descendants that outlive a SIGKILL round.
	sweepInterval = 10 * time.Millisecond
)

// The guardian's descriptors, in the order of Start's ExtraFiles.
const (
	stdinFD = iota + 3
	stdoutFD
	stderrFD
	leaseFD
	reportFD
)

// Any binary that links this package can be a guardian, test binaries included.
func init() {
	if len(os.Args) == 1 && os.Args[0] == guardianName {
		guard()
		syscall.Exit(0) // under the race detector os.Exit sleeps for a second, and our parent waits for it
	}
}

func guard() {
	for fd := stdinFD; fd <= reportFD; fd++ {
		syscall.CloseOnExec(fd)
	}
	lease, reports := os.NewFile(leaseFD, "lease"), json.NewEncoder(os.NewFile(reportFD, "reports"))
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)

	var spec Spec
	pid, err := launch(lease, &spec)
	if err != nil {
		_ = reports.Encode(message{Error: err.Error()})
		return
	}
	_ = reports.Encode(message{Pid: pid})

	released := make(chan struct{})
	safe.Go(func() {
		_, _ = io.Copy(io.Discard, lease)
		close(released)
	})
	var exit Exit
	exited, childless := make(chan struct{}), make(chan struct{})
	safe.Go(func() { reap(pid, &exit, exited, childless) })

	tree := newTree(pid)
	tree.follow(released, exited, signals)
	tree.signal(syscall.SIGTERM)
	tree.signal(syscall.SIGCONT) // a stopped process handles nothing
	for wait := grace; !tree.gone(childless, wait); wait = sweepInterval {
		tree.signal(syscall.SIGKILL)
	}
	_ = os.RemoveAll(spec.Scratch)
	_ = reports.Encode(message{Exit: &exit})
}

func launch(lease io.Reader, spec *Spec) (int, error) {
	if err := json.NewDecoder(lease).Decode(spec); err != nil {
		return 0, err
	}
	if err := adoptOrphans(); err != nil {
		return 0, err
	}
	pid, err := syscall.ForkExec(spec.Argv[0], spec.Argv, &syscall.ProcAttr{
		Dir: spec.Dir, Env: spec.Env, Files: []uintptr{stdinFD, stdoutFD, stderrFD},
		Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	for fd := stdinFD; fd <= stderrFD; fd++ {
		_ = syscall.Close(fd)
	}
	return pid, err
}

// reap collects the child and every orphan that we adopt, until none is left.
func reap(child int, exit *Exit, exited, childless chan<- struct{}) {
	defer close(childless)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid == child:
			*exit = Exit{Code: status.ExitStatus()}
			if status.Signaled() {
				exit.Signal = status.Signal().String()
			}
			close(exited)
		}
	}
}

// descendants lists everything below top, given each process's parent.
func descendants(top int, parents map[int]int) []int {
	children := map[int][]int{}
	for pid, parent := range parents {
		children[parent] = append(children[parent], pid)
	}
	found := children[top]
	for i := 0; i < len(found); i++ {
		if found[i] != top {
			found = append(found, children[found[i]]...)
			delete(children, found[i])
		}
	}
	return found
}
