package core_test

import (
	"os"
	"slices"
	"syscall"
	"testing"

	"codeintel/core/navigate"
	"codeintel/internal/testbed"
)

const oneError = "marker: int = ''\n"

// wantBroken checks the whole root, and that a search finds the very files that have errors.
func wantBroken(t *testing.T, agent *testbed.Agent, want ...string) navigate.FolderReport {
	t.Helper()
	folder := testbed.Decode[navigate.FolderReport](t, agent.Inspect("diagnostics", object{"path": "."}))
	var got []string
	for _, report := range folder.Reports {
		got = append(got, report.File)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Fatalf("errors in %v, want %v: %+v", got, want, folder)
	}
	testbed.WantText(t, agent.Call("code_intel", object{"operation": "search", "query": "marker"}).Text(), want...)
	return folder
}

func TestChecksAndSearchJudgeAFolderByEvidence(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- pyproject.toml --\n-- cached/CACHEDIR.TAG --\n")
	p.Write("tool/venv/make.py", oneError)
	p.Write("cached/kept.py", oneError)
	p.Commit()
	for _, name := range []string{"ports/out/new.py", "build/lib/copy.py", "env/tool.py"} {
		p.Write(name, oneError)
	}
	p.Write("env/conda-meta/history", "")
	agent := p.Open(nil)
	wantBroken(t, agent, "cached/kept.py", "ports/out/new.py", "tool/venv/make.py")
	status := agent.Call("code_intel", object{"operation": "status"}).Text()
	testbed.WantText(t, status, "build/lib", "build output, going by pyproject.toml", "an environment or a cache")

	p.Git("add", "build")
	wantBroken(t, agent, "build/lib/copy.py", "cached/kept.py", "ports/out/new.py", "tool/venv/make.py")
}

func TestChecksAndSearchFollowARootThatIsMadeAgain(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- first.py --\n"+oneError)
	agent := p.Open(nil)
	wantBroken(t, agent, "first.py")
	testbed.Must(t, os.RemoveAll(p.Dir))
	p.Write("pkg/second.py", oneError)
	wantBroken(t, agent, "pkg/second.py")
	p.Write("late.py", oneError)
	wantBroken(t, agent, "late.py", "pkg/second.py")
}

func TestALinkedSourceFileOrAPipeIsAGap(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- lib.py --\n"+python.library+"-- main.py --\n"+python.user("lib"))
	outside := testbed.NewProject(t, "-- lent.py --\nunrelated = 1\n")
	testbed.Must(t, os.Symlink(outside.Path("lent.py"), p.Path("lent.py")))
	agent := p.Open(nil)
	agent.WantReferences(area, "lib.py:1", "main.py:1", "main.py:2")

	testbed.Must(t, syscall.Mkfifo(p.Path("pipe.py"), 0o600))
	reply := agent.Inspect("diagnostics", object{"path": "."})
	testbed.WantText(t, reply.Text(), "lent.py: not read", "pipe.py: not a regular file")
	if testbed.Decode[navigate.FolderReport](t, reply).Complete {
		t.Error("the check is called complete")
	}
}
