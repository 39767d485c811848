package core_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/core/session"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
	"codeintel/lsp"
)

func running(agent *testbed.Agent) (roots []string) {
	for _, server := range agent.Servers() {
		if server.State == lsp.Running {
			roots = append(roots, server.Root)
		}
	}
	return roots
}

func TestFirstRequestsShareOneStart(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	if len(s.agent.Servers()) > 0 || s.server.Heard("start") > 0 {
		t.Fatal("something started before it was needed")
	}
	var asking sync.WaitGroup
	for i := range 10 {
		name, agent := fmt.Sprintf("f%d.fake", i), s.Open(s.config(nil))
		s.Write(name, "BAD\n")
		asking.Go(func() { agent.WantErrors(name, 1) })
	}
	asking.Wait()
	if starts := s.server.Heard("start"); starts != 1 {
		t.Fatalf("%d starts", starts)
	}
}

func TestLongestIdleServerGivesWay(t *testing.T) {
	t.Parallel()
	s := newScene(t, object{"max_servers": 2})
	s.Lay(
		"-- a/.git/HEAD --\n-- a/x.fake --\n-- b/.git/HEAD --\n-- b/x.fake --\n-- c/.git/HEAD --\n-- c/x.fake --\n-- a/y.fake --\n",
	)
	for _, name := range []string{"a/x", "b/x", "a/y", "c/x"} {
		s.agent.WantErrors(name + ".fake")
	}
	if roots := fmt.Sprint(running(s.agent)); roots != "[a c]" {
		t.Fatalf("running for %s", roots)
	}
	s.Write("b/x.fake", "BAD\n")
	s.agent.WantErrors("b/x.fake", 1)
}

func TestLongestIdleWorkspaceGivesWay(t *testing.T) {
	t.Parallel()
	s := newScene(t, object{"max_workspaces": 1})
	s.agent.WantErrors("a.fake")
	first := s.agent.Servers()[0].Pid
	other := &testbed.Project{T: t, Dir: testbed.Dir(t), Host: s.Host}
	other.Write("b.fake", "BAD\n")
	other.Open(s.config(object{"max_workspaces": 1})).WantErrors("b.fake", 1)
	if proc.Alive(first) {
		t.Fatal("the first workspace's server lives on")
	}
	s.Write("a.fake", "BAD\n")
	s.agent.WantErrors("a.fake", 1)
}

func TestOpenDocumentsAreCapped(t *testing.T) {
	t.Parallel()
	s := newScene(t, object{"max_open_documents": 3})
	for i := range 10 {
		name := fmt.Sprintf("f%d.fake", i)
		s.Write(name, "BAD\n")
		s.agent.WantErrors(name, 1)
	}
	testbed.Eventually(t, "the oldest are closed", func() bool { return s.server.Heard("textDocument/didClose") == 7 })
}

func TestServerNeverSleepsMidRequest(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil, fakeserver.Slow)
	s.Host.Faults.Idle = time.Millisecond
	wantStatus(t, s.impatient(), "a.fake", model.Pending) // a thousand times the idle limit
	s.server.Open("go")
	s.agent.WantErrors("a.fake")
	testbed.Eventually(t, "it sleeps afterwards", func() bool { return len(running(s.agent)) == 0 })
	if starts := s.server.Heard("start"); starts != 1 {
		t.Fatalf("%d starts", starts)
	}
}

func TestServerLivesUntilItsLastContextIsReleased(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil, fakeserver.Stubborn)
	second := s.Open(s.config(nil))
	s.agent.WantErrors("a.fake")
	second.WantErrors("a.fake")
	pid := s.agent.Servers()[0].Pid
	child := proc.Descendants(pid)[0]
	if s.agent.Close(); !proc.Alive(pid) {
		t.Fatal("the server ended under its other context")
	}
	if second.Close(); proc.Alive(pid) || proc.Alive(child) {
		t.Fatal("a process outlived the last context")
	}
	testbed.WantFailure(t, second.Inspect("status", nil), session.NoContext)
}

func TestFolderCheckRunsInTheTrialLaneAndHoldsUpNoVerdict(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Lay("-- stuck/a.fake --\nBAD\n-- stuck/b.fake --\nHANG\n-- stuck/c.fake --\n")
	hasty := s.impatient()
	var folder navigate.FolderReport
	testbed.Eventually(t, "the check reaches the file that hangs", func() bool {
		folder = testbed.Decode[navigate.FolderReport](t, hasty.Inspect("diagnostics", object{"path": "stuck"}))
		return folder.Checked > 0
	})
	if folder.Status != model.Pending || folder.Complete || folder.Errors != 1 ||
		!strings.Contains(folder.Gaps[0].Reason, "2 of 3 files") {
		t.Fatalf("got %+v", folder)
	}
	s.agent.WantErrors("a.fake")
	if servers := s.agent.Servers(); len(servers) != 2 || !servers[1].Trial || servers[0].Pid == servers[1].Pid {
		t.Fatalf("got %+v", servers)
	}
}

func TestFolderWithAFileThatCannotBeCheckedIsNotClean(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("latin.fake", "caf\xe9\n")
	s.Write("empty/notes.txt", "")
	reply := s.agent.Inspect("diagnostics", object{"path": "."})
	if folder := testbed.Decode[navigate.FolderReport](
		t,
		reply,
	); folder.Status != model.Unavailable || folder.Complete ||
		folder.Checked != 1 {
		t.Fatalf("got %s", reply.Text())
	}
	testbed.WantText(t, reply.Text(), "latin.fake: no verdict", "not UTF-8")
	testbed.WantFailure(t, s.agent.Inspect("diagnostics", object{"path": "empty"}), servers.NotChecked)
}

func TestOnlyImplementedCapabilitiesAreAdvertised(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.agent.WantErrors("a.fake")
	handshake := s.server.Log()[1]
	testbed.WantText(t, handshake, `"callHierarchy"`)
	for _, absent := range []string{"applyEdit", "completion", "executeCommand", "semanticTokens", "snippet", "changeAnnotation"} {
		if strings.Contains(handshake, absent) {
			t.Errorf("%s is advertised", absent)
		}
	}
}
