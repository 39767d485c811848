package mcp

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/safe"
)

func TestALineAtTheLimitIsServed(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"
	var out bytes.Buffer
	line := strings.Repeat(" ", maxLineBytes-len(ping)) + ping
	s := &server{log: noLog, backend: idleBackend{}}
	if err := s.run(t.Context(), Options{In: strings.NewReader(line + " " + line), Out: &out}); err != nil {
		t.Fatal(err)
	}
	if strings.Count(out.String(), `"result"`) != 1 || strings.Count(out.String(), "over 16 MiB") != 1 {
		t.Errorf("got %s", &out)
	}
}

type idleBackend struct{ Backend }

func (idleBackend) Start() {}

func TestCallsUnderWayAreLimited(t *testing.T) {
	entered, gate := make(chan struct{}, maxCalls+1), make(chan struct{})
	handle := (&server{}).admit(func(context.Context, string, sdk.Request) (sdk.Result, error) {
		entered <- struct{}{}
		<-gate
		return nil, nil
	})
	call := func() error {
		_, err := handle(t.Context(), methodCall, &sdk.CallToolRequest{Params: &sdk.CallToolParamsRaw{}})
		return err
	}
	var calls safe.Group
	for range maxCalls {
		calls.Go(func() { _ = call() })
		<-entered
	}
	if err := call(); err == nil || !strings.Contains(err.Error(), "256 calls are under way") {
		t.Errorf("the call past the limit: %v", err)
	}
	close(gate)
	calls.Wait()
	if err := call(); err != nil {
		t.Errorf("finished calls still count: %v", err)
	}
}

func TestAShortenedTextKeepsBothEndsAndSaysSo(t *testing.T) {
	for _, middle := range []string{strings.Repeat("a line é\n", 9000), strings.Repeat("é", 40_001)} {
		got := shorten("first\n"+middle+"\nlast", shownBytes)
		if len(got) > shownBytes+headerBytes || !utf8.ValidString(got) || !strings.Contains(got, "\nincomplete: ") ||
			!strings.HasPrefix(got, "first\n") || !strings.HasSuffix(got, "\nlast") {
			t.Errorf("got %d bytes: %.200s", len(got), got)
		}
	}
}
