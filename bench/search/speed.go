package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Questions that any project has some answer to.
var questions = []string{
	"how are errors reported to the caller", "parse a configuration file", "where is the timeout set", "read input from a stream",
	"convert a value to a string", "validate the arguments of a function", "close the connection and release resources",
	"cache lookup", "sort a list by key", "Reader",
}

// How to add a function to a file of each kind.
var newFunction = map[string]string{".go": "\nfunc %s() {}\n", ".py": "\ndef %s(): pass\n", ".ts": "\nfunction %s() {}\n", ".js": "\nfunction %s() {}\n"}

var sourceFile = regexp.MustCompile(`\w\.(go|py|ts|js)[":]`)

type programs struct{ codeintel, semble, codegraph, model string }

// trial is one run on a copy of a project.
type trial struct {
	programs
	samples
	scratch, project string
	edited           string // a source file of median size
	edits            int
}

func speed(args []string) error {
	flags := flag.NewFlagSet("speed", flag.ExitOnError)
	var p programs
	flags.StringVar(&p.model, "model", "", "full path of a model2vec folder, for us and for semble; words alone without it")
	flags.StringVar(&p.semble, "semble", "", "full path of the semble program")
	flags.StringVar(&p.codegraph, "codegraph", "", "full path of the codegraph program")
	if _ = flags.Parse(args); flags.NArg() < 2 || p.semble != "" && p.model == "" {
		return errors.New("name the codeintel program and some projects; -semble needs -model")
	}
	p.codeintel, _ = filepath.Abs(flags.Arg(0))
	for _, project := range flags.Args()[1:] {
		if err := p.measure(project); err != nil {
			return err
		}
	}
	return nil
}

func (p programs) measure(project string) (err error) {
	t := &trial{programs: p, samples: samples{times: map[string][]time.Duration{}}}
	if t.scratch, err = os.MkdirTemp("", "codeintel-bench"); err != nil {
		return err
	}
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%s: %v", project, failure)
		}
		_ = os.RemoveAll(t.scratch)
	}()
	t.project = filepath.Join(t.scratch, "project")
	must(exec.Command("sh", "-ec", `cp -R "$1/." "$2"; chmod -R u+w "$2"`, "sh", project, t.project).Run())
	fmt.Printf("%s: %d lines of Go, Python, TypeScript and JavaScript\n", project, t.survey())
	t.cold()
	t.restarts()
	t.architecture()
	t.warm()
	t.print()
	return nil
}

func (t *trial) survey() (lines int) {
	var files []string
	sizes := map[string]int{}
	must(filepath.WalkDir(t.project, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && newFunction[filepath.Ext(path)] != "" {
			content, _ := os.ReadFile(path)
			sizes[path] = bytes.Count(content, []byte("\n"))
			if lines += sizes[path]; !strings.Contains(path[len(t.project):], "test") && !strings.Contains(path, "vendor") {
				files = append(files, path)
			}
		}
		return err
	}))
	slices.SortStableFunc(files, func(a, b string) int { return sizes[a] - sizes[b] })
	t.edited = files[len(files)/2]
	return lines
}

// command runs a program on the copy, with state of its own, no telemetry and no downloads.
func (t *trial) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = t.project
	command.Env = append(os.Environ(), "HOME="+t.scratch, "DO_NOT_TRACK=1",
		"CODEINTEL_HOME="+t.scratch+"/codeintel", "CODEINTEL_OFFLINE=1", "LAZY_INTEL_EMBEDDING="+cmp.Or(t.model, "none"),
		"LAZY_INTEL_INDEX_TIMEOUT_MS=1800000", "SEMBLE_CACHE_LOCATION="+t.scratch+"/semble", "SEMBLE_MODEL_NAME="+t.model,
		"HF_HUB_OFFLINE=1", "HF_HUB_DISABLE_TELEMETRY=1", "CODEGRAPH_TELEMETRY=0", "CODEGRAPH_NO_UPDATE_CHECK=1", "CODEGRAPH_NO_DAEMON=1")
	return command
}

