package refactor_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// TestMain lets the test binary be a language server that answers each request with
// the file of that name in a folder.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "scripted-server" {
		os.Exit(m.Run())
	}
	streams := struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}
	answer := func(ctx context.Context, conn *jsonrpc2.Conn, request *jsonrpc2.Request) (any, error) {
		script := func(name string) string { return filepath.Join(os.Args[2], name) }
		reply, err := os.ReadFile(script(filepath.Base(request.Method)))
		if unasked, err := os.ReadFile(script("applyEdit")); err == nil && request.Method == "textDocument/codeAction" {
			var outcome json.RawMessage
			_ = conn.Call(ctx, "workspace/applyEdit", json.RawMessage(unasked), &outcome)
			_ = os.WriteFile(script("outcome"), outcome, 0o600)
		}
		switch {
		case request.Method == "workspace/executeCommand":
			return nil, os.WriteFile(script("executed"), nil, 0o600)
		case string(reply) == "hang":
			<-conn.DisconnectNotify()
		case err == nil:
			return json.RawMessage(reply), nil
		}
		return nil, nil
	}
	stream := jsonrpc2.NewBufferedStream(streams, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(
		context.Background(),
		stream,
		jsonrpc2.AsyncHandler(jsonrpc2.HandlerWithError(answer)),
	).DisconnectNotify()
}

// scripted is an agent whose .x files go to the scripted server.
type scripted struct {
	agent
	scripts string
}

func newScripted(t *testing.T, config arguments) scripted {
	s := scripted{scripts: testbed.Dir(t)}
	self, err := os.Executable()
	testbed.Must(t, err)
	// The folder is not given as an absolute path, which would join the fingerprint.
	config["servers"] = arguments{"x": arguments{
		"extensions": []string{
			".x",
		},
		"language_id": "x",
		"command":     []string{self, "scripted-server", strings.Repeat("../", 30) + s.scripts},
		"quirks":      arguments{"searches_open_files": config["searches_open_files"] == true},
	}}
	delete(config, "searches_open_files")
	s.agent = newAgent(
		t,
		map[string]string{"a.x": "old old\n", "b.x": "old\n", "odd.x": text.BOM + "old\u2028old\n"},
		config,
	)
	s.script("initialize", `{"capabilities": {"textDocumentSync": 1, "renameProvider": true, "definitionProvider": true,
		"codeActionProvider": {"resolveProvider": true}, "diagnosticProvider": {}}}`)
	s.script("diagnostic", `{"kind": "full", "items": []}`)
	return s
}

func (s scripted) script(method, reply string) {
	s.must(
		os.WriteFile(
			filepath.Join(s.scripts, method),
			[]byte(strings.ReplaceAll(reply, "ROOT", root.ToURI(s.path(".")))),
			0o600,
		),
	)
}

func span(line, from, to int, rest string) string {
	return fmt.Sprintf(
		`{"range": {"start": {"line": %d, "character": %d}, "end": {"line": %d, "character": %d}}, %s}`,
		line,
		from,
		line,
		to,
		rest,
	)
}

func change(name string, edits ...string) string {
	return `{"textDocument": {"uri": "ROOT/` + name + `", "version": null}, "edits": [` + strings.Join(edits, ",") + `]}`
}

func documentChanges(changes ...string) string {
	return `{"documentChanges": [` + strings.Join(
		changes,
		",",
	) + `], "changeAnnotations": {"ask": {"label": "Sure?", "needsConfirmation": true}, "tell": {"label": "FYI"}}}`
}

var (
	renameOld  = arguments{"action": "rename", "path": "a.x", "line": 1, "column": 1, "new_name": "new"}
	firstToNew = span(0, 0, 3, `"newText": "new"`)
)

