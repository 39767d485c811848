package mcp_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/testbed"
)

// Some clients show a model the structured content in place of the text.
func TestOtherClientsGetTheAnswerAsTextAlone(t *testing.T) {
	t.Parallel()
	c := newUser(t, shop).connectAs(newClient("claude-code", nil), ompProtocol)
	filled := object{"action": "references", "symbol": "place_order", "query": "", "root": "", "relativePath": ""}
	if a := c.ask(filled, "tests/test_checkout.py:5"); a.Root != "" {
		t.Errorf("structured content: %+v", a.Summary)
	}
	c.fails(object{"operation": "references", "symbol": "save"}, "Store/save", "DiskStore/save")
	c.fails(object{"operation": "impact"}, "impact requires symbol")
	c.ask(object{"query": "purchase", "language": "go"}, `ignored, as code_intel has no such argument: "language"`)
}

func TestToolsSayWhatTheyDoAndInstructionsNameThoseThatAreOn(t *testing.T) {
	t.Parallel()
	u := newUser(t, "")
	all := u.connect("--tools", "all")
	listed, err := all.ListTools(t.Context(), nil)
	testbed.Must(t, err)
	told := all.InitializeResult().Instructions
	var readOnly []string
	for _, tool := range listed.Tools {
		if tool.Annotations.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
		contains(t, told, tool.Name)
		if len(tool.Description) > 2000 || len(told) > 2000 {
			t.Errorf("%s: a client would cut its description, or the instructions", tool.Name)
		}
	}
	if got := strings.Join(readOnly, " "); got != "code_inspect code_intel code_propose debug_inspect" {
		t.Errorf("read-only: %s", got)
	}
	told = u.connect().InitializeResult().Instructions
	if strings.Count(told, "code_") != 1 || strings.Contains(told, "debug") {
		t.Errorf("the instructions of one tool: %s", told)
	}
}

func TestAResultFitsTheClient(t *testing.T) {
	t.Parallel()
	u := newUser(t, "")
	for i := range 100 {
		u.Write(fmt.Sprintf("notes%d.txt", i), strings.Repeat("purchase 구매 구매 구매 구매 구매 구매 구매\n", 20))
	}
	large := object{"query": "purchase", "includeBody": true, "limit": 100, "maxChars": 80000}
	if text := u.connect().ask(large).text; len(text) < 60_000 {
		t.Errorf("OMP got %d bytes", len(text))
	}
	c := u.connectAs(newClient("claude-code", nil), ompProtocol)
	text := c.ask(large, "items dropped to fit; this client shows no more").text
	if len(text) > 37_000 || len(text) < 25_000 {
		t.Errorf("Claude Code got %d bytes", len(text))
	}
}

func TestNamingTheTestToolLetsTestsRun(t *testing.T) {
	t.Parallel()
	c := newUser(t, "-- a.test.js --\nrequire('node:test')('passes', () => {})\n").connect("--tools", "code_test")
	run := object{"action": "run", "command": []string{"node", "--test"}, "since": "", "wait_seconds": 120}
	c.tool("code_test", run, "no new failure: 1 test passed")
}

func TestNamingTheDebugToolsLetsACommandBeDebugged(t *testing.T) {
	t.Parallel()
	c := newUser(t, "-- a.js --\nconst n = 41\nthrow new Error('planted ' + n)\n").connect("--tools", "debug_launch")
	c.tool("debug_launch", object{"command": []string{"node", "a.js"}, "target": "", "wait_seconds": 120}, "planted 41")
}

// roaming is a client that can move. It sends no notice of that.
//
//nolint:staticcheck // clients still have roots
func (u *user) roaming(protocol string, args ...string) (c client, moveTo func(folders ...string)) {
	withRoots := &sdk.ClientCapabilities{RootsV2: &sdk.RootCapabilities{}}
	as := newClient("claude-code", &sdk.ClientOptions{Capabilities: withRoots})
	var uris []string
	return u.connectAs(as, protocol, args...), func(folders ...string) {
		as.RemoveRoots(uris...)
		for _, folder := range folders {
			uri := (&url.URL{Scheme: "file", Path: folder}).String()
			uris = append(uris, uri)
			as.AddRoots(&sdk.Root{URI: uri})
		}
	}
}

func TestCallsFollowTheClientIntoAWorktree(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- web/a.py --\na: int = 1\n")
	u.git("init", "-q")
	u.git("add", "-A")
	u.git("commit", "-qm", "first")
	u.git("worktree", "add", "-q", "-b", "job", ".claude/worktrees/my job")
	tree, outside := u.Path(".claude/worktrees/my job"), testbed.Dir(t)
	u.Write(".claude/worktrees/my job/web/a.py", "a: int = 'one'\n")
	check := object{"action": "diagnostics", "path": "web/a.py"}
	for _, protocol := range []string{ompProtocol, "2026-07-28"} {
		c, moveTo := u.roaming(protocol, "--tools", "code_inspect")
		for _, folder := range []string{u.Dir, u.Path("web")} {
			moveTo(folder)
			if text := c.tool("code_inspect", check, "clean"); strings.Contains(text, "checkout") {
				t.Errorf("in the boot root: %s", text)
			}
		}
		moveTo(tree)
		c.tool("code_inspect", check, "checkout: ", tree, "not assignable")
		c.ask(check, "checkout: ", tree, "not assignable")
		c.ask(object{"action": "diagnostics", "path": "web/a.py", "root": u.Dir}, "clean")
		c.ask(object{"action": "diagnostics", "path": "web/a.py", "root": "."}, tree, "not assignable")
		moveTo(outside)
		c.tool("code_inspect", check, "checkout: "+u.Dir, "outside the allowed roots", "clean")
	}
	c, moveTo := u.roaming(ompProtocol, "--root", "web")
	moveTo(tree)
	c.ask(object{"query": "one"}, tree+"/web", "\na.py:1")
}

func TestAServerStartedInTheHomeFolderFindsTheProject(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- project/a.txt --\nalpha\n")
	u.env = u.env.With("HOME", u.Dir)
	u.git("init", "-q")
	c, moveTo := u.roaming(ompProtocol)
	moveTo(u.Path("project"))
	c.ask(object{"query": "alpha"}, "checkout: "+u.Path("project"), "\na.txt:1")
	c.ask(object{"query": "alpha", "root": "."}, "checkout: "+u.Path("project"), "\na.txt:1")
}
