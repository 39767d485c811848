package trace

import (
	"strings"

	"codeintel/internal/calllog"
)

// firsts are the places at which a run does something for the first time: it takes a
// line, meets a kind of exception there, or is left in a call that never ends.
type firsts struct {
	newSteps map[*calllog.Step]bool
	// own holds the calls that have such a step, and holders also those that they are inside.
	own, holders map[*calllog.Call]bool
}

type happening struct {
	function, line int
	exception      string
}

// exceptionType is what comes before the arguments or fields in an exception's description.
func exceptionType(description string) string {
	if end := strings.IndexAny(description, "({"); end > 0 {
		return description[:end]
	}
	return description
}

func firstsOf(r *record, calls []*calllog.Call) firsts {
	f := firsts{map[*calllog.Step]bool{}, map[*calllog.Call]bool{}, map[*calllog.Call]bool{}}
	seen := map[happening]bool{}
	isNew := func(what happening) bool {
		was := seen[what]
		seen[what] = true
		return !was
	}
	var visit func(c *calllog.Call)
	visit = func(c *calllog.Call) {
		for i := range c.Steps {
			step := &c.Steps[i]
			newLine := isNew(happening{c.Function, step.Line, ""})
			for _, inner := range step.Calls {
				visit(inner)
				if f.holders[inner] {
					f.newSteps[step], f.holders[c] = true, true
				}
			}
			if isNew(happening{c.Function, step.Line, exceptionType(step.Threw)}) || newLine {
				f.newSteps[step], f.own[c], f.holders[c] = true, true, true
			}
		}
		// The innermost call that has no end is visited to the last before those around it.
		if c.End == leadsUp || c.End == "" && r.Exit == nil && isNew(happening{function: -1}) {
			f.own[c], f.holders[c] = true, true
		}
	}
	for _, c := range calls {
		visit(c)
	}
	return f
}

func (f firsts) anyFirst(steps []calllog.Step) bool {
	for i := range steps {
		if f.newSteps[&steps[i]] {
			return true
		}
	}
	return false
}
