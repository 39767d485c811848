package main

import (
	"os"
	"syscall"
	"testing"

	"github.com/gofrs/flock"

	"codeintel/internal/testbed"
)

func TestTheSidecarHoldsNoLockOfTheScriptThatStartedIt(t *testing.T) {
	t.Parallel()
	user := newShell(t, testbed.NewProject(t, "-- job.lock --\n"))
	held, err := os.Open(user.Path("job.lock"))
	testbed.Must(t, err)
	testbed.Must(t, syscall.Flock(int(held.Fd()), syscall.LOCK_EX))
	command := user.command("call", "code_inspect", `{"action": "status"}`)
	command.ExtraFiles = []*os.File{held}
	testbed.Must(t, command.Run())
	testbed.Must(t, held.Close())

	next := flock.New(user.Path("job.lock"))
	defer func() { _ = next.Unlock() }()
	testbed.Eventually(t, "the lock is free", func() bool {
		free, _ := next.TryLock() // then it is not free
		return free
	})
	if user.card().URL == "" {
		t.Error("no sidecar runs")
	}
}
