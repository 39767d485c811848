package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// must stops the run on an error; speed reports it, after cleaning up.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// server is an MCP server on standard streams.
type server struct {
	*exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

// connect starts a server and goes through the handshake and the tool list.
func connect(command *exec.Cmd) *server {
	s := &server{Cmd: command}
	s.in, _ = command.StdinPipe()
	out, _ := command.StdoutPipe()
	s.out = bufio.NewReaderSize(out, 1<<20)
	must(command.Start())
	s.request("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}})
	must(json.NewEncoder(s.in).Encode(object{"jsonrpc": "2.0", "method": "notifications/initialized"}))
	s.request("tools/list", object{})
	return s
}

type object = map[string]any

func (s *server) request(method string, params object) string {
	s.id++
	must(json.NewEncoder(s.in).Encode(object{"jsonrpc": "2.0", "id": s.id, "method": method, "params": params}))
	for {
		line, err := s.out.ReadBytes('\n')
		must(err)
		var reply struct {
			ID     int
			Error  any
			Result struct {
				IsError bool
				Content []struct{ Text string }
			}
		}
		switch must(json.Unmarshal(line, &reply)); {
		case reply.ID != s.id:
		case reply.Error != nil || reply.Result.IsError:
			must(fmt.Errorf("%s answered %s", s.Path, line))
		case len(reply.Result.Content) == 0:
			return ""
		default:
			return reply.Result.Content[0].Text
		}
	}
}

func (s *server) stop() {
	_ = s.in.Close()
	_ = s.Wait()
}

// cpu is the processor time of an ended command and of the descendants that were waited for.
func cpu(command *exec.Cmd) time.Duration {
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// watchMemory samples the resident size of a process and its descendants, until peak is called.
func watchMemory(pid int) (peak func() (megabytes float64)) {
	stop, result := make(chan bool), make(chan int)
	go func() {
		for most := 0; ; {
			select {
			case <-stop:
				result <- max(most, residentKB(pid))
				return
			case <-time.After(200 * time.Millisecond):
				most = max(most, residentKB(pid))
			}
		}
	}()
	return func() float64 {
		close(stop)
		return float64(<-result) / 1024
	}
}

func residentKB(top int) (total int) {
	listing, _ := exec.Command("ps", "-A", "-o", "pid=,ppid=,rss=").Output()
	children, sizes := map[int][]int{}, map[int]int{}
	for line := range strings.Lines(string(listing)) {
		var pid, parent, size int
		_, _ = fmt.Sscan(line, &pid, &parent, &size)
		children[parent], sizes[pid] = append(children[parent], pid), size
	}
	for tree := []int{top}; len(tree) > 0; tree = append(tree[1:], children[tree[0]]...) {
		// Where the system tells, pages that processes share count once.
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", tree[0]))
		size := sizes[tree[0]]
		if _, rest, found := strings.Cut(string(rollup), "\nPss:"); found {
			_, _ = fmt.Sscan(rest, &size)
		}
		total += size
	}
	return total
}

func diskMB(dir string) (total float64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				total += float64(info.Size()) / (1 << 20)
			}
		}
		return err
	})
	return total
}

// samples gathers timings by row.
type samples struct {
	rows  []string
	times map[string][]time.Duration
}

func (s *samples) time(row string, work func()) {
	start := time.Now()
	work()
	s.add(row, time.Since(start))
}

func (s *samples) add(row string, taken time.Duration) {
	if s.times[row] == nil {
		s.rows = append(s.rows, row)
	}
	s.times[row] = append(s.times[row], taken)
}

func (s *samples) print() {
	fmt.Printf("  %-44s %10s %10s %5s\n", "milliseconds", "median", "95th", "runs")
	for _, row := range s.rows {
		times := slices.Sorted(slices.Values(s.times[row]))
		at := func(percent int) float64 { return times[len(times)*percent/100].Seconds() * 1000 }
		fmt.Printf("  %-44s %10.1f %10.1f %5d\n", row, at(50), at(95), len(times))
	}
}
