package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"codeintel/index/embed"
	"codeintel/internal/model"
	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

// Nested ignore files, a checkout inside, a committed bundle, binary files and build output.
func TestSkipsAreListedWithReasons(t *testing.T) {
	p := newFixture(t, map[string]string{
		".gitignore": "*.log\n", "a.log": "marker", "src/.gitignore": "gen/\n!kept.log\n", "src/gen/x.py": "marker",
		"src/kept.log": "marker", "src/build/tracked.py": "marker = 1", "dist/x.js": "marker", "private/x.py": "marker",
		"module/.gitignore": "own.py\n", "module/own.py": "marker", "module/b.log": "marker",
		"bundle.js": strings.Repeat("marker();", 2000), "blob.py": "marker\x00",
		"big.py":   strings.Repeat("marker\n", 200_000),
		"latin.py": "marker = '\xe9'", "env/pyvenv.cfg": "", "env/x.py": "marker",
		".env": "marker=1", "node_modules/x.js": "marker",
		"package.json": "{}", "src/out/new.py": "marker = 1",
	})
	p.git("init", "-q")
	p.git("init", "-q", "module")
	p.git("add", "src/build", "bundle.js")
	p.must(errors.Join(os.Symlink("..", p.path("loop")), syscall.Mkfifo(p.path("pipe.py"), 0o600)))
	snapshot := p.ensure(p.open(func(o *Options) { o.Exclude = []string{"/private"} }), Auto)
	found := map[string]bool{}
	for _, hit := range snapshot.Search("marker", "", 100) {
		found[hit.Path] = true
	}
	got := fmt.Sprint(found)
	if got != "map[latin.py:true module/b.log:true src/build/tracked.py:true src/kept.log:true src/out/new.py:true]" {
		t.Errorf("indexed: %s", got)
	}
	want := "[{.env may hold secrets} {a.log ignored by git} {big.py over 1 MiB} {blob.py binary} " +
		"{bundle.js minified or bundled} {dist build output, going by package.json, and git tracks nothing in it} " +
		"{env an environment or a cache} {loop a symbolic link} {module/own.py ignored by git} " +
		"{pipe.py not a regular file} {private excluded by index_exclude} {src/gen ignored by git}]"
	if got := fmt.Sprint(snapshot.Skips()); got != want {
		t.Errorf("skips:\n%s\nwant\n%s", got, want)
	}
}

