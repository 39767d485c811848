package refactor_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

type arguments = testbed.Object

// agent uses the tools on a temporary project, as a caller would.
type agent struct {
	*testing.T
	project *testbed.Project
	c       *testbed.Agent
}

func newAgent(t *testing.T, files map[string]string, config arguments) agent {
	t.Helper()
	a := agent{T: t, project: testbed.NewProject(t, "")}
	for name, content := range files {
		a.write(name, content)
	}
	patient := arguments{"verify_wait_ms": testbed.Patience.Milliseconds()}
	maps.Copy(patient, config)
	a.c = a.project.Open(patient)
	return a
}

func (a agent) in(t *testing.T) agent { return agent{t, a.project, a.c} }

func (a agent) must(err error) {
	a.Helper()
	testbed.Must(a, err)
}

func (a agent) path(name string) string    { return a.project.Path(name) }
func (a agent) write(name, content string) { a.project.Write(name, content) }

// read is empty for what is not a file.
func (a agent) read(name string) string {
	content, _ := os.ReadFile(a.path(name))
	return string(content)
}

// tree is every name under a folder, with its mode and bytes.
func (a agent) tree(dir string) map[string]string {
	tree := map[string]string{}
	a.must(filepath.WalkDir(a.path(dir), func(path string, entry fs.DirEntry, err error) error {
		info, _ := entry.Info()
		tree[a.c.Root.Rel(path)] = fmt.Sprint(info.Mode(), a.read(a.c.Root.Rel(path)))
		return err
	}))
	return tree
}

func (a agent) call(tool string, args arguments) core.Reply { return a.c.Call(tool, args) }

func (a agent) propose(args arguments) refactor.Proposal {
	a.Helper()
	return testbed.Decode[refactor.Proposal](a, a.call("code_propose", args))
}

func (a agent) apply(p refactor.Proposal) {
	a.Helper()
	testbed.Decode[refactor.Applied](a,
		a.call("code_apply", arguments{"proposal_id": p.ID, "accept_risks": p.NeedsAcceptance}))
}

// tryOut applies a proposal, looks, undoes it, and makes sure that a folder is as it was.
func (a agent) tryOut(p refactor.Proposal, dir string, look func()) {
	a.Helper()
	before := a.tree(dir)
	a.apply(p)
	look()
	testbed.Decode[refactor.Applied](a, a.call("code_apply", arguments{"proposal_id": p.ID, "undo": true}))
	if after := a.tree(dir); !maps.Equal(before, after) {
		a.Fatalf("undo left\n%q, not\n%q", after, before)
	}
}

// refused makes a call that must fail with a code, and change nothing.
func (a agent) refused(code model.Code, tool string, args arguments) core.Failure {
	a.Helper()
	before := a.tree(".")
	reply := a.call(tool, args)
	failure, _ := reply.Result.(core.Failure)
	if failure.Code != code {
		a.Errorf("%v: want %s, got %s", args, code, reply.Text())
	}
	if !maps.Equal(before, a.tree(".")) {
		a.Errorf("%v was refused, yet changed the project", args)
	}
	return failure
}
