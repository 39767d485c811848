package core_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"codeintel/core/navigate"
	"codeintel/core/servers"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
	"codeintel/lsp"
)

// newSceneWith is newScene for a server that answers when asked, and has these further quirks.
func newSceneWith(t *testing.T, quirks object, settings object) scene {
	s := scene{Project: testbed.NewProject(t, "-- a.fake --\nfine\n"), server: fakeserver.New(t)}
	server := s.server.Config()
	quirks["ready"], quirks["verdict"] = "at_once", "pull"
	server["quirks"] = quirks
	settings["servers"] = object{"fake": server}
	s.agent = s.Open(s.config(settings))
	return s
}

func TestEarlierFindingsComeFromTheSharedServerWhichKeepsNoTrialText(t *testing.T) {
	t.Parallel()
	s := newSceneWith(t, object{}, object{})
	s.Write("a.fake", "BAD old\n")
	beginTurn(s.agent)
	s.Write("a.fake", "BAD old\nBAD new\n")
	settle(s.agent, "a.fake").want(t, 0, "a.fake:2")
	if starts := s.server.Heard("start"); starts != 1 {
		t.Fatalf("%d starts", starts)
	}
	s.Write("b.fake", "fine\n") // so that no verdict is reused
	s.agent.WantErrors("a.fake", 1, 2)
}

func TestLargeFolderIsCheckedFromBothEndsIfItsServerHasOneThread(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct {
		oneThread, isAssisted bool
		cores                 int
	}{{cores: 4}, {oneThread: true, cores: 1}, {oneThread: true, cores: 2, isAssisted: true}} {
		runtime.GOMAXPROCS(c.cores)
		s := newSceneWith(t, object{"one_thread": c.oneThread}, object{"request_seconds": 1})
		s.Write("many/f000.fake", "HANG\n")
		for i := 1; i < 120; i++ {
			s.Write(fmt.Sprintf("many/f%03d.fake", i), "BAD\n")
		}
		heardOf := func(name string) bool { return strings.Contains(strings.Join(s.server.Log(), "\n"), name) }
		testbed.Eventually(t, "the check is under way", func() bool {
			folder := testbed.Decode[navigate.FolderReport](t, s.agent.Inspect("diagnostics", object{"path": "many"}))
			if folder.Complete {
				t.Fatalf("got %+v", folder)
			}
			return heardOf("f000.fake") && (!c.isAssisted || heardOf("f100.fake"))
		})
		if heardOf("f119.fake") != c.isAssisted {
			t.Fatalf("%+v: the last file was reached: %t", c, !c.isAssisted)
		}
	}
}

func TestAServerWithManyThreadsGetsAFoldersFilesAtOnceAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s := newSceneWith(t, object{"many_threads": true}, object{})
	for i := range 3 {
		s.Write(fmt.Sprintf("many/f%d.fake", i), "BAD\n")
	}
	check := func() {
		folder := testbed.Decode[navigate.FolderReport](t, s.agent.Inspect("diagnostics", object{"path": "many"}))
		if !folder.Complete || folder.Errors != 3 {
			t.Fatalf("got %+v", folder)
		}
	}
	check()
	log := strings.Join(s.server.Log(), "\n")
	if strings.LastIndex(log, "textDocument/didOpen ") > strings.Index(log, "textDocument/diagnostic ") {
		t.Errorf("a file was opened after the first pull:\n%s", log)
	}
	check()
	if pulls := s.server.Heard("textDocument/diagnostic"); pulls != 3 {
		t.Errorf("%d pulls for three files that have not changed", pulls)
	}
}

func TestAPreparedVerdictIsDroppedWhenAnotherFileChanges(t *testing.T) {
	t.Parallel()
	s := newSceneWith(t, object{"many_threads": true}, object{})
	w, err := s.agent.Workspace(t.Context())
	testbed.Must(t, err)
	_, err = w.View.Sync(t.Context())
	testbed.Must(t, err)
	path := s.Path("a.fake")
	routes, err := w.Servers.Routes(t.Context(), path)
	testbed.Must(t, err)
	prepare := func(session *lsp.Session) error { return session.Prepare(t.Context(), []string{path}) }
	testbed.Must(t, routes[0].Trial(t.Context(), lsp.ClassBackground, prepare))
	s.Write("b.fake", "fine\n")
	checked := w.Servers.Check(t.Context(), path, servers.Bulk)
	if pulls := s.server.Heard("textDocument/diagnostic"); checked.Status != model.Current || pulls != 2 {
		t.Fatalf("%d pulls gave %+v", pulls, checked.Report)
	}
}