// One bad part, such as a range that overlaps another or misses the text, refuses the whole edit.
func TestServerEditsThatAreRefused(t *testing.T) {
	s := newScripted(t, arguments{"max_edit_files": 2})
	good := change("b.x", firstToNew)
	for name, c := range map[string]struct {
		reply string
		code  model.Code
	}{
		"nothing":           {"null", model.NotFound},
		"an empty list":     {documentChanges(change("a.x")), edits.NoEdits},
		"another name":      {documentChanges(good, change("a.x", span(0, 1, 4, `"newText": "new"`))), edits.InvalidEdit},
		"past the end":      {documentChanges(good, change("a.x", span(7, 0, 3, `"newText": "new"`))), edits.InvalidEdit},
		"overlap":           {documentChanges(good, change("a.x", firstToNew, span(0, 0, 3, `"newText": "other"`))), edits.InvalidEdit},
		"snippet":           {documentChanges(good, change("a.x", span(0, 0, 3, `"snippet": {"kind": "snippet", "value": "$1"}`))), model.Unsupported},
		"older snippet":     {documentChanges(good, change("a.x", span(0, 0, 3, `"newText": "$1", "insertTextFormat": 2`))), model.Unsupported},
		"needs confirming":  {documentChanges(good, change("a.x", span(0, 0, 3, `"newText": "new", "annotationId": "ask"`))), model.Unsupported},
		"no range":          {documentChanges(good, change("a.x", `{"newText": "new"}`)), model.Unsupported},
		"outside the root":  {documentChanges(good, change("../outside.x", firstToNew)), model.OutsideRoot},
		"a dependency":      {documentChanges(good, change("node_modules/a.x", firstToNew)), model.ExcludedPath},
		"a missing file":    {documentChanges(good, change("none.x", firstToNew)), edits.InvalidEdit},
		"not a file URI":    {`{"changes": {"untitled:1": [` + firstToNew + `]}}`, model.Unsupported},
		"another version":   {documentChanges(strings.Replace(change("a.x", firstToNew), "null", "999", 1)), model.Stale},
		"unknown step":      {documentChanges(good, `{"kind": "chmod", "uri": "ROOT/a.x"}`), model.Unsupported},
		"overwriting":       {documentChanges(good, `{"kind": "create", "uri": "ROOT/a.x", "options": {"overwrite": true}}`), edits.InvalidEdit},
		"a move outside":    {documentChanges(good, `{"kind": "rename", "oldUri": "ROOT/a.x", "newUri": "ROOT/../a.x"}`), model.OutsideRoot},
		"deleting a folder": {documentChanges(good, `{"kind": "delete", "uri": "ROOT", "options": {"recursive": true}}`), model.NotRegularFile},
		"too many files":    {documentChanges(good, change("a.x", firstToNew), change("odd.x", firstToNew)), model.TooLarge},
	} {
		t.Run(name, func(t *testing.T) {
			s.script("rename", c.reply)
			s.in(t).refused(c.code, "code_propose", renameOld)
		})
	}
}

// Every legal form of edit gives the right bytes, in any order and also through a link.
func TestServerEditsThatAreFollowed(t *testing.T) {
	s := newScripted(t, arguments{})
	s.must(os.Symlink("b.x", s.path("link.x")))
	for name, c := range map[string]struct {
		reply string
		want  map[string]string
	}{
		"unsorted":             {`{"changes": {"ROOT/a.x": [` + span(0, 4, 7, `"newText": "last"`) + "," + firstToNew + `]}}`, map[string]string{"a.x": "new last\n"}},
		"annotated":            {documentChanges(change("a.x", span(0, 0, 3, `"newText": "new", "annotationId": "tell"`))), map[string]string{"a.x": "new old\n"}},
		"twice through a link": {documentChanges(change("b.x", firstToNew), change("link.x", firstToNew)), map[string]string{"b.x": "new\n"}},
		"one after another": {
			documentChanges(change("a.x", span(0, 0, 3, `"newText": "longer"`)), change("a.x", span(0, 7, 10, `"newText": "new"`))),
			map[string]string{"a.x": "longer new\n"},
		},
		"counted another way": {
			documentChanges(change("odd.x", span(0, 1, 4, `"newText": "new"`), span(1, 0, 3, `"newText": "new"`))),
			map[string]string{"odd.x": text.BOM + "new\u2028new\n"},
		},
		"moved, then edited": {
			documentChanges(`{"kind": "rename", "oldUri": "ROOT/b.x", "newUri": "ROOT/sub/c.x"}`, change("sub/c.x", firstToNew)),
			map[string]string{"b.x": "", "sub/c.x": "new\n"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := s.in(t)
			s.script("rename", c.reply)
			p := a.propose(renameOld)
			if p.Verdict != verify.Unchecked || p.NeedsAcceptance {
				t.Errorf("meaning cannot be checked in this language, yet: %s", p.Text())
			}
			a.tryOut(p, ".", func() {
				for name, want := range c.want {
					if got := a.read(name); got != want {
						t.Errorf("%s holds %q, not %q", name, got, want)
					}
				}
			})
		})
	}
}

