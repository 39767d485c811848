//go:build soak && linux

package soak

import (
	"errors"
	"os"
	"slices"
	"syscall"
	"time"

	"codeintel/internal/proc"
	"codeintel/internal/testbed"
)

var errGone = errors.New("the process has ended")

// hold returns a handle on a process that descends from this one. The handle is taken
// before the look, so no signal can reach a stranger that has been given the same id.
func hold(pid int) (*os.Process, error) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(proc.Descendants(os.Getpid()), pid) {
		_ = process.Release()
		return nil, errGone
	}
	return process, nil
}

// withServer runs a move on one process of a running server of the project: the server
// itself, or a child such as tsserver. With trial it may be that of the trial lane.
func (a *agent) withServer(trial bool, move func(*os.Process) error) error {
	a.project.signalling.Lock()
	defer a.project.signalling.Unlock()
	if err := a.checkAny(); err != nil {
		return err
	}
	s, err := a.askStatus()
	if err != nil {
		return err
	}
	var pids []int
	for _, server := range s.Servers {
		if server.Pid != 0 && (trial || !server.Trial) {
			pids = append(append(pids, server.Pid), proc.Descendants(server.Pid)...)
		}
	}
	if pids == nil {
		return errGone
	}
	process, err := hold(pick(a, pids...))
	if err != nil {
		return err
	}
	defer func() { _ = process.Release() }()
	return move(process)
}

// killServer strikes at about the time of a call, and wants verdicts again afterwards.
func (a *agent) killServer() error {
	return a.withServer(true, func(server *os.Process) error {
		killed := make(chan error, 1)
		time.AfterFunc(time.Duration(a.random.IntN(30))*time.Millisecond, func() { killed <- server.Kill() })
		_ = a.edit() // any honest answer will do
		if err := <-killed; err != nil {
			return err
		}
		a.insist("a verdict after a kill", a.edit)
		return nil
	})
}

// pauseServer wants feedback from a stopped server's project, and verdicts once it goes on.
func (a *agent) pauseServer() error {
	return a.withServer(false, func(server *os.Process) error {
		saved := a.saveAny()
		if err := server.Signal(syscall.SIGSTOP); err != nil {
			return err
		}
		err := errors.Join(a.feedback("saved", object{"paths": []string{saved}}), a.status())
		_ = server.Signal(syscall.SIGCONT) // it may have been ended meanwhile
		a.insist("a verdict after a pause", a.edit)
		return err
	})
}

// freezeServer never lets the server go on: the product must end it, and start another.
func (a *agent) freezeServer() error {
	return a.withServer(false, func(server *os.Process) error {
		if err := server.Signal(syscall.SIGSTOP); err != nil {
			return err
		}
		a.insist("a verdict after a freeze", a.edit)
		testbed.Eventually(a.t, "the end of a frozen server", func() bool { return server.Signal(syscall.Signal(0)) != nil })
		return nil
	})
}
