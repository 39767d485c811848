package core_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

// heard is all the feedback on some edits, however many deliveries it took.
type heard struct {
	feedback.Feedback
	text string
	// longest is the size of the largest delivery. How many there are depends on the machine.
	longest int
}

// settle reports a save, and collects feedback until nothing is pending.
func settle(agent *testbed.Agent, saved ...string) (all heard) {
	agent.T.Helper()
	testbed.Eventually(agent.T, "feedback is complete", func() bool {
		reply := core.Saved(agent.T.Context(), agent.Context, core.Save{Paths: saved})
		part := testbed.Decode[feedback.Feedback](agent.T, reply)
		part.Introduced = append(all.Introduced, part.Introduced...)
		part.Checked = append(all.Checked, part.Checked...)
		part.Resolved += all.Resolved
		all = heard{part, strings.TrimSpace(all.text + "\n" + reply.Text()), max(all.longest, len(reply.Text()))}
		saved = nil
		return part.PendingCount == 0 && part.Status != model.Pending
	})
	return all
}

func heardIn(t *testing.T, reply core.Reply) heard {
	t.Helper()
	return heard{Feedback: testbed.Decode[feedback.Feedback](t, reply), text: reply.Text()}
}

func (h heard) want(t *testing.T, resolved int, places ...string) heard {
	t.Helper()
	found := map[string]bool{}
	for _, d := range h.Introduced {
		found[fmt.Sprintf("%s:%d", d.Path, d.Line)] = true
	}
	for _, place := range places {
		if !found[place] {
			t.Fatalf("%s is missing from:\n%s", place, h.text)
		}
	}
	if len(found) != len(places) || h.Resolved != resolved {
		t.Fatalf("want new errors at %v and %d fixed, got:\n%s", places, resolved, h.text)
	}
	return h
}

func beginTurn(agent *testbed.Agent) {
	testbed.Decode[feedback.Feedback](agent.T, core.BeginTurn(agent.T.Context(), agent.Context))
}

// resumes settles the feedback, and reports whether completion then sends the agent back.
func resumes(agent *testbed.Agent) bool {
	settle(agent)
	return testbed.Decode[feedback.Feedback](agent.T, core.Complete(agent.T.Context(), agent.Context)).Resume
}

// A changed signature, a created module and a deleted file each reach files that were never opened.
func TestFalloutReachesUnopenedFilesAndNamesNoOldError(t *testing.T) {
	inEach(t, realServers, func(t *testing.T, w world) {
		lib, main, far := w.file("lib"), w.file("main"), w.file("far")
		oldError := map[string]string{".py": "old: int = ''\n", ".ts": "const old: number = '';\n"}[w.extension]
		reexport := map[string]string{".py": "from lib import *\n", ".ts": "export * from './lib';\n"}[w.extension]
		w.Write(w.file("front"), reexport)
		w.Write(far, w.user("front")+oldError)
		w.Write(w.file("waiting"), w.user("later"))
		w.Write(w.file("apart"), oldError)
		beginTurn(w.agent)

		w.Write(lib, w.changedLibrary)
		told := settle(w.agent, lib).want(t, 0, main+":2", far+":2")
		if strings.Contains(fmt.Sprint(told.Checked), "apart") {
			t.Fatalf("an unrelated file was checked: %v", told.Checked)
		}
		if again := settle(w.agent); again.text != "" {
			t.Fatalf("told twice: %s", again.text)
		}
		w.Write(lib, w.library) // by a shell: nobody says so
		settle(w.agent).want(t, 2)

		w.Write(w.file("later"), w.library)
		testbed.WantText(t, fmt.Sprint(settle(w.agent).want(t, 0).Checked), "waiting")
		beginTurn(w.agent) // the last one began with that import unresolved
		testbed.Must(t, os.Rename(w.Path(far), w.Path(w.file("farther"))))
		testbed.Must(t, os.Remove(w.Path(w.file("later"))))
		settle(w.agent).want(t, 1, w.file("waiting")+":1")
		testbed.Must(t, os.Remove(w.Path(w.file("waiting"))))
		settle(w.agent).want(t, 1)
		if resumes(w.agent) {
			t.Fatal("sent back for a deleted file's error")
		}
	})
}

func TestReadFileStartsItsServerAndTellsNothing(t *testing.T) {
	inEach(t, []language{python}, func(t *testing.T, w world) {
		main := w.file("main")
		w.Write(main, w.user("lib")+"old: int = ''\n")
		w.Write("notes.txt", "no server reads this\n")
		touch := core.Touch{Paths: []string{"../outside.py", "notes.txt", "missing.py", main}}
		if told := core.Touched(t.Context(), w.agent.Context, touch); told.Text() != "" {
			t.Fatalf("a read was answered with: %s", told.Text())
		}
		testbed.Eventually(t, "the server runs", func() bool {
			servers := w.agent.Servers()
			return len(servers) == 1 && servers[0].State == "running"
		})
		w.Write(main, w.Read(main)+"planted\n")
		settle(w.agent, main).want(t, 0, main+":4")
	})
}