func TestCommandsAndUnaskedEditsNeverRun(t *testing.T) {
	s := newScripted(t, arguments{})
	edit := documentChanges(
		`{"kind": "create", "uri": "ROOT/made.x"}`,
		change("made.x", span(0, 0, 0, `"newText": "1"`), span(0, 0, 0, `"newText": "2"`)),
		`{"kind": "delete", "uri": "ROOT/b.x"}`,
	)
	s.script("applyEdit", `{"edit": `+edit+`}`)
	s.script("resolve", `{"title": "lazy", "edit": `+edit+`}`)
	s.script(
		"codeAction",
		`[{"title": "bare", "command": "run"}, {"title": "both", "edit": `+edit+`, "command": {"command": "run"}},
		{"title": "off", "disabled": {"reason": "not here"}}, {"title": "lazy", "data": 1},
		{"title": "installs", "edit": `+edit+`, "command": {"command": "_typescript.applyCodeActionCommand", "arguments": [{"action": {"commands": [{}]}}]}}]`,
	)
	listed := testbed.Decode[refactor.Actions](
		t,
		s.call("code_propose", arguments{"action": "actions", "path": "a.x"}),
	).Actions
	if outcome, _ := os.ReadFile(
		filepath.Join(s.scripts, "outcome"),
	); !strings.Contains(string(outcome), `"applied":false`) ||
		s.read("b.x") == "" {
		t.Errorf("the unasked edit was answered with %s", outcome)
	}
	if len(listed) != 5 || listed[0].Title != "lazy" {
		t.Fatalf("got %+v", listed)
	}
	for _, action := range listed[1:] {
		if action.CommandOnly == action.Disabled {
			t.Errorf("%+v is not marked", action)
		}
		s.refused(
			model.Unsupported,
			"code_propose",
			arguments{"action": "resolve_action", "path": "a.x", "action_id": action.ID},
		)
	}
	resolve := arguments{"action": "resolve_action", "path": "a.x", "action_id": listed[0].ID}
	s.tryOut(s.propose(resolve), ".", func() {
		if s.read("made.x") != "12" || s.read("b.x") != "" {
			t.Errorf("got %q", s.tree("."))
		}
	})
	s.write("a.x", "changed\n")
	s.refused(model.Stale, "code_propose", resolve)
	s.call("code_propose", arguments{"action": "actions", "path": "a.x"})
	s.refused(model.NotFound, "code_propose", resolve)
	if _, err := os.Stat(filepath.Join(s.scripts, "executed")); err == nil {
		t.Error("a server command was run")
	}
}

func TestUnfinishedCheckNeedsAcceptance(t *testing.T) {
	s := newScripted(t, arguments{"verify_wait_ms": 300})
	s.script("rename", documentChanges(change("a.x", firstToNew)))
	s.script("diagnostic", "hang")
	p := s.propose(renameOld)
	if p.Verdict != verify.Unchecked || len(p.Checked) > 0 {
		t.Errorf("got %s", p.Text())
	}
	s.refused(refactor.RisksNotAccepted, "code_apply", arguments{"proposal_id": p.ID})
	s.apply(p)
	if s.read("a.x") != "new old\n" {
		t.Error("it was not applied")
	}
}

func TestSlowRenameHoldsUpNoVerdict(t *testing.T) {
	s := newScripted(t, arguments{"searches_open_files": true})
	s.script("rename", "hang")
	ended := make(chan core.Reply, 1)
	go func() { ended <- s.call("code_propose", renameOld) }()
	testbed.Eventually(t, "the trial lane has the rename", func() bool { return len(s.status().Servers) == 2 })
	if report := s.c.Report("b.x"); report.Status != model.Current || len(ended) > 0 {
		t.Fatalf("got %+v, and the rename ended: %v", report, len(ended) > 0)
	}
	s.c.Release()
	<-ended
}

func TestMoveSaysWhenImportsAreNotUpdated(t *testing.T) {
	s := newScripted(t, arguments{})
	s.write("notes.txt", "see below")
	for _, name := range []string{"a.x", "notes.txt"} {
		p := s.propose(arguments{"action": "move_file", "path": name, "new_path": "sub/" + name})
		if !strings.Contains(p.Text(), "imports are NOT updated") || p.Verdict == verify.Clean {
			t.Errorf("got %s", p.Text())
		}
	}
}
