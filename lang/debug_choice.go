package lang

import (
	"context"
	"fmt"
	"slices"
	"time"

	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
)

// Bounds on a run that prepares a launch.
const (
	preparationTime  = 5 * time.Minute
	preparationBytes = 64 << 20
)

// Output runs the command's program with other arguments, and no debugger.
func (c Command) Output(ctx context.Context, arguments ...string) ([]byte, error) {
	program, err := c.Executable()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, preparationTime)
	defer cancel()
	env := slices.Concat(c.Env, root.EnvOf(c.Added))
	argv := append([]string{program}, arguments...)
	return proc.Output(ctx, proc.Spec{Argv: argv, Dir: c.Dir, Env: env}, preparationBytes)
}

// TestProgram is one of several programs that a test command runs.
type TestProgram struct {
	Name, Path string
	// HoldsStop: a breakpoint is in its own code. ReachesStop: one is in code that it uses.
	HoldsStop, ReachesStop bool
	// Tried: it was run without a debugger.
	Tried, Failed bool
}

func (p TestProgram) rank() (rank int) {
	for _, merit := range []bool{p.HoldsStop, p.HoldsStop || p.ReachesStop, p.Failed} {
		rank *= 2
		if merit {
			rank++
		}
	}
	return rank
}

// ChooseTestProgram picks the first that can hit a breakpoint, or else the first that failed.
// The note tells what became of the others. There must be at least one.
func ChooseTestProgram(all []TestProgram, noun string) (chosen TestProgram, note string) {
	chosen = slices.MaxFunc(all, func(a, b TestProgram) int { return a.rank() - b.rank() })
	if len(all) == 1 {
		return chosen, ""
	}
	var failed []string
	for _, p := range all {
		if p.Failed && p != chosen {
			failed = append(failed, p.Name)
		}
	}
	note = fmt.Sprintf("the debugger runs one %s of %d, %s; ", noun, len(all), chosen.Name)
	if chosen.Failed {
		failed = slices.Insert(failed, 0, chosen.Name)
	}
	switch {
	case !chosen.Tried:
		return chosen, note + "the others were not run"
	case len(failed) == 0:
		return chosen, note + "all passed without the debugger"
	}
	return chosen, note + "without the debugger these failed: " + model.Some(failed, 5)
}