func TestEditRightAfterAReadIsNotTakenForTheEarlierText(t *testing.T) {
	inEach(t, []language{python}, func(t *testing.T, w world) {
		main := w.file("main")
		w.Write(main, w.user("lib"))
		core.Touched(t.Context(), w.agent.Context, core.Touch{Paths: []string{main}})
		w.Write(main, w.user("lib")+"planted\n")
		testbed.Eventually(t, "the server starts", func() bool { return len(w.agent.Servers()) == 1 })
		settle(w.agent, main).want(t, 0, main+":3")
	})
}

func TestDeletedModuleBreaksImportersThatWereNeverChecked(t *testing.T) {
	inEach(t, []language{python, tsgo}, func(t *testing.T, w world) {
		beginTurn(w.agent)
		testbed.Must(t, os.Remove(w.Path(w.file("lib"))))
		settle(w.agent, w.file("lib")).want(t, 0, w.file("main")+":1")
	})
}

func TestFalloutIsGroupedByCauseAndSkippedWhereNoneCanBe(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		for i := range 9 {
			w.Write(fmt.Sprintf("user%d.ts", i), w.user("lib"))
		}
		beginTurn(w.agent)
		w.Write("lib.ts", strings.Replace(w.library, "return w", "return w * w", 1))
		told := settle(w.agent, "lib.ts")
		if fmt.Sprint(told.Checked) != "[lib.ts]" || !strings.HasSuffix(told.text, "no new errors in lib.ts") {
			t.Fatalf("got %v: %s", told.Checked, told.text)
		}
		w.Write("lib.ts", w.changedLibrary)
		told = settle(w.agent, "lib.ts")
		if len(told.Introduced) != 10 || strings.Count(told.text, "Expected 2 arguments") > 3 {
			t.Fatalf("got %s", told.text)
		}
		done := core.Complete(t.Context(), w.agent.Context)
		testbed.WantText(t, done.Text(), "left unfixed", "area [2554]: 10 in 10 files, such as")
	})
}

func TestSinceGivesOnlyWhatTheWorkingTreeIntroduced(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		w.Write("old.ts", w.user("lib")+"const old: number = '';\n")
		w.Commit()
		w.Write("lib.ts", w.changedLibrary)
		w.Write("new.ts", "export const a: string = 1;\n")
		w.Git("mv", "old.ts", "moved.ts")
		reply := w.agent.Inspect("diagnostics", object{"since": "HEAD"})
		heardIn(t, reply).want(t, 0, "main.ts:2", "moved.ts:2", "new.ts:1")
		reply = w.agent.Inspect("diagnostics", object{"since": "--output=x"})
		testbed.WantFailure(t, reply, model.NotFound, "not a commit")
	})
}

// Old errors that only moved are not new, and a flood of new ones is capped in count and bytes.
func TestOneNewErrorAmongThousandsThatMoved(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	old := strings.Repeat("BAD\nHINT\n", 2500)
	s.Write("a.fake", old+old)
	beginTurn(s.agent)
	s.Write("a.fake", "fine\n"+old+"BAD\n"+old)
	told := settle(s.agent, "a.fake")
	isThePlantedOne := len(told.Introduced) == 1 && told.Introduced[0].Line/2 == 2501
	if !isThePlantedOne || told.longest > 1000 || told.Reports[0].Omitted != 4981 {
		t.Fatalf("got %s", told.text)
	}

	s.Write("b.fake", strings.Repeat("BAD "+strings.Repeat("x", 900)+"\n", 500))
	told = settle(s.agent, "b.fake")
	if told.longest > 14_000 {
		t.Fatalf("the text has %d bytes", told.longest)
	}
	testbed.WantText(t, told.text, "500 errors", "480 more")
}

// A slow server holds up no edit, and its late verdicts on texts that are gone are never told.
func TestEditsDuringASlowCheckArePendingAndOnlyTheLastIsTold(t *testing.T) {
	t.Parallel()
	s := newScene(t, object{"post_edit_wait_ms": 20, "completion_wait_ms": 20, "completion_limit_ms": 20}, fakeserver.Slow)
	beginTurn(s.agent)
	for i := range 10 {
		s.Write("a.fake", fmt.Sprintf("BAD %d\n", i))
		reply := core.Saved(t.Context(), s.agent.Context, core.Save{Paths: []string{"a.fake"}})
		testbed.WantText(t, reply.Text(), "pending: a.fake")
	}
	done := testbed.Decode[feedback.Feedback](t, core.Complete(t.Context(), s.agent.Context))
	if done.Resume || done.Status != model.Pending {
		t.Fatalf("got %+v", done)
	}
	s.server.Open("go")
	if told := settle(s.agent); len(told.Introduced) != 1 || told.Introduced[0].Text != "BAD 9" {
		t.Fatalf("got %s", told.text)
	}
}

