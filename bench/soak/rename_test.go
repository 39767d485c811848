//go:build soak && linux

package soak

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"codeintel/core"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/edits"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

// What became of an apply or an undo, with the disk found to agree.
const (
	applied    = "edits: applied"
	undone     = "edits: undone"
	rolledBack = "edits: rolled back"
	recovered  = "edits: recovered"
)

// edit is a proposal, and our own idea of it.
type edit struct {
	refactor.Proposal
	// outcome is the files as an apply or an undo must leave them.
	outcome func(before files, undo bool) files
	// gone is a name that a clean edit leaves nowhere, or "".
	gone string
}

// propose asks for a rename of the library's function.
func (a *agent) propose() (edit, error) {
	p := a.project
	from, to := p.function(), p.newName()
	r := edit{gone: from}
	arguments := object{"action": "rename", "symbol": from, "path": p.library(), "new_name": to}
	err := a.call("code_propose", arguments, &r.Proposal)
	var names []string
	for _, file := range r.Files {
		names = append(names, file.Path)
	}
	r.outcome = func(before files, undo bool) files {
		if undo {
			return before.swapped(names, to, from)
		}
		return before.swapped(names, from, to)
	}
	return r, err
}

// write applies or undoes an edit under a fault, if any, and holds the disk to the
// reply: all of the edit, or none. The caller holds writing.
func (a *agent) write(r edit, undo bool, fault *diskFault) error {
	p := a.project
	before := p.now()
	after := r.outcome(before, undo)
	p.expect(unmatched(before, after), after)
	var result core.Applied
	lift := a.faults.arm(p, fault)
	w, err := p.during(func() error {
		return a.call("code_apply", object{"proposal_id": r.ID, "undo": undo, "accept_risks": !undo}, &result)
	})
	lift()
	if fault != nil && fault.saved != nil {
		maps.Copy(before, fault.saved)
		maps.Copy(after, fault.saved)
	}
	switch {
	case err == nil:
		p.settle(after)
		a.tally.add(map[bool]string{false: applied, true: undone}[undo])
	case model.Is(err, edits.RecoveryRequired):
		a.recoverJournals()
		if maps.Equal(p.readDisk(a.t), after) {
			before = after
		}
		p.settle(before)
		a.tally.add(recovered)
	case model.Is(err, edits.RolledBack):
		a.recoverJournals() // a full disk may have kept a journal that was never acted on
		a.tally.add(rolledBack)
		fallthrough
	default:
		p.settle(before)
	}
	p.wantDisk(a.t, string(core.Encode(object{"edit": r.Title, "undo": undo, "reply": result.Status, "refusal": err})))
	a.judgeFeedback("code_apply", w, result.Feedback)
	if err == nil && !undo && fault == nil {
		a.judgeEdit(r, before, after)
	}
	return err
}

// judgeEdit holds an applied edit to its preview, and one called clean to having missed nothing.
func (a *agent) judgeEdit(r edit, before, after files) {
	for _, file := range r.Files {
		destination := cmp.Or(file.NewPath, file.Path)
		if file.BeforeDigest != before.digest(file.Path) || file.AfterDigest != after.digest(destination) {
			a.t.Fatalf("%s was %q and is %q, which is not the preview: %s",
				file.Path, before[file.Path], after[destination], core.Encode(file))
		}
	}
	for name, content := range after {
		if r.Verdict == verify.Clean && r.gone != "" && strings.Contains(content, r.gone) {
			a.t.Fatalf("wrong clean: %s left %s as %q", core.Encode(r.Proposal), name, content)
		}
	}
}

// recoverJournals does what `codeintel recover` does, until the project has no journal.
func (a *agent) recoverJournals() {
	testbed.Eventually(a.t, "recovery", func() bool {
		findings, err := edits.NewJournal(edits.Disk{}, a.host.Dirs.Home).Recover(a.t.Context())
		testbed.Must(a.t, err)
		return !slices.ContainsFunc(
			findings,
			func(f edits.Finding) bool { return f.Root == a.project.dir && f.State.Unresolved() },
		)
	})
}

// renameAlone wants a clean verdict, and every byte back after the undo.
func (a *agent) renameAlone() error {
	a.project.writing.Lock()
	defer a.project.writing.Unlock()
	r, err := a.propose()
	if err == nil && r.Verdict != verify.Clean {
		err = a.notYet("a clean rename", r.Proposal)
	}
	if err == nil {
		err = a.write(r, false, nil)
	}
	if err == nil {
		err = a.checkAny()
	}
	if err == nil {
		err = a.write(r, true, nil)
	}
	return err
}

// renameAmongEdits lets saves come between the steps. A step may then be refused as stale, but must keep them.
func (a *agent) renameAmongEdits() error {
	r, err := a.propose()
	for _, undo := range []bool{false, true} {
		if err != nil {
			break
		}
		if pick(a, true, false) {
			a.saveAny()
		}
		err = func() error {
			a.project.writing.Lock()
			defer a.project.writing.Unlock()
			return a.write(r, undo, nil)
		}()
	}
	if model.Is(err, model.Stale) {
		return nil
	}
	return err
}

// renameUnder meets a fault in an apply or in its undo, and succeeds if that ends with the wanted code.
func (a *agent) renameUnder(fault *diskFault, want model.Code) error {
	a.project.writing.Lock()
	defer a.project.writing.Unlock()
	r, err := a.propose()
	undo := pick(a, true, false)
	if err == nil && undo {
		err = a.write(r, false, nil)
	}
	if err != nil {
		return err
	}
	if err = a.write(r, undo, fault); !model.Is(err, want) {
		return a.notYet(string(want), err)
	}
	a.insist("a verdict after a failed edit", a.checkAny)
	return nil
}

// An edit of three files makes this many writes: 4 for its journal, and 3 for each file.
const journalWrites, editWrites = 4, 13

func (a *agent) renameWithRefusal() error {
	return a.renameUnder(&diskFault{after: a.random.IntN(editWrites)}, edits.RolledBack)
}

func (a *agent) renameOnFullDisk() error {
	return a.renameUnder(
		&diskFault{after: journalWrites + a.random.IntN(editWrites-journalWrites), lasting: true},
		edits.RecoveryRequired,
	)
}

// renameDuringSave has the user save the library after the edit's first comparison, and before its last.
func (a *agent) renameDuringSave() error {
	p, fault := a.project, &diskFault{after: a.random.IntN(journalWrites)}
	fault.save = func() files {
		return files{p.library(): p.now()[p.library()] + "\n" + p.comment + " saved meanwhile"}
	}
	return a.renameUnder(fault, edits.RolledBack)
}