func TestAHomeRootIsRefused(t *testing.T) {
	p := newFixture(t, nil)
	options := Options{Project: project.Open(root.Root(p.dir), root.Env{"HOME=" + p.dir}, watch.Options{Scan: true})}
	defer options.Close()
	if _, err := New(options); !model.Is(err, model.InvalidArgument) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyRealChangesRaiseTheGeneration(t *testing.T) {
	p := newFixture(t, map[string]string{".gitignore": "*.log\n", "a.txt": "one", "package.json": "{}"})
	x := p.open()
	if status, stored := x.Probe(t.Context()); status.Generation != 1 || status.Applied != 0 || stored.Present {
		t.Fatalf("at first: %+v, %+v", status, stored)
	}
	before := p.ensure(x, Auto)
	for _, name := range []string{
		"a.swp", "a.tmp", "a.txt~", "a.log", "dist/a.js", "node_modules/a.js", "x/.cache/a", ".serena/a",
	} {
		p.write(name, "noise")
	}
	if status, _ := x.Probe(t.Context()); status.Generation != 1 || status.Dirty || p.ensure(x, Auto) != before {
		t.Fatalf("after noise: %+v", status)
	}
	p.write("a.txt", "two")
	if status, _ := x.Probe(t.Context()); status.Generation <= 1 || status.Applied != 1 || !status.Dirty {
		t.Fatalf("after an edit: %+v", status)
	}
}

// duringJobs calls f in the middle of each job.
func duringJobs(f func()) func(*Options) {
	return func(o *Options) {
		o.Model = func(string) *embed.Model {
			f()
			return nil
		}
	}
}

func TestAnEditDuringASyncLeavesItDirty(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	x := p.open(duringJobs(func() { p.write("a.txt", "two") }))
	p.ensure(x, Auto)
	if status, _ := x.Probe(t.Context()); status.Applied != 1 || !status.Dirty {
		t.Errorf("%+v", status)
	}
}

func TestTheTickWorksOnlyWhenBehind(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	var jobs atomic.Int32
	x := p.open(duringJobs(func() { jobs.Add(1) }), func(o *Options) { o.Tick, o.MaxStale = time.Millisecond, 0 })
	if x.due() {
		t.Fatal("an index that nobody wanted is due")
	}
	x.Refresh()
	eventually(t, "it is built", func() bool { return x.Snapshot() != nil && !x.Status().Busy })
	p.expect(x, Auto, "one", "a.txt")
	if x.due() || jobs.Load() != 1 {
		t.Fatalf("a quiet workspace is due, or had %d jobs", jobs.Load())
	}
	p.write("a.txt", "two")
	eventually(t, "the tick syncs", func() bool { return len(x.Snapshot().Search("two", "", 1)) == 1 })
}

func TestWithoutEventsASyncFallsDue(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	x := p.open(watchedBy(watch.Options{Scan: true}))
	p.ensure(x, Auto)
	fresh := x.due()
	x.lastSync = x.lastSync.Add(-x.options.MaxStale)
	if fresh || !x.due() || x.Status().Watching {
		t.Errorf("due at once: %v; due later: %v", fresh, x.due())
	}
}

func TestFailuresBackOffAndRepairOnce(t *testing.T) {
	var waits []time.Duration
	for failures := range 8 {
		waits = append(waits, backoff(failures+1))
	}
	if got := fmt.Sprint(waits); got != "[30s 1m0s 2m0s 4m0s 8m0s 15m0s 15m0s 15m0s]" {
		t.Errorf("backoff: %s", got)
	}
	for repair, want := range map[bool]string{true: "[1 3 4 5]", false: "[1 2 3 4]"} {
		p := newFixture(t, map[string]string{"a.txt": "one"})
		p.must(os.WriteFile(p.home, nil, 0o600))
		x := p.open(func(o *Options) { o.AutoRepair = repair })
		var failures []int
		for range 4 { // a call always tries
			if _, err := x.Ensure(t.Context(), Auto, patience); err == nil || x.due() {
				t.Fatalf("got %v, or the tick is not held back", err)
			}
			failures = append(failures, x.Status().Failures)
		}
		if got := fmt.Sprint(failures); got != want {
			t.Errorf("auto-repair %v: failures went %s, want %s", repair, got, want)
		}
		p.must(os.Remove(p.home))
		p.expect(x, Auto, "one", "a.txt")
		if x.Status().Failures != 0 || x.Status().LastError != "" {
			t.Errorf("after a success: %+v", x.Status())
		}
	}
}

func TestACancelledBuildIsNoFailureAndNotReady(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	ctx, cancel := context.WithCancel(t.Context())
	x := p.open(duringJobs(cancel))
	_, err := x.Ensure(ctx, Auto, patience)
	status, stored := x.Probe(t.Context())
	if !errors.Is(err, context.Canceled) || status.Failures != 0 || !stored.Present || stored.Ready {
		t.Fatalf("%v, %+v, %+v", err, status, stored)
	}
	_, err = x.Ensure(t.Context(), Auto, time.Nanosecond)
	if !model.Is(err, model.Timeout) || x.Status().Failures != 1 {
		t.Fatalf("out of time: %v, %+v", err, x.Status())
	}
	p.expect(x, Auto, "one", "a.txt")
}

func TestARebuildQueuedBehindASyncRuns(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	entered, proceed := make(chan bool, 2), make(chan bool)
	x := p.open(duringJobs(func() { entered <- true; <-proceed }))
	done := make(chan error, 2)
	go func() { done <- x.Sync(t.Context(), patience) }()
	<-entered
	go func() { done <- x.Rebuild(t.Context(), "", patience) }()
	close(proceed)
	p.must(errors.Join(<-done, <-done))
	if len(entered) != 1 {
		t.Error("the rebuild did not run")
	}
}

func TestOnlyARebuildWithAnEmbeddingChangesTheModel(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	preferring := func(name string) *Index { return p.open(func(o *Options) { o.Embedding = name }) }
	p.ensure(preferring("first"), Auto)
	x := preferring("second")
	p.must(errors.Join(x.Sync(t.Context(), patience), x.Rebuild(t.Context(), "", patience)))
	kept := Inspect(t.Context(), p.home, root.Root(p.dir)).Embedding
	p.must(x.Rebuild(t.Context(), "third", patience))
	if switched := Inspect(t.Context(), p.home, root.Root(p.dir)).Embedding; kept != "first" || switched != "third" {
		t.Errorf("kept %q, then switched to %q", kept, switched)
	}
}