// A server that answers with an error gives neither a clean file nor a finding.
func TestFailedCheckIsToldAsSuch(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil, fakeserver.Refuse)
	told := settle(s.agent, "a.fake", "../outside.fake")
	testbed.WantText(t, told.text, "a.fake: unavailable", "the checker broke", "outside the root")
	if strings.Contains(told.text, "no new errors") {
		t.Fatalf("got %s", told.text)
	}
}

func TestFirstSaveComparesWithGitOrSaysThatItCannot(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("a.fake", "BAD old\nBAD new\n")
	testbed.WantText(t, settle(s.agent, "a.fake").want(t, 0, "a.fake:1", "a.fake:2").text, "no earlier text")
	s.Write("a.fake", "BAD old\n")
	s.Commit()
	s.Write("a.fake", "BAD new\r\nBAD old\r\n")
	testbed.WantText(t, settle(s.Open(s.config(nil)), "a.fake").want(t, 0, "a.fake:1").text, "last commit")
}

func TestCompletionSendsBackOncePerGeneration(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Write("old.fake", "BAD\n")
	beginTurn(s.agent)
	s.Write("old.fake", "fine\nBAD\n")
	if resumes(s.agent) {
		t.Fatal("sent back for an old error")
	}
	for _, content := range []string{"BAD\n", "BAD\nand still\n"} {
		s.Write("a.fake", content)
		if !resumes(s.agent) {
			t.Fatalf("not sent back for %q", content)
		}
	}
	if resumes(s.agent) {
		t.Fatal("sent back twice for one generation")
	}
	beginTurn(s.agent)
	s.Write("a.fake", "BAD\nin another turn\n")
	if resumes(s.agent) {
		t.Fatal("sent back for an earlier turn's error")
	}
}

func TestOthersChangesNeverSendTheAgentBack(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	s.Commit()
	s.Git("checkout", "-q", "-b", "broken")
	s.Write("theirs.fake", "BAD\n")
	s.Commit()
	s.Git("checkout", "-q", "main")
	beginTurn(s.agent)
	s.Git("merge", "-q", "broken")
	settle(s.agent).want(t, 0)
	if resumes(s.agent) {
		t.Fatal("sent back for a merge")
	}

	other := s.Open(s.config(nil))
	beginTurn(other)
	s.Write("a.fake", "BAD\n")
	settle(other, "a.fake").want(t, 0, "a.fake:1")
	settle(s.agent).want(t, 0)
	if resumes(s.agent) || !resumes(other) {
		t.Fatal("the wrong context was sent back")
	}

	other.Close()
	s.Write("mine.fake", "BAD\n")
	s.Commit()
	s.Git("checkout", "-q", "-b", "next")
	if !resumes(s.agent) {
		t.Fatal("committing an error made it somebody else's")
	}
}

// A check that failed is tried again, so that the error behind it is not lost.
func TestErrorSavedWhileTheServerWasDownIsToldAtCompletion(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil, fakeserver.ExitAtStart)
	beginTurn(s.agent)
	s.Write("a.fake", "BAD\n")
	told := settle(s.agent, "a.fake")
	if told.Status != model.Unavailable || settle(s.agent).Status != model.Unavailable {
		t.Fatalf("got %s", told.text)
	}
	s.server.Open("go")
	testbed.Eventually(t, "the server is back", func() bool { return s.agent.Report("a.fake").Errors == 1 })
	testbed.Eventually(t, "completion sends the agent back", func() bool {
		done := testbed.Decode[feedback.Feedback](t, core.Complete(t.Context(), s.agent.Context))
		if !done.Resume && done.Status != model.Pending {
			t.Fatalf("got %+v", done)
		}
		return done.Resume
	})
}

func TestFeedbackSurvivesACallerWhoLeftAndOwnsUpToALostTurn(t *testing.T) {
	t.Parallel()
	s := newScene(t, nil)
	beginTurn(s.agent)
	s.Write("a.fake", "BAD\n")
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	testbed.Eventually(t, "the check is done", func() bool {
		testbed.WantFailure(t, core.Saved(gone, s.agent.Context, core.Save{Paths: []string{"a.fake"}}), model.Cancelled)
		return len(testbed.Decode[struct{ Pending []string }](t, s.agent.Inspect("status", nil)).Pending) == 0
	})
	settle(s.agent).want(t, 0, "a.fake:1")

	s.agent.Release()
	done := testbed.Decode[feedback.Feedback](t, core.Complete(t.Context(), s.agent.Context))
	if done.Complete || done.Status == model.Current {
		t.Fatalf("got %+v", done)
	}
}

func TestErrorInAFileSavedUnchangedIsStillNew(t *testing.T) {
	inEach(t, []language{tsgo}, func(t *testing.T, w world) {
		w.agent.WantErrors("main.ts")
		w.Write("lib.ts", w.changedLibrary)
		settle(w.agent, "lib.ts", "main.ts").want(t, 0, "main.ts:2")
	})
}
