package testrun_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"codeintel/core/testrun"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
)

func TestALongRunCanBeWatchedAndEnded(t *testing.T) {
	b := newBed(t, `-- test_slow.py --
import os, signal, unittest
class Slow(unittest.TestCase):
    def test_hangs(self):
        os.symlink(str(os.getpid()), os.environ["OUTSIDE"] + "/pid")
        signal.pause()
`)
	want := func(arguments testbed.Object, part string) {
		t.Helper()
		if got := b.call(arguments).Text(); !strings.Contains(got, part) {
			t.Errorf("%v: want %q in: %s", arguments, part, got)
		}
	}
	run := testbed.Object{"action": "run", "command": []string{"python", "-m", "unittest"}, "wait_seconds": 0}
	start := func() (pid int) {
		want(run, "still running")
		link := b.env.Get("OUTSIDE") + "/pid"
		testbed.Eventually(t, "the test's start", func() bool {
			target, _ := os.Readlink(link)
			pid, _ = strconv.Atoi(target)
			return pid != 0
		})
		testbed.Must(t, os.Remove(link))
		return pid
	}
	want(testbed.Object{"action": "wait"}, "no run of tests")
	want(testbed.Object{"action": "run"}, "no test was run")
	want(testbed.Object{"action": "run"}, "could not tell")
	want(testbed.Object{"action": "run", "since": "absent"}, "is not a commit")

	pid := start()
	want(testbed.Object{"action": "wait", "wait_seconds": 0}, "now in test_slow.Slow.test_hangs")
	want(run, "has not ended")
	want(testbed.Object{"action": "stop"}, "was cut off in test_slow.Slow.test_hangs: the run was stopped")
	status := b.agent.Call("code_inspect", testbed.Object{"action": "status"}).Text()
	if proc.Alive(pid) || !strings.Contains(status, "could not tell") {
		t.Errorf("after stop, the test is alive: %v; the status is %s", proc.Alive(pid), status)
	}

	pid = start()
	b.agent.Release()
	if proc.Alive(pid) {
		t.Error("the test outlived its context")
	}

	run["wait_seconds"], run["timeout_seconds"] = 120, 1
	if got := testbed.Decode[testrun.Result](t, b.call(run)); got.Status != testrun.CouldNotTell {
		t.Errorf("after the time limit: %s", got.Text())
	}
	b.agent = b.Open(nil)
	want(run, "debug_any_program")
}
