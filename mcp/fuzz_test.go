package mcp

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"codeintel/internal/text"
)

// A line gives one message or gets one refusal, which is JSON in UTF-8, and spoils no line after it.
func FuzzLines(f *testing.F) {
	f.Add(text.BOM + `{"jsonrpc":"2.0","method":"é"}` + "\r\n\n[]\nnull\n{\"id\":1,\"method\":2}")
	f.Add(`{"method":"notifications/cancelled","params":{"requestId":1}}` +
		"\n{\"id\":\"\xff\",\"method\":\"tools/list\"}")
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		l := newLines(strings.NewReader(input+"\n"+`{"jsonrpc":"2.0","method":"last"}`), &out)
		go l.readAll()
		var last jsonrpc.Message
		count := 0
		for last = range l.messages {
			count++
		}
		request, _ := last.(*jsonrpc.Request)
		if request == nil || request.Method != "last" ||
			count+strings.Count(out.String(), "\n") > strings.Count(input, "\n")+2 {
			t.Fatalf("got %d messages, the last %v, and wrote %s", count, last, &out)
		}
		for line := range strings.Lines(out.String()) {
			var reply struct{ ID, Error json.RawMessage }
			if !utf8.ValidString(line) || json.Unmarshal([]byte(line), &reply) != nil || reply.ID == nil ||
				reply.Error == nil {
				t.Fatalf("%q is not a refusal", line)
			}
		}
	})
}

var noLog = slog.New(slog.DiscardHandler)
