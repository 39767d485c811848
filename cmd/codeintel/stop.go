package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"codeintel/core"
	"codeintel/core/session"
	"codeintel/internal/proc"
	"codeintel/internal/state"
)

const (
	// stopGrace is how long `stop` lets the sidecar end by itself.
	stopGrace = 5 * time.Second
	// sharedArguments are in the command line of a shared sidecar, as the system gives it.
	sharedArguments = "\x00sidecar\x00--shared\x00"
)

// stopForGood ends the shared sidecar whatever it is doing, and returns once all that it ran is gone.
func stopForGood(ctx context.Context) (wasRunning bool, err error) {
	dirs, err := state.Locate(os.Environ())
	if err != nil {
		return false, err
	}
	files := sharedFilesOf(dirs)
	found, _ := files.read()
	patient, cancel := context.WithTimeout(ctx, stopGrace)
	defer cancel()
	wasRunning, err = files.stop(patient)
	if err == nil || ctx.Err() != nil {
		return wasRunning, ctx.Err()
	}
	pid := sidecarHolding(files.life().Path(), found.Pid)
	if pid == 0 { // it has just ended, or is another machine's
		return files.stop(ctx)
	}
	if err := killTree(ctx, pid); err != nil {
		return true, err
	}
	warn("the background process did not end within %s, and was killed", stopGrace)
	return true, recoverEdits()
}

// killTree kills a process, and waits until the guardians have ended its children.
func killTree(ctx context.Context, pid int) error {
	tree := append(proc.Descendants(pid), pid)
	_ = syscall.Kill(pid, syscall.SIGKILL) // the wait tells
	ctx, cancel := context.WithTimeout(ctx, handOverLimit)
	defer cancel()
	for slices.ContainsFunc(tree, proc.Alive) {
		select {
		case <-ctx.Done():
			left := slices.DeleteFunc(tree, func(pid int) bool { return !proc.Alive(pid) })
			return fmt.Errorf("processes %v are still there after SIGKILL; look for a mount that does not answer", left)
		case <-time.After(lockRetry):
		}
	}
	return nil
}

// recoverEdits completes or rolls back what a killed sidecar was writing, as the next one would.
func recoverEdits() error {
	host, err := session.NewHost(os.Environ())
	if err != nil {
		return err
	}
	defer host.Close()
	core.Start(host)
	return nil
}
