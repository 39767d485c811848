//go:build soak && linux

package soak

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/sys/unix"

	"codeintel/core/session"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
)

// stock is what the process had before the run.
type stock struct {
	goroutines  goleak.Option
	descriptors []string
}

func takeStock(t *testing.T) stock {
	// An orphan comes to us, so that it still counts as a descendant.
	testbed.Must(t, unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0))
	// The runtime opens its poller with the first pipe, and keeps it.
	read, write, err := os.Pipe()
	testbed.Must(t, err)
	_, _ = read.Close(), write.Close()
	return stock{goleak.IgnoreCurrent(), descriptors()}
}

func descriptors() (open []string) {
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links {
		if target, err := os.Readlink(link); err == nil {
			open = append(open, target)
		}
	}
	return open
}

func (s stock) newDescriptors() []string {
	return slices.DeleteFunc(descriptors(), func(target string) bool { return slices.Contains(s.descriptors, target) })
}

func processes() (commands []string) {
	for _, pid := range proc.Descendants(os.Getpid()) {
		line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid)) // empty for a zombie, which counts too
		commands = append(commands, fmt.Sprintf("%d %s", pid, strings.ReplaceAll(string(line), "\x00", " ")))
	}
	return commands
}

// wantOnlyAnIdleHost is for a host without contexts. It may keep its listener, its
// scratch folder with that folder's lock, and idle parsers with their guardians and pipes.
func (s stock) wantOnlyAnIdleHost(t *testing.T, host *session.Host) {
	scratch, err := host.Scratch()
	testbed.Must(t, err)
	wantNoLeak(t, "with every context deleted", func() (leaks []string) {
		running := processes()
		parsers := len(
			slices.DeleteFunc(slices.Clone(running), func(c string) bool { return !strings.Contains(c, "codeintel-parser") }),
		)
		if len(running) > 2*parsers {
			leaks = append(leaks, fmt.Sprintf("processes: %q", running))
		}
		const ofHost, perParser = 2, 6
		if open := s.newDescriptors(); len(open) > ofHost+perParser*parsers {
			leaks = append(leaks, fmt.Sprintf("descriptors, with %d parsers: %q", parsers, open))
		}
		_ = fs.WalkDir(os.DirFS(scratch), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() && !strings.Contains(name, "/") && name != "." {
				leaks = append(leaks, "scratch folder: "+name)
			}
			return nil
		})
		runtime.GC()
		if _, mirrored := liveHeap(); mirrored > allowedGrowth {
			leaks = append(leaks, fmt.Sprintf("%d KiB still mirror what servers read", mirrored>>10))
		}
		allowed := []goleak.Option{s.goroutines}
		for _, function := range []string{
			"codeintel/core/session.(*Host).sweep", "codeintel/httpapi.(*Server).Serve", "net/http.(*Server).Serve",
			"codeintel/internal/proc.(*Process).supervise", "codeintel/internal/proc.(*Process).supervise.func1",
		} {
			allowed = append(allowed, goleak.IgnoreAnyFunction(function))
		}
		if err := goleak.Find(allowed...); err != nil {
			leaks = append(leaks, err.Error())
		}
		return leaks
	})
}

func (s stock) wantNothingMore(t *testing.T) {
	wantNoLeak(t, "with the host closed", func() (leaks []string) {
		if running := processes(); len(running) > 0 {
			leaks = append(leaks, fmt.Sprintf("processes: %q", running))
		}
		if open := s.newDescriptors(); len(open) > 0 {
			leaks = append(leaks, fmt.Sprintf("descriptors: %q", open))
		}
		if err := goleak.Find(s.goroutines); err != nil {
			leaks = append(leaks, err.Error())
		}
		return leaks
	})
}

// wantNoLeak gives what is ending time to end, and keeps the collector from closing a forgotten file meanwhile.
func wantNoLeak(t *testing.T, when string, find func() []string) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for deadline := time.Now().Add(testbed.Patience / 3); ; time.Sleep(askAgain) {
		leaks := find()
		if leaks == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("leaked %s:\n%s", when, strings.Join(leaks, "\n"))
		}
	}
}

// memory samples the live heap by the count of cards played, not by time.
type memory struct {
	mu    sync.Mutex
	heaps []int64
}

const (
	cardsPerSample = 16
	// allowedGrowth covers the caches that fill slowly, such as each watcher's log of changes.
	allowedGrowth = 4 << 20
)

func (m *memory) sample(cards int) {
	if cards%cardsPerSample != 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	own, _ := liveHeap()
	m.heaps = append(m.heaps, own+int64(stats.StackInuse))
}

// wantFlat compares the least of each quarter's samples, which leaves out calls under way.
// The first quarter is the warm-up.
func (m *memory) wantFlat(t *testing.T) {
	var floors []int64
	for quarter := range 4 {
		floors = append(floors, slices.Min(m.heaps[quarter*len(m.heaps)/4:(quarter+1)*len(m.heaps)/4])>>10)
	}
	t.Logf("live heap and stacks in each quarter, in KiB: %d", floors)
	if growth := (floors[3] - floors[1]) << 10; growth > allowedGrowth {
		t.Errorf("memory is not flat: it grew by %d KiB from the second quarter to the last", growth>>10)
	}
}
