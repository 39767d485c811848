package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

const (
	// settling is long enough for a quiet sidecar to give its garbage back.
	settling = 12 * time.Second

	timedCalls                        = 200
	earlyConversations, conversations = 20, 100
)

// clients measures what sharing one sidecar saves, and what it costs.
func (b *bench) clients() {
	b.group = "One sidecar for all, " + medium.name
	b.scoped(b.sharedMemory)
	b.scoped(b.callsBesideRelease)
	b.scoped(b.finishedConversations)
}

func (b *bench) freshPlace() place {
	return place{b.copyOf(medium), b.environment(b.folder(), "LAZY_INTEL_TIMEOUT_MS=120000")}
}

func (s *server) diagnostics(d declared) string {
	answer := s.call("code_intel", object{"operation": "diagnostics", "relativePath": d.path()})
	expect(answer, d.file)
	return answer
}

func (b *bench) sharedMemory() {
	at := b.freshPlace()
	var processes []int
	addClient := func() {
		s := b.serve(at)
		processes = append(processes, s.Process.Pid)
		for i, d := range names[:4] {
			s.diagnostics(d)
			s.search(questions[i])
			references := object{"operation": "references", "symbol": d.name, "relativePath": d.path(), "limit": 100}
			expect(s.call("code_intel", references), d.user)
		}
	}
	settled := func() sample {
		time.Sleep(settling)
		return sample{megabytes("Pss", append(at.sidecarTree(), processes...)...)}
	}
	addClient()
	one := settled()
	for range 3 {
		addClient()
	}
	for i, d := range names[:4] {
		expect(b.output(at, "", "check", d.path()), d.file)
		found(b.output(at, "", "search", questions[i]))
		expect(b.output(at, "", "refs", d.name, "--in", d.path()), d.user)
	}
	b.add("Four MCP clients and the shell", "MB", settled(), times(1.25, "one client", one))
}

// callsBesideRelease times the cheapest calls, where the way to the sidecar shows most.
func (b *bench) callsBesideRelease() {
	servers := []*server{b.serve(b.freshPlace())}
	if *release != "" {
		servers = append(servers, b.connect(b.freshPlace(), must(filepath.Abs(*release)), "serve"))
	}
	for _, kind := range []struct {
		work string
		call func(s *server, round int)
	}{
		{"MCP call: diagnostics, nothing changed", func(s *server, _ int) { s.diagnostics(names[0]) }},
		{"MCP call: warm search", func(s *server, round int) { s.search(questions[round%len(questions)]) }},
	} {
		var taken [2]sample
		var rivals []func(int)
		for i, s := range servers {
			s.search(questions[0]) // which waits for the index
			kind.call(s, 0)
			rivals = append(rivals, func(round int) { taken[i].time(func() { kind.call(s, round) }) })
		}
		inTurns(timedCalls, rivals...)
		b.add(kind.work, "ms", taken[0], times(1, "1.0.0", taken[1]).and(2))
	}
}

// finishedConversations never announces their end, and git holds none of the project's files.
func (b *bench) finishedConversations() {
	at := b.freshPlace()
	b.later(func() { b.output(at, "", "stop") })
	edited := filepath.Join(at.dir, "edited.py")
	var early, late sample
	for n := 1; n <= conversations; n++ {
		event := string(must(json.Marshal(object{
			"session_id": fmt.Sprint("conversation", n), "cwd": at.dir,
			"tool_name": "Write", "tool_input": object{"file_path": edited},
		})))
		planted := fmt.Sprintf("planted_%d_", n)
		b.output(at, event, "hook", "start")
		write(edited, planted+"\n")
		for tries := 0; !strings.Contains(b.output(at, event, "hook", "post-edit"), planted); tries++ {
			if tries == 100 {
				panic("the hook never named " + planted)
			}
		}
		write(edited, "")
		b.output(at, event, "hook", "stop")
		into := map[int]*sample{earlyConversations: &early, conversations: &late}[n]
		if into != nil {
			time.Sleep(settling)
			into.add(megabytes("Rss", at.sidecarTree()[0]))
		}
	}
	b.add(fmt.Sprintf("The sidecar after %d hook conversations", conversations), "MB",
		late, times(1.1, fmt.Sprint("after ", earlyConversations), early))
}
