package main

import (
	"fmt"
	"path/filepath"
	"time"
)

// betweenEdits leaves the slow call most of the machine, as an agent would.
const betweenEdits = 100 * time.Millisecond

// verdictsBesideSlowCalls edits one file while another context keeps the same workspace busy.
func (b *bench) verdictsBesideSlowCalls() {
	b.group = "Verdict during a slow call"
	for _, slow := range []struct {
		title, tool string
		arguments   object
	}{
		{"A folder check", "code_inspect", object{"action": "diagnostics", "path": "pip/_internal"}},
		{"An index build", "code_intel", object{"operation": "reindex"}},
		{"A verified rename", "code_propose", object{"action": "rename", "symbol": "InstallRequirement", "new_name": "Wanted"}},
		{"A search for references", "code_inspect", object{"action": "references", "symbol": "InstallRequirement"}},
	} {
		b.scoped(func() {
			quiet, busy := b.editsDuring(func(other agent) { other.post("tools/"+slow.tool, slow.arguments) })
			b.add(slow.title, "ms", busy, times(2, "quiet", quiet).and(3))
			b.add(
				slow.title+": the slowest",
				"ms",
				sample{busy.quantile(1)},
				target{rival: "quiet", theirs: sample{quiet.quantile(1)}},
			)
		})
	}
}

func (b *bench) editsDuring(slowCall func(agent)) (quiet, busy sample) {
	s, dir, host := pythonSubject(30), b.copyOf(medium), b.sidecar()
	path, edits := filepath.Join(dir, s.file), 0
	editor, other := host.open(dir, nil), host.open(dir, nil)
	edit := func(taken *sample) {
		edits++
		planted := fmt.Sprintf("planted_%d_", edits)
		taken.time(func() {
			write(path, s.content(planted))
			expect(editor.diagnostics(path), planted)
		})
		time.Sleep(betweenEdits)
	}
	for range warmUpEdits {
		edit(&sample{})
	}
	for range timedEdits / 2 {
		edit(&quiet)
	}
	for len(busy) < timedEdits/2 {
		ended := make(chan any, 1)
		go func() {
			defer func() { ended <- recover() }()
			slowCall(other)
		}()
		for time.Sleep(betweenEdits / 10); len(ended) == 0; {
			edit(&busy)
		}
		if failure := <-ended; failure != nil {
			panic(failure)
		}
	}
	return quiet, busy
}
