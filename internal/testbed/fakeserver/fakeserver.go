// Package fakeserver turns a test binary into a language server that misbehaves to
// order. It serves files named *.fake: a line that holds BAD is an error, and one
// that holds HINT a hint.
package fakeserver

import (
	"os"
	"slices"
	"strings"
	"testing"
)

const flag = "-fake-language-server"

// The server is the test binary itself, so that no test needs a build step.
func init() {
	if len(os.Args) > 2 && os.Args[1] == flag {
		serve(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
}

// Server is one scripted server. Its folder holds what it has heard, and the gates that it waits at.
type Server struct {
	t      testing.TB
	dir    string
	habits []string
}

// New scripts a server. The habits are listed in serve.go.
func New(t testing.TB, habits ...string) *Server {
	return &Server{t: t, dir: t.TempDir(), habits: habits}
}

// Config is the server's entry under config "servers".
func (s *Server) Config() map[string]any {
	self, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	return map[string]any{
		"extensions": []string{".fake"}, "language_id": "fake",
		"command":  append([]string{self, flag, s.dir}, s.habits...),
		"settings": map[string]any{"fake": map[string]any{"answer": 42}},
		"quirks":   map[string]any{"ready": "at_once"},
	}
}

// Heard counts the messages with this method that the server's instances have received.
func (s *Server) Heard(method string) int {
	return len(slices.DeleteFunc(s.Log(), func(line string) bool { return !strings.HasPrefix(line, method+" ") }))
}

// Log has a line for each message received: its method, a space and its parameters.
func (s *Server) Log() []string {
	content, _ := os.ReadFile(s.dir + "/log") // none yet
	return strings.Split(string(content), "\n")
}

// Open lets the server pass a gate, from now on.
func (s *Server) Open(gate string) {
	if err := os.WriteFile(s.dir+"/"+gate, nil, 0o600); err != nil {
		s.t.Fatal(err)
	}
}
