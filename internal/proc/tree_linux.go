package proc

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Self is a path that runs this very binary, even after an update replaced its file.
// It holds in this process and its guardians. Under an emulator, /proc/PID/exe would be the emulator.
func Self() (string, error) { return "/proc/self/exe", nil }

func adoptOrphans() error {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return fmt.Errorf(
			"this system allows no subreaper (%w), so a child could outlive us; under QEMU, use a newer one",
			err,
		)
	}
	return nil
}

// tree is all that lies below the guardian. As a subreaper it inherits every
// orphan, so nothing escapes by leaving the group or the session.
type tree struct{}

func newTree(int) tree { return tree{} }

// follow returns when the tree's time is up.
func (tree) follow(released, exited <-chan struct{}, signals <-chan os.Signal) {
	select {
	case <-released:
	case <-exited:
	case <-signals:
	}
}

func (tree) signal(sig syscall.Signal) {
	// The usual end, a child that left nothing behind, needs no scan.
	if err := unix.Waitid(
		unix.P_ALL,
		0,
		&unix.Siginfo{},
		unix.WEXITED|unix.WNOHANG|unix.WNOWAIT,
		nil,
	); err == unix.ECHILD { //nolint:errorlint // a bare errno
		return
	}
	for _, pid := range Descendants(os.Getpid()) {
		_ = syscall.Kill(pid, sig)
	}
}

func (tree) gone(childless <-chan struct{}, wait time.Duration) bool {
	select {
	case <-childless:
		return true
	case <-time.After(wait):
		return false
	}
}

// Descendants lists the processes below pid.
func Descendants(pid int) []int {
	entries, _ := os.ReadDir("/proc")
	parents := map[int]int{}
	for _, entry := range entries {
		if other, err := strconv.Atoi(entry.Name()); err == nil {
			if _, parent, exists := stat(other); exists {
				parents[other] = parent
			}
		}
	}
	return descendants(pid, parents)
}

// Alive reports whether pid runs. A zombie does not.
func Alive(pid int) bool {
	state, _, exists := stat(pid)
	return exists && state != 'Z' && state != 'X'
}

func stat(pid int) (state byte, parent int, exists bool) {
	line, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The command name before the last parenthesis may hold anything.
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if err != nil || len(fields) < 2 {
		return 0, 0, false
	}
	parent, err = strconv.Atoi(string(fields[1]))
	return fields[0][0], parent, err == nil
}