// searcher is a server that can be asked to search.
type searcher struct {
	name    string
	command func() *exec.Cmd
	search  func(s *server, query string) string
}

func (t *trial) searchers() []searcher {
	call := func(s *server, tool string, arguments object) string {
		answer := s.request("tools/call", object{"name": tool, "arguments": arguments})
		if !sourceFile.MatchString(answer) { // a server may report a failure as plain text
			must(fmt.Errorf("%s found no file: %s", s.Path, answer))
		}
		return answer
	}
	all := []searcher{{"codeintel", func() *exec.Cmd { return t.command(t.codeintel, "serve") }, func(s *server, query string) string {
		return call(s, "code_intel", object{"operation": "search", "query": query, "limit": 10})
	}}}
	if t.semble != "" {
		all = append(all, searcher{"semble", func() *exec.Cmd { return t.command(t.semble) }, func(s *server, query string) string {
			return call(s, "search", object{"repo": t.project, "query": query, "top_k": 10})
		}})
	}
	return all
}

func (t *trial) cold() {
	report := func(name string, command *exec.Cmd, peak float64, dir string) {
		fmt.Printf("  cold index, %-10s %7.1f s of CPU, %6.0f MB at the peak, %6.1f MB on disk\n", name, cpu(command).Seconds(), peak, diskMB(dir))
	}
	for _, peer := range t.searchers() {
		var s *server
		var peak func() float64
		t.time("cold start to first search, "+peer.name, func() {
			s = connect(peer.command())
			peak = watchMemory(s.Process.Pid)
			peer.search(s, questions[0])
		})
		most := peak()
		s.stop()
		report(peer.name, s.Cmd, most, filepath.Join(t.scratch, peer.name))
	}
	if t.codegraph != "" {
		command := t.command(t.codegraph, "init")
		t.time("cold index, codegraph", func() {
			must(command.Start())
			peak := watchMemory(command.Process.Pid)
			must(command.Wait())
			report("codegraph", command, peak(), filepath.Join(t.project, ".codegraph"))
		})
	}
}

func (t *trial) restarts() {
	for range 7 {
		for _, peer := range t.searchers() {
			var s *server
			t.time("restart to first search, "+peer.name, func() {
				t.time("handshake and tool list, "+peer.name, func() { s = connect(peer.command()) })
				peer.search(s, questions[0])
			})
			s.stop()
			t.add("CPU of that whole run, "+peer.name, cpu(s.Cmd))
		}
	}
}

func (t *trial) warm() {
	peers := t.searchers()
	var servers []*server
	for _, peer := range peers {
		s := connect(peer.command())
		defer s.stop()
		peer.search(s, questions[0])
		servers = append(servers, s)
	}
	for range 5 {
		for _, question := range questions {
			for i, peer := range peers {
				t.time("warm search, "+peer.name, func() { peer.search(servers[i], question) })
			}
		}
	}
	for range 7 {
		name := t.edit()
		t.time("one changed file to a fresh search", func() {
			if answer := peers[0].search(servers[0], name); !strings.Contains(answer, " "+name+"(") {
				must(fmt.Errorf("the new function is not in %s", answer))
			}
		})
		if t.codegraph != "" {
			t.time("one changed file, codegraph sync", func() { must(t.command(t.codegraph, "sync").Run()) })
		}
	}
	fmt.Printf("  %d MB resident when warm\n", residentKB(servers[0].Process.Pid)/1024)
}

// edit adds a function to a file, and returns its name.
func (t *trial) edit() string {
	t.edits++
	name := fmt.Sprint("benchmarkMarker", t.edits)
	content, err := os.ReadFile(t.edited)
	must(err)
	must(os.WriteFile(t.edited, fmt.Appendf(content, newFunction[filepath.Ext(t.edited)], name), 0o600))
	return name
}
