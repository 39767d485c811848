package testrun

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"codeintel/internal/basecopy"
	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/lang"
)

// verdict is what a failure says about the change.
type verdict int

const (
	undecided verdict = iota
	isNew
	isOld
	isFlaky
)

// failure is a test that failed in the working tree.
type failure struct {
	lang.TestResult
	verdict verdict
	// absent: the base has no such test. inCompany: it passes alone, and fails among the others.
	absent, inCompany bool
	// alone, if set, runs it under a debugger.
	alone *debugRequest
}

// A few new failures that are quick to run may be chance, and get one more round.
const (
	fewFailures = 3
	quickRound  = 5 * time.Second
)

// judge runs a command's failures again, in the working tree and at the base, to find what each means.
func (r *run) judge(ctx context.Context, c command, first *attempt) {
	var all []*failure
	for _, result := range first.with(lang.Failed) {
		all = append(all, &failure{TestResult: result})
	}
	if err := r.decide(ctx, c, all); err != nil {
		r.gap(model.GapEarlier, "failures could not be compared with the base: "+err.Error())
	}
	for _, f := range all {
		if f.Blocks && f.verdict == isFlaky {
			why := f.ID + " failed outside any test, though not every time, so tests did not run; run again"
			r.gap(model.GapTests, why)
		}
		r.failures = append(r.failures, *f)
	}
}

func (r *run) decide(ctx context.Context, c command, all []*failure) error {
	began := time.Now()
	steady, unsteady, err := r.repeat(ctx, c, all, true)
	if err != nil {
		return err
	}
	if err := r.compare(ctx, c, steady, true); err != nil {
		return err
	}
	suspects := slices.DeleteFunc(steady, func(f *failure) bool { return f.verdict != isNew || f.Blocks })
	if len(suspects) <= fewFailures && time.Since(began) < quickRound {
		still, passing, err := r.repeat(ctx, c, suspects, true)
		settle(passing, isFlaky)
		if err := cmp.Or(err, r.compare(ctx, c, still, true)); err != nil {
			return err
		}
	}
	// One that passes alone may fail for what the change makes another test leave behind.
	for range 2 {
		var passing []*failure
		unsteady, passing, err = r.repeat(ctx, c, unsteady, false)
		if err != nil {
			return err
		}
		settle(passing, isFlaky)
	}
	for _, f := range unsteady {
		f.inCompany = true
	}
	return r.compare(ctx, c, unsteady, false)
}

func settle(failures []*failure, v verdict) {
	for _, f := range failures {
		f.verdict = v
	}
}

// only is what to ask a runner for: the failures alone, or else nothing, which means the whole command.
func only(failures []*failure, alone bool) (results []lang.TestResult) {
	for _, f := range failures {
		if alone {
			results = append(results, f.TestResult)
		}
	}
	return results
}

func (a *attempt) byID() map[string]lang.TestResult {
	results := map[string]lang.TestResult{}
	for _, result := range a.Results {
		if results[result.ID].Outcome != lang.Failed {
			results[result.ID] = result
		}
	}
	return results
}

// passes reports whether an attempt is known to have got past a failure.
func (a *attempt) passes(f *failure, result lang.TestResult) bool {
	return result.Outcome == lang.Passed || result.Outcome == "" && f.Blocks && a.trouble == "" && !a.blocks(f)
}

// blocks reports whether a failure to load or set up kept an attempt from running a test.
func (a *attempt) blocks(f *failure) bool {
	return slices.ContainsFunc(a.Results, func(other lang.TestResult) bool {
		mayHoldIt := !a.Begun || other.Unit == f.Unit && f.Unit != "" || other.Unit == "" && !f.Blocks
		return other.Blocks && other.Outcome == lang.Failed && mayHoldIt
	})
}

