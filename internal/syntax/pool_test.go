package syntax

import (
	"context"
	"errors"
	"syscall"
	"testing"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/text"
)

// startedPool has one idle worker, whose process id it returns.
func startedPool(t *testing.T) (*Pool, int) {
	p := NewPool(1)
	p.parseLimit, p.idleLimit = time.Hour, time.Hour
	t.Cleanup(p.Close)
	parseWell(t, p)
	return p, p.idle[0].process.Pid
}

func parseWell(t *testing.T, p *Pool) {
	t.Helper()
	if f, err := p.Parse(t.Context(), "a.py", []byte("def f(): ...")); err != nil || len(f.Defs) != 1 {
		t.Fatalf("%+v, %v", f, err)
	}
}

func signal(t *testing.T, pid int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, s); err != nil {
		t.Fatal(err)
	}
}

func TestACrashCostsOneFile(t *testing.T) {
	p, _ := startedPool(t)
	unknown := request{Parser: "one that the worker panics on"}
	if _, err := p.ask(t.Context(), "a.crash", unknown, nil); !model.Is(err, ParserFailed) {
		t.Errorf("got %v", err)
	}
	parseWell(t, p)
}

func TestAWorkerThatDiedIdleCostsNoFile(t *testing.T) {
	p, pid := startedPool(t)
	signal(t, pid, syscall.SIGKILL)
	parseWell(t, p)
}

func TestAHangCostsOneFile(t *testing.T) {
	p, pid := startedPool(t)
	signal(t, pid, syscall.SIGSTOP)
	p.parseLimit = 50 * time.Millisecond
	if _, err := p.Parse(
		t.Context(),
		"a.py",
		make([]byte, text.MaxFileBytes),
	); !model.Is(err, ParserFailed) ||
		proc.Alive(pid) {
		t.Errorf("got %v; the worker lives: %v", err, proc.Alive(pid))
	}
	p.parseLimit = time.Hour
	parseWell(t, p)
}

func TestCloseAbortsAParseAndEndsItsWorker(t *testing.T) {
	p, pid := startedPool(t)
	signal(t, pid, syscall.SIGSTOP)
	result := make(chan error)
	go func() {
		_, err := p.Parse(context.Background(), "a.py", make([]byte, text.MaxFileBytes))
		result <- err
	}()
	p.Close()
	if err := <-result; !errors.Is(err, context.Canceled) || proc.Alive(pid) {
		t.Errorf("got %v; the worker lives: %v", err, proc.Alive(pid))
	}
}

func TestIdleWorkersExit(t *testing.T) {
	p, _ := startedPool(t)
	process := p.idle[0].process
	p.idleLimit = time.Millisecond
	parseWell(t, p)
	<-process.Done()
	parseWell(t, p)
}

func TestRefusalsAndManifestsNeedNoWorker(t *testing.T) {
	p := NewPool(1)
	p.Close()
	if _, err := p.Parse(t.Context(), "a.txt", nil); !model.Is(err, model.Unsupported) {
		t.Errorf("no language: %v", err)
	}
	if _, err := p.Parse(t.Context(), "a.py", make([]byte, text.MaxFileBytes+1)); !model.Is(err, model.TooLarge) {
		t.Errorf("too large: %v", err)
	}
	if f, err := p.Parse(
		t.Context(),
		"x/go.mod",
		[]byte(text.BOM+"module a/b\r\n"),
	); err != nil ||
		f.Text != "module a/b\r\n" {
		t.Errorf("go.mod: %+v, %v", f, err)
	}
}
