package core_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/navigate"
	"codeintel/internal/testbed"
	"codeintel/internal/watch"
)

func TestWorktreeInsideTheCheckoutNeverCrossesOver(t *testing.T) {
	inEach(t, []language{python, tsserver}, func(t *testing.T, w world) {
		w.Commit()
		w.agent.WantReferences(area, w.uses("main")...)
		w.Git("worktree", "add", "-q", "-b", "other", "trees/other")
		w.Write(w.file("trees/other/lib"), w.changedLibrary)

		w.agent.WantErrors(w.file("trees/other/main"), 2)
		w.agent.WantErrors(w.file("main"))
		w.agent.WantReferences(area, w.uses("main")...)
		var inside []string
		for _, place := range w.uses("main") {
			inside = append(inside, "trees/other/"+place)
		}
		w.agent.WantReferences(object{"symbol": "area", "path": "trees/other"}, inside...)
		if folder := testbed.Decode[navigate.FolderReport](
			t,
			w.agent.Inspect("diagnostics", object{"path": "."}),
		); folder.Checked != 2 ||
			folder.Errors > 0 {
			t.Fatalf("got %+v", folder)
		}
	})
}

// From inside, Node would find the main checkout's links above.
func TestWorktreeUsesItsOwnPackages(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, monorepo)
	p.Commit()
	link(t, p, "node_modules/@acme/shapes", "packages/shapes")
	p.Git("worktree", "add", "-q", "-b", "other", "tree")
	p.Write("tree/packages/shapes/src/index.ts", tsserver.changedLibrary)
	p.Open(nil).WantErrors("tree/packages/app/src/main.ts", 3)
}

// Agent Zero's projects lie inside its own checkout, which ignores them.
func TestClonesUnderARootThatAnOuterCheckoutIgnores(t *testing.T) {
	t.Parallel()
	outer := testbed.NewProject(
		t,
		"-- .gitignore --\nusr/\n*.py\n-- usr/workdir/first/lib.py --\n"+python.library+"-- usr/workdir/first/main.py --\n"+python.user(
			"lib",
		),
	)
	outer.Commit()
	first := &testbed.Project{T: t, Dir: outer.Path("usr/workdir/first"), Host: outer.Host}
	first.Commit()
	p := &testbed.Project{T: t, Dir: outer.Path("usr/workdir"), Host: outer.Host}
	p.Write("loose.py", "x: int = ''\n")
	agent := p.Open(nil)
	agent.WantReferences(area, "first/lib.py:1", "first/main.py:1", "first/main.py:2")

	p.Git("clone", "-q", "first", "second")
	p.Write("second/lib.py", python.changedLibrary)
	if failure := testbed.Decode[core.Failure](t, agent.Inspect("references", area)); len(failure.Candidates) != 2 {
		t.Fatalf("got %+v", failure)
	}
	agent.WantReferences(
		object{"symbol": "area", "path": "second"},
		"second/lib.py:1",
		"second/main.py:1",
		"second/main.py:2",
	)
	testbed.WantText(
		t,
		agent.Inspect("diagnostics", object{"path": "."}).Text(),
		"2 errors in 5 files",
		"loose.py: 1 error",
		"second/main.py: 1 error",
	)
}

func TestUseInASiblingPythonProjectIsFound(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(
		t,
		"-- a/pyproject.toml --\n-- a/src/lib.py --\n"+python.library+"-- b/pyproject.toml --\n-- b/main.py --\n"+python.user(
			"lib",
		),
	)
	p.Open(nil).WantReferences(area, "a/src/lib.py:1", "b/main.py:1", "b/main.py:2")
}

func TestUnreadableFileThatMentionsTheNameIsAGap(t *testing.T) {
	inEach(t, []language{python}, func(t *testing.T, w world) {
		w.Write("other.py", "# caf\xe9\n")
		w.agent.WantReferences(area, w.uses("main")...)
		w.Write("other.py", "# caf\xe9\n"+w.user("lib"))
		testbed.WantText(t, w.agent.Inspect("references", area).Text(), "incomplete: not searched", "other.py is not UTF-8")
	})
}

func TestBranchSwitchOf5000FilesIsOneBatchWithNoRestart(t *testing.T) {
	inEach(t, []language{python, tsgo}, func(t *testing.T, w world) {
		lay := func(value int) {
			for i := range 5000 {
				w.Write(w.file(fmt.Sprintf("bulk/%d/m%d", i%50, i+value*100)), fmt.Sprintln(value))
			}
		}
		lay(0)
		w.Commit()
		w.Git("checkout", "-q", "-b", "other")
		testbed.Must(t, os.RemoveAll(w.Path("bulk")))
		lay(1)
		w.Write(w.file("lib"), w.changedLibrary)
		w.Commit()
		before := w.agent.WantErrors(w.file("main"), 2)
		w.Git("checkout", "-q", "main")
		if after := w.agent.WantErrors(w.file("main")); after.Generation != before.Generation {
			t.Fatal("the server was restarted")
		}
	})
}

func TestAnswersFollowTheDiskWithoutEvents(t *testing.T) {
	t.Parallel()
	for says, options := range map[string]watch.Options{
		"can lose events": {FileSystem: 0x01021997, DropEvents: true}, "no event came": {DropEvents: true}, "folders to watch": {MaxWatches: 1},
	} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			p := testbed.NewProject(t, "-- pkg/lib.py --\n"+python.library+"-- main.py --\n"+python.user("pkg.lib"))
			p.Host.Faults.Watch = options
			agent := p.Open(nil)
			agent.WantErrors("main.py")
			p.Write("pkg/lib.py", python.changedLibrary)
			agent.WantErrors("main.py", 2)
			p.Write("pkg/lib.py", strings.Replace(python.changedLibrary, ", h: int", "        ", 1)) // the same size
			agent.WantErrors("main.py")
			testbed.WantText(t, agent.Inspect("status", nil).Text(), "before each answer", says)
		})
	}
}
