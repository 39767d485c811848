package mcp

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"codeintel/internal/text"
)

// A line gets at most one reply, which is JSON-RPC in UTF-8, and spoils no line after it.
func FuzzLines(f *testing.F) {
	f.Add(text.BOM + `{"id":"é","method":"initialize","params":{"protocolVersion":1}}` + "\r\n\n[]\nnull\n{\"id\":1,\"method\":2}")
	f.Add(`{"method":"notifications/cancelled","params":{"requestId":1}}` + "\n{\"id\":\"\xff\",\"method\":\"tools/list\"}")
	f.Fuzz(func(t *testing.T, input string) {
		if strings.Contains(input, "call") || strings.Contains(input, `\`) { // a tool's reply comes in its own time
			return
		}
		var out bytes.Buffer
		s := &server{writer: writer{out: &out}, shaken: func() {}, started: func() {}}
		s.read(t.Context(), strings.NewReader(input+"\n"+`{"id":"last","method":"ping"}`))
		if !strings.HasSuffix(out.String(), `{"jsonrpc":"2.0","id":"last","result":{}}`+"\n") ||
			strings.Count(out.String(), "\n") > strings.Count(input, "\n")+2 {
			t.Fatalf("got %s", &out)
		}
		for line := range strings.Lines(out.String()) {
			var reply struct{ ID, Result, Error json.RawMessage }
			if !utf8.ValidString(line) || json.Unmarshal([]byte(line), &reply) != nil || reply.ID == nil || (reply.Result == nil) == (reply.Error == nil) {
				t.Fatalf("%q is not a reply", line)
			}
		}
	})
}