// repeat runs failures again in the working tree.
func (r *run) repeat(
	ctx context.Context, c command, all []*failure, alone bool,
) (failing, passing []*failure, err error) {
	if len(all) == 0 {
		return nil, nil, nil
	}
	again, err := r.attempt(ctx, c, request{doing: "running failures again", only: only(all, alone)})
	if err != nil {
		return nil, nil, err
	}
	results := again.byID()
	for _, f := range all {
		result := results[f.ID]
		if again.passes(f, result) {
			passing = append(passing, f)
			continue
		}
		failing = append(failing, f)
		if result.Outcome != lang.Failed || !alone {
			continue
		}
		f.TestResult = result // a runner looks more closely at a few
		if again.plan.Alone != nil && !f.Blocks {
			f.alone = &debugRequest{again.plan.Alone(result), c.dir, again.plan.Env}
		}
	}
	return failing, passing, nil
}

// compare runs failures at the base revision.
func (r *run) compare(ctx context.Context, c command, all []*failure, alone bool) error {
	if len(all) == 0 {
		return nil
	}
	if err := r.copyBase(ctx); err != nil {
		return err
	}
	var asked []*failure
	for _, f := range all {
		isAdded := func(path string) bool {
			return r.View.Exists(path) && !r.View.Exists(r.base.Inside(path)) && !basecopy.IsBuildTree(path)
		}
		if isAdded(c.dir) || f.File != "" && isAdded(f.File) {
			f.verdict, f.absent = isNew, true
		} else {
			asked = append(asked, f)
		}
	}
	if len(asked) == 0 {
		return nil
	}
	atBase := request{doing: "running failures at the base", base: r.base, only: only(asked, alone)}
	before, err := r.attempt(ctx, c, atBase)
	if err != nil {
		return err
	}
	results := before.byID()
	var unanswered []*failure
	for _, f := range asked {
		if !r.weigh(f, before, results[f.ID]) {
			unanswered = append(unanswered, f)
		}
	}
	// An old crash hides the tests after it. Without those that have an answer, they may get their turn.
	if alone && len(unanswered) > 0 && len(unanswered) < len(asked) && before.trouble != "" {
		return r.compare(ctx, c, unanswered, alone)
	}
	if len(unanswered) > 0 {
		return fmt.Errorf("there %s %s", c.name(), cmp.Or(before.trouble, "could not load them: "+before.firstBlock()))
	}
	return nil
}

func (a *attempt) firstBlock() string {
	at := slices.IndexFunc(a.Results, func(result lang.TestResult) bool { return result.Blocks })
	if at < 0 {
		return a.output
	}
	return a.Results[at].Message
}

// weigh gives a failure its verdict by its result at the base, and reports whether that run has an answer.
func (r *run) weigh(f *failure, before *attempt, result lang.TestResult) (answered bool) {
	unsure := func(kind model.GapKind, why string) { r.gap(kind, f.ID+" "+why) }
	switch {
	case result.Outcome == lang.Failed && f.verdict == isNew:
		f.verdict = isFlaky // it has passed there too
	case result.Outcome == lang.Failed && f.Blocks:
		f.verdict = isOld
		unsure(model.GapTests, "fails outside any test, as it did at the base, so tests did not run; mend that first")
	case result.Outcome == lang.Failed && kindOf(result.Message) != kindOf(f.Message):
		then := firstLine(r.secrets.Mask(r.base.Restore(result.Message)))
		unsure(model.GapEarlier, "failed at the base too, but in another way: "+then)
	case result.Outcome == lang.Failed:
		f.verdict = isOld
		r.gaps.Add(r.base.Gaps...) // a faulty copy makes failures look old
	case result.Outcome != "" || before.trouble == "" && !before.blocks(f):
		f.verdict, f.absent = isNew, result.Outcome == "" && !f.Blocks
	default:
		return false
	}
	return true
}

var exceptionName = lazy.MustCompile(`^(panic|[\w.$]*(Error|Exception|Failed|Exist))\b`)

// kindOf is the type of exception that a message starts with, if any.
func kindOf(message string) string { return exceptionName.FindString(message) }

func (r *run) copyBase(ctx context.Context) (err error) {
	if r.baseline == nil {
		return r.noBaseline
	}
	if r.base == nil {
		r.job.say("copying the base revision")
		r.base, err = basecopy.MakeIn(ctx, r.Root, r.baseline, filepath.Join(r.scratch, "base"))
	}
	return err
}
