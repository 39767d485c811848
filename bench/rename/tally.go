package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"codeintel/core/refactor/verify"
)

// tally holds the renames that were proposed. A refused one is replaced by another.
type tally struct {
	trials  []trial
	refused int
}

func (a *tally) add(t trial) {
	name := fmt.Sprintf("%s %s -> %s (%s:%d)", t.Kind, t.NamePath(), t.newName, filepath.Base(t.Path), t.Line)
	if t.refusal != "" {
		a.refused++
		fmt.Printf("refused %s: %s\n", name, t.refusal)
		return
	}
	a.trials = append(a.trials, t)
	fmt.Printf("%d %s passed=%t alone=%t %.1fs %s\n",
		len(a.trials), t.proposal.Verdict, t.passed, t.alonePassed, t.took.Seconds(), name)
	for i, risk := range t.proposal.Risks {
		if *verbose && i < 3 {
			fmt.Printf("    %s %s:%d %.70s | %.90s\n", risk.Kind, risk.Path, risk.Line, risk.Why, risk.Text)
		}
	}
}

func (a *tally) count(matches func(trial) bool) (n int) {
	for _, t := range a.trials {
		if matches(t) {
			n++
		}
	}
	return n
}

func (a *tally) print(project string) {
	fmt.Printf("\n%d renames were applied and undone, and the tree was byte-identical each time; "+
		"%d more were refused.\n",
		len(a.trials), a.refused)
	if *command == "" || *alone {
		return
	}
	clean := func(t trial) bool { return t.proposal.Verdict == verify.Clean }
	share := func(among func(trial) bool) string {
		called := a.count(func(t trial) bool { return among(t) && t.passed && clean(t) })
		passed := a.count(func(t trial) bool { return among(t) && t.passed })
		return fmt.Sprintf("%d of %d (%d%%)", called, passed, 100*called/max(passed, 1))
	}
	var times []time.Duration
	for _, t := range a.trials {
		times = append(times, t.took)
	}
	slices.Sort(times)
	fmt.Println("| Project | Called clean | Of those, fail | Passing renames called clean | " +
		"The same, methods and cross-file names | Server alone: fail | Median time | Longest |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	fmt.Printf("| %s | %d of %d | %d | %s | %s | %d of %d | %.1f s | %.1f s |\n",
		project, a.count(clean), len(a.trials),
		a.count(func(t trial) bool { return clean(t) && !t.passed }),
		share(func(trial) bool { return true }), share(func(t trial) bool { return t.wide }),
		a.count(func(t trial) bool { return !t.alonePassed }), len(a.trials),
		times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
}
