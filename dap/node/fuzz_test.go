package node

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// A message settles only the call that it names, and any value or pause in it can be read.
func FuzzInspectorMessages(f *testing.F) {
	f.Add(`{"id":1,"result":{"type":"string","value":"é\n"}}`)
	f.Add(`{"id":2,"error":{"message":"no"}}`)
	f.Add(
		`{"id":1,"result":{"type":"object","preview":{"type":"object","subtype":"map","entries":[{"key":{"type":"number"}},{}]}}}`,
	)
	f.Add(`{"method":"Debugger.paused","params":{"callFrames":[{"location":{"lineNumber":100000}}]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		if !utf8.ValidString(content) { // a socket's text frames are UTF-8
			return
		}
		reply := make(chan inspectorMessage, 1)
		in := &inspector{waiting: map[int]chan inspectorMessage{1: reply}}
		message, isEvent := in.receive([]byte(content))
		in.receive([]byte(content)) // a second answer must not block the reader
		if settled := len(reply) == 1; settled && (isEvent || message.ID != 1) || settled != (len(in.waiting) == 0) {
			t.Fatalf("settled: %v, by %+v", settled, message)
		}
		for _, frame := range paramsOf[pausedEvent](message).CallFrames {
			atDebuggerStatement(frame)
		}
		var value remoteObject
		var want string
		_ = json.Unmarshal(message.Result, &value)
		_ = json.Unmarshal(value.Value, &want)
		if value.text() != want || !utf8.ValidString(value.describe()) {
			t.Fatalf("%s reads as %q, shown as %q", value.Value, value.text(), value.describe())
		}
		var relayed string
		if quoted, _ := json.Marshal(
			content,
		); json.Unmarshal([]byte(asASCII(quoted)), &relayed) != nil ||
			relayed != content {
			t.Fatalf("a worker would get %q", relayed)
		}
	})
}

// A map is refused, or gives only positions that can exist, in both directions.
func FuzzSourceMaps(f *testing.F) {
	for _, mappings := range []string{"AAAA,IAAI;;AACA,CCAC", "AAAA;A", "AADA", "DAAA", "AAAD", "AEAA", "AAAAC", "g", "gggggggggggggggB"} {
		f.Add(mappings)
	}
	f.Fuzz(func(t *testing.T, mappings string) {
		content, _ := json.Marshal(object{"version": 3, "sources": []string{"a.ts", "b.ts"}, "mappings": mappings})
		m, err := loadSourceMap("/none/a.js", "data:application/json;base64,"+base64.StdEncoding.EncodeToString(content))
		if err != nil {
			return
		}
		for line := range min(strings.Count(mappings, ";")+1, 20) {
			if original, found := m.original(line, 1<<30); found && (original.line < 1 || original.column < 1) {
				t.Fatalf("line %d comes from %+v", line, original)
			}
			if at, found := m.generated("/none/a.ts", line+1); found && (at.Line < 0 || at.Column < 0) {
				t.Fatalf("line %d goes to %+v", line+1, at)
			}
		}
	})
}
