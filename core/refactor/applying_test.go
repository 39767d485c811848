package refactor_test

import (
	"context"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
	"codeintel/internal/text"
)

// Each kind of edit of shapes.py that other files can feel.
var (
	renameArea  = arguments{"action": "rename", "path": "shapes.py", "symbol": "area", "new_name": "surface"}
	moveShapes  = arguments{"action": "move_file", "path": "shapes.py", "new_path": "figures.py"}
	deleteArea  = arguments{"action": "safe_delete", "path": "shapes.py", "symbol": "area"}
	replaceArea = arguments{"action": "replace_body", "path": "shapes.py", "symbol": "area", "text": widenArea["text"]}
	shadowArea  = arguments{"action": "insert_after", "path": "shapes.py", "symbol": "area", "text": "del area\n"}
)

func TestAUseThatCannotBeReadNeedsAcceptance(t *testing.T) {
	a := newAgent(t, map[string]string{"shapes.py": shapes}, nil)
	for _, user := range []string{
		"# coding: latin-1\n# caf\xe9\n" + shapesUser,
		shapesUser + strings.Repeat("# filler\n", text.MaxFileBytes/9+1),
	} {
		a.write("user.py", user)
		for _, args := range []arguments{renameArea, moveShapes, deleteArea, replaceArea, shadowArea} {
			reply := a.call("code_propose", args)
			if failure, refused := reply.Result.(core.Failure); refused {
				testbed.WantText(t, failure.Reason, "user.py")
				continue
			}
			p := testbed.Decode[refactor.Proposal](t, reply)
			testbed.WantText(t, a.refused(refactor.RisksNotAccepted, "code_apply", byID(p)).Reason, "user.py")
		}
	}
}

func TestImportsThatAreNotUpdatedNeedAcceptance(t *testing.T) {
	for _, config := range []arguments{{}, {"verify_wait_ms": 0}} {
		s := newScripted(t, config)
		p := s.propose(arguments{"action": "move_file", "path": "a.x", "new_path": "c.x"})
		testbed.WantText(t, s.refused(refactor.RisksNotAccepted, "code_apply", byID(p)).Reason, "NOT updated")
	}
}

func TestAProposalHoldsOnlyWhileItsVerdictDoes(t *testing.T) {
	const base = "class A:\n    def total(self): return 1\n    def run(self): return self.total()\n"
	a := newAgent(t, map[string]string{"shapes.py": shapes, "base.py": base}, nil)
	for _, c := range []struct {
		args arguments
		late string
	}{
		{renameArea, shapesUser},
		{moveShapes, shapesUser},
		{deleteArea, shapesUser},
		{replaceArea, shapesUser},
		{
			arguments{"action": "rename", "path": "base.py", "symbol": "A/total", "new_name": "size"},
			"from base import A\nclass B(A):\n    def size(self): return 99\n",
		},
	} {
		a.write("late.py", "")
		p := a.propose(c.args)
		wantClean(t, p)
		a.write("late.py", c.late)
		// What was accepted is what the preview showed.
		failure := a.refused(model.Stale, "code_apply", arguments{"proposal_id": p.ID, "accept_risks": true})
		testbed.WantText(t, failure.Reason, "late.py changed after the preview")
	}

	// Neither an unrelated change nor a saved copy of the preview is a reason to refuse.
	p := a.propose(renameArea)
	a.write("late.py", "print(1)\n")
	a.write("preview.log", p.Text())
	a.write("change.patch", p.Files[0].Diff)
	a.apply(p)
}

func TestMovingAFileThatFeedbackHasNotSeenYet(t *testing.T) {
	s := newScripted(t, arguments{"post_edit_wait_ms": 5000})
	s.call("code_inspect", arguments{"action": "diagnostics", "path": "a.x"})
	s.write("made.x", "old\n")
	p := s.propose(arguments{"action": "move_file", "path": "made.x", "new_path": "moved.x"})
	reply := s.call("code_apply", arguments{"proposal_id": p.ID, "accept_risks": true})
	if told := testbed.Decode[core.Applied](t, reply).Feedback; told.Status == model.Unavailable {
		t.Errorf("got %s", reply.Text())
	}
}

func TestApplyIncludesRisks(t *testing.T) {
	const program = "class Cart:\n    def total(self): return 1\ndef show(c):\n    return c.total()\n"
	a := newAgent(t, map[string]string{"cart.py": program}, nil)
	p := a.propose(arguments{"action": "rename", "symbol": "Cart/total", "new_name": "grand"})
	a.refused(model.InvalidArgument, "code_apply", arguments{"proposal_id": p.ID, "include": []int{9}})
	a.write("other.py", "print(1)\n")
	testbed.Decode[refactor.Applied](t, a.call("code_apply", arguments{"proposal_id": p.ID, "include": []int{1}}))
	shown := a.propose(arguments{"action": "show", "proposal_id": p.ID})
	if got := a.read("cart.py"); got != strings.ReplaceAll(program, "total", "grand") || shown.EditCount != 2 {
		t.Errorf("cart.py holds %q after\n%s", got, shown.Text())
	}
	testbed.Decode[refactor.Applied](t, a.call("code_apply", undoOf(p)))
	if a.read("cart.py") != program {
		t.Error("undo left part of the edit")
	}
}

// cancelling ends a call at its first rename.
type cancelling struct {
	edits.Disk
	cancel func()
}

func (c cancelling) Rename(from, to string, mode edits.RenameMode) error {
	c.cancel()
	return c.Disk.Rename(from, to, mode)
}

func TestAnEditWhoseCallerLeftIsToldWithTheNextAnswer(t *testing.T) {
	s := renaming(t, arguments{})
	p := s.propose(renameOld)
	ctx, cancel := context.WithCancel(t.Context())
	s.project.Host.Faults.Files = cancelling{cancel: cancel}
	testbed.WantText(t, core.Call(ctx, s.c.Context, "code_apply", core.Encode(byID(p))).Text(), "applied "+p.ID)
	show := arguments{"action": "show", "proposal_id": p.ID}
	testbed.WantText(t, s.call("code_propose", show).Text(), "edit "+p.ID+" was applied, although")
	if again := s.call("code_propose", show); len(again.Notices) > 0 {
		t.Errorf("it is told twice: %s", again.Text())
	}
}
