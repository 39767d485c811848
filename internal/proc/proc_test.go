package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func shell(script string) Spec {
	return Spec{Argv: []string{"/bin/sh", "-c", script}, Env: os.Environ()}
}

// escapers starts a tree that ignores SIGTERM, with an orphan in a session of its own.
func escapers(t *testing.T, then string) (*Process, []int) {
	p, err := Start(shell(`trap '' TERM; (perl -MPOSIX -e 'setsid; $|=1; print "$$\n"; sleep 1000' &); ` + then))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Stop)
	var orphan int
	if _, err := fmt.Fscan(bufio.NewReader(p.Stdout), &orphan); err != nil {
		t.Fatal(err)
	}
	return p, []int{p.Pid, orphan}
}

func TestStopEndsTheWholeTree(t *testing.T) {
	p, tree := escapers(t, "exec sleep 1000")
	if group, _ := syscall.Getpgid(p.Pid); group != p.Pid || !Alive(tree[1]) {
		t.Fatal("the child does not lead a group of its own, or its child is not running")
	}
	p.Stop()
	if slices.ContainsFunc(tree, Alive) {
		t.Fatal("a process is left")
	}
}

func TestChildThatExitsTakesItsTreeWithIt(t *testing.T) {
	p, tree := escapers(t, "read line; echo why >&2; exit 7")
	_ = p.Stdin.Close()
	if exit := p.Wait(); exit.Code != 7 || p.StderrTail() != "why" || slices.ContainsFunc(tree, Alive) {
		t.Fatalf("got %v and %q", exit, p.StderrTail())
	}
}

func TestOutputReportsWhatWentWrong(t *testing.T) {
	ctx := t.Context()
	if out, err := Output(ctx, shell("printf %s \"$0\""), 100); err != nil || string(out) != "/bin/sh" {
		t.Errorf("got %q, %v", out, err)
	}
	if _, err := Output(
		ctx,
		Spec{Argv: []string{"/no/such/program"}},
		100,
	); err == nil ||
		!strings.Contains(err.Error(), "no such file") {
		t.Errorf("got %v", err)
	}
	if _, err := Output(ctx, shell("yes"), 100); err == nil || !strings.Contains(err.Error(), "more than 100 bytes") {
		t.Errorf("got %v", err)
	}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := Output(cancelled, shell("sleep 1000"), 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// Go and C programs would take the first of two entries, and a shell the last.
func TestAChildGetsOnlyTheLastValueOfAVariable(t *testing.T) {
	for want, env := range map[string][]string{"B=kept\nA=ours\n": {"A=theirs", "B=kept", "A=ours"}, "": nil} {
		out, err := Output(t.Context(), Spec{Argv: []string{"/usr/bin/env"}, Env: env}, 100)
		if err != nil || string(out) != want {
			t.Errorf("got %q, %v; want %q", out, err, want)
		}
	}
}
