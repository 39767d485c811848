package fakeserver

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"codeintel/internal/root"
	"codeintel/internal/safe"
)

func (s *server) findings(uri string) []object {
	items := []object{}
	for n, line := range strings.Split(s.texts[uri], "\n") {
		for word, severity := range map[string]int{"BAD": 1, "HINT": 4} {
			at := strings.Index(line, word)
			if s.has(Linter) {
				severity = 2
			}
			if at >= 0 {
				within := object{
					"start": object{"line": n, "character": at}, "end": object{"line": n, "character": at + len(word)},
				}
				items = append(items, object{
					"range": within, "severity": severity, "code": 7, "message": "é " + strings.TrimSpace(line[at:]),
				})
			}
		}
	}
	return items
}

func (s *server) publish(uri string, version int) {
	if !s.has(Push) {
		return
	}
	// Escaped otherwise than the client would.
	path, _ := root.FromURI(uri)
	escaped := "file://"
	for _, b := range []byte(path) {
		escaped += strings.Replace(fmt.Sprintf("%%%02x", b), "%2f", "/", 1)
	}
	batch := func(items []object) object {
		params := object{"uri": escaped, "diagnostics": items, "version": version}
		if s.has(Unversioned) {
			delete(params, "version")
		}
		return object{"method": "textDocument/publishDiagnostics", "params": params}
	}
	items := s.findings(uri)
	switch {
	case s.has(MuteIfClean) && len(items) == 0:
	case s.has(EmptyFirst):
		s.send(batch([]object{}))
		safe.Go(func() {
			s.waitAt("real")
			s.send(batch(items))
		})
	case s.has(Late):
		for _, older := range slices.Concat(s.older, []object{batch(items)}, s.older) {
			s.send(older)
		}
		s.older = append(s.older, batch(items))
	default:
		s.send(batch(items))
	}
}

func (s *server) pull(id json.RawMessage, uri string, reply func(any)) {
	if s.has(Noisy) {
		_, _ = os.Stderr.WriteString(strings.Repeat("noise\n", 200_000))
		for range 5000 {
			s.send(object{"method": "window/logMessage", "params": object{"type": 4, "message": "noise"}})
		}
	}
	if s.has(Slow) {
		s.waitAt("go")
	}
	if s.has(Chatty) {
		s.progress("pull", "begin")
		defer time.AfterFunc(20*time.Millisecond, safe.Func(func() { s.progress("pull", "end") }))
	}
	content := s.texts[uri]
	switch {
	case (s.has(Loading) || s.has(Refreshes)) && !s.passes("go"):
		reply(object{"kind": "full", "items": []object{}})
	case strings.Contains(content, "CRASH"):
		fmt.Fprintln(os.Stderr, "stack overflow")
		os.Exit(9)
	case strings.Contains(content, "HANG"):
	case s.has(Refuse):
		s.send(object{"id": id, "error": object{"code": -32603, "message": "the checker broke"}})
	case s.has(Null):
		reply(nil)
	default:
		reply(object{"kind": "full", "items": s.findings(uri)})
	}
}

// answerFromFile replies with the line of the document that starts with the method's
// last word and "=", with $URI filled in. "never" gets no reply.
func (s *server) answerFromFile(method, uri string, reply func(any)) {
	for line := range strings.Lines(s.texts[uri]) {
		answer, found := strings.CutPrefix(strings.TrimSpace(line), strings.TrimPrefix(method, "textDocument/")+"=")
		switch {
		case found && answer == "never":
			return
		case found && (!s.has(Loading) || s.passes("go")):
			reply(json.RawMessage(strings.ReplaceAll(answer, "$URI", uri)))
			return
		}
	}
	reply(nil)
}
