package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"codeintel/internal/root"
)

// environment gives a program state of its own under home, no telemetry and no downloads.
func (b *bench) environment(home string, more ...string) root.Env {
	return append(append(os.Environ(), "HOME="+home, "GOCACHE="+goSetting("GOCACHE"), "GOMODCACHE="+goSetting("GOMODCACHE"),
		"DO_NOT_TRACK=1",
		"CODEINTEL_HOME="+home+"/codeintel", "CODEINTEL_TOOLS="+b.tools().Location(), "CODEINTEL_OFFLINE=1",
		"LAZY_INTEL_EMBEDDING=none", "LAZY_INTEL_INDEX_TIMEOUT_MS=1800000",
		"SERENA_HOME="+home, "SERENA_USAGE_REPORTING=false",
		"SEMBLE_CACHE_LOCATION="+home+"/semble", "HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1",
		"CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1"), more...)
}

// goSetting keeps Go's caches where they are, so that gopls finds what a bare client's does.
func goSetting(name string) string {
	return strings.TrimSpace(string(must(exec.Command("go", "env", name).Output())))
}

// place is a project and the environment of the programs that work on it.
type place struct {
	dir string
	env root.Env
}

func (b *bench) command(at place, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.ctx, program, args...)
	command.Dir, command.Env, command.SysProcAttr = at.dir, at.env, &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	return command
}

func codeintel() string { return must(filepath.Abs(*binary)) }

// cpuSeconds is the processor time of an ended command and of the descendants that were waited for.
func cpuSeconds(command *exec.Cmd) float64 {
	return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
}

// cpuMilliseconds is the processor time of a running process: its own, and with all that it has started.
func cpuMilliseconds(pid int) (own, whole float64) {
	const perTick, firstTime = 10, 11
	for _, member := range tree(pid) {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", member)) // a process may end at any time
		_, rest, found := strings.Cut(string(stat), ") ")
		if !found {
			continue
		}
		var user, system, endedUser, endedSystem float64
		times := strings.Join(strings.Fields(rest)[firstTime:], " ")
		must(fmt.Sscan(times, &user, &system, &endedUser, &endedSystem))
		whole += perTick * (user + system + endedUser + endedSystem)
		if member == pid {
			own = perTick * (user + system)
		}
	}
	return own, whole
}

// liveCPUSeconds is cpuSeconds for processes that still run.
func liveCPUSeconds(pids []int) (total float64) {
	const ticksPerSecond = 100
	for _, pid := range pids {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if err != nil {
			continue // its parent has its time
		}
		afterName := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		for _, ticks := range afterName[11:15] { // utime, stime, cutime, cstime
			total += must(strconv.ParseFloat(ticks, 64)) / ticksPerSecond
		}
	}
	return total
}

// perThread reads one file of each of a process's threads.
func perThread(pid int, name string) (contents []string) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/%s", pid, name))
	for _, file := range files {
		content, _ := os.ReadFile(file) // a thread may end at any time
		contents = append(contents, string(content))
	}
	return contents
}

// tree is a process and its descendants.
func tree(pid int) []int {
	pids := []int{pid}
	for child := range strings.FieldsSeq(strings.Join(perThread(pid, "children"), " ")) {
		pids = append(pids, tree(must(strconv.Atoi(child)))...)
	}
	return pids
}

// megabytes adds up a field of the processes' memory: Rss, or Pss to count shared pages once.
func megabytes(field string, pids ...int) (total float64) {
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(rollup), "\n"+field+":")
		var kilobytes float64
		_, _ = fmt.Sscan(rest, &kilobytes)
		total += kilobytes / 1024
	}
	return total
}

// peakMegabytes samples the memory of some processes while work runs.
func peakMegabytes(processes func() []int, work func()) float64 {
	done, peak := make(chan struct{}), make(chan float64, 1)
	go func() {
		most := 0.0
		for running := true; running; {
			select {
			case <-done:
				running = false
			case <-time.After(100 * time.Millisecond):
			}
			most = max(most, megabytes("Pss", processes()...))
		}
		peak <- most
	}()
	func() {
		defer close(done)
		work()
	}()
	return <-peak
}

func diskMegabytes(dir string) (total float64) {
	check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			total += float64(must(entry.Info()).Size()) / (1 << 20)
		}
		return err
	}))
	return total
}
