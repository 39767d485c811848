package proc

import (
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	censusInterval = time.Second
	zombie         = 5 // SZOMB in sys/proc.h
)

// Self is the path of this binary.
func Self() (string, error) { return os.Executable() }

func adoptOrphans() error { return nil }

// tree remembers the descendants that it has seen, since macOS hands orphans to
// launchd. One that leaves both group and parent between two looks is missed.
type tree struct {
	group int
	born  map[int]unix.Timeval // tells a reused number from the process we saw
}

func newTree(child int) tree { return tree{group: child, born: map[int]unix.Timeval{}} }

// follow returns when the tree's time is up.
func (t tree) follow(released, exited <-chan struct{}, signals <-chan os.Signal) {
	ticker := time.NewTicker(censusInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			t.census()
		case <-released:
			return
		case <-exited:
			return
		case <-signals:
			return
		}
	}
}

func (t tree) census() {
	all := processes()
	tops := []int{os.Getpid()}
	for pid, born := range t.born {
		if now, exists := all[pid]; exists && now.Proc.P_starttime == born {
			tops = append(tops, pid)
		} else {
			delete(t.born, pid)
		}
	}
	for _, top := range tops {
		for _, pid := range descendants(top, parentsOf(all)) {
			t.born[pid] = all[pid].Proc.P_starttime
		}
	}
	for pid, process := range all {
		if int(process.Eproc.Pgid) == t.group {
			t.born[pid] = process.Proc.P_starttime
		}
	}
}

func (t tree) signal(sig syscall.Signal) {
	t.census()
	for pid := range t.born {
		_ = syscall.Kill(pid, sig)
	}
}

func (t tree) gone(childless <-chan struct{}, wait time.Duration) bool {
	deadline := time.After(wait)
	select {
	case <-childless:
	case <-deadline:
		return false
	}
	t.census()
	if len(t.born) > 0 {
		<-deadline
		return false
	}
	return true
}

// Descendants lists the processes below pid.
func Descendants(pid int) []int { return descendants(pid, parentsOf(processes())) }

// Alive reports whether pid runs. A zombie does not.
func Alive(pid int) bool {
	_, exists := processes()[pid]
	return exists
}

func processes() map[int]unix.KinfoProc {
	list, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	all := map[int]unix.KinfoProc{}
	for _, process := range list {
		if process.Proc.P_stat != zombie {
			all[int(process.Proc.P_pid)] = process
		}
	}
	return all
}

func parentsOf(all map[int]unix.KinfoProc) map[int]int {
	parents := map[int]int{}
	for pid, process := range all {
		parents[pid] = int(process.Eproc.Ppid)
	}
	return parents
}
