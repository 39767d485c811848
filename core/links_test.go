package core_test

import (
	"os"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

func TestLinksOutOfTheRootAreNeitherReadNorWrittenNorRun(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(
		t,
		"-- shape.py --\ndef area(): ...\n-- main.py --\nfrom shape import area\nfrom lent import borrowed\narea(), borrowed()\n",
	)
	outside := testbed.NewProject(t, `
-- private.py --
from shape import area
area()
open(__file__ + ".ran", "w")
-- credentials --
diary = "confidential"
-- lent.py --
def borrowed(): ...
-- folder/notes.py --
from shape import area
def diary(): return area("confidential")
`)
	for name, target := range map[string]string{"link.py": "private.py", "lent.py": "lent.py", "keys.py": "credentials", "out": "folder", "dangling.py": "absent.py"} {
		testbed.Must(t, os.Symlink(outside.Path(target), p.Path(name)))
	}
	p.Commit()
	before := outside.Fingerprint()
	agent := p.Open(object{"debug_any_program": true})

	for _, path := range []string{"link.py", "out/notes.py", "out/../private.py", "file://" + p.Path("link.py"), outside.Path("private.py")} {
		for _, reply := range []core.Reply{
			agent.Inspect("diagnostics", object{"path": path}),
			agent.Inspect("symbols", object{"path": path}),
			agent.Call("code_propose", object{"action": "format", "path": path}),
			agent.Call("code_propose", object{"action": "move_file", "path": path, "new_path": "taken.py"}),
			agent.Call("debug_launch", object{"program": path}),
			agent.Call("debug_launch", object{"program": "main.py", "breakpoints": []object{{"path": path, "lines": []int{1}}}}),
		} {
			testbed.WantFailure(t, reply, model.OutsideRoot)
		}
	}
	for _, path := range []string{"out/shape.py", "dangling.py", "out/new/shape.py"} {
		testbed.WantFailure(
			t,
			agent.Call("code_propose", object{"action": "move_file", "path": "shape.py", "new_path": path}),
			model.OutsideRoot,
		)
	}
	testbed.WantFailure(
		t,
		agent.Call("debug_launch", object{"command": []string{"python3", "link.py"}}),
		model.OutsideRoot,
	)
	testbed.WantFailure(t, agent.Call("debug_launch", object{"program": "main.py", "cwd": "out"}), model.OutsideRoot)

	// The linked file uses the name, so renaming without it would break it.
	testbed.WantFailure(
		t,
		agent.Call("code_propose", object{"action": "rename", "symbol": "area", "new_name": "size"}),
		model.OutsideRoot,
		"private.py",
	)
	for _, reply := range []core.Reply{
		agent.Inspect("diagnostics", object{"path": "."}),
		agent.Inspect("references", object{"symbol": "area"}),
		agent.Inspect("callers", object{"symbol": "area"}),
		agent.Call("code_intel", object{"operation": "search", "query": "diary"}),
		agent.Inspect("workspace_symbols", object{"query": "diar"}),
		agent.Call("code_intel", object{"operation": "search", "query": "area", "includeBody": true}),
		agent.Call("code_intel", object{"operation": "impact", "symbol": "area"}),
	} {
		if shown := string(
			reply.JSON(),
		); reply.Failed() || strings.Contains(shown, "confidential") ||
			strings.Contains(shown, "notes.py") {
			t.Errorf("got %s", reply.Text())
		}
	}

	// What the project imports is a dependency: once named it can be read, by this context alone, and still not changed.
	testbed.WantText(
		t,
		agent.Inspect("definition", object{"path": "main.py", "line": 3, "column": 9}).Text(),
		outside.Path("lent.py"),
	)
	testbed.WantText(t, agent.Inspect("symbols", object{"path": "lent.py"}).Text(), "borrowed")
	testbed.WantFailure(t, p.Open(nil).Inspect("symbols", object{"path": "lent.py"}), model.OutsideRoot)
	for _, arguments := range []object{
		{"action": "rename", "path": "main.py", "line": 3, "column": 9, "new_name": "taken"},
		{"action": "replace_body", "path": "lent.py", "symbol": "borrowed", "text": "def borrowed(): return 1"},
		{"action": "move_file", "path": "lent.py", "new_path": "taken.py"},
	} {
		if reply := agent.Call("code_propose", arguments); !reply.Failed() {
			t.Errorf("got %s", reply.Text())
		}
	}
	if agent.Close(); outside.Fingerprint() != before {
		t.Error("a file outside the root was written or run")
	}
}
