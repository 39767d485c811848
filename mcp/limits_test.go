package mcp

import (
	"bytes"
	"context"
	"strings"
	"testing"
)

func TestALineAtTheLimitIsServed(t *testing.T) {
	const ping = `{"id":1,"method":"ping"}` + "\n"
	var out bytes.Buffer
	line := strings.Repeat(" ", maxLineBytes-len(ping)) + ping
	(&server{writer: writer{out: &out}}).read(t.Context(), strings.NewReader(line+" "+line))
	if served, refusal, _ := strings.Cut(out.String(), "\n"); !strings.Contains(served, `"result"`) || !strings.Contains(refusal, "over 16 MiB") {
		t.Errorf("got %s", &out)
	}
}

type replies chan string

func (r replies) Write(line []byte) (int, error) {
	r <- string(line)
	return len(line), nil
}

func TestCallsUnderWayAreLimited(t *testing.T) {
	const call = `{"id":1,"method":"tools/call","params":{"name":"none"}}` + "\n"
	out, gate := make(replies, maxCalls+1), make(chan struct{})
	s := &server{writer: writer{out: out}, shaken: func() {}, started: func() { <-gate }, calls: map[string]*context.CancelFunc{}}
	s.read(t.Context(), strings.NewReader(strings.Repeat(call, maxCalls+1)))
	if len(out) != 1 || !strings.Contains(<-out, "256 calls are under way") {
		t.Fatal("the call past the limit was not the one refused")
	}
	close(gate)
	for range maxCalls {
		<-out
	}
	if s.read(t.Context(), strings.NewReader(call)); !strings.Contains(<-out, "unknown tool") {
		t.Error("finished calls still count")
	}
}
