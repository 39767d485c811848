package agreement

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/core/feedback"
	"codeintel/core/navigate"
	"codeintel/core/refactor"
	"codeintel/core/refactor/verify"
	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

var seeds = flag.Uint64("seeds", 3, "how many projects to generate for each language")

// claim is what one feature says that an edit broke, as sorted "path:line"s.
type claim struct {
	errors []string
	gaps   model.Gaps
}

func (c *claim) add(found ...model.Diagnostic) {
	for _, d := range found {
		if d.Severity == model.Error {
			c.errors = append(c.errors, fmt.Sprintf("%s:%d", d.Path, d.Line))
		}
	}
	slices.Sort(c.errors)
	c.errors = slices.Compact(c.errors)
}

func (c claim) covers(file string) bool {
	return slices.ContainsFunc(c.gaps, func(gap model.Gap) bool { return slices.Contains(gap.Files, file) })
}

func wholeCheck(agent *testbed.Agent) (c claim) {
	reply := agent.Inspect("diagnostics", testbed.Object{"path": ".", "limit": 1000})
	for _, report := range testbed.Decode[navigate.FolderReport](agent.T, reply).Reports {
		c.add(report.Diagnostics...)
	}
	return c
}

func propose(agent *testbed.Agent, s sample) claim {
	reply := agent.Call("code_propose", testbed.Object{
		"action": "replace_body", "path": s.file(s.edited), "symbol": s.edited.function(), "text": s.replacement,
	})
	proposal := testbed.Decode[refactor.Proposal](agent.T, reply)
	c := claim{gaps: proposal.Gaps}
	for _, risk := range proposal.Risks {
		if risk.Kind == verify.NewError {
			c.add(model.Diagnostic{Location: risk.Location, Severity: model.Error})
		}
	}
	return c
}

// claimOf counts a file without a verdict as a gap about it.
func claimOf(c claim, told feedback.Feedback) claim {
	c.add(told.Introduced...)
	if told.Status != model.Pending {
		c.gaps.Add(told.Gaps...)
	}
	for _, report := range told.Reports {
		if report.Status == model.Unavailable {
			c.gaps.Add(model.GapAt(model.GapUnchecked, []string{report.File}, report.Reason))
		}
	}
	return c
}

func TestFeaturesAgreeOnWhatAnEditBroke(t *testing.T) {
	t.Parallel()
	for _, d := range []dialect{python, typescript, golang} {
		for seed := range *seeds {
			t.Run(fmt.Sprint(d.name, seed), func(t *testing.T) {
				t.Parallel()
				compare(t, generate(d, rand.New(rand.NewPCG(seed, uint64(len(d.name))))), seed%3 != 2)
			})
		}
	}
}

func compare(t *testing.T, s sample, indexed bool) {
	p := testbed.NewProject(t, s.archive())
	p.Commit()
	patience := testbed.Patience.Milliseconds()
	agent := p.Open(testbed.Object{
		"index": indexed, "index_exclude": []string{"hidden/"}, "verify_wait_ms": patience, "post_edit_wait_ms": 10_000,
	})
	before := wholeCheck(agent)
	claims := map[string]claim{"a proposal": propose(agent, s)}

	testbed.Decode[feedback.Feedback](t, core.BeginTurn(t.Context(), agent.Context))
	edited := s.file(s.edited)
	p.Write(edited, strings.Replace(p.Read(edited), s.original(), s.replacement, 1))
	save := core.Save{Paths: []string{edited}}
	testbed.Eventually(t, "all the feedback", func() bool {
		told := testbed.Decode[feedback.Feedback](t, core.Saved(t.Context(), agent.Context, save))
		claims["feedback"], save = claimOf(claims["feedback"], told), core.Save{}
		return told.Status != model.Pending
	})
	since := agent.Inspect("diagnostics", testbed.Object{"since": "HEAD", "limit": 1000})
	claims["check --since"] = claimOf(claim{}, testbed.Decode[feedback.Feedback](t, since))

	want := slices.DeleteFunc(
		wholeCheck(agent).errors,
		func(place string) bool { return slices.Contains(before.errors, place) },
	)
	if len(want) == 0 {
		t.Fatalf("the edit %q broke nothing, so this project tests nothing", s.replacement)
	}
	for feature, c := range claims {
		for _, complaint := range s.judge(c, want) {
			t.Errorf("%s %s; it has %v with gaps %+v", feature, complaint, c.errors, c.gaps)
		}
	}
}

func (s sample) judge(c claim, want []string) (complaints []string) {
	for _, place := range want {
		file, _, _ := strings.Cut(place, ":")
		if !slices.Contains(c.errors, place) && !c.covers(file) {
			complaints = append(complaints, "misses "+place)
		}
	}
	for _, place := range c.errors {
		if !slices.Contains(want, place) {
			complaints = append(complaints, "invents "+place)
		}
	}
	// No check can read a Latin-1 file. Any other gap would be a hedge, but for a proposal that breaks already.
	last := s.modules[len(s.modules)-1]
	if last.latin1 && last.callee.name == s.edited.name && !c.covers(s.file(last)) {
		complaints = append(complaints, "does not name the caller that it cannot read")
	}
	for _, gap := range c.gaps {
		excused := last.latin1 && slices.Contains(gap.Files, s.file(last)) ||
			gap.Kind == model.GapDependants && len(gap.Files) > 0
		if !excused {
			complaints = append(complaints, "hedges with "+gap.Reason)
		}
	}
	return complaints
}
