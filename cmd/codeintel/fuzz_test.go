package main

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// The path of an event is never taken from the file's content, and a cut event is refused.
func FuzzHookEvents(f *testing.F) {
	f.Add("/a b/é.py", `","file_path":"/other`, uint(40))
	f.Fuzz(func(t *testing.T, path, content string, cut uint) {
		whole, _ := json.Marshal(
			map[string]any{"tool_input": map[string]string{"file_path": path, "new_string": content}, "tool_response": content},
		)
		if event, err := readEvent(
			strings.NewReader(string(whole)),
		); err != nil ||
			utf8.ValidString(path) && event.argument("file_path") != path {
			t.Fatalf("got %+v, %v", event, err)
		}
		if event, err := readEvent(strings.NewReader(string(whole[:cut%uint(len(whole))]))); err == nil {
			t.Fatalf("a cut event gave %+v", event)
		}
	})
}
