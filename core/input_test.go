package core_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

func TestBadFilesAreRefusedByCause(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	outside := &testbed.Project{T: t, Dir: testbed.Dir(t)}
	outside.Write("secret.fake", "BAD\n")
	s.Write("binary.fake", "a\x00b")
	s.Write("latin.fake", "fine\ncaf\xe9\n")
	s.Write("wide.fake", "\xff\xfea\x00")
	s.Write("huge.fake", strings.Repeat("x", text.MaxFileBytes+1))
	s.Write("node_modules/x/y.fake", "")
	testbed.Must(t, syscall.Mkfifo(s.Path("pipe.fake"), 0o600))
	testbed.Must(t, os.Symlink(outside.Path("secret.fake"), s.Path("link.fake")))
	testbed.Must(t, os.Symlink("loop.fake", s.Path("loop.fake")))
	for _, c := range []struct {
		path string
		code model.Code
		says string
	}{
		{"missing.fake", model.NotFound, "does not exist"},
		{outside.Path("secret.fake"), model.OutsideRoot, "outside the root"},
		{"../elsewhere.fake", model.OutsideRoot, "outside the root"},
		{"link.fake", model.OutsideRoot, "links count as their target"},
		{"loop.fake", model.Unreadable, "links"},
		{"node_modules/x/y.fake", model.ExcludedPath, "node_modules"},
		{"binary.fake", model.BinaryFile, "NUL"},
		{"latin.fake", model.NotUTF8, "0xE9 on line 2"},
		{"wide.fake", model.NotUTF8, "UTF-16"},
		{"huge.fake", model.TooLarge, "2097152"},
		{"pipe.fake", model.NotRegularFile, "not a regular file"},
		{"a\x00.fake", model.InvalidArgument, "NUL"},
		{"file://elsewhere/a.fake", model.InvalidArgument, "not a local"},
	} {
		for _, action := range []string{"diagnostics", "references", "symbols"} {
			testbed.WantFailure(t, s.agent.Inspect(action, object{"path": c.path}), c.code, c.says)
		}
	}
	if starts := s.server.Heard("start"); starts > 0 {
		t.Error("a refusal started a server")
	}
	s.agent.WantErrors(root.ToURI(s.Path("a.fake")))
}

func TestBadArgumentsAreRefusedByName(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	for says, arguments := range map[string]any{
		"did you mean path":      object{"action": "hover", "pth": "a.fake"},
		"action must be one of":  object{"action": "guess"},
		"line must be at least":  object{"action": "hover", "path": "a.fake", "line": 0},
		"must be a whole number": object{"action": "hover", "path": "a.fake", "line": 1.5},
		"path must be text":      object{"action": "hover", "path": []string{"a.fake"}},
		"nothing is named":       object{"action": "hover"},
		"needs path":             object{"action": "diagnostics"},
		"expected an object":     []int{1},
	} {
		testbed.WantFailure(t, s.agent.Call("code_inspect", arguments), model.InvalidArgument, says)
	}
	testbed.WantFailure(
		t,
		s.agent.Inspect("hover", object{"path": "a.fake", "line": 9, "column": 1}),
		model.BadPosition,
		"line 9",
	)
	testbed.WantFailure(
		t,
		s.agent.Inspect("hover", object{"path": "a.fake", "line": 1, "column": 9}),
		model.BadPosition,
		"from 1 to 5",
	)
}

func TestMissingNodeIsNamed(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- a.py --\n")
	testbed.WantFailure(
		t,
		p.Open(object{"node": "/no/such/node"}).Inspect("diagnostics", object{"path": "a.py"}),
		model.RuntimeMissing,
		"/no/such/node",
	)
}
